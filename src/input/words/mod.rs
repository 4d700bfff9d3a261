//! The words of the language, such as `tree` and `distinct`. Each has a file here that says how it
//! is parsed, checked, built and shrunk, through the trait in `word`.
//!
//! Words of one family share machinery: `container`, `graph`, `relation`, `sequence` and `pattern`.

mod acyclic;
mod balanced;
mod chars;
mod connected;
mod container;
mod decimals;
mod digraph;
mod disjoint;
mod distinct;
mod forest;
mod graph;
mod hash;
mod increasing;
mod matches;
mod multiset;
mod pattern;
mod permutation;
mod relation;
mod sequence;
mod set;
mod simple;
mod sorted;
mod stack;
mod tree;
mod word;

use super::model::{Model, Statement};
use container::Container;
pub use graph::labels as edge_labels;
pub use pattern::pattern_error;
pub use relation::refuse_too_many_pairs;
pub use word::{Builder, Word};

/// A new word needs a file and a line here.
const ALL: &[&dyn Word] = &[
    &acyclic::Acyclic,
    &balanced::Balanced,
    &chars::Chars,
    &connected::Connected,
    &decimals::Decimals,
    &digraph::Digraph,
    &disjoint::Disjoint,
    &distinct::Distinct,
    &forest::Forest,
    &increasing::Increasing,
    &matches::Matches,
    &Container(multiset::Multiset),
    &permutation::Permutation,
    &relation::ALL,
    &relation::ANY,
    &Container(set::Set),
    &simple::Simple,
    &sorted::Sorted,
    &Container(stack::Stack),
    &tree::Tree,
];

pub fn names() -> Vec<&'static str> {
    ALL.iter().map(|word| word.name()).collect()
}

pub fn named(name: &str) -> Option<&'static dyn Word> {
    ALL.iter().copied().find(|word| word.name() == name)
}

/// Returns the word of a statement.
pub fn of(statement: &Statement) -> &'static dyn Word {
    named(statement.word).expect("only a listed word makes a statement")
}

/// Lists the statements of a model in the order written, each with its word.
pub fn stated(model: &Model) -> impl Iterator<Item = (&'static dyn Word, &Statement)> {
    let statements = model.statements.iter();
    statements.map(|statement| (of(statement), statement))
}
