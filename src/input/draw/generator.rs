//! The state of one attempt at an input. The sibling modules add the methods that draw values.

use super::notes::Notes;
use super::running_total::{RunningTotal, running_totals};
use super::sampler::DistinctSampler;
use super::style::Style;
use crate::input::arithmetic::Value;
use crate::input::choices::Rng;
use crate::input::data::Data;
use crate::input::draft::Draft;
use crate::input::error::FormatPart;
use crate::input::interval::Interval;
use crate::input::model::Model;

/// An attempt may throw away this many values, plus `WASTE_PER_VALUE` for each that it keeps.
pub const WASTE: usize = 100_000;
/// A step of generation fails with the constraint that could not be met.
pub type Step<T = ()> = Result<T, FormatPart>;

/// A generator makes one attempt at an input, in one style and within target ranges.
pub struct Generator<'a> {
    pub model: &'a Model,
    pub draft: Draft<'a>,
    pub target_ranges: &'a [Interval],
    pub style: &'a Style,
    pub rng: &'a mut Rng,
    /// This counts the failures behind the rows being drawn. The higher it is, the further values
    /// stray from the style.
    pub retries: u32,
    pub drawn: usize,
    pub wasted: usize,
    /// This is the constraint that most recently left a number without a value.
    pub(super) last_failure: FormatPart,
    pub previous: Value,
    /// Each variable has a seed for the values that it repeats in the current run of its loop.
    pub(super) repeat_seeds: Vec<u64>,
    pub(super) samplers: Vec<DistinctSampler>,
    pub running_totals: Vec<RunningTotal>,
    /// `saved` holds the sums of `running_totals` at the start of each open row.
    pub saved: Vec<Value>,
    /// Each variable has its own notes.
    pub(super) notes: Vec<Notes>,
}

impl<'a> Generator<'a> {
    pub fn new(
        model: &'a Model,
        target_ranges: &'a [Interval],
        style: &'a Style,
        rng: &'a mut Rng,
        retries: u32,
    ) -> Self {
        Self {
            model,
            draft: Draft::new(model),
            target_ranges,
            style,
            rng,
            retries,
            drawn: 0,
            wasted: 0,
            last_failure: FormatPart::Layout,
            previous: 0,
            repeat_seeds: Vec::new(),
            samplers: model
                .arrangements
                .iter()
                .map(|_| DistinctSampler::default())
                .collect(),
            running_totals: running_totals(model),
            saved: Vec::new(),
            notes: vec![Notes::default(); model.vars.len()],
        }
    }

    pub fn finish(self) -> Data {
        self.draft.data
    }

    /// Counts work that produced no value, so that a hopeless attempt ends in bounded time.
    pub fn waste(&mut self, cost: usize) {
        self.drawn += cost;
        self.wasted += cost;
    }
}
