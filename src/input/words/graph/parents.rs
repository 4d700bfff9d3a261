//! Builds a graph in which the position of a row gives one end of its edge, as in a list of parents.
//!
//! The vertices are put in an order with the roots first, and each child hangs on an earlier vertex.

use std::collections::BTreeSet;

use super::edges::{Edge, keeps_order, parents};
use crate::input::choices::{Choices, Rng};
use crate::input::draw::GraphStyle;
use crate::input::model::GraphTraits;

/// This says how a rule such as `p <= i` places a parent beside its child.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParentSide {
    Below,
    Above,
    Anywhere,
}

/// These are the written rules about parents that building can follow.
pub struct ParentRules {
    pub side: ParentSide,
    /// Only one child hangs on the root, as when the parent 0 marks the top of a tree.
    pub single_top: bool,
}

/// Returns the vertices in order, and for each of `children` its place and its parent's place in
/// that order. Vertices are counted from 0.
pub fn hang(
    children: &[u64],
    vertices: u64,
    ParentRules { side, single_top }: ParentRules,
    traits: GraphTraits,
    style: GraphStyle,
    rng: &mut Rng,
) -> (Vec<u64>, Vec<Edge>) {
    let taken: BTreeSet<_> = children.iter().copied().collect();
    if taken.len() < children.len() {
        // Several rows share this end, so it is the parent, and each row brings the next vertex.
        let rows = children.len() as u32;
        let order = (0..=u64::from(rows)).chain(children.iter().copied());
        return (
            order.collect(),
            (1..=rows).map(|row| [rows + row, row]).collect(),
        );
    }
    let is_mirrored = matches!(style, GraphStyle::Ordered { mirrored: true, .. });
    let descends = side == ParentSide::Above || (side == ParentSide::Anywhere && is_mirrored);
    let most_roots = if side == ParentSide::Anywhere {
        children.len()
    } else {
        1
    };
    let mut order: Vec<_> = (0..vertices)
        .map(|vertex| {
            if descends {
                vertices - 1 - vertex
            } else {
                vertex
            }
        })
        .filter(|vertex| !taken.contains(vertex))
        .take(most_roots)
        .collect();
    let roots = order.len() as u32;
    let mut rows: Vec<_> = (0..children.len()).collect();
    rows.sort_by_key(|&row| children[row]);
    if descends {
        rows.reverse();
    } else if side == ParentSide::Anywhere && !keeps_order(style) {
        rng.shuffle(&mut rows);
    }
    order.extend(rows.iter().map(|&row| children[row]));
    let places = order.len() as u32;
    let may_cycle = !(traits.connected || traits.simple || traits.acyclic);
    let is_free = may_cycle && side == ParentSide::Anywhere && places > 1;
    let tree = parents(style, places.saturating_sub(single_top.into()), rng);
    let mut edges = vec![[0, 0]; children.len()];
    for (&row, place) in rows.iter().zip(roots..) {
        let above = match place {
            _ if is_free && matches!(style, GraphStyle::Random | GraphStyle::Disconnected) => {
                (place + 1 + rng.below((places - 1).into()) as u32) % places
            }
            // With no root, the first vertex closes a cycle, which is longer than two where it can be.
            0 => places - 1,
            1 => 0,
            _ if roots == 0 && place == places - 1 => place - 1,
            _ if single_top => 1 + tree[place as usize - 1],
            _ => tree[place as usize],
        };
        edges[row] = [place, above];
    }
    (order, edges)
}
