//! `multiset(x, y)`: each `x` is added, and each `y` removes one copy of a value that is there.

use super::container::{ContainerKind, Plan};

pub struct Multiset;

impl ContainerKind for Multiset {
    const NAME: &'static str = "multiset";
    const PLANS: &'static [Plan] = &[Plan::FillThenAsk, Plan::FillThenDrain, Plan::OneValue];
}
