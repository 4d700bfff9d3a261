//! Uses a reference that is cheap to call to pick, out of many inputs, one that is likely to be telling.

use std::collections::HashMap;

use rand::Rng as _;

use crate::blob::Blob;
use crate::input::{Format, Rng, Scale};

const CANDIDATES: usize = 12;

type Solver = fn(&[u8]) -> Result<Vec<u8>, String>;

pub struct Screen {
    solve: Solver,
    /// How often each answer has been tested, by its first token.
    tested: HashMap<Vec<u8>, u32>,
}

fn first_token(answer: &[u8]) -> &[u8] {
    answer
        .split(u8::is_ascii_whitespace)
        .next()
        .unwrap_or_default()
}

impl Screen {
    pub fn new(solve: Solver) -> Self {
        Self {
            solve,
            tested: HashMap::new(),
        }
    }

    pub fn note(&mut self, answer: &Blob) {
        *self
            .tested
            .entry(first_token(&answer.slice(0, 32).unwrap_or_default()).to_vec())
            .or_default() += 1;
    }

    /// Half of the time the input with the rarest answer; else one next to which the answer jumps.
    pub fn choose(&self, format: &Format, rng: &mut Rng) -> Option<Vec<u8>> {
        let by_rarity = rng.next_u32().is_multiple_of(2);
        let lead = |input: &[u8]| {
            (self.solve)(input)
                .ok()
                .map(|answer| first_token(&answer).to_vec())
        };
        let number = |input: &[u8]| std::str::from_utf8(&lead(input)?).ok()?.parse::<i64>().ok();
        let mut score = || {
            let input = format.probe(Scale::Small, rng).ok()?;
            if by_rarity {
                return Some((
                    u64::from(u32::MAX - self.tested.get(&lead(&input)?).unwrap_or(&0)),
                    input,
                ));
            }
            let (here, beside) = (number(&input)?, number(&format.neighbour(&input, rng)?)?);
            // Relative to the smaller answer, or a large answer would win by its size alone.
            let jump = here.abs_diff(beside).min(8).saturating_mul(16)
                / here
                    .unsigned_abs()
                    .min(beside.unsigned_abs())
                    .saturating_add(8)
                    .min(32);
            Some((jump, input))
        };
        let tries = if by_rarity {
            CANDIDATES
        } else {
            CANDIDATES / 2
        };
        (0..tries)
            .filter_map(|_| score())
            .max_by_key(|(score, _)| *score)
            .map(|(_, input)| input)
    }
}
