//! How the answers of a set of tests are spread.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::input::without_heading;
use crate::text;

/// The start of a long answer stands for all of it.
const READ: u64 = 16 << 10;
const LISTED: usize = 5;

/// Each test counts the same, and the lines of its answer share that weight.
#[derive(Debug, Default, Serialize)]
pub struct Spread {
    /// How many different lines the answers have.
    pub distinct: usize,
    pub commonest: Vec<Share>,
}

#[derive(Debug, Serialize)]
pub struct Share {
    pub answer: String,
    /// From 0 to 1.
    pub share: f64,
}

impl Spread {
    pub fn of<'a>(answers: impl ExactSizeIterator<Item = &'a Blob>) -> Result<Self> {
        let tests = answers.len() as f64;
        let mut shares = BTreeMap::<Vec<u8>, f64>::new();
        for answer in answers {
            let head = answer.slice(0, READ).doing("read an answer")?;
            let lines = head.trim_ascii().split(|&c| c == b'\n');
            let weight = 1.0 / tests / lines.clone().count() as f64;
            for line in lines {
                *shares.entry(without_heading(line).to_vec()).or_default() += weight;
            }
        }
        let mut shares: Vec<_> = shares.into_iter().collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let share = |(line, share): &(Vec<u8>, f64)| Share {
            answer: text::visible(line, 40),
            share: (share * 1e4).round() / 1e4,
        };
        Ok(Self {
            distinct: shares.len(),
            commonest: shares.iter().take(LISTED).map(share).collect(),
        })
    }
}
