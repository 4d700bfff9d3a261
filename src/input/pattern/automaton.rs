//! Finite automata that recognise the strings of an alphabet or a regular expression.

use std::collections::BTreeMap;

use regex_automata::dfa::{Automaton as _, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};

use super::alphabet::{Alphabet, PRINTABLE};

pub const MAX_STATES: usize = 1024;
pub const TOO_COMPLEX: &str = "this pattern is too complex";
pub type State = u16;

pub const DEAD: State = State::MAX;
/// `Automaton` is a deterministic automaton that starts in state 0.
#[derive(Debug, Clone)]
pub struct Automaton {
    pub(super) next: Vec<[State; 128]>,
    pub(super) accepting: Vec<bool>,
}

impl Automaton {
    pub fn over(alphabet: Alphabet) -> Self {
        let row = std::array::from_fn(|c| if alphabet.contains(c as u8) { 0 } else { DEAD });
        Self {
            next: vec![row],
            accepting: vec![true],
        }
    }

    /// Builds the automaton of the strings that `pattern` matches from end to end.
    pub fn matching(pattern: &str) -> Result<Self, String> {
        const MEMORY: Option<usize> = Some(1 << 20);
        if !pattern.is_ascii() {
            return Err("a pattern may hold only ASCII characters".into());
        }
        let syntax = syntax::Config::new()
            .unicode(false)
            .utf8(false)
            .nest_limit(32);
        let tree = syntax::parse_with(pattern, &syntax).map_err(|error| {
            let text = error.to_string();
            let cause = text
                .lines()
                .last()
                .unwrap_or_default()
                .trim_start_matches("error: ");
            format!("this is not a regular expression: {cause}")
        })?;
        let config = thompson::Config::new()
            .utf8(false)
            .which_captures(thompson::WhichCaptures::None);
        let nfa = thompson::Compiler::new()
            .configure(config.nfa_size_limit(MEMORY))
            .build_from_hir(&tree)
            .map_err(|_| TOO_COMPLEX)?;
        let config = dense::Config::new()
            .match_kind(MatchKind::All)
            .start_kind(StartKind::Anchored);
        let dfa = dense::Builder::new()
            .configure(config.dfa_size_limit(MEMORY).determinize_size_limit(MEMORY))
            .build_from_nfa(&nfa)
            .map_err(|_| TOO_COMPLEX)?;
        let start = dfa
            .start_state(&start::Config::new().anchored(Anchored::Yes))
            .map_err(|_| TOO_COMPLEX)?;
        Self::explore(
            start,
            |state, c| Some(dfa.next_state(state, c)).filter(|&next| !dfa.is_dead_state(next)),
            |state| dfa.is_match_state(dfa.next_eoi_state(state)),
        )
    }

    pub fn intersect(&self, other: &Self) -> Result<Self, String> {
        Self::explore(
            (0, 0),
            |(a, b), c| self.step(a, c).zip(other.step(b, c)),
            |(a, b)| self.accepting[usize::from(a)] && other.accepting[usize::from(b)],
        )
    }

    fn explore<S: Copy + Ord>(
        start: S,
        step: impl Fn(S, u8) -> Option<S>,
        accepts: impl Fn(S) -> bool,
    ) -> Result<Self, String> {
        let mut states = vec![start];
        let mut ids = BTreeMap::from([(start, 0)]);
        let mut next = Vec::new();
        while let Some(&state) = states.get(next.len()) {
            let mut row = [DEAD; 128];
            for (c, target) in PRINTABLE.filter_map(|c| Some((c, step(state, c)?))) {
                row[usize::from(c)] = *ids.entry(target).or_insert_with(|| {
                    states.push(target);
                    (states.len() - 1) as State
                });
            }
            if states.len() > MAX_STATES {
                return Err(TOO_COMPLEX.into());
            }
            next.push(row);
        }
        Ok(Self {
            next,
            accepting: states.into_iter().map(accepts).collect(),
        }
        .pruned())
    }

    /// Cuts the moves that can never end in acceptance, so that every move left is a usable
    /// character.
    fn pruned(mut self) -> Self {
        let mut sources = vec![Vec::new(); self.next.len()];
        for (state, row) in self.next.iter().enumerate() {
            row.iter()
                .filter(|&&to| to != DEAD)
                .for_each(|&to| sources[usize::from(to)].push(state));
        }
        let mut useful = vec![false; self.next.len()];
        let mut pending: Vec<_> = (0..self.next.len())
            .filter(|&state| self.accepting[state])
            .collect();
        while let Some(state) = pending.pop() {
            useful[state] = true;
            pending.append(&mut sources[state]);
        }
        let moves = self.next.iter_mut().flatten();
        moves
            .filter(|to| **to != DEAD && !useful[usize::from(**to)])
            .for_each(|to| *to = DEAD);
        self
    }

    /// Lists the states, each with whether it accepts.
    pub fn states(&self) -> impl Iterator<Item = (State, bool)> {
        (0..).zip(self.accepting.iter().copied())
    }

    pub fn step(&self, state: State, c: u8) -> Option<State> {
        self.next[usize::from(state)]
            .get(usize::from(c))
            .copied()
            .filter(|&next| next != DEAD)
    }

    /// Returns the offset at which `text` goes wrong, which is its length if it merely stops too
    /// soon.
    pub fn mismatch(&self, text: &[u8]) -> Option<usize> {
        let mut state = 0;
        for (offset, &c) in text.iter().enumerate() {
            match self.step(state, c) {
                Some(next) => state = next,
                None => return Some(offset),
            }
        }
        (!self.accepting[usize::from(state)]).then_some(text.len())
    }
}
