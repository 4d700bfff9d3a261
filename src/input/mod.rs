//! The input language: one description of a problem's input that validates, generates and shrinks.
//!
//! `parse` turns the text into a `Model`, and `solve` works out its ranges. `read` and `write` convert
//! between bytes and `Data`, which `check` judges, `generate` builds and `shrink` edits. Nothing here does I/O.

mod arithmetic;
mod bounds;
mod check;
mod choices;
mod data;
mod describe;
mod disjoint_sets;
mod draft;
mod error;
mod eval;
mod expr;
mod generate;
mod ids;
mod interval;
mod model;
mod numeral;
mod parse;
mod pattern;
mod read;
mod shrink;
mod solve;
#[cfg(test)]
mod tests;
mod write;

pub use bounds::Bound;
pub use choices::Rng;
pub use error::{FormatError, FormatPart, Violation};
pub use generate::{Scale, Shape};
pub use shrink::Trial;
use std::sync::OnceLock;

/// Goes up whenever the same format and random stream would give other bytes.
pub const GENERATOR_VERSION: u32 = 1;

/// A layout with its constraints. Every input that it makes has been validated.
#[derive(Debug, Clone)]
pub struct Format {
    model: model::Model,
    extremes: OnceLock<Vec<bounds::Extreme>>,
    scales: generate::Scales,
}

impl Format {
    /// Parses a format, and refuses one that is contradictory, unbounded or too large.
    pub fn parse(layout: &str, constraints: &[&str]) -> Result<Format, FormatError> {
        let mut model = parse::parse(layout, constraints)?;
        solve::analyse(&mut model)?;
        Ok(Self {
            model,
            extremes: OnceLock::new(),
            scales: generate::Scales::default(),
        })
    }

    /// Checks an input exactly: single spaces, a newline after every line, and canonical numbers.
    pub fn validate(&self, input: &[u8]) -> Result<(), Violation> {
        check::validate(&self.model, input)
    }

    /// The edge cases, in a stable order with the small ones first.
    pub fn shapes(&self) -> Vec<Shape> {
        generate::shapes(&self.model, self.extremes())
    }

    /// An input of this shape, or `None` if the constraints seem to allow none.
    pub fn edge(&self, shape: &Shape, rng: &mut Rng) -> Result<Option<Vec<u8>>, FormatError> {
        Ok(shape.make(&self.model, rng))
    }

    /// The random test with this index. Sizes and magnitudes vary, and every fifth has full size.
    pub fn random(&self, index: u32, rng: &mut Rng) -> Result<Vec<u8>, FormatError> {
        self.scales.random(&self.model, index, rng)
    }

    /// An input for a stress run, whose values often lie near bounds and near each other.
    pub fn probe(&self, scale: Scale, rng: &mut Rng) -> Result<Vec<u8>, FormatError> {
        self.scales.probe(&self.model, scale, rng)
    }

    /// A valid input one or two small changes away from `input`, if one turns up quickly.
    pub fn neighbour(&self, input: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
        shrink::neighbour(&self.model, input, rng)
    }

    /// The simplest input found that `test` says fails, or else `input`. It is deterministic, and calls
    /// `test` only on valid inputs that are new and simpler than the best so far.
    pub fn shrink(&self, input: &[u8], test: &mut dyn FnMut(&[u8]) -> Trial) -> Vec<u8> {
        shrink::shrink(&self.model, input, test)
    }

    /// The bounds of values, lengths and totals, less those that are seen to be out of reach.
    pub fn bounds(&self) -> Vec<Bound> {
        self.extremes()
            .iter()
            .map(|extreme| extreme.describe(&self.model))
            .collect()
    }

    /// The indices of the bounds that `input` touches; none if it is invalid.
    pub fn reached(&self, input: &[u8]) -> Vec<usize> {
        let Ok(data) = check::accept(&self.model, input) else {
            return Vec::new();
        };
        (0..self.extremes().len())
            .filter(|&index| self.extremes()[index].is_reached(&data))
            .collect()
    }

    fn extremes(&self) -> &[bounds::Extreme] {
        self.extremes.get_or_init(|| bounds::extremes(&self.model))
    }
}
