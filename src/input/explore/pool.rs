//! The candidates that have been answered, grouped by the kind of their answer.

use std::collections::{BTreeMap, HashSet};

use super::answer::{AnswerKind, fingerprint};
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};

/// A kind of answer is rare while at most one in this many random inputs has it.
const RARE_ONE_IN: usize = 6;
/// Kinds beyond this many share one, or each new answer would count as rare.
const MOST_KINDS: usize = 32;

pub struct Candidate {
    pub input: Vec<u8>,
    /// This is the fingerprint of the whole answer.
    pub answer: u64,
    pub number: Option<Value>,
    /// This indexes `Pool::kinds`.
    pub kind: usize,
    pub traits: Vec<u64>,
    /// Each is the fingerprint of a way in which one small change gives another answer.
    pub borders: Vec<u64>,
    /// This step of every line took it from one kind of answer to another.
    pub shift: Option<u64>,
    /// One or two small changes lead to an answer of this other, rare kind.
    pub misses: Option<usize>,
    /// It is a test already.
    pub is_test: bool,
}

/// The candidates that have one kind of answer.
#[derive(Default)]
pub struct AnswerBucket {
    pub members: Vec<usize>,
    pub near_misses: Vec<usize>,
    /// This many members were drawn at random, and not searched for.
    drawn: usize,
}

#[derive(Default)]
pub struct Pool {
    pub candidates: Vec<Candidate>,
    pub kinds: Vec<AnswerBucket>,
    indices: BTreeMap<AnswerKind, usize>,
    /// These candidates were the first to show some trait with their kind of answer.
    novel: Vec<usize>,
    seen: HashSet<u64>,
    pub least: Option<usize>,
    pub greatest: Option<usize>,
    drawn: usize,
}

impl Pool {
    pub fn kind_index(&mut self, kind: AnswerKind) -> usize {
        let is_full = self.kinds.len() >= MOST_KINDS && !self.indices.contains_key(&kind);
        let kind = if is_full { AnswerKind::Text } else { kind };
        *self.indices.entry(kind).or_insert_with(|| {
            self.kinds.push(AnswerBucket::default());
            self.kinds.len() - 1
        })
    }

    pub fn named_kinds(&self) -> impl Iterator<Item = (&AnswerKind, &AnswerBucket)> {
        (self.indices.iter()).map(|(name, &index)| (name, &self.kinds[index]))
    }

    pub fn is_rare(&self, kind: usize) -> bool {
        self.kinds[kind].drawn * RARE_ONE_IN <= self.drawn
    }

    /// Adds a candidate, and returns its index and whether it shows anything new.
    pub fn add(&mut self, candidate: Candidate, is_drawn: bool) -> (usize, bool) {
        let index = self.candidates.len();
        let kind = &mut self.kinds[candidate.kind];
        kind.members.push(index);
        kind.drawn += usize::from(is_drawn);
        self.drawn += usize::from(is_drawn);
        let known = self.seen.len();
        let with_kind = |fact: &u64| fingerprint((fact, candidate.kind));
        self.seen.extend(candidate.traits.iter().map(with_kind));
        let is_novel = self.seen.len() > known;
        if is_novel {
            self.novel.push(index);
        }
        if let Some(number) = candidate.number {
            let number_of = |index: usize| self.candidates[index].number;
            if self
                .least
                .and_then(number_of)
                .is_none_or(|least| number < least)
            {
                self.least = Some(index);
            }
            if self
                .greatest
                .and_then(number_of)
                .is_none_or(|most| number > most)
            {
                self.greatest = Some(index);
            }
        }
        self.candidates.push(candidate);
        (index, is_novel)
    }

    /// Records that `index` is close to an answer of `kind`, if that is rare and not its own.
    pub fn note_miss(&mut self, index: usize, kind: usize) {
        let is_rare = self.is_rare(kind);
        let candidate = &mut self.candidates[index];
        if is_rare && candidate.kind != kind && candidate.misses.is_none() {
            candidate.misses = Some(kind);
            self.kinds[kind].near_misses.push(index);
        }
    }

    /// Picks a candidate to change. Every kind of answer gets a like share, however rare it is.
    pub fn any_parent(&self, rng: &mut Rng) -> Option<usize> {
        let kind = self.kinds.get(rng.index(self.kinds.len()))?;
        let options = match rng.below(12) {
            0 => return self.greatest,
            1 => &kind.near_misses,
            2..=5 => &self.novel,
            _ => &kind.members,
        };
        // The shorter of two is taken, since a change matters more in a short input.
        let two = [0; 2].map(|_| options.get(rng.index(options.len())).copied());
        let size = |&index: &usize| self.candidates[index].input.len() / 8;
        two.into_iter().flatten().min_by_key(size)
    }
}
