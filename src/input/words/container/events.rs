//! What each row does to a container, and whether it may.

use super::contents::{Contents, Item};
use super::kind::ContainerKind;
use crate::input::data::{Cell, Data};
use crate::input::ids::VarId;
use crate::input::model::{BranchMask, Model, Statement};

/// An event is a place in a row that changes the container, if the row takes its branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Add(VarId),
    Remove(VarId),
    /// These branches remove the latest item without naming it.
    Pop(BranchMask),
}

/// A change is what an event did.
pub enum Change {
    Added(Item),
    Removed(Item),
}

/// Lists the events of a row of `statement.scope`, in the order of the layout.
pub fn events(statement: &Statement, model: &Model) -> Vec<Event> {
    let in_row = adders(statement)
        .iter()
        .filter(|&&var| model.vars[var].scope == statement.scope);
    let mut events: Vec<_> = in_row.map(|&var| Event::Add(var)).collect();
    events.push(removal(statement));
    events.sort_by_key(|event| event.var());
    events
}

pub fn adders(statement: &Statement) -> &[VarId] {
    &statement.vars[..statement.vars.len() - usize::from(statement.branches.is_none())]
}

pub fn removal(statement: &Statement) -> Event {
    let last = statement.vars[statement.vars.len() - 1];
    statement.branches.map_or(Event::Remove(last), Event::Pop)
}

/// Lists the cells that fill the container before its loop starts, under a row of `statement.per`.
pub fn first_cells<'a>(
    statement: &'a Statement,
    model: &'a Model,
    data: &'a Data,
    per_row: usize,
) -> impl Iterator<Item = Cell> + 'a {
    let mut earlier = adders(statement).to_vec();
    earlier.retain(|&var| model.vars[var].scope != statement.scope);
    earlier.sort_unstable();
    earlier.into_iter().flat_map(move |var| {
        let rows = data.rows_under(model, statement.per, per_row, model.vars[var].scope);
        rows.map(move |row| (var, row))
    })
}

pub fn first_contents(
    statement: &Statement,
    model: &Model,
    data: &Data,
    per_row: usize,
) -> Contents {
    let mut contents = Contents::default();
    let items =
        first_cells(statement, model, data, per_row).filter_map(|cell| Item::at(data, cell));
    items.for_each(|item| contents.add(item));
    contents
}

impl Event {
    /// Returns the variable whose cell says whether the event happens, and to what.
    pub fn var(self) -> VarId {
        match self {
            Self::Add(var) | Self::Remove(var) => var,
            Self::Pop(mask) => mask.choice,
        }
    }

    /// Returns the branches in which the event happens, or `None` if it does in every row.
    pub fn branches(self, model: &Model) -> Option<BranchMask> {
        match self {
            Self::Add(var) | Self::Remove(var) => model.vars[var].branch_mask,
            Self::Pop(mask) => Some(mask),
        }
    }

    /// Carries out the event if it happens in `row`. If it may not, it changes nothing and says why.
    pub fn apply<K: ContainerKind>(
        self,
        contents: &mut Contents,
        data: &Data,
        row: usize,
    ) -> Result<Option<Change>, &'static str> {
        let Some(item) = Item::at(data, (self.var(), row)) else {
            return Ok(None);
        };
        let removed = match self {
            Self::Add(_) => {
                K::refuse_adding(contents, &item).map_or(Ok(()), Err)?;
                contents.add(item.clone());
                return Ok(Some(Change::Added(item)));
            }
            Self::Remove(_) => K::refuse_removing(contents, &item).map_or(Ok(item), Err)?,
            Self::Pop(mask) if mask.includes(item.value) => contents
                .latest()
                .ok_or("there is nothing to remove")?
                .clone(),
            Self::Pop(_) => return Ok(None),
        };
        contents.remove(&removed);
        Ok(Some(Change::Removed(removed)))
    }
}
