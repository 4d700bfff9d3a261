//! Small random edits of a valid input, for local search.

use super::rebuild::{Cut, rebuild};
use crate::input::check::accept;
use crate::input::choices::{Choices, Rng};
use crate::input::data::Data;
use crate::input::generate::mixed;
use crate::input::ids::VarId;
use crate::input::model::{Kind, Model};
use crate::input::write::write;

pub fn neighbour(model: &Model, input: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let data = accept(model, input).ok()?;
    let is_editable = |&var: &VarId| {
        !matches!(model.vars[var].kind, Kind::Choice | Kind::Total(_))
            && data.columns[var].len() > 0
    };
    let vars: Vec<_> = (0..model.vars.len()).filter(is_editable).collect();
    let tries = if vars.is_empty() {
        0
    } else {
        (1_000_000 / (input.len() + 1)).clamp(3, 24)
    };
    (0..tries).find_map(|_| {
        let mut edited = data.clone();
        for _ in 0..=rng.below(2) {
            change(model, &mut edited, rng.one_of(&vars), rng);
        }
        let candidate = write(model, &rebuild(model, &edited, &Cut::default())?);
        (candidate != input && accept(model, &candidate).is_ok()).then_some(candidate)
    })
}

fn change(model: &Model, data: &mut Data, id: VarId, rng: &mut Rng) {
    let (var, column) = (&model.vars[id], &mut data.columns[id]);
    let (row, other) = (rng.index(column.len()), rng.index(column.len()));
    let Some(value) = column.get(row) else { return };
    if let Some(language) = var.language() {
        let text = column.text_mut(row);
        if let Some(letter) = text.get_mut(rng.index(value as usize)) {
            *letter = rng.one_of(&language.letters);
        }
        return;
    }
    let changed = match (rng.below(8), column.get(other)) {
        _ if var.sizing => value + rng.one_of(&[-1, 1]),
        (0, Some(swapped)) if row != other => {
            column.set(other, value);
            swapped
        }
        (1, Some(copied)) if row != other => copied,
        (2 | 3, _) => mixed(var.range, value, rng),
        (4, _) => value + rng.one_of(&[-1, 1]) * rng.magnitude(value.abs()),
        _ => {
            value
                + Some(rng.nudge())
                    .filter(|&step| step != 0)
                    .unwrap_or_else(|| rng.one_of(&[-1, 1]))
        }
    };
    column.set(row, changed);
}
