//! An endless supply of fresh, valid tests that depends only on the seed, and not on the number of workers.

use std::collections::HashSet;
use std::sync::OnceLock;
use std::time::Instant;

use super::screen::Screen;
use crate::blob::Blob;
use crate::check::Tool;
use crate::error::{Context, Error, Exit, Result};
use crate::hash::Hash;
use crate::input::{Format, Scale, Shape};
use crate::judge::Judge;
use crate::problem::{Generator, Reference, Test, Tests};
use crate::suite::{generated_input, stream};

/// The first draws are all tiny, since a tiny failure needs no shrinking.
const TINY_START: u64 = 32;
/// This many draws in a row without a new input mean that there are none left.
const EXHAUSTED: u64 = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Probe(Scale),
    /// A small input chosen for its answer.
    Screened,
    Edge,
    Generated,
}

/// After the start the kinds take turns. Full size gets few turns and, being slow, much of the time.
const TURNS: [Kind; 16] = {
    use Kind::{Edge, Generated, Probe, Screened};
    use Scale::{Full, Medium, Small, Tiny};
    [
        Probe(Tiny),
        Probe(Small),
        Edge,
        Probe(Small),
        Screened,
        Probe(Tiny),
        Probe(Medium),
        Probe(Small),
        Probe(Tiny),
        Probe(Small),
        Edge,
        Generated,
        Screened,
        Probe(Tiny),
        Probe(Small),
        Probe(Full),
    ]
};

pub struct Inputs<'a> {
    judge: &'a Judge<'a>,
    seed: u64,
    shapes: Vec<Shape>,
    generators: Vec<(&'a Generator, Tool)>,
    screen: Option<Screen>,
    /// The reference is somebody's brute force, which may fail on large inputs.
    forgiving: bool,
    given_up: Vec<Kind>,
    seen: HashSet<Hash>,
    drawn: u64,
    barren: u64,
}

impl<'a> Inputs<'a> {
    pub fn new(judge: &'a Judge<'a>, seed: u64, forgiving: bool) -> Result<Self> {
        let (tools, problem) = (judge.tools, judge.tools.problem);
        let listed = if let Tests::Planned(plan) = &problem.tests {
            &plan.generators[..]
        } else {
            &[]
        };
        if problem.format.is_none() && listed.is_empty() {
            return Err(Error::usage(format!(
                "{} has no [input] layout and no [[generators]] to make inputs with",
                problem.id
            )));
        }
        let build =
            |generator: &'a Generator| Ok((generator, tools.generator(&generator.program)?));
        let screen = match &problem.reference {
            Some(Reference::Builtin(builtin)) => Some(Screen::new(builtin.solve)),
            _ if problem.interactor.is_some() && !tools.checks_record() => None,
            _ => tools.reference().map(|_| None)?,
        };
        Ok(Self {
            judge,
            seed,
            shapes: problem
                .format
                .as_ref()
                .map(Format::shapes)
                .unwrap_or_default(),
            generators: listed.iter().map(build).collect::<Result<_>>()?,
            screen,
            forgiving,
            given_up: Vec::new(),
            seen: HashSet::new(),
            drawn: 0,
            barren: 0,
        })
    }

    pub fn is_exhausted(&self) -> bool {
        self.barren
            >= if self.judge.tools.problem.format.is_some() {
                EXHAUSTED
            } else {
                EXHAUSTED / 10
            }
    }

