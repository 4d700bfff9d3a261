//! `all(j < i: ...)`, `any(j != i: ...)` and `q in s`: rules that hold each row against other rows.
//!
//! `plan` splits the condition into what can be looked up, and `index` looks it up. The index only
//! proposes rows; the condition as written decides.

mod builder;
mod check;
mod cpp;
mod index;
mod plan;
mod shrink;
mod turn;
mod witness;
mod word;

pub use word::{ALL, ANY, refuse_too_many_pairs};
