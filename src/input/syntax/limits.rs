//! Limits on the size of a format, which keep parsing and solving it quick.

pub const MAX_LAYOUT_TOKENS: usize = 1000;
pub const MAX_CONSTRAINT_TOKENS: usize = 300;
pub const MAX_CONSTRAINTS: usize = 200;
/// `MAX_RULES_SIZE` is the most operands and operators in all rules together.
pub const MAX_RULES_SIZE: usize = 5000;
pub const MAX_NAMES: usize = 100;
