//! What the words about a container share. Rows add values to it and remove them, and a row may
//! remove only what is there.

mod builder;
mod contents;
mod cpp;
mod declare;
mod events;
mod kind;
mod shrink;
mod tracker;
mod word;

pub use contents::{Contents, Item};
pub use kind::{ContainerKind, Plan};
pub use word::Container;
