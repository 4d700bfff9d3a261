//! The tree that a YAML file is read into.

use std::path::Path;
use std::sync::Arc;

/// A value, with the place to name in a complaint about it.
#[derive(Debug, Clone)]
pub struct Node {
    pub(super) file: Arc<Path>,
    pub(super) line: usize,
    pub(super) quoted: bool,
    pub(super) value: Value,
}

/// Values are equal wherever they are written.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Value {
    Null,
    Text(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<[(String, Node)]>),
}
