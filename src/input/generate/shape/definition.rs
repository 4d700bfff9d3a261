//! One edge case: its name, its family, the ranges that it targets, and its style.

use std::fmt::Debug;
use std::sync::Arc;

use super::family::Family;
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::data::Data;
use crate::input::draw::{MAX, MIN, Style, ValueStyle};
use crate::input::error::{FormatError, FormatPart};
use crate::input::generate::attempts::{Effort, generate, unmet_constraint};
use crate::input::generate::scale::large;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::model::{Model, VarKind};
use crate::input::ranges::{Estimate, cells, counts_cases, sizes};
use crate::input::roles::Roles;

/// A rewrite turns one valid input into another, or fails with the constraint in its way.
pub trait Rewrite: Debug + Send + Sync {
    fn rewrite(&self, model: &Model, data: Data, rng: &mut Rng) -> Result<Vec<u8>, FormatPart>;

    /// Returns a rewrite like this one with another parameter, and words for it.
    fn varied(&self, rng: &mut Rng) -> Option<(Arc<dyn Rewrite>, String)>;
}

/// `Shape` is one kind of edge case.
#[derive(Debug, Clone)]
pub struct Shape {
    pub(in crate::input) name: String,
    pub family: Family,
    /// A budget takes the lowest ranks first.
    pub rank: usize,
    /// It costs about this many numbers and characters.
    pub cells: u64,
    /// Where the rules are dear to meet, it also costs about this many visits of their nodes.
    pub work: u64,
    /// A killer is nothing without its rewrite. Any other shape only gains by one.
    pub is_killer: bool,
    pub(in crate::input) target_ranges: Vec<Interval>,
    pub(in crate::input) style: Style,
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

    pub(in crate::input) fn new(
        model: &Model,
        family: Family,
        name: impl Into<String>,
        estimate: &Estimate,
        style: Style,
    ) -> Self {
        Self {
            name: name.into(),
            family,
            rank: 0,
            cells: cost(model, estimate),
            work: 0,
            is_killer: false,
            target_ranges: estimate.ranges.clone(),
            style,
            rewrite: None,
            variation: None,
        }
    }

    /// Draws each size and each lone number on its own, as least, greatest or anywhere between.
    pub(in crate::input) fn draw_sizes(&mut self, model: &Model, roles: &Roles, rng: &mut Rng) {
        use ValueStyle::{Log, Uniform};
        let mut free: Vec<_> = sizes(model)
            .filter(|&var| !counts_cases(model, var))
            .collect();
        rng.shuffle(&mut free);
        let (mut so_far, mut goals) = (Estimate::new(model), Vec::new());
        let mut between = Vec::new();
        for (index, &var) in free.iter().enumerate() {
            let range = so_far.ranges[var];
            // Other shapes have every size at a bound, so the first one never is.
            let goal = match rng.below(if index == 0 { 4 } else { 10 }) {
                _ if range.is_empty() => continue,
                0 if free.len() > 1 => rng.log_uniform(range),
                0..=4 => rng.uniform(range),
                5 | 6 => range.lo,
                _ => range.hi,
            };
            between.extend((range.lo < goal && goal < range.hi).then_some(var));
            so_far.fix_near(var, goal);
            goals.push((var, goal));
        }
        let estimate = large(model, &goals);
        self.cells = cost(model, &estimate);
        for (id, var) in model.vars.iter().enumerate() {
            if !matches!(var.kind, VarKind::Choice) {
                self.target_ranges[id] = estimate.ranges[id];
            }
        }
        // A little room leaves the exact size to the seed.
        for var in between {
            self.target_ranges[var].lo -= self.target_ranges[var].lo / 16;
            self.style.value_styles[var] = Uniform;
        }
        for &var in &roles.lone {
            self.style.value_styles[var] = rng.one_of(&[MIN, MAX, Uniform, Log]);
        }
    }

    /// Makes an input of this shape. `model` must be the one that the shape was derived from.
    pub(in crate::input) fn make(
        &self,
        model: &Model,
        rng: &mut Rng,
    ) -> Result<Vec<u8>, FormatError> {
        let (ranges, style) = (&self.target_ranges, &self.style);
        let made = generate(model, ranges, style, Effort::KeepStyle, rng);
        made.and_then(|(input, data)| match &self.rewrite {
            Some(rewrite) if self.is_killer => rewrite.rewrite(model, data, rng),
            Some(rewrite) => Ok(rewrite.rewrite(model, data, rng).unwrap_or(input)),
            None => Ok(input),
        })
        .map_err(|origin| unmet_constraint(model, origin))
    }
}

fn cost(model: &Model, estimate: &Estimate) -> u64 {
    cells(model, estimate).clamp(0, Value::from(u32::MAX)) as u64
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
