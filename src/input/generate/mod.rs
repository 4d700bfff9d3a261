//! Builds valid inputs. It walks the layout once, drawing each value from the range that the rules
//! leave it. A row that runs into a dead end is drawn again, a little further from the wanted style
//! each time.

mod attempts;
mod scale;
mod shape;
mod walk;

pub use scale::{Scale, Scales, balanced, is_large_random, large, rounds, sized, work_per_value};
pub use shape::{Family, Rewrite, Shape, shapes};
