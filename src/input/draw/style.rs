//! The choices that the constraints leave open: how values, strings and graphs should look.

use super::tree_shape::TreeShape;
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::ids::{ROOT, VarId};
use crate::input::interval::Interval;
use crate::input::model::{Model, VarKind};

/// A style settles what the constraints leave open about the look of an input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Style {
    /// Each variable has a style of its own. For a string it decides the length.
    pub value_styles: Vec<ValueStyle>,
    pub graph: GraphStyle,
    pub text: TextStyle,
    pub spread: Spread,
    /// This names an edge case that a word builds in its own way.
    pub word_shape: Option<&'static str>,
}

/// A value style says how the values of one variable are chosen from their range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueStyle {
    /// The value lies this many steps from a special value.
    At(SpecialValue, i8),
    Uniform,
    Log,
    /// Values lie mostly near special values, and are otherwise log-uniform or uniform.
    Mixed,
    Equal,
    Few,
    /// The values of a run lie among this many neighbours: at a bound, around zero or anywhere.
    Close(u32),
    /// The values are those of a small input that reaches this far from zero, scaled up to the bounds.
    Scaled(u32),
    Ascending,
    Descending,
    Alternating,
}

pub const MIN: ValueStyle = ValueStyle::At(SpecialValue::Min, 0);
pub const MAX: ValueStyle = ValueStyle::At(SpecialValue::Max, 0);

/// A special value is a point of a range at which solutions often go wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SpecialValue {
    Min,
    Max,
    Zero,
    Half,
    Third,
    Quarter,
    /// `Power` is the largest power of two in range.
    Power,
    /// `Same`, `Double` and `Halved` refer to the value drawn before.
    Same,
    Double,
    Halved,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GraphStyle {
    Random,
    /// The first edges make this tree.
    Tree(TreeShape),
    /// Each vertex hangs on one of the few before it.
    Deep,
    Disconnected,
    /// The graph has loops and parallel edges.
    Multi,
    /// `Ordered` is a path whose labels and edges are in order, from the last vertex if `mirrored`.
    Ordered {
        mirrored: bool,
        swapped: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextStyle {
    Random,
    FirstLetter,
    LastLetter,
    TwoLetters,
    Alternating,
    Periodic,
    Palindrome,
    /// The string repeats one letter, with a few others strewn in.
    Sparse,
}

/// The spread says how a capped total is shared among its rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    Even,
    Random,
    /// Each row may take all that the later ones can spare.
    Greedy,
}

impl SpecialValue {
    pub fn locate(self, range: Interval, previous: Value) -> Value {
        let part = |divisor: Value| match range.hi / divisor {
            part if range.contains(part) => part,
            _ => range.lo + (range.hi - range.lo) / divisor,
        };
        match self {
            Self::Min => range.lo,
            Self::Max => range.hi,
            Self::Zero => 0,
            Self::Half => part(2),
            Self::Third => part(3),
            Self::Quarter => part(4),
            Self::Power => range.hi.checked_ilog2().map_or(0, |bits| 1 << bits),
            Self::Same => previous,
            Self::Double => previous * 2,
            Self::Halved => previous / 2,
        }
    }
}

/// Draws a value of `range` that lies near a special value more often than not.
pub fn mixed(range: Interval, previous: Value, rng: &mut Rng) -> Value {
    use SpecialValue::{Double, Half, Halved, Max, Min, Quarter, Same, Third, Zero};
    let near = match rng.below(16) {
        0..=2 => return rng.log_uniform(range),
        3..=5 => return rng.uniform(range),
        6 => {
            let value = rng.log_uniform(range);
            value
                .abs()
                .checked_ilog2()
                .map_or(0, |bits| value.signum() << bits)
        }
        _ => {
            let specials = [
                Min, Min, Max, Max, Max, Zero, Half, Half, Third, Quarter, Same, Same, Double,
                Halved,
            ];
            rng.one_of(&specials).locate(range, previous)
        }
    };
    let step = rng.nudge();
    let inside = [near + step, near - step]
        .into_iter()
        .find(|&value| range.contains(value));
    inside.unwrap_or_else(|| rng.log_uniform(range))
}

impl Style {
    /// Gives every size one style and every other number another. Branches and short words stay
    /// random.
    pub fn plain(model: &Model, sizes: ValueStyle, values: ValueStyle) -> Self {
        let value_style = |var: VarId| match &model.vars[var] {
            var if var.sizing => sizes,
            var if var.is_number() => values,
            _ => ValueStyle::Uniform,
        };
        let value_styles = (0..model.vars.len()).map(value_style).collect();
        Self {
            value_styles,
            graph: GraphStyle::Random,
            text: TextStyle::Random,
            spread: Spread::Even,
            word_shape: None,
        }
    }

    /// Chooses a style at random. Each size gets one of the styles in `sizes`.
    pub fn random(model: &Model, sizes: &[ValueStyle], rng: &mut Rng) -> Self {
        use ValueStyle::{Alternating, Ascending, Close, Descending, Equal, Few};
        use ValueStyle::{Log, Mixed, Scaled, Uniform};
        let repeated = [
            Uniform,
            Uniform,
            Uniform,
            Uniform,
            Log,
            Log,
            Mixed,
            Mixed,
            Mixed,
            Few,
            Few,
            Close(2),
            Close(3),
            Close(2 + rng.magnitude(1000) as u32),
        ];
        // Equalities survive scaling only if all the numbers are scaled.
        let scaled = rng.one_in(12).then(|| Scaled(2 + rng.below(6) as u32));
        let patterned = [Equal, Ascending, Descending, Alternating, MIN, MAX];
        let value_styles = model.vars.iter().map(|var| match var.kind {
            VarKind::Choice => rng.one_of(&[Uniform, Uniform, Uniform, Few]),
            _ if var.sizing => rng.one_of(sizes),
            VarKind::Number(_) if scaled.is_some() => scaled.unwrap_or(Uniform),
            VarKind::Number(_) if var.scope == ROOT => Mixed,
            VarKind::Number(_) if rng.one_in(5) => rng.one_of(&patterned),
            VarKind::Number(_) => rng.one_of(&repeated),
            _ => Uniform,
        });
        let value_styles = value_styles.collect();
        let mut style = Self {
            value_styles,
            graph: GraphStyle::Random,
            text: TextStyle::Random,
            spread: Spread::Random,
            word_shape: None,
        };
        if !model.graphs.is_empty() && rng.one_in(2) {
            use GraphStyle::{Deep, Disconnected, Multi, Tree};
            let tree = Tree(TreeShape::random(rng));
            style.graph = rng.one_of(&[tree, tree, tree, tree, tree, Deep, Disconnected, Multi]);
        }
        if !model.string_patterns.is_empty() && !rng.one_in(3) {
            use TextStyle::{Alternating, FirstLetter, Palindrome, Periodic, Sparse, TwoLetters};
            style.text = rng.one_of(&[
                TwoLetters,
                TwoLetters,
                Sparse,
                Sparse,
                Periodic,
                Palindrome,
                FirstLetter,
                Alternating,
            ]);
        }
        if !model.totals.is_empty() {
            style.spread =
                rng.one_of(&[Spread::Random, Spread::Random, Spread::Even, Spread::Greedy]);
        }
        style
    }
}
