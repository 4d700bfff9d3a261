//! `set(x, y)`: each `x` adds a value that is not there, and each `y` removes one that is.

use super::container::{ContainerKind, Plan};

pub struct Set;

impl ContainerKind for Set {
    const NAME: &'static str = "set";
    const CPP: &'static str = r"
void Check_set(const History& history) {
  auto adding = [](const Contents& contents, const Item& item) { return !contents.Holds(item); };
  auto removing = [](const Contents& contents, const Item& item) { return contents.Holds(item); };
  history.Replay(adding, removing);
}";
    const IS_DISTINCT: bool = true;
    const PLANS: &'static [Plan] = &[Plan::FillThenAsk, Plan::FillThenDrain];
}
