//! An endless supply of fresh, valid tests that depends only on the seed, and not on the number of workers.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::Duration;

use super::budget::SearchBudget;
use super::sources::{InputKind, InputOptions, Sources};
use super::target::test_of;
use crate::blob::Blob;
use crate::error::{Context, Error, Result};
use crate::hash::Hash;
use crate::input::{Explorer, LONGEST_CANDIDATE, Scale};
use crate::judge::{Judge, excerpt};
use crate::parallel;
use crate::problem::Test;
use crate::suite::{Answerer, stream};
use crate::text::count;

/// This many draws in a row without a new input mean that there are none left.
const EXHAUSTED: u64 = 2000;
/// The explorer starts afresh after this many inputs, which bounds its memory.
const EXPLORED: usize = 20_000;
/// A brute force may fail this often on small inputs of one kind before it is asked about no more.
const SMALL_FAILURES: u32 = 3;
/// Among fewer outputs of a generator, repeats may be chance.
const FEWEST_TO_TELL: usize = 16;
/// So many outputs of a generator are kept, to guess their layout from.
const GENERATED_KEPT: usize = 12;

/// A reference that fails on one input may well fail on all of its class.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct InputClass {
    is_large: bool,
    kind: InputKind,
}

struct Drawn {
    class: InputClass,
    input: Blob,
    hash: Hash,
    /// Its position among the explorer's proposals.
    proposal: Option<usize>,
    answer: Option<Blob>,
    /// The time ran out before it was answered.
    is_late: bool,
}

pub struct Inputs<'a> {
    judge: &'a Judge<'a>,
    options: InputOptions<'a>,
    sources: Sources<'a>,
    /// There is a reference or an interactor.
    can_answer: bool,
    /// Once it uses batches, a failure must be [confirmed](Self::confirm).
    pub answerer: Answerer<'a>,
    explorer: Option<Explorer>,
    explored: usize,
    failures: BTreeMap<InputClass, u32>,
    /// The names of the shapes that have given a valid input, and of those that have not.
    shapes_made: BTreeSet<String>,
    shapes_failed: BTreeSet<String>,
    seen: HashSet<Hash>,
    drawn: u64,
    barren: u64,
    /// How many inputs were made, counting repeats.
    made: usize,
    /// The first few outputs of the generators.
    pub generated: Vec<Blob>,
}

impl<'a> Inputs<'a> {
    pub fn new(judge: &'a Judge<'a>, options: InputOptions<'a>) -> Result<Self> {
        Ok(Self {
            judge,
            options,
            sources: Sources::new(judge.tools, options)?,
            can_answer: judge.tools.has_answers()?,
            answerer: Answerer::new(judge.tools, Duration::ZERO),
            explorer: None,
            explored: 0,
            failures: BTreeMap::new(),
            shapes_made: BTreeSet::new(),
            shapes_failed: BTreeSet::new(),
            seen: HashSet::new(),
            drawn: 0,
            barren: 0,
            made: 0,
            generated: Vec::new(),
        })
    }

    pub fn is_exhausted(&self) -> bool {
        let has_format = self.sources.format.is_some();
        self.barren
            >= if has_format {
                EXHAUSTED
            } else {
                EXHAUSTED / 10
            }
    }

    /// Says what the inputs so far do not cover.
    pub fn left_out(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.can_answer {
            let unseen = match self.judge.tools.problem.checker.is_custom() {
                true => "faults that the checker sees only beside a right answer",
                false => "wrong answers, since there is no reference",
            };
            notes.push(format!("{unseen}; name a brute force with --against"));
        } else if self.failures.keys().any(|class| self.is_given_up(*class)) {
            notes.push("wrong answers on the inputs that the brute force cannot answer".into());
        }
        let failed: Vec<_> = self.shapes_failed.difference(&self.shapes_made).collect();
        if let Some(example) = failed.first() {
            let shapes = count(failed.len(), "edge case");
            notes.push(format!(
                "{shapes} that gave no valid input, such as {example}"
            ));
        }
        let is_untried =
            |name: &&str| !self.shapes_made.contains(*name) && !self.shapes_failed.contains(*name);
        let untried = self
            .sources
            .large_shapes
            .iter()
            .map(|shape| shape.name())
            .filter(is_untried)
            .count();
        if untried > 0 && !self.is_exhausted() {
            notes.push(format!(
                "{} that a longer search would reach",
                count(untried, "large edge case")
            ));
        }
        if self.sources.format.is_none() && self.seen.len() == 1 {
            notes.push("all but one input, since the generator ignores its seed".into());
        }
        notes
    }

