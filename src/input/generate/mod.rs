//! Builds valid inputs. It walks the layout once, drawing each value from the range that the rules
//! leave it. A row that runs into a dead end is drawn again, a little further from the wanted style
//! each time.

mod attempts;
mod branch;
mod cells;
mod chain;
mod counts;
mod distinct;
mod generator;
mod letters;
mod notes;
mod number;
mod recount;
mod running_total;
mod sampler;
mod scale;
mod shape;
mod share;
mod sorted;
mod style;
mod text;
mod total;
mod walk;

pub use generator::{Generator, Step};
pub use scale::{Scale, Scales, balanced, large};
pub use shape::{Rewrite, SHAPES_WORK, Shape, fit_work, shapes};
pub use style::{GraphStyle, SpecialValue, ValueStyle};
