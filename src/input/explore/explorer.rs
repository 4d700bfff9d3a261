//! Proposes small inputs in rounds, and learns from their answers what to propose next.

use std::collections::HashMap;

use super::answer::{AnswerKind, Classifier, fingerprint, leading_number};
use super::bisection::{Bisection, Side};
use super::dictionary::Dictionary;
use super::enumerate::enumerate;
use super::moves::{Move, MoveRecord, Moved, Place, Vocabulary};
use super::pool::{Candidate, Pool};
use super::select::{balanced, select};
use super::traits::traits;
use crate::input::arithmetic::Value;
use crate::input::check::accept;
use crate::input::choices::{Choices, Rng};
use crate::input::data::Data;
use crate::input::generate::{Scale, Scales};
use crate::input::interval::INFINITY;
use crate::input::model::Model;
use crate::input::ranges::{Estimate, cells};

/// A longer input is no candidate.
pub const LONGEST_CANDIDATE: usize = 4096;
/// A format whose largest input has at most this many values gives candidates of full size too.
const FEW_CELLS: Value = 1000;
/// After this many tries for each input that is wanted, a round is left short.
const TRIES: usize = 40;
/// Drawing stops after this many failures in a row, each of which is slow.
const MOST_FAILED_DRAWS: usize = 3;

/// How a proposed input came about.
enum Source {
    /// A test that the problem has already, with its answer.
    Test(Vec<u8>),
    Drawn,
    Listed,
    Moved {
        parent: usize,
        by: Move,
        place: Option<Place>,
        /// The changed number had this value before.
        was: Option<Value>,
    },
    Halfway(Bisection),
}

struct Proposal {
    input: Vec<u8>,
    data: Data,
    source: Source,
}

pub struct Explorer {
    vocabulary: Vocabulary,
    scales: Scales,
    is_always_small: bool,
    rng: Rng,
    /// It is learnt from the first round.
    classifier: Option<Classifier>,
    pool: Pool,
    /// The fingerprint of each input that was proposed leads to its candidate, once it has one.
    known: HashMap<u64, Option<usize>>,
    tests: Vec<Proposal>,
    waiting: Vec<Proposal>,
    listed: Vec<Vec<u8>>,
    /// `listed` began with every valid input.
    is_complete: bool,
    failed_draws: usize,
    moves: MoveRecord,
    bisections: Vec<Bisection>,
    /// This says of each variable whether some change of it has left the answer the same.
    has_plateau: Vec<bool>,
}

impl Explorer {
    /// `budget` is about how many inputs will be asked for.
    pub(in crate::input) fn new(
        model: Model,
        dictionary: Dictionary,
        budget: usize,
        rng: Rng,
    ) -> Self {
        let whole = enumerate(&model, INFINITY, budget);
        let corner = || {
            [4, 3, 2]
                .into_iter()
                .find_map(|width| enumerate(&model, width, budget / 12))
        };
        Self {
            is_complete: whole.is_some(),
            listed: whole.or_else(corner).unwrap_or_default(),
            is_always_small: cells(&model, &Estimate::new(&model)) <= FEW_CELLS,
            has_plateau: vec![false; model.vars.len()],
            vocabulary: Vocabulary::new(model, dictionary),
            scales: Scales::default(),
            rng,
            classifier: None,
            pool: Pool::default(),
            known: HashMap::new(),
            tests: Vec::new(),
            waiting: Vec::new(),
            failed_draws: 0,
            moves: MoveRecord::default(),
            bisections: Vec::new(),
        }
    }

    /// Tells of a test that exists already, before the first round. It is never chosen again.
    pub fn add_test(&mut self, input: &[u8], answer: &[u8]) {
        let test = self.read(input.to_vec(), Source::Test(answer.to_vec()));
        let test = test.filter(|test| self.is_new(test));
        self.tests.extend(test);
    }

    /// Returns up to `count` new valid inputs, whose answers go to [`record`](Self::record). It
    /// returns none when it can think of no more.
    pub fn propose(&mut self, count: usize) -> Vec<Vec<u8>> {
        self.waiting.clear();
        while self.waiting.len() < count / 3
            && let Some(bisection) = self.bisections.pop()
        {
            self.continue_bisection(bisection);
        }
        for _ in 0..count * TRIES {
            if self.waiting.len() >= count || (self.is_complete && self.listed.is_empty()) {
                break;
            }
            let proposal = self.next_proposal().filter(|it| self.is_new(it));
            self.waiting.extend(proposal);
        }
        self.waiting.iter().map(|it| it.input.clone()).collect()
    }