    /// The next tests, with their answers. Batches grow, so that an early failure is found early.
    pub fn batch(&mut self, deadline: Option<Instant>) -> Result<Vec<Test>> {
        let first = self.drawn;
        let count = first.clamp(16, 128);
        self.drawn += count;
        let slots: Vec<OnceLock<_>> = (0..count).map(|_| OnceLock::new()).collect();
        self.judge
            .tools
            .host
            .executor
            .each_in_order(slots.len(), |slot| {
                let index = first + slot as u64;
                if deadline.is_none_or(|deadline| Instant::now() < deadline) {
                    let _ = slots[slot].set((self.kind(index), self.draw(index)));
                }
            });
        let mut tests = Vec::new();
        for (kind, drawn) in slots.into_iter().map_while(OnceLock::into_inner) {
            self.barren += 1;
            match drawn? {
                Some((hash, Ok(test))) if self.seen.insert(hash) => {
                    self.barren = 0;
                    self.screen
                        .iter_mut()
                        .for_each(|screen| screen.note(&test.answer));
                    tests.push(test);
                }
                Some((_, Err(error)))
                    if self.forgiving
                        && error.exit == Exit::Judge
                        && kind != Kind::Probe(Scale::Tiny) =>
                {
                    if self.given_up.contains(&kind) {
                        continue;
                    }
                    self.given_up.push(kind);
                    let events = &self.judge.tools.host.events;
                    events.warn(format!(
                        "{error}; the search goes on without such large inputs"
                    ));
                }
                Some((_, Err(error))) => return Err(error),
                _ => {}
            }
        }
        Ok(tests)
    }

    fn kind(&self, index: u64) -> Kind {
        let kind = match TURNS[index as usize % TURNS.len()] {
            _ if self.judge.tools.problem.format.is_none() => return Kind::Generated,
            _ if index < TINY_START => Kind::Probe(Scale::Tiny),
            Kind::Generated if self.generators.is_empty() => Kind::Probe(Scale::Medium),
            Kind::Screened if self.screen.is_none() => Kind::Probe(Scale::Small),
            kind => kind,
        };
        let fallbacks = [kind, Kind::Probe(Scale::Small)];
        fallbacks
            .into_iter()
            .find(|kind| !self.given_up.contains(kind))
            .unwrap_or(Kind::Probe(Scale::Tiny))
    }

    /// A valid input that is not from an earlier batch, and the outcome of asking for its answer.
    fn draw(&self, index: u64) -> Result<Option<(Hash, Result<Test>)>> {
        let tools = self.judge.tools;
        let mut rng = stream(self.seed, &format!("stress-{index}"));
        let kind = self.kind(index);
        let input = match (kind, &tools.problem.format) {
            (Kind::Generated, _) | (_, None) => {
                let turn = if tools.problem.format.is_some() {
                    index / TURNS.len() as u64
                } else {
                    index
                };
                let (generator, tool) = &self.generators[turn as usize % self.generators.len()];
                let number =
                    (turn / self.generators.len() as u64) % u64::from(generator.count.max(1)) + 1;
                Some(generated_input(
                    tools,
                    generator,
                    tool,
                    number as u32,
                    &mut rng,
                )?)
            }
            (kind, Some(format)) => {
                // A size that the constraints rule out is no error here: the other kinds remain.
                let bytes = match (kind, &self.screen) {
                    (Kind::Probe(scale), _) => format.probe(scale, &mut rng).ok(),
                    (Kind::Screened, Some(screen)) => screen.choose(format, &mut rng),
                    _ => {
                        let turn = index.saturating_sub(TINY_START) as usize / (TURNS.len() / 2);
                        self.shapes
                            .get(turn % self.shapes.len().max(1))
                            .and_then(|shape| format.edge(shape, &mut rng).ok())
                    }
                };
                bytes.map(Blob::from)
            }
        };
        let Some(input) = input else { return Ok(None) };
        let hash = input.hash().doing("read an input")?;
        if self.seen.contains(&hash)
            || (kind != Kind::Generated && tools.validators_complaint(&input)?.is_some())
        {
            return Ok(None);
        }
        let quoted = |error: Error| {
            error.within(format!(
                "on the input {:?}",
                crate::judge::excerpt(&input, 4, 60)
            ))
        };
        let answer = tools.answer(&input).map_err(quoted);
        let spilled = |blob: Blob| {
            if matches!(kind, Kind::Probe(Scale::Tiny | Scale::Small)) {
                Ok(blob)
            } else {
                blob.spilled().doing("keep an input")
            }
        };
        Ok(Some((
            hash,
            answer.and_then(|answer| {
                Ok(Test {
                    input: spilled(input)?,
                    answer,
                    ..Test::default()
                })
            }),
        )))
    }
}
