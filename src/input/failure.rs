//! A constraint that an input breaks, and the message that says so.

use crate::input::data::{Cell, Data};
use crate::input::describe::show_cell;
use crate::input::error::FormatPart;
use crate::input::model::{Model, VarKind};

/// `Failure` is a broken constraint, with the cells that break it.
pub struct Failure {
    pub origin: FormatPart,
    pub cells: Vec<Cell>,
    pub reason: Option<String>,
    /// The check was given up, so the constraint may hold after all.
    pub is_undecided: bool,
}

impl Failure {
    pub fn of(constraint: usize, cells: Vec<Cell>, reason: String) -> Option<Self> {
        Some(Self {
            origin: FormatPart::Constraint(constraint),
            cells,
            reason: Some(reason),
            is_undecided: false,
        })
    }

    pub fn undecided(constraint: usize, reason: String) -> Self {
        Self {
            origin: FormatPart::Constraint(constraint),
            cells: Vec::new(),
            reason: Some(reason),
            is_undecided: true,
        }
    }

    pub fn explain(&self, model: &Model, data: &Data) -> String {
        let shown: Vec<_> = self
            .cells
            .iter()
            .map(|&cell| match model.vars[cell.0].kind {
                VarKind::Choice => "this line".to_owned(),
                _ => show_cell(model, data, cell),
            })
            .collect();
        let rule = model.quote(self.origin);
        match (&shown[..], &self.reason) {
            (_, Some(reason)) if self.is_undecided => format!("cannot check {rule}: {reason}"),
            ([], _) => format!("the input breaks {rule}"),
            ([_], Some(reason)) => format!("{} breaks {rule}: {reason}", shown[0]),
            (_, Some(reason)) => {
                let tuple: Vec<_> = shown.into_iter().rev().collect();
                format!("{} breaks {rule}: {reason}", tuple.join(", "))
            }
            ([only], None) => format!("{only} breaks {rule}"),
            ([last, others @ ..], None) => {
                format!("{last} breaks {rule}, where {}", others.join(" and "))
            }
        }
    }
}