    /// Refuses a search that found nothing because the user's generator hardly varied. One that is seeded by
    /// the clock gives a new input each second.
    pub fn require_variety(&self) -> Result<()> {
        let mostly_repeats = self.made >= FEWEST_TO_TELL && self.seen.len() * 4 < self.made;
        let (Some(generator), Some(first), true) = (
            self.options.generator,
            self.generated.first(),
            mostly_repeats,
        ) else {
            return Ok(());
        };
        let hash = |input: &Blob| input.hash().doing("read an input");
        let again = self
            .sources
            .draw(0, InputKind::Generated)?
            .unwrap_or_default();
        if self.seen.len() > 1 && hash(&again)? == hash(first)? {
            return Ok(());
        }
        Err(Error::usage(format!(
            "the generator {} ignores its seed, and gave only {} in {} runs; seed it from the argument `{{seed}}`, which by default is its first",
            generator.program.display(),
            count(self.seen.len(), "different input"),
            self.made
        )))
    }

    /// The next tests. Batches grow, so that an early failure is found early.
    pub fn batch(&mut self, budget: &SearchBudget) -> Result<Vec<Test>> {
        // A generator may be slow, so it makes no more than is wanted.
        let most = if self.sources.format.is_some() {
            u64::MAX
        } else {
            budget.runs_left().max(1)
        };
        let turns = self.drawn..self.drawn + self.drawn.clamp(16, 128).min(most);
        self.drawn = turns.end;
        let kinds: Vec<InputKind> = turns
            .clone()
            .map(|index| self.sources.kind(index))
            .collect();
        let proposals = self.propose(
            kinds
                .iter()
                .filter(|&&kind| kind == InputKind::Explored)
                .count(),
        );
        let mut drawn = self.draw(turns.start, &kinds, &proposals, budget)?;
        self.answer(&mut drawn, budget)?;

        let (mut tests, mut answers) = (Vec::new(), vec![None; proposals.len()]);
        for Drawn {
            input,
            hash,
            proposal,
            answer,
            is_late,
            ..
        } in drawn
        {
            if let Some(position) = proposal {
                // With no reference all answers count as equal, which leaves the explorer its moves.
                let known = answer.clone().or((!self.can_answer).then(Blob::default));
                let head = known.map(|answer| answer.slice(0, 1 << 16));
                answers[position] = head.transpose().doing("read an answer")?;
            }
            if !is_late && self.seen.insert(hash) {
                self.barren = 0;
                tests.push(test_of(self.judge, input, answer));
            }
        }
        if let Some(explorer) = self.explorer.as_mut().filter(|_| !proposals.is_empty()) {
            explorer.record(&answers);
        }
        Ok(tests)
    }

    /// Returns whether an ordinary run of the reference gives the answer of the test at `index`. If not,
    /// batches are used no more, and all the tests get the answers of ordinary runs.
    pub fn confirm(&mut self, tests: &mut [Test], index: usize) -> Result<bool> {
        let (tools, test) = (self.judge.tools, &tests[index]);
        if test.is_unanswered || self.answerer.batch_answer(&test.input)?.is_none() {
            return Ok(true);
        }
        let answer = |input: &Blob| tools.answer(input).map_err(|error| on(input, error));
        let hash = |answer: &Blob| answer.hash().doing("read an answer");
        if hash(&answer(&test.input)?)? == hash(&test.answer)? {
            return Ok(true);
        }
        self.answerer.forget_batches();
        let answered = tests.iter_mut().filter(|test| !test.is_unanswered);
        parallel::map(answered, |test| {
            answer(&test.input).map(|it| test.answer = it)
        })?;
        Ok(false)
    }

    fn propose(&mut self, wanted: usize) -> Vec<Vec<u8>> {
        let Some(format) = self.sources.format.filter(|_| wanted > 0) else {
            return Vec::new();
        };
        if self.explored >= EXPLORED {
            (self.explorer, self.explored) = (None, 0);
        }
        let explorer = self.explorer.get_or_insert_with(|| {
            let rng = stream(self.options.seed, &format!("explorer-{}", self.drawn));
            format.explorer(self.sources.dictionary(), EXHAUSTED as usize, rng)
        });
        self.explored += wanted;
        explorer.propose(wanted)
    }

