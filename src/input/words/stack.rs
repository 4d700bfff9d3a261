//! `stack(x, "pop")`: each `x` is pushed, and each such branch pops. In `stack(x, y)`, each `y` is
//! the value that is popped.

use super::container::{ContainerKind, Contents, Item, Plan};

pub struct Stack;

impl ContainerKind for Stack {
    const NAME: &'static str = "stack";
    const PLANS: &'static [Plan] = &[Plan::FillThenAsk, Plan::FillThenDrain];

    fn refuse_removing(contents: &Contents, item: &Item) -> Option<&'static str> {
        match contents.latest() {
            None => Some("there is nothing to remove"),
            Some(top) => (top != item).then_some("another value is on top"),
        }
    }
}
