//! Follows the contents of a container while its rows are being drawn, and drawn again.

use super::contents::{Contents, Item};
use super::events::{Change, Event};
use super::kind::ContainerKind;
use crate::input::data::Data;

/// A tracker reads the events from the input so far, so it does not matter who chose their values.
#[derive(Default)]
pub struct Tracker {
    pub contents: Contents,
    /// These items were removed, the latest last. Some may have been added again since.
    pub removed: Vec<Item>,
    /// The next event to carry out is the one with index `event` in `row`.
    row: usize,
    event: usize,
    /// These are the changes that `row` has made, for taking them back.
    changes: Vec<Change>,
}

impl Tracker {
    pub fn new(contents: Contents, row: usize) -> Self {
        Self {
            contents,
            row,
            ..Self::default()
        }
    }

    /// Carries out the events that have been drawn, up to those of `current`. Returns whether they
    /// were all legal.
    pub fn catch_up<K: ContainerKind>(
        &mut self,
        events: &[Event],
        data: &Data,
        current: usize,
    ) -> bool {
        let mut is_legal = true;
        loop {
            if self.event == events.len() && self.row < current {
                (self.row, self.event) = (self.row + 1, 0);
                self.changes.clear();
            }
            let is_drawn = |event: &&Event| data.columns[event.var()].len() > self.row;
            let Some(event) = events.get(self.event).filter(is_drawn) else {
                return is_legal;
            };
            let outcome = event.apply::<K>(&mut self.contents, data, self.row);
            if let Ok(Some(Change::Removed(item))) = &outcome {
                self.removed.push(item.clone());
            }
            is_legal &= outcome.is_ok();
            self.changes.extend(outcome.ok().flatten());
            self.event += 1;
        }
    }

    /// Takes back what `row` has done, since it will be drawn again.
    pub fn undo(&mut self, row: usize) {
        if self.row != row {
            return;
        }
        self.event = 0;
        while let Some(change) = self.changes.pop() {
            match change {
                Change::Added(item) => self.contents.remove(&item),
                Change::Removed(item) => self.contents.add(item),
            }
        }
    }
}
