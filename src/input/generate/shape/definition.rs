//! One edge case: its name, the ranges that it targets, and its style.

use std::fmt::Debug;
use std::sync::Arc;

use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::draw::{MAX, Spread, Style, ValueStyle};
use crate::input::error::{FormatError, FormatPart};
use crate::input::generate::attempts::{Effort, generate, unmet_constraint};
use crate::input::generate::scale::reduced;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::model::Model;
use crate::input::ranges::{Estimate, cells};

/// A rewrite turns one valid input into another, or fails with the constraint in its way.
pub trait Rewrite: Debug + Send + Sync {
    fn rewrite(&self, model: &Model, input: &[u8], rng: &mut Rng) -> Result<Vec<u8>, FormatPart>;

    /// Returns a rewrite like this one with another parameter, and words for it.
    fn varied(&self, rng: &mut Rng) -> Option<(Arc<dyn Rewrite>, String)>;
}

/// A need says which sizes of a large shape show something that no other test shows. The rest are
/// cut down, to save bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    AllSizes,
    OneSize(VarId),
    NoSize,
}

impl Need {
    pub fn unless(is_redundant: bool) -> Self {
        if is_redundant {
            Self::NoSize
        } else {
            Self::AllSizes
        }
    }
}

/// `Shape` is one kind of edge case.
#[derive(Debug, Clone)]
pub struct Shape {
    pub(super) name: String,
    pub(super) target_ranges: Vec<Interval>,
    pub(super) style: Style,
    pub(super) cells: Value,
    pub(super) need: Need,
    pub(in crate::input) rewrite: Option<Arc<dyn Rewrite>>,
    /// This says how the shape was last varied, if it was.
    pub(in crate::input) variation: Option<String>,
}

impl Shape {
    /// Says which shape it is, in letters, digits, `_` and `-`. It is unique even if case is
    /// ignored.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn describe(&self) -> String {
        match &self.variation {
            Some(variation) => format!("{}, varied with {variation}", self.name),
            None => self.name.clone(),
        }
    }

    pub fn is_large(&self) -> bool {
        self.cells > 1000
    }

    /// Gives one variable that is no size another style or a narrower range, or changes the look of
    /// graphs and strings.
    pub(in crate::input) fn restyle(&mut self, model: &Model, rng: &mut Rng) {
        let other = Style::random(model, &[MAX], rng);
        let free: Vec<VarId> = (0..model.vars.len())
            .filter(|&var| !model.vars[var].sizing)
            .collect();
        let Some(&var) = free.get(rng.index(free.len())).filter(|_| !rng.one_in(4)) else {
            (self.style.graph, self.style.text) = (other.graph, other.text);
            self.variation = Some("another look".into());
            return;
        };
        let (name, range) = (model.vars[var].label(), model.vars[var].range);
        self.style.value_styles[var] = other.value_styles[var];
        self.variation = Some(format!("other values of `{name}`"));
        if model.vars[var].is_number() && rng.one_in(2) {
            let (width, origin) = (
                rng.magnitude(range.width()),
                rng.one_of(&[range.nearest(0), range.hi]),
            );
            let narrow = Interval::new(origin - width, origin + width).intersect(range);
            self.target_ranges[var] = narrow;
            self.variation = Some(format!("`{name}` from {} to {}", narrow.lo, narrow.hi));
        }
    }

    pub(super) fn new(
        model: &Model,
        name: impl Into<String>,
        estimate: &Estimate,
        style: Style,
    ) -> Self {
        Self {
            name: name.into(),
            target_ranges: estimate.ranges.clone(),
            style,
            cells: cells(model, estimate),
            need: Need::AllSizes,
            rewrite: None,
            variation: None,
        }
    }

    /// Returns the shape that `rewrite` makes of a random input of these sizes.
    pub(in crate::input) fn rewritten(
        model: &Model,
        name: &str,
        estimate: &Estimate,
        rewrite: Arc<dyn Rewrite>,
    ) -> Self {
        let style = Style {
            spread: Spread::Greedy,
            ..Style::plain(model, MAX, ValueStyle::Uniform)
        };
        Self {
            rewrite: Some(rewrite),
            ..Self::new(model, name, estimate, style)
        }
    }

    /// Cuts down the sizes that the shape does not need.
    pub(super) fn reduce(&mut self, model: &Model) {
        let kept = match self.need {
            Need::AllSizes => return,
            Need::OneSize(var) => Some(var),
            Need::NoSize => None,
        };
        if let Some(estimate) = reduced(model, &self.target_ranges, kept) {
            self.cells = cells(model, &estimate);
            self.target_ranges = estimate.ranges;
        }
    }

    /// Makes an input of this shape. `model` must be the one that the shape was derived from.
    pub(in crate::input) fn make(
        &self,
        model: &Model,
        rng: &mut Rng,
    ) -> Result<Vec<u8>, FormatError> {
        let (ranges, style) = (&self.target_ranges, &self.style);
        generate(model, ranges, style, Effort::KeepStyle, rng)
            .and_then(|input| match &self.rewrite {
                Some(rewrite) => rewrite.rewrite(model, &input, rng),
                None => Ok(input),
            })
            .map_err(|origin| unmet_constraint(model, origin))
    }
}

/// Returns a variable's name as part of a shape's name: `sum(len(s))` becomes `sum-len-s`.
pub fn slug(model: &Model, var: VarId) -> String {
    let label = model.vars[var].label();
    let words = label
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let slug: String = words
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(32)
        .collect();
    if slug.is_empty() {
        "rounds".to_owned()
    } else {
        slug
    }
}
