//! Rewrites a relation's condition from the point of view of another row.

use crate::input::expr::Expr;
use crate::input::ids::ScopeId;
use crate::input::model::Model;

/// Returns the condition as the searched row sees it: that row is the current one, and
/// `Expr::Other` is the row of `own` that was searching.
pub fn turned(model: &Model, condition: &Expr, own: Option<ScopeId>, searched: ScopeId) -> Expr {
    let swapped = condition.replaced(&|e| match *e {
        Expr::Other => Some(Expr::Index(searched)),
        Expr::Index(scope) if Some(scope) == own => Some(Expr::Other),
        Expr::Var(var) if Some(model.vars[var].scope) == own => {
            Some(Expr::At(var, vec![Expr::Other]))
        }
        _ => None,
    });
    swapped.replaced(&|e| match e {
        Expr::At(var, at)
            if model.vars[*var].scope == searched && *at == [Expr::Index(searched)] =>
        {
            Some(Expr::Var(*var))
        }
        _ => None,
    })
}

/// Returns the condition for the searched row that lies `step` places from the current one.
pub fn at_neighbour(condition: &Expr, searched: ScopeId, step: i8) -> Expr {
    condition.replaced(&|e| (*e == Expr::Other).then(|| Expr::Index(searched).plus(step.into())))
}
