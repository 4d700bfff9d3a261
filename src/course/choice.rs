//! What is graded for one student and one problem.

use super::programs::Program;

pub enum Choice {
    Missing,
    /// The program, and the files that a later upload replaced.
    One(Program, Vec<usize>),
    /// Different programs are all named after the problem.
    Unclear(Vec<Program>),
    /// Versions of one program, in no known order.
    Unordered(Vec<usize>),
}

impl Choice {
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }
}
