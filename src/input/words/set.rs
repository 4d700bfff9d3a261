//! `set(x, y)`: each `x` adds a value that is not there, and each `y` removes one that is.

use super::container::{ContainerKind, Plan};

pub struct Set;

impl ContainerKind for Set {
    const NAME: &'static str = "set";
    const IS_DISTINCT: bool = true;
    const PLANS: &'static [Plan] = &[Plan::FillThenAsk, Plan::FillThenDrain];
}
