//! The strings that a variable may hold, and which lengths they can have.

use std::collections::BTreeMap;

use super::alphabet::PRINTABLE;
use super::automaton::{Automaton, DEAD, MAX_STATES, State, TOO_COMPLEX};
use crate::input::interval::{INFINITY, Interval};

/// A language is the set of strings that a variable may hold, prepared for generating strings of an
/// exact length.
#[derive(Debug, Clone)]
pub struct Language {
    pub automaton: Automaton,
    /// `letters` holds the characters that can occur, ascending.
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

    /// Tells whether exactly `length` more characters can lead from `state` to acceptance.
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

    /// Tells whether every string over `letters` belongs to the language.
    pub fn allows_any_order(&self) -> bool {
        self.automaton.next.len() == 1
    }

    /// Tells whether a string may hold spaces, in which case it takes the rest of its line.
    pub fn has_spaces(&self) -> bool {
        self.letters.first() == Some(&b' ')
    }
}
