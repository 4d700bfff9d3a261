//! `multiset(x, y)`: each `x` is added, and each `y` removes one copy of a value that is there.

use super::container::{ContainerKind, Plan};

pub struct Multiset;

impl ContainerKind for Multiset {
    const NAME: &'static str = "multiset";
    const CPP: &'static str = r"
void Check_multiset(const History& history) {
  auto adding = [](const Contents&, const Item&) { return true; };
  auto removing = [](const Contents& contents, const Item& item) { return contents.Holds(item); };
  history.Replay(adding, removing);
}";
    const PLANS: &'static [Plan] = &[Plan::FillThenAsk, Plan::FillThenDrain, Plan::OneValue];
}
