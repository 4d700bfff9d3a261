//! Keeps every removal legal when rows are dropped or values are changed.

use std::ops::Range;

use super::events::{Event, events, first_contents};
use super::kind::ContainerKind;
use crate::input::arithmetic::Value;
use crate::input::cut::{CopiedRun, Cut, Removal};
use crate::input::data::{Cell, Column, Data};
use crate::input::model::{Model, Statement};

/// Drops a stretch of rows, and with it the later rows that it made possible. `count` is the cell
/// that counts the rows.
pub fn without_rows<K: ContainerKind>(
    statement: &Statement,
    model: &Model,
    data: &Data,
    count @ (_, per_row): Cell,
    offsets: Range<usize>,
) -> Removal {
    let rows = data.extents[statement.scope].under(per_row);
    let events = events(statement, model);
    let mut contents = first_contents(statement, model, data, per_row);
    let is_legal = |offset: &usize| {
        let row = rows.start + offset;
        events
            .iter()
            .all(|event| event.apply::<K>(&mut contents, data, row).is_ok())
    };
    let outside = (0..offsets.start).chain(offsets.end..rows.len());
    let kept: Vec<_> = outside.filter(is_legal).collect();
    Removal {
        changes: vec![(count, kept.len() as Value)],
        cut: Cut {
            listed: Some((statement.scope, per_row, kept)),
            ..Cut::default()
        },
    }
}

/// Makes each row that removes what it may not remove the latest item instead.
pub fn mend<K: ContainerKind>(statement: &Statement, run: &mut CopiedRun) {
    let (model, per_row) = (run.draft.model, run.draft.cursor().row(statement.per));
    let (events, data) = (events(statement, model), &mut run.draft.data);
    let Some(&Event::Remove(var)) = events
        .iter()
        .find(|event| matches!(event, Event::Remove(_)))
    else {
        return;
    };
    let mut contents = first_contents(statement, model, data, per_row);
    let mut mended = Column::default();
    for row in run.rows.clone() {
        for &event in &events {
            let is_legal = event.apply::<K>(&mut contents, data, row).is_ok();
            if event != Event::Remove(var) {
                continue;
            }
            match contents.latest().filter(|_| !is_legal).cloned() {
                Some(item) => {
                    contents.remove(&item);
                    match item.text {
                        Some(text) => mended.push_text(&text),
                        None => mended.push(item.value),
                    }
                }
                None => mended.push_from(&data.columns[var], row),
            }
        }
    }
    data.columns[var].truncate(run.rows.start);
    (0..mended.len()).for_each(|row| data.columns[var].push_from(&mended, row));
}