    /// Takes the answers to the last round, in order. An input that could not be answered has none.
    pub fn record(&mut self, answers: &[Option<Vec<u8>>]) {
        if self.classifier.is_none() {
            let answered = answers.iter().flatten().map(Vec::as_slice);
            self.classifier = Some(Classifier::learn(answered));
        }
        for mut test in std::mem::take(&mut self.tests) {
            if let Source::Test(answer) = &mut test.source {
                let answer = std::mem::take(answer);
                self.add(test, &answer);
            }
        }
        for (proposal, answer) in std::mem::take(&mut self.waiting).into_iter().zip(answers) {
            if let Some(answer) = answer {
                self.add(proposal, answer);
            }
        }
    }

    /// Returns at most `most` inputs that add something to the tests, the most telling first. If
    /// there are no more valid inputs than that, it returns them all.
    pub fn best(&self, most: usize) -> Vec<&[u8]> {
        let candidates = &self.pool.candidates;
        let mut chosen = select(&self.pool, most);
        if self.is_complete {
            let rest: Vec<usize> = (0..candidates.len())
                .filter(|index| !candidates[*index].is_test && !chosen.contains(index))
                .collect();
            chosen.extend(rest.into_iter().take(most - chosen.len()));
        }
        self.inputs(chosen)
    }

    /// Tells whether every valid input has been proposed.
    pub fn is_exhausted(&self) -> bool {
        self.is_complete && self.listed.is_empty()
    }

    /// Returns all inputs, some of them repeatedly, so that the kinds of answer take turns.
    pub fn balanced(&self) -> Vec<&[u8]> {
        const ORDERED: usize = 500;
        self.inputs(balanced(&self.pool, &select(&self.pool, ORDERED)))
    }

    /// Returns each kind of answer that was met with its inputs, the rarest kind first.
    pub fn kinds(&self) -> Vec<(&AnswerKind, Vec<&[u8]>)> {
        let kinds = self.pool.named_kinds();
        let mut kinds: Vec<_> = kinds
            .map(|(name, it)| (name, self.inputs(it.members.clone())))
            .collect();
        kinds.sort_by_key(|(_, inputs)| inputs.len());
        kinds
    }

    pub fn kind_of(&self, answer: &[u8]) -> AnswerKind {
        let unlearnt = Classifier::default();
        let classifier = self.classifier.as_ref().unwrap_or(&unlearnt);
        classifier.kind(answer, &self.vocabulary.dictionary)
    }

    fn inputs(&self, indices: Vec<usize>) -> Vec<&[u8]> {
        let input = |index: usize| &self.pool.candidates[index].input[..];
        indices.into_iter().map(input).collect()
    }

    fn read(&self, input: Vec<u8>, source: Source) -> Option<Proposal> {
        let short = Some(&input).filter(|input| input.len() <= LONGEST_CANDIDATE)?;
        let data = accept(&self.vocabulary.model, short).ok()?;
        Some(Proposal {
            input,
            data,
            source,
        })
    }

    /// Tells whether an input is short and has not been proposed yet, and notes that it now has.
    fn is_new(&mut self, proposal: &Proposal) -> bool {
        let key = fingerprint(&proposal.input);
        let is_new = proposal.input.len() <= LONGEST_CANDIDATE && !self.known.contains_key(&key);
        self.known.entry(key).or_default();
        is_new
    }

    fn next_proposal(&mut self) -> Option<Proposal> {
        if !self.listed.is_empty() && (self.is_complete || self.rng.one_in(8)) {
            let input = self.listed.swap_remove(self.rng.index(self.listed.len()));
            return self.read(input, Source::Listed);
        }
        if self.pool.candidates.is_empty() || self.rng.one_in(5) {
            return self.draw();
        }
        // Most moves do not apply to a given format, and must not leave their turn to a draw.
        (0..8).find_map(|_| self.change())
    }

    fn draw(&mut self) -> Option<Proposal> {
        if self.failed_draws >= MOST_FAILED_DRAWS {
            return None;
        }
        let scale = match self.rng.below(8) {
            0 | 1 if self.is_always_small => self.rng.one_of(&[Scale::Medium, Scale::Full]),
            0..=4 => Scale::Small,
            _ => Scale::Tiny,
        };
        let drawn = self
            .scales
            .probe(&self.vocabulary.model, scale, &mut self.rng);
        let is_short = drawn.as_ref().is_ok_and(|it| it.len() <= LONGEST_CANDIDATE);
        self.failed_draws = if is_short { 0 } else { self.failed_draws + 1 };
        self.read(drawn.ok()?, Source::Drawn)
    }

