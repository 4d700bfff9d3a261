//! What the rules of a model say about the range of a value, a term or a size.

mod estimate;
mod fixed;
mod inverse;
mod linear;
mod narrow;
mod size;
mod term;

pub use estimate::{Conflict, Estimate};
pub use fixed::{fixed_limits, is_fixed};
pub use linear::{Linear, cell_limits, limits, simplified_at_most};
pub use narrow::{Leaf, LeafValues};
pub use size::{cells, cells_of, counts_cases, holds_cases, mark_sizing, sizes};
pub use term::term_range;
