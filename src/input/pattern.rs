//! Sets of strings over printable ASCII, as automata that both recognise strings and spell them.

use std::collections::BTreeMap;

use regex_automata::dfa::{Automaton as _, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};

use super::interval::{INFINITY, Interval};

const PRINTABLE: std::ops::RangeInclusive<u8> = b' '..=b'~';
const MAX_STATES: usize = 1024;
const TOO_COMPLEX: &str = "this pattern is too complex";

pub type State = u16;
const DEAD: State = State::MAX;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Alphabet(u128);

impl Alphabet {
    /// Reads characters and ranges such as `a-z0-9_`. A `-` at either end stands for itself.
    pub fn parse(mut text: &[u8]) -> Result<Self, String> {
        if text.is_empty() || !text.iter().all(|c| PRINTABLE.contains(c)) {
            return Err("an alphabet is one or more printable ASCII characters".into());
        }
        let mut bits = 0;
        loop {
            let (first, last);
            (first, last, text) = match text {
                [first, b'-', last, rest @ ..] => (*first, *last, rest),
                [only, rest @ ..] => (*only, *only, rest),
                [] => return Ok(Self(bits)),
            };
            if first > last {
                return Err(format!(
                    "the range `{}-{}` runs backwards",
                    first as char, last as char
                ));
            }
            bits = (first..=last).fold(bits, |bits, c| bits | 1 << c);
        }
    }

    pub fn contains(self, c: u8) -> bool {
        c < 128 && self.0 >> c & 1 == 1
    }

    pub fn count_in(self, text: &[u8]) -> usize {
        text.iter().filter(|&&c| self.contains(c)).count()
    }
}

/// A deterministic automaton that starts in state 0.
#[derive(Debug, Clone)]
pub struct Automaton {
    next: Vec<[State; 128]>,
    accepting: Vec<bool>,
}

impl Automaton {
    pub fn over(alphabet: Alphabet) -> Self {
        let row = std::array::from_fn(|c| if alphabet.contains(c as u8) { 0 } else { DEAD });
        Self {
            next: vec![row],
            accepting: vec![true],
        }
    }

    /// The strings that `pattern` matches from end to end.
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

    /// Cuts the moves that can never end in acceptance, so that every move left is a usable character.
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

    pub fn step(&self, state: State, c: u8) -> Option<State> {
        self.next[usize::from(state)]
            .get(usize::from(c))
            .copied()
            .filter(|&next| next != DEAD)
    }

    /// The offset at which `text` goes wrong, which is its length if it merely stops too soon.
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

/// All that a string variable may be, prepared for spelling strings of an exact length.
#[derive(Debug, Clone)]
pub struct Language {
    pub automaton: Automaton,
    /// The characters that can occur, ascending.
    pub letters: Vec<u8>,
    /// Entry k marks the states with an accepted ending of exactly k characters. The sequence is
    /// eventually periodic: after its last entry it goes on from `cycle`.
    endings: Vec<Vec<bool>>,
    cycle: usize,
}

impl Language {
    pub fn new(automaton: Automaton) -> Result<Self, String> {
        let distinct_targets = |row: &[State; 128]| {
            let mut targets: Vec<_> = row
                .iter()
                .filter(|&&s| s != DEAD)
                .map(|&s| usize::from(s))
                .collect();
            targets.sort_unstable();
            targets.dedup();
            targets
        };
        let targets: Vec<_> = automaton.next.iter().map(distinct_targets).collect();
        let mut seen = BTreeMap::new();
        let mut endings = Vec::new();
        let mut current = automaton.accepting.clone();
        while !seen.contains_key(&current) {
            if endings.len() > 2 * MAX_STATES {
                return Err(TOO_COMPLEX.into());
            }
            let longer = targets
                .iter()
                .map(|row| row.iter().any(|&s| current[s]))
                .collect();
            seen.insert(current.clone(), endings.len());
            endings.push(std::mem::replace(&mut current, longer));
        }
        let used = |&c: &u8| automaton.next.iter().any(|row| row[usize::from(c)] != DEAD);
        let letters: Vec<_> = PRINTABLE.filter(used).collect();
        if !endings.iter().any(|states| states[0]) || letters.is_empty() {
            return Err("no string of printable characters fits this".into());
        }
        Ok(Self {
            automaton,
            letters,
            endings,
            cycle: seen[&current],
        })
    }

    /// Whether exactly `length` more characters can lead from `state` to acceptance.
    pub fn can_end(&self, state: State, length: usize) -> bool {
        let period = self.endings.len() - self.cycle;
        let entry = match length.checked_sub(self.cycle) {
            None => length,
            Some(_) if period == 1 => self.cycle,
            Some(past) => self.cycle + past % period,
        };
        self.endings[entry][usize::from(state)]
    }

    pub fn lengths(&self) -> Interval {
        let possible = |length: &usize| self.can_end(0, *length);
        let shortest = (0..self.endings.len()).find(possible).unwrap_or(0);
        let longest = (0..self.endings.len()).rfind(possible).unwrap_or(0);
        Interval::new(
            shortest as i128,
            if longest >= self.cycle {
                INFINITY
            } else {
                longest as i128
            },
        )
    }

    /// Such a string takes the rest of its line.
    pub fn has_spaces(&self) -> bool {
        self.letters.first() == Some(&b' ')
    }
}
