//! What all moves share: an input being changed, and the way back to valid bytes.

use crate::input::arithmetic::Value;
use crate::input::check::accept;
use crate::input::cut::Cut;
use crate::input::data::{Cell, Column, Data};
use crate::input::ids::VarId;
use crate::input::model::Model;
use crate::input::shrink::rebuild;
use crate::input::write::write;

/// Mends edited data as far as the rules allow, and returns it as bytes if it is then valid.
pub fn finish(model: &Model, edited: &Data) -> Option<(Vec<u8>, Data)> {
    let input = write(model, &rebuild(model, edited, &Cut::default())?);
    let data = accept(model, &input).ok()?;
    Some((input, data))
}

/// Returns the values that a variable has, in file order.
pub fn values(data: &Data, var: VarId) -> Vec<Value> {
    let column = &data.columns[var];
    (0..column.len())
        .filter_map(|row| column.get(row))
        .collect()
}

/// Returns the cells of a variable that are present.
pub fn cells(data: &Data, var: VarId) -> impl Iterator<Item = Cell> + '_ {
    let all = (0..data.columns[var].len()).map(move |row| (var, row));
    all.filter(|&cell| data.get(cell).is_some())
}

/// Returns the numbers that the file states and that decide no size.
pub fn plain_numbers(model: &Model) -> impl Iterator<Item = VarId> + '_ {
    (0..model.vars.len()).filter(|&var| model.vars[var].is_number() && !model.vars[var].sizing)
}

/// Gives a variable new values, in file order.
pub fn fill(data: &mut Data, var: VarId, mut value: impl FnMut(usize) -> Value) {
    let present: Vec<Cell> = cells(data, var).collect();
    for (index, (_, row)) in present.into_iter().enumerate() {
        data.columns[var].set(row, value(index));
    }
}

/// Replaces one string. A size that stated its length follows it.
pub fn set_text(model: &Model, data: &mut Data, (var, row): Cell, text: &[u8]) {
    let old = std::mem::take(&mut data.columns[var]);
    let mut new = Column::default();
    for other in 0..old.len() {
        if other == row {
            new.push_text(text);
        } else {
            new.push_from(&old, other);
        }
    }
    data.columns[var] = new;
    let stating = model.vars[var]
        .hints
        .limits()
        .flat_map(|limit| limit.expr.vars());
    for size in stating.filter(|&size| model.vars[size].is_number()) {
        if data.columns[size].len() == 1 && data.get((size, 0)) == old.get(row) {
            data.columns[size].set(0, text.len() as Value);
        }
    }
}
