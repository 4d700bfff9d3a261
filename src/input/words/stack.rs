//! `stack(x, "pop")`: each `x` is pushed, and each such branch pops. In `stack(x, y)`, each `y` is
//! the value that is popped.

use super::container::{ContainerKind, Contents, Item, Plan};

pub struct Stack;

impl ContainerKind for Stack {
    const NAME: &'static str = "stack";
    const CPP: &'static str = r"
void Check_stack(const History& history) {
  auto adding = [](const Contents&, const Item&) { return true; };
  auto removing = [](const Contents& contents, const Item& item) { return !contents.added.empty() && contents.added.back() == item; };
  history.Replay(adding, removing);
}";
    const PLANS: &'static [Plan] = &[Plan::FillThenAsk, Plan::FillThenDrain];

    fn refuse_removing(contents: &Contents, item: &Item) -> Option<&'static str> {
        match contents.latest() {
            None => Some("there is nothing to remove"),
            Some(top) => (top != item).then_some("another value is on top"),
        }
    }
}
