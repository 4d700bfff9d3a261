//! Climbs towards the input on which a submission takes longest.
//!
//! What is varied is the recipe of an input, since a change to a few values does nothing at full size.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rand::Rng as _;

use super::answers::test_for;
use super::inputs::InputOptions;
use super::record::{Slowest, Stress};
use super::refine::refine;
use super::shrink::Failure;
use super::sources::Sources;
use super::stress::StressOptions;
use super::tried::Tried;
use crate::blob::Blob;
use crate::error::{Context, Error, Result};
use crate::input::{Dictionary, Rng, Shape};
use crate::judge::{CompiledSubmission, Judge, Retry};
use crate::problem::Verdict;
use crate::sandbox::Limits;
use crate::suite::stream;

/// So many of the slowest recipes are kept and varied.
const KEPT: usize = 4;
/// One turn in this many goes to the generators, if there are any.
const GENERATED_EVERY: u64 = 8;

/// A recipe, and how the submission did on an input made from it.
pub struct Timed {
    /// An input from a generator has none.
    shape: Option<Shape>,
    pub trial: Failure,
    cpu: Duration,
}

pub struct Climb<'a> {
    judge: &'a Judge<'a>,
    compiled: &'a CompiledSubmission,
    limits: Limits,
    sources: Sources<'a>,
    dictionary: Dictionary,
    seed: u64,
    /// The shapes that have not been tried yet, with the next one last.
    untried: Vec<Shape>,
    /// The slowest come first. A failure counts as the slowest of all.
    pub best: Vec<Timed>,
    tried: Tried,
    runs: u64,
}

impl<'a> Climb<'a> {
    pub fn new(
        judge: &'a Judge<'a>,
        compiled: &'a CompiledSubmission,
        limits: Limits,
        options: InputOptions<'a>,
    ) -> Result<Self> {
        let sources = options.sources(judge)?;
        Ok(Self {
            judge,
            compiled,
            limits,
            untried: sources.shapes_by_promise().into_iter().rev().collect(),
            sources,
            dictionary: options.dictionary(judge),
            seed: options.seed,
            best: Vec::new(),
            tried: Tried::default(),
            runs: 0,
        })
    }

    /// Goes on until the submission fails, the time is up, or this many inputs have been made.
    pub fn run(&mut self, time: Option<Duration>, most_runs: u64) -> Result<()> {
        let (host, started) = (self.judge.tools.host, Instant::now());
        let mut turn = 0;
        while turn < most_runs
            && !self.best.first().is_some_and(Timed::has_failed)
            && !host.is_cancelled()
            && time.is_none_or(|time| started.elapsed() < time)
        {
            let turns = turn..most_runs.min(turn + host.executor.pool.workers() as u64);
            turn = turns.end;
            let recipes: Vec<_> = turns.map(|turn| (turn, self.next_shape(turn))).collect();
            let slots: Vec<OnceLock<_>> = recipes.iter().map(|_| OnceLock::new()).collect();
            host.executor.each_in_order(recipes.len(), |slot| {
                let (turn, shape) = &recipes[slot];
                let _ = slots[slot].set(self.time(*turn, shape.clone()));
                host.events.step();
            });
            for timed in slots.into_iter().filter_map(OnceLock::into_inner) {
                match timed {
                    Err(error) if error.is_interrupt() => return Ok(()),
                    timed => timed?.into_iter().for_each(|timed| self.keep(timed)),
                }
            }
        }
        Ok(())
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
        let (tools, rng) = (self.judge.tools, &mut self.rng("input", turn));
        let input = match self.sources.format.zip(shape.as_ref()) {
            Some((format, shape)) => match format.edge(shape, rng).map(Blob::from) {
                Ok(input) if tools.validators_complaint(&input)?.is_none() => input,
                _ => return Ok(None),
            },
            None if self.sources.has_generators() => self.sources.generate(turn, rng)?,
            None => return Ok(None),
        };
        let test = test_for(self.judge, input, Verdict::Tle)?;
        let judged = self
            .judge
            .test(self.compiled, &self.limits, &test, &Retry::Always)?;
        if judged.verdict == Verdict::Je {
            return Err(Error::judge(judged.message));
        }
        Ok(Some(Timed {
            shape,
            cpu: judged.run.as_ref().map(|run| run.cpu).unwrap_or_default(),
            trial: Failure { test, judged },
        }))
    }

    fn keep(&mut self, timed: Timed) {
        self.runs += 1;
        self.tried.note(&timed.trial.test);
        self.best.push(timed);
        self.best
            .sort_by_key(|timed| std::cmp::Reverse((timed.has_failed(), timed.cpu)));
        self.best.truncate(KEPT);
    }
}

impl Timed {
    pub fn has_failed(&self) -> bool {
        self.trial.judged.verdict != Verdict::Ac
    }
}

/// A timeout is reported at the size at which it was found. Any other failure is shrunk as usual.
pub fn slowest(
    judge: &Judge,
    compiled: &CompiledSubmission,
    options: &StressOptions,
) -> Result<Stress> {
    let host = judge.tools.host;
    host.events
        .stage("climbing", options.runs.unwrap_or(0) as usize);
    let mut climb = Climb::new(judge, compiled, compiled.limits, options.inputs)?;
    climb.run(options.time, options.runs.unwrap_or(u64::MAX))?;
    let best = climb.best.into_iter().next();
    if best.is_none() && !host.is_cancelled() {
        return Err(Error::usage(
            "no valid input could be made; `hideseek gen` tells why",
        ));
    }
    let (mut slowest, mut counterexample) = (None, None);
    if let Some(best) = best {
        let (input, verdict) = (&best.trial.test.input, best.trial.judged.verdict);
        if matches!(verdict, Verdict::Ac | Verdict::Tle) {
            slowest = Some(Slowest {
                recipe: best
                    .shape
                    .as_ref()
                    .map_or("a generator's".into(), Shape::describe),
                size: input.size(),
                cpu_ms: best.cpu.as_micros() as f64 / 1000.0,
                share_of_limit: best.cpu.div_duration_f64(compiled.limits.time),
                bytes: input.slice(0, u64::MAX).doing("read the input")?,
            });
        }
        if best.has_failed() {
            let patience = if slowest.is_some() {
                Duration::ZERO
            } else {
                options.shrink_time
            };
            counterexample = Some(refine(judge, compiled, best.trial, patience, &[])?);
        }
    }
    Ok(Stress {
        runs: climb.runs,
        seed: options.inputs.seed,
        exhausted: false,
        incomplete: host.is_cancelled(),
        tried: climb.tried,
        counterexample,
        slowest,
    })
}
