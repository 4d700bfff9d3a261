//! The little that one container word must say.

use super::contents::{Contents, Item};

/// A container word is written `name(x, y)` or `name(x, "pop")`.
pub trait ContainerKind: 'static {
    const NAME: &'static str;
    /// This C++ defines `Check_NAME`, which takes the `History` of `cpp.rs`.
    const CPP: &'static str;
    /// This is set if no value may be there twice.
    const IS_DISTINCT: bool = false;
    /// The word's edge cases follow these plans.
    const PLANS: &'static [Plan];

    /// Says why `item` cannot be added, if it cannot.
    fn refuse_adding(contents: &Contents, item: &Item) -> Option<&'static str> {
        (Self::IS_DISTINCT && contents.holds(item)).then_some("it is there already")
    }

    /// Says why `item` cannot be removed, if it cannot.
    fn refuse_removing(contents: &Contents, item: &Item) -> Option<&'static str> {
        match (contents.holds(item), contents.ever_held(item)) {
            (true, _) => None,
            (false, true) => Some("it has been removed already"),
            (false, false) => Some("it has not been added"),
        }
    }
}

/// A plan says when a run of queries adds, removes and asks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plan {
    /// The branches are equally likely, so the container stays small and is often empty.
    Even,
    /// Half of the removals are turned into additions.
    Growing,
    FillThenDrain,
    FillThenAsk,
    /// One value is added again and again, and is then asked about.
    OneValue,
}

impl Plan {
    pub fn name(self) -> &'static str {
        match self {
            Self::Even => "even",
            Self::Growing => "growing",
            Self::FillThenDrain => "fill-then-drain",
            Self::FillThenAsk => "fill-then-ask",
            Self::OneValue => "one-value",
        }
    }
}
