//! Tells a comma between two chains, as in `1 <= n <= 9, 1 <= m <= 9`, from one within a list.

use super::ast::{Ast, Form};
use crate::input::arithmetic::Op;

pub const COMMA_HELP: &str = "a comma lists names that share bounds; join conditions with `and`";

/// Returns the chains that these lists make, joined by `and`. There is one list more than there are
/// comparisons.
pub fn chains<'a>(
    source: &str,
    mut lists: Vec<Vec<Ast<'a>>>,
    mut comparisons: Vec<&'static str>,
) -> Ast<'a> {
    let start_of_next = (1..comparisons.len()).find_map(|at| {
        let starts_chain = |&item: &usize| starts_chain(source, &lists[..=at], item);
        Some((at, (1..lists[at].len()).find(starts_chain)?))
    });
    if let Some((at, item)) = start_of_next {
        let mut later = lists.split_off(at + 1);
        later.insert(0, lists[at].split_off(item));
        let second = chains(source, later, comparisons.split_off(at));
        return Ast::bin(Op::And, chains(source, lists, comparisons), second);
    }
    let spans = || lists.iter().flatten().map(|ast| &ast.span);
    let start = spans().next().map_or(0, |span| span.start);
    Ast {
        span: start..spans().next_back().map_or(start, |span| span.end),
        form: Form::Chain(lists, comparisons),
    }
}

/// Tells whether an item of the last list cannot share the comparisons of the item before it: one
/// of them is a number, a formula ends between them, or the chain has named it already.
fn starts_chain(source: &str, lists: &[Vec<Ast>], item: usize) -> bool {
    let Some((list, earlier)) = lists.split_last() else {
        return false;
    };
    let (before, after) = (&list[item - 1], &list[item]);
    let gap = &source[before.span.end..after.span.start];
    let is_same = |other: &Ast| source[other.span.clone()] == source[after.span.clone()];
    before.is_constant()
        || after.is_constant()
        || gap.contains('$')
        || gap.contains("\\)")
        || earlier.iter().flatten().chain(&list[..item]).any(is_same)
}
