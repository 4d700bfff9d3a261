//! Recognises points in the plane.

use super::facts;
use crate::input::arithmetic::Value;
use crate::input::ids::{ScopeId, VarId};
use crate::input::model::Model;

/// `PointList` names the points and the radii in each row of one scope.
#[derive(Debug, Clone)]
pub struct PointList {
    pub coordinates: Vec<[VarId; 2]>,
    pub radii: Vec<VarId>,
}

/// Finds the points in a row of `scope`: neighbouring numbers with the same range, and no order
/// between them. A positive number after a point may be a radius.
pub(super) fn points_in(model: &Model, scope: ScopeId) -> Option<PointList> {
    let is_plain = |var: VarId| {
        let var = &model.vars[var];
        var.is_number() && !var.sizing && var.range.width() >= 8
    };
    let is_point = |x: VarId, y: VarId| {
        let [a, b] = [x, y].map(|var| &model.vars[var]);
        is_plain(x)
            && is_plain(y)
            && (a.range, a.branch_mask) == (b.range, b.branch_mask)
            && !facts::limits(model, x, y, true)
            && !facts::limits(model, x, y, false)
            && facts::vertex_count(model, [x, y]).is_none()
    };
    let (mut coordinates, mut radii) = (Vec::new(), Vec::new());
    let mut rest = &model.scopes[scope].vars[..];
    while let [var, after @ ..] = rest {
        let first: Option<&[VarId; 2]> = coordinates.first();
        let is_with_first = first.is_none_or(|&[x, _]| model.accompanies(*var, x));
        rest = match after {
            [next, after @ ..] if is_with_first && is_point(*var, *next) => {
                coordinates.push([*var, *next]);
                after
            }
            _ => {
                let is_radius =
                    is_with_first && is_plain(*var) && model.vars[*var].range.nearest(-1) >= 0;
                radii.extend((is_radius && radii.len() < coordinates.len()).then_some(*var));
                after
            }
        };
    }
    // One pair of numbers alone is rarely a point, and has no other to be in line with.
    let most = coordinates.len() as Value * model.scopes[scope].longest.max(1);
    (most > 1 && (coordinates.len() > 1 || model.scopes[scope].children.is_empty()))
        .then_some(PointList { coordinates, radii })
}
