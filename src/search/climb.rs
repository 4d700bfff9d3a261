//! The phase that climbs towards the input on which a submission takes longest.
//!
//! What is varied is the recipe of an input, since a change to a few values does nothing at full size.

use rand::Rng as _;

use super::budget::{SearchBudget, if_finished};
use super::record::{Findings, Slowest};
use super::sources::{InputOptions, Sources};
use super::target::{Target, Tested};
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::input::{Dictionary, Rng, Shape};
use crate::judge::Retry;
use crate::parallel;
use crate::problem::Verdict;
use crate::suite::stream;

/// So many of the slowest recipes are kept and varied.
const KEPT: usize = 4;
/// One turn in this many goes to the generators, if there are any.
const GENERATED_EVERY: u64 = 8;

/// A recipe, and how the submission did on an input made from it.
struct Timed {
    /// An input from a generator has none.
    shape: Option<Shape>,
    tested: Tested,
}

pub struct Climb<'a> {
    target: Target<'a>,
    sources: Sources<'a>,
    dictionary: Dictionary,
    seed: u64,
    /// The shapes that have not been tried yet, with the next one last.
    untried: Vec<Shape>,
    /// The slowest come first. A failure counts as the slowest of all.
    best: Vec<Timed>,
}

impl<'a> Climb<'a> {
    pub fn new(target: Target<'a>, options: InputOptions<'a>) -> Result<Self> {
        let sources = Sources::new(target.judge.tools, options)?;
        Ok(Self {
            target,
            untried: sources.shapes_by_promise().into_iter().rev().collect(),
            dictionary: sources.dictionary(),
            sources,
            seed: options.seed,
            best: Vec::new(),
        })
    }

    /// Goes on until the submission fails or the budget is over. A recipe costs a run even if it gives no input.
    pub fn run(mut self, budget: &SearchBudget) -> Result<Findings> {
        let (request, mut found) = (self.target.judge.tools.request, Findings::default());
        let has_failed = |timed: Option<&Timed>| timed.is_some_and(|it| it.tested.has_failed());
        while !budget.is_over() && !has_failed(self.best.first()) {
            let first = budget.spent();
            budget.spend(rayon::current_num_threads() as u64);
            let turns = first..budget.spent();
            let recipes: Vec<_> = turns.map(|turn| (turn, self.next_shape(turn))).collect();
            let time = |(turn, shape)| self.time(turn, shape).inspect(|_| request.events.step());
            for timed in parallel::map_until(recipes, time, |it| has_failed(it.as_ref())) {
                if let Some(timed) = if_finished(timed)?.flatten() {
                    found.runs += 1;
                    found.tried.note(&timed.tested.test)?;
                    self.keep(timed);
                }
            }
        }
        match self.best.into_iter().next() {
            None => found.is_exhausted = !request.is_cancelled(),
            Some(best) => {
                if matches!(best.tested.judged.verdict, Verdict::Ac | Verdict::Tle) {
                    found.slowest = Some(best.described(self.target)?);
                }
                found.failure = Some(best.tested).filter(Tested::has_failed);
            }
        }
        Ok(found)
    }

    fn rng(&self, purpose: &str, turn: u64) -> Rng {
        stream(self.seed, &format!("slowest-{purpose}-{turn}"))
    }

    /// Returns none when it is a generator's turn.
    fn next_shape(&mut self, turn: u64) -> Option<Shape> {
        let format = self.sources.format?;
        if self.sources.has_generators() && turn.is_multiple_of(GENERATED_EVERY) {
            return None;
        }
        // Once there is something to climb from, every third turn does so.
        if (self.best.len() < KEPT || !turn.is_multiple_of(3))
            && let Some(shape) = self.untried.pop()
        {
            return Some(shape);
        }
        let rng = &mut self.rng("recipe", turn);
        let mut parents: Vec<Shape> = self.best.iter().filter_map(|it| it.shape.clone()).collect();
        // To start anew now and then leads off a hill that is not the highest.
        if parents.is_empty() || rng.next_u32().is_multiple_of(4) {
            parents = self.sources.shapes_by_promise();
        }
        let mut any = || rng.next_u32() as usize % parents.len().max(1);
        let parent = parents.get(any().min(any()))?;
        Some(format.varied(parent, &self.dictionary, rng))
    }

    /// Returns none if the recipe gives no valid input.
    fn time(&self, turn: u64, shape: Option<Shape>) -> Result<Option<Timed>> {
        let (tools, rng) = (self.target.judge.tools, &mut self.rng("input", turn));
        let input = match self.sources.format.zip(shape.as_ref()) {
            Some((format, shape)) => match format.edge(shape, rng).map(Blob::from) {
                Ok(input) if tools.validators_complaint(&input)?.is_none() => input,
                _ => return Ok(None),
            },
            None if self.sources.has_generators() => self.sources.generate(turn, rng)?,
            None => return Ok(None),
        };
        let tested = self
            .target
            .test_input(input, Verdict::Tle, &Retry::Always)?;
        Ok(Some(Timed { shape, tested }))
    }

    fn keep(&mut self, timed: Timed) {
        self.best.push(timed);
        self.best
            .sort_by_key(|it| std::cmp::Reverse((it.tested.has_failed(), it.tested.cpu())));
        self.best.truncate(KEPT);
    }
}

impl Timed {
    fn described(&self, target: Target) -> Result<Slowest> {
        let (input, cpu) = (&self.tested.test.input, self.tested.cpu());
        Ok(Slowest {
            recipe: (self.shape.as_ref()).map_or("a generator's".into(), Shape::describe),
            size: input.size(),
            cpu_ms: cpu.as_micros() as f64 / 1000.0,
            share_of_limit: cpu.div_duration_f64(target.limits.time),
            bytes: input.slice(0, u64::MAX).doing("read the input")?,
        })
    }
}
