//! Recognises rows that refer to earlier rows, as versions, rollbacks and lists of parents do.

use super::facts::{self, LONG_LOOP};
use crate::input::arithmetic::Value;
use crate::input::ids::{ScopeId, VarId};
use crate::input::model::{Model, VarKind};

/// A number with more values than this does not tell kinds of row apart.
const MOST_KINDS: Value = 8;

/// `History` names the variables of a loop whose rows refer to earlier ones.
#[derive(Debug, Clone)]
pub struct History {
    pub scope: ScopeId,
    pub references: Vec<Reference>,
    /// This says what a row does: the hidden variable of a `oneof`, or a number with few values.
    pub kind: Option<VarId>,
}

/// A reference is at most the position of its row plus `step`, which names the latest row.
#[derive(Debug, Clone, Copy)]
pub struct Reference {
    pub var: VarId,
    pub step: Value,
}

impl History {
    pub(super) fn of(model: &Model, scope: ScopeId) -> Option<Self> {
        let vars = model.scopes[scope].vars.iter().copied();
        let references = Vec::from_iter(vars.clone().filter_map(|var| Reference::of(model, var)));
        let is_choice = |&var: &VarId| matches!(model.vars[var].kind, VarKind::Choice);
        let is_tag = |&var: &VarId| {
            facts::is_integer(model, var) && model.vars[var].range.width() <= MOST_KINDS
        };
        let kind = (vars.clone().find(is_choice)).or_else(|| vars.clone().find(is_tag));
        (!references.is_empty()).then_some(Self {
            scope,
            references,
            kind,
        })
    }
}

impl Reference {
    fn of(model: &Model, var: VarId) -> Option<Self> {
        let upper = model.vars[var].hints.limits().filter(|limit| limit.upper);
        let indices = upper.filter_map(|limit| limit.expr.as_offset_index());
        let own = indices.filter(|&(scope, _)| scope == model.vars[var].scope);
        let (_, step) = own.min()?;
        // The parents of a declared tree have the family of trees.
        let is_plain = facts::is_integer(model, var) && model.edge_end(var).is_none();
        (is_plain && model.vars[var].range.width() >= LONG_LOOP).then_some(Self { var, step })
    }
}
