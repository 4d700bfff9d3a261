//! Joins a recipe with the sizes that it wants, and turns the two into a shape.

use std::fmt::Debug;
use std::sync::Arc;

use rand::SeedableRng;

use crate::input::arithmetic::Value;
use crate::input::check::accept;
use crate::input::choices::{Choices, Rng};
use crate::input::cut::Cut;
use crate::input::data::Data;
use crate::input::draw::{MAX, Spread, Style, ValueStyle};
use crate::input::error::FormatPart;
use crate::input::generate::{Family, Rewrite, Shape, large};
use crate::input::ids::VarId;
use crate::input::interval::INFINITY;
use crate::input::model::Model;
use crate::input::ranges::{Estimate, cells, counts_cases, sizes};
use crate::input::shrink::rebuild;
use crate::input::write::write;

/// A killer is tried at this size before it is listed.
const TRIAL_SIZE: Value = 24;
/// A trial is skipped if the constraints force it to have more cells than this.
const MAX_TRIAL_CELLS: Value = 20_000;

/// A recipe overwrites part of a valid input with a pattern. It must cope with any size.
pub trait Recipe: Debug + Send + Sync {
    fn apply(&self, model: &Model, data: &mut Data, rng: &mut Rng);

    /// Tells whether the pattern is still worth having once its values have been moved to the
    /// nearest allowed ones.
    fn survives_mending(&self) -> bool {
        true
    }

    /// Returns the recipe with another parameter, and words for that, if it has any.
    fn with_other_parameter(&self, _: &mut Rng) -> Option<(Self, String)>
    where
        Self: Sized,
    {
        None
    }
}

impl<R: Recipe + 'static> Rewrite for R {
    fn varied(&self, rng: &mut Rng) -> Option<(Arc<dyn Rewrite>, String)> {
        let (recipe, words) = self.with_other_parameter(rng)?;
        Some((Arc::new(recipe), words))
    }

    fn rewrite(&self, model: &Model, mut data: Data, rng: &mut Rng) -> Result<Vec<u8>, FormatPart> {
        let checked = |data: &Data| {
            let input = write(model, data);
            accept(model, &input).map(|_| input)
        };
        self.apply(model, &mut data, rng);
        match checked(&data) {
            Err(origin) if self.survives_mending() => {
                checked(&rebuild(model, &data, &Cut::default()).ok_or(origin)?)
            }
            outcome => outcome,
        }
    }
}

/// Returns a number from about half of `value` to about twice it, and at least one.
pub fn around(value: Value, rng: &mut Rng) -> Value {
    let changed = value * rng.one_of(&[4, 6, 7, 9, 11, 16]) / 8;
    (changed + rng.one_of(&[-1, 0, 1])).max(1)
}

/// A killer is a named recipe and the sizes at which it does the most harm.
pub struct Killer {
    name: String,
    recipe: Arc<dyn Rewrite>,
    /// These variables are fixed first, in order, as near to their goals as they can be.
    goals: Vec<(VarId, Value)>,
    /// Every other size has this goal.
    other_sizes: Value,
}

impl Killer {
    /// Returns a killer with every size as large as `goals` leave it.
    pub fn large(name: &str, recipe: impl Recipe + 'static, goals: &[(VarId, Value)]) -> Self {
        Self {
            name: name.to_owned(),
            recipe: Arc::new(recipe),
            goals: goals.to_vec(),
            other_sizes: INFINITY,
        }
    }

    /// Returns a killer that is after wrong answers, for which a few values are enough.
    pub fn small(name: &str, recipe: impl Recipe + 'static, goals: &[(VarId, Value)]) -> Self {
        Self {
            other_sizes: 8,
            ..Self::large(name, recipe, goals)
        }
    }

    pub fn shape(&self, model: &Model, family: Family) -> Shape {
        self.shape_within(model, family, &self.estimate(model, INFINITY))
    }

    /// Tells whether a small input of this kind is valid. Trying one spares the recipes from
    /// knowing every constraint that could rule them out.
    pub fn is_possible(&self, model: &Model) -> bool {
        let estimate = self.estimate(model, TRIAL_SIZE);
        let shape = self.shape_within(model, Family::Bounds, &estimate);
        cells(model, &estimate) > MAX_TRIAL_CELLS
            || shape.make(model, &mut Rng::seed_from_u64(0)).is_ok()
    }

    fn shape_within(&self, model: &Model, family: Family, estimate: &Estimate) -> Shape {
        let style = Style {
            spread: Spread::Greedy,
            ..Style::plain(model, MAX, ValueStyle::Uniform)
        };
        let mut shape = Shape::new(model, family, &self.name, estimate, style);
        (shape.rewrite, shape.is_killer) = (Some(self.recipe.clone()), true);
        shape
    }

    /// Returns the ranges that meet the goals, with no goal above `cap`.
    fn estimate<'a>(&self, model: &'a Model, cap: Value) -> Estimate<'a> {
        let capped = |&(var, goal): &(VarId, Value)| (var, goal.min(cap));
        let mut goals: Vec<_> = self.goals.iter().map(capped).collect();
        let other_sizes = self.other_sizes.min(cap);
        for var in sizes(model) {
            match (counts_cases(model, var), other_sizes) {
                // Cases that share a total are at their worst when one of them takes it all.
                (true, INFINITY) if !model.totals.is_empty() => goals.push((var, 1)),
                (_, INFINITY) => {}
                (true, _) => goals.push((var, 2)),
                (false, goal) => goals.push((var, goal)),
            }
        }
        large(model, &goals)
    }
}