    /// Returns the valid inputs of these turns, without those that an earlier batch had.
    fn draw(
        &mut self,
        first: u64,
        kinds: &[InputKind],
        proposals: &[Vec<u8>],
        budget: &SearchBudget,
    ) -> Result<Vec<Drawn>> {
        let mut positions = 0..proposals.len();
        let position = |&kind: &InputKind| {
            (kind == InputKind::Explored)
                .then(|| positions.next())
                .flatten()
        };
        let proposed: Vec<Option<usize>> = kinds.iter().map(position).collect();
        let slots = (0..kinds.len()).take_while(|_| budget.has_time());
        let results = parallel::map(slots, |slot| {
            let input = match proposed[slot] {
                Some(position) => Some(Blob::from(&proposals[position][..])),
                None => self.sources.draw(first + slot as u64, kinds[slot])?,
            };
            self.checked(input, kinds[slot], proposed[slot])
        })?;
        let mut drawn = Vec::new();
        for (slot, result) in results.into_iter().enumerate() {
            self.barren += 1;
            self.made += 1;
            if let Some(shape) = self.sources.shape(first + slot as u64, kinds[slot]) {
                let names = if result.is_some() {
                    &mut self.shapes_made
                } else {
                    &mut self.shapes_failed
                };
                names.insert(shape.name().into());
            }
            // The explorer needs the answer even to an input that has been run.
            let Some(new) =
                result.filter(|it| it.proposal.is_some() || !self.seen.contains(&it.hash))
            else {
                continue;
            };
            if new.class.kind == InputKind::Generated && self.generated.len() < GENERATED_KEPT {
                self.generated.push(new.input.clone());
            }
            drawn.push(new);
        }
        Ok(drawn)
    }

    /// Returns none for an input that a validator refuses.
    fn checked(
        &self,
        input: Option<Blob>,
        kind: InputKind,
        proposal: Option<usize>,
    ) -> Result<Option<Drawn>> {
        let Some(input) = input else { return Ok(None) };
        let hash = input.hash().doing("read an input")?;
        let is_checked = kind == InputKind::Generated || self.seen.contains(&hash);
        if !is_checked && self.judge.tools.validators_complaint(&input)?.is_some() {
            return Ok(None);
        }
        let is_large = input.size() > LONGEST_CANDIDATE as u64;
        Ok(Some(Drawn {
            class: InputClass { is_large, kind },
            input: if is_large {
                input.spilled().doing("keep an input")?
            } else {
                input
            },
            hash,
            proposal,
            answer: None,
            is_late: false,
        }))
    }

    fn is_given_up(&self, class: InputClass) -> bool {
        let allowed = if class.is_large { 1 } else { SMALL_FAILURES };
        self.failures
            .get(&class)
            .is_some_and(|&failures| failures >= allowed)
    }

    /// Asks about the small inputs first, so that a brute force fails as late as it can.
    fn answer(&mut self, drawn: &mut [Drawn], budget: &SearchBudget) -> Result<()> {
        let mut open: Vec<usize> = (0..drawn.len()).filter(|_| self.can_answer).collect();
        open.sort_by_key(|&index| {
            drawn[index]
                .class
                .is_large
                .then(|| drawn[index].input.size())
        });
        loop {
            open.retain(|&index| !self.is_given_up(drawn[index].class));
            let inputs: Vec<Blob> = open
                .iter()
                .map(|&index| drawn[index].input.clone())
                .collect();
            let answers = self.answerer.screened(&inputs, || budget.has_time())?;
            let has_failed = answers.last().is_some_and(Result::is_err);
            for (index, answer) in open.drain(..answers.len()).zip(answers) {
                match answer {
                    Ok(answer) => drawn[index].answer = Some(answer),
                    Err(error) => {
                        self.forgive(drawn[index].class, on(&drawn[index].input, error))?
                    }
                }
            }
            if !has_failed {
                open.into_iter()
                    .for_each(|index| drawn[index].is_late = true);
                return Ok(());
            }
        }
    }

    /// A brute force may fail on any input but the tiniest, and a reference on none.
    fn forgive(&mut self, class: InputClass, error: Error) -> Result<()> {
        if !self.options.against || class.kind == InputKind::Probe(Scale::Tiny) {
            return Err(error);
        }
        if self.failures.is_empty() {
            let events = &self.judge.tools.request.events;
            events.warn(format!(
                "{error}; on such large inputs only crashes and timeouts are looked for"
            ));
        }
        *self.failures.entry(class).or_default() += 1;
        Ok(())
    }
}

fn on(input: &Blob, error: Error) -> Error {
    error.within(format!("on the input {:?}", excerpt(input, 4, 60)))
}
