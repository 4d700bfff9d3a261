//! Decides whether an output is right: comparisons, checker protocols and diffs.

mod checker;
mod compare;
mod cursor;
mod decision;
mod dialects;
mod diff;
mod interaction;
mod json;
mod matcher;
mod protocol;
mod resemblance;
mod tool;

pub use compare::{Comparison, LineBreaks};
pub use decision::{Case, Decision, Ruling, Score};
pub use interaction::{Interaction, interact};
pub use json::{Tolerance, fault_in_arguments};
pub use matcher::Matcher;
pub use protocol::{Dialect, Protocol};
pub use resemblance::resemblance;
pub use tool::{Tool, last_lines};

pub use checker::Checker;
