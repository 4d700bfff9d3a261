//! The family of trees: a spine with legs, each of which is a small regular tree.

use crate::input::choices::{Choices, Rng};

/// An amount is a number of vertices, which may depend on how many the tree has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Amount {
    Exactly(u32),
    SquareRoot,
    Percent(u32),
}

/// The order of labels and edges decides which child of a vertex a solution meets first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChildOrder {
    Shuffled,
    SpineFirst,
    LegsFirst,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TreeShape {
    /// The path from the root has this many vertices, and the legs have all the others. With
    /// none, the whole tree is one leg.
    pub spine: Amount,
    pub leg: Amount,
    /// A vertex of a leg has this many children, so 1 makes the leg a path.
    pub branching: u32,
    /// The legs hang on the far end of the spine, and are otherwise spread along it.
    pub is_tufted: bool,
    pub order: ChildOrder,
}

impl Amount {
    fn of(self, vertices: u32) -> u32 {
        let amount = match self {
            Self::Exactly(amount) => amount,
            Self::SquareRoot => vertices.isqrt(),
            Self::Percent(percent) => {
                (u64::from(vertices) * u64::from(percent)).div_ceil(100) as u32
            }
        };
        amount.min(vertices).max(1)
    }

    fn random(rng: &mut Rng) -> Self {
        match rng.below(5) {
            0 => Self::SquareRoot,
            1 | 2 => Self::Exactly(1 + rng.magnitude(15) as u32),
            _ => Self::Percent(1 + rng.below(100) as u32),
        }
    }
}

impl std::fmt::Display for Amount {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Exactly(amount) => write!(out, "{amount}"),
            Self::SquareRoot => write!(out, "sqrt(n)"),
            Self::Percent(percent) => write!(out, "{percent}%"),
        }
    }
}

impl TreeShape {
    pub const PATH: Self = Self::new(Amount::Percent(100), Amount::Exactly(1), 1);
    pub const STAR: Self = Self::new(Amount::Exactly(1), Amount::Exactly(1), 1);
    pub const CATERPILLAR: Self = Self::new(Amount::Percent(50), Amount::Exactly(1), 1);
    pub const BINARY: Self = Self::new(Amount::Exactly(0), Amount::Percent(100), 2);

    pub const fn new(spine: Amount, leg: Amount, branching: u32) -> Self {
        Self {
            spine,
            leg,
            branching,
            is_tufted: false,
            order: ChildOrder::Shuffled,
        }
    }

    pub fn in_order(self, order: ChildOrder) -> Self {
        Self { order, ..self }
    }

    pub fn random(rng: &mut Rng) -> Self {
        let start = rng.one_of(&[Self::PATH, Self::STAR, Self::CATERPILLAR, Self::BINARY]);
        (0..rng.below(5)).fold(start, |shape, _| shape.varied(rng))
    }

    /// Draws one parameter anew.
    pub fn varied(mut self, rng: &mut Rng) -> Self {
        use ChildOrder::{LegsFirst, Shuffled, SpineFirst};
        match rng.below(7) {
            0 | 1 => self.spine = Amount::random(rng),
            2 | 3 => self.leg = Amount::random(rng),
            4 => self.branching = 1 + rng.magnitude(7) as u32,
            5 => self.is_tufted = !self.is_tufted,
            _ => self.order = rng.one_of(&[Shuffled, SpineFirst, LegsFirst]),
        }
        self
    }

    pub fn describe(self) -> String {
        let place = if self.is_tufted {
            "at its end"
        } else {
            "along it"
        };
        let order = match self.order {
            ChildOrder::Shuffled => "shuffled",
            ChildOrder::SpineFirst => "spine first",
            ChildOrder::LegsFirst => "legs first",
        };
        format!(
            "a spine of {}, legs of {} {place}, branching {}, {order}",
            self.spine, self.leg, self.branching
        )
    }

    /// Returns the earlier vertex that each one hangs on. The root hangs on itself.
    pub fn parents(self, vertices: u32) -> Vec<u32> {
        if self.spine == Amount::Exactly(0) {
            return (0..vertices)
                .map(|at| at.saturating_sub(1) / self.branching)
                .collect();
        }
        let (spine, leg) = (self.spine.of(vertices), self.leg.of(vertices));
        let in_legs = vertices.saturating_sub(spine);
        let legs = in_legs.div_ceil(leg);
        let (mut parents, mut on_spine) = (vec![0], vec![0]);
        let mut extend_spine = |parents: &mut Vec<u32>, to: u32| {
            while on_spine.len() <= to as usize {
                parents.push(on_spine[on_spine.len() - 1]);
                on_spine.push(parents.len() as u32 - 1);
            }
            on_spine[to as usize]
        };
        if self.order != ChildOrder::LegsFirst {
            extend_spine(&mut parents, spine - 1);
        }
        for index in 0..legs {
            let along = (u64::from(index) * u64::from(spine) / u64::from(legs)) as u32;
            let hip = extend_spine(&mut parents, if self.is_tufted { spine - 1 } else { along });
            let (top, size) = (parents.len() as u32, leg.min(in_legs - index * leg));
            parents.push(hip);
            parents.extend((1..size).map(|at| top + (at - 1) / self.branching));
        }
        extend_spine(&mut parents, spine - 1);
        parents
    }
}
