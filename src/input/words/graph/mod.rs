//! What the words about graphs share. Several of them may describe the same edges, so they add their
//! traits to one `model::Graph`, which is built and shrunk with all of them in mind.

mod builder;
mod check;
mod cpp;
mod declare;
mod edges;
mod forced;
mod parents;
mod shrink;
mod word;

pub use check::{BadEdge, EdgeList, labels};
pub use declare::Counts;
pub use shrink::GraphRun;
pub use word::GraphWord;