    fn change(&mut self) -> Option<Proposal> {
        let parent = self.pool.any_parent(&mut self.rng)?;
        let old_input = &self.pool.candidates[parent].input;
        let old = accept(&self.vocabulary.model, old_input).ok()?;
        let (by, Moved { input, data, place }) = (0..4).find_map(|_| {
            let by = self.moves.choose(&mut self.rng);
            Some((
                by,
                self.vocabulary.apply(by, old_input, &old, &mut self.rng)?,
            ))
        })?;
        let was = match place {
            Some(Place::Number(cell)) => old.get(cell),
            _ => None,
        };
        let source = Source::Moved {
            parent,
            by,
            place,
            was,
        };
        Some(Proposal {
            input,
            data,
            source,
        })
    }

    fn continue_bisection(&mut self, mut bisection: Bisection) {
        while !bisection.is_done() {
            let Some((input, data)) = bisection.next_input(&self.vocabulary.model, &self.pool)
            else {
                return;
            };
            if let Some(&Some(answered)) = self.known.get(&fingerprint(&input)) {
                bisection.narrow(&self.pool, answered);
                continue;
            }
            let source = Source::Halfway(bisection);
            let proposal = Some(Proposal {
                input,
                data,
                source,
            })
            .filter(|it| self.is_new(it));
            return self.waiting.extend(proposal);
        }
        let Bisection {
            cell,
            inside,
            outside,
        } = bisection;
        let how = fingerprint((cell.0, inside.value < outside.value));
        self.note_border(inside.candidate, outside.candidate, how);
    }

    fn add(
        &mut self,
        Proposal {
            input,
            data,
            source,
        }: Proposal,
        answer: &[u8],
    ) {
        let key = fingerprint(&input);
        let candidate = Candidate {
            kind: self.pool.kind_index(self.kind_of(answer)),
            traits: traits(&self.vocabulary, &input, &data, answer),
            answer: fingerprint(answer),
            number: leading_number(answer),
            borders: Vec::new(),
            shift: None,
            misses: None,
            is_test: matches!(source, Source::Test(_)),
            input,
        };
        let (index, is_novel) = self.pool.add(candidate, matches!(source, Source::Drawn));
        self.known.insert(key, Some(index));
        match source {
            Source::Moved {
                parent,
                by,
                place,
                was,
            } => {
                let is_rare = self.pool.is_rare(self.pool.candidates[index].kind);
                let is_other =
                    self.pool.candidates[index].kind != self.pool.candidates[parent].kind;
                self.moves.note(by, is_novel || (is_rare && is_other));
                if let (Some(Place::Shift(shift)), true) = (place, is_other) {
                    self.pool.candidates[index].shift = Some(shift);
                }
                match (place, was) {
                    (Some(Place::Number(cell)), Some(was)) => {
                        let side = |candidate, value| Side { candidate, value };
                        self.compare_sides(Bisection {
                            cell,
                            inside: side(parent, was),
                            outside: side(index, data.get(cell).unwrap_or(was)),
                        });
                    }
                    _ if !by.is_small() => {}
                    _ if is_other => self.note_border(parent, index, fingerprint((by, place))),
                    _ => {}
                }
            }
            Source::Halfway(mut bisection) => {
                bisection.narrow(&self.pool, index);
                self.bisections.push(bisection);
            }
            Source::Test(_) | Source::Drawn | Source::Listed => {}
        }
    }

    /// Starts to search between two values of a cell if their answers differ in a telling way. An
    /// answer that changes with every step has no border worth finding.
    fn compare_sides(&mut self, bisection: Bisection) {
        let [inside, outside] =
            [bisection.inside, bisection.outside].map(|side| &self.pool.candidates[side.candidate]);
        let has_plateau = &mut self.has_plateau[bisection.cell.0];
        *has_plateau |= inside.answer == outside.answer;
        let is_step = *has_plateau && inside.answer != outside.answer;
        if inside.kind == outside.kind && !(is_step && self.rng.one_in(3)) {
            return;
        }
        if bisection.is_done() {
            self.continue_bisection(bisection);
        } else {
            // Searches that are under way are at the end of the list, and go first.
            self.bisections.insert(0, bisection);
        }
    }

    /// Records that one small change, of which `how` is the fingerprint, parts two answers.
    fn note_border(&mut self, a: usize, b: usize, how: u64) {
        let kinds = [a, b].map(|index| self.pool.candidates[index].kind);
        for (side, index) in [a, b].into_iter().enumerate() {
            let border = fingerprint((how, kinds, side));
            let borders = &mut self.pool.candidates[index].borders;
            if borders.len() < 2 && !borders.contains(&border) {
                borders.push(border);
            }
            self.pool.note_miss(index, kinds[1 - side]);
        }
    }
}
