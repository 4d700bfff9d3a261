//! The input language describes a problem's input once, and that description validates, generates
//! and shrinks inputs. Nothing here does I/O, and `Format` is the only way in.
//!
//! A format passes through these modules in order:
//!
//! 1. `parse` turns the layout and the constraints into a `model::Model`. Every name becomes a
//!    variable, every loop a scope, and every condition a rule over integer expressions (`expr`).
//! 2. `solve` finds a range for each variable by `interval` arithmetic, and refuses a format that is
//!    contradictory or unbounded. It also derives rules that look ahead: `l <= r <= n` gives `l <= n`.
//! 3. `read` and `write` convert between bytes and `data::Data`, which has a column for each variable.
//! 4. `check` holds such data against every constraint, with the exact arithmetic of `eval`.
//! 5. `generate` walks the layout once, and draws each value from the range that a `draft` says the
//!    rules leave for it. A row that cannot be completed is drawn again.
//! 6. `shrink` edits the data of a failing input, and mends each edit through a `draft` too.
//! 7. `killers` overwrites columns of generated inputs, by the `roles` that their variables have.
//!    The `catalogue` ranks them together with the other shapes.
//! 8. `cpp` writes the model as a C++ program that validates as `read` and `check` do.
//!
//! These stages call `words`. What a word needs in turn lies in toolkits that know of no word:
//! `syntax`, `resolve`, `ranges`, `draft`, `draw`, `cpp_code`, `failure` and `cut`.
//!
//! The solver's ranges may be too wide, so neither the generator nor the shrinker is trusted. Every
//! input that they make is written out and validated before a caller sees it.
//!
//! All randomness comes through `choices`. A change to the order or the number of draws changes
//! stored test data, and so needs a new `GENERATOR_VERSION`.

mod arithmetic;
mod bounds;
mod catalogue;
mod check;
mod choices;
mod cpp;
mod cpp_code;
mod cut;
mod data;
mod describe;
mod disjoint_sets;
mod draft;
mod draw;
mod error;
mod eval;
mod explore;
mod expr;
mod failure;
mod generate;
mod ids;
mod infer;
mod interval;
mod killers;
mod model;
mod numeral;
mod parse;
mod pattern;
mod primes;
mod ranges;
mod read;
mod resolve;
mod roles;
mod shrink;
mod solve;
mod syntax;
#[cfg(test)]
mod tests;
mod words;
mod write;

pub use bounds::Bound;
pub use choices::Rng;
pub use cpp::ValidatorProtocol;
pub use error::{FormatError, FormatPart, Violation};
pub use explore::{Cases, Dictionary, Explorer, LONGEST_CANDIDATE, LargeInput};
pub use explore::{largest_number, without_heading};
pub use generate::{Family, Scale, Shape, is_large_random};
pub use infer::{ceiling, unreplaced};
pub use shrink::{ShrinkEnding, ShrinkOptions, Trial};
use std::sync::OnceLock;

/// Goes up whenever the same format and random stream would give other bytes.
pub const GENERATOR_VERSION: u32 = 3;

/// A format that was guessed from sample inputs, with its wording.
#[derive(Debug, Clone)]
pub struct Guess {
    pub layout: String,
    pub constraints: Vec<String>,
    pub format: Format,
}

/// Guesses the format of these inputs. It accepts each of them, once its spacing is tidied.
pub fn infer(samples: &[&[u8]]) -> Option<Guess> {
    let (layout, constraints, format) = infer::guess(
        samples,
        |layout, constraints| Format::parse(layout, constraints).ok(),
        |format, input| format.validate(input).is_ok(),
    )?;
    Some(Guess {
        layout,
        constraints,
        format,
    })
}

/// Returns one C++17 file that accepts exactly what `format` does. Given `--group NAME`, it holds the
/// input against that group's format too.
pub fn cpp_validator(
    format: &Format,
    groups: &[(&str, &Format)],
    protocol: ValidatorProtocol,
) -> String {
    let groups = groups.iter().map(|&(name, group)| (name, &group.model));
    cpp::validator(&format.model, &Vec::from_iter(groups), protocol)
}

/// `Format` is a layout with its constraints. Every input that it makes has been validated.
#[derive(Debug, Clone)]
pub struct Format {
    model: model::Model,
    extremes: OnceLock<Vec<bounds::Extreme>>,
    roles: OnceLock<roles::Roles>,
    scales: generate::Scales,
}

impl Format {
    /// Parses a format, and refuses one that is contradictory, unbounded or too large.
    pub fn parse(layout: &str, constraints: &[&str]) -> Result<Format, FormatError> {
        let mut model = parse::parse(layout, constraints)?;
        solve::analyse(&mut model)?;
        words::refuse_too_many_pairs(&model)?;
        Ok(Self {
            model,
            extremes: OnceLock::new(),
            roles: OnceLock::new(),
            scales: generate::Scales::default(),
        })
    }

    /// Checks an input exactly: single spaces, a newline after every line, and canonical numbers.
    pub fn validate(&self, input: &[u8]) -> Result<(), Violation> {
        check::validate(&self.model, input)
    }

    /// Tells whether an input is valid, which is faster than to say why it is not. The error says why that
    /// cannot be told.
    pub fn accepts(&self, input: &[u8]) -> Result<bool, String> {
        check::decide(&self.model, input)
    }

    /// Tells whether some `repeat until` may have any number of rounds.
    pub fn has_unbounded_rounds(&self) -> bool {
        !self.model.unbounded_rounds.is_empty()
    }

    /// Returns all the edge cases and killers, by rank.
    pub fn shapes(&self) -> Vec<Shape> {
        catalogue::catalogue(&self.model, self.roles(), self.extremes())
    }

    /// Returns an input of this shape, or the constraint that seems to allow none.
    pub fn edge(&self, shape: &Shape, rng: &mut Rng) -> Result<Vec<u8>, FormatError> {
        shape.make(&self.model, rng)
    }

    /// Returns the random test with this index. Sizes and magnitudes vary, and every fifth is
    /// large.
    pub fn random(&self, index: u32, rng: &mut Rng) -> Result<Vec<u8>, FormatError> {
        self.scales.random(&self.model, index, rng)
    }

    /// Returns an input for a stress run, whose values often lie near bounds and near each other.
    pub fn probe(&self, scale: Scale, rng: &mut Rng) -> Result<Vec<u8>, FormatError> {
        self.scales.probe(&self.model, scale, rng)
    }

    /// Searches for a simpler input that fails: the last one that `test` says does. It is
    /// deterministic, and calls `test` only on valid inputs that are new and simpler than the best
    /// so far.
    pub fn shrink(
        &self,
        input: &[u8],
        options: ShrinkOptions,
        test: &mut dyn FnMut(&[u8]) -> Trial,
    ) -> ShrinkEnding {
        shrink::shrink(&self.model, input, options, test)
    }

    /// Returns a format that shrinks inputs only as far as these valid ones show to be safe.
    pub fn shrinking_within(mut self, inputs: &[&[u8]]) -> Format {
        shrink::narrow_to(&mut self.model, inputs);
        self
    }

    /// Returns the bounds of values, lengths and totals, less those that are seen to be out of
    /// reach.
    pub fn bounds(&self) -> Vec<Bound> {
        self.extremes()
            .iter()
            .map(|extreme| extreme.describe(&self.model))
            .collect()
    }

    /// Returns the indices of the bounds that `input` touches, or none if it is invalid.
    pub fn reached(&self, input: &[u8]) -> Vec<usize> {
        let Ok(data) = check::accept(&self.model, input) else {
            return Vec::new();
        };
        (0..self.extremes().len())
            .filter(|&index| self.extremes()[index].is_reached(&data))
            .collect()
    }

    /// Returns a shape with one parameter changed: its sizes, its tree, its pattern, or the style or
    /// the range of a variable.
    pub fn varied(&self, shape: &Shape, dictionary: &Dictionary, rng: &mut Rng) -> Shape {
        killers::varied(&self.model, self.roles(), shape, dictionary.numbers(), rng)
    }

    /// Returns a search for small inputs with telling answers, which will try about `budget`.
    pub fn explorer(&self, dictionary: Dictionary, budget: usize, rng: Rng) -> Explorer {
        Explorer::new(self.model.clone(), dictionary, budget, rng)
    }

    /// Returns `None` unless the layout is one loop, whose rounds may be independent cases.
    pub fn cases(&self) -> Option<Cases<'_>> {
        Cases::of(&self.model)
    }

    /// Reads a valid input, to change it a whole variable at a time.
    pub fn large_input(&self, input: &[u8]) -> Option<LargeInput<'_>> {
        LargeInput::read(&self.model, input)
    }

    /// Returns the valid inputs whose values lie `distance` away from those of `input`.
    pub fn nearby(&self, input: &[u8], distance: u32) -> Vec<Vec<u8>> {
        explore::nearby(&self.model, input, distance)
    }

    /// Returns the upper bounds of sizes that none of these inputs comes near with varied contents.
    pub fn unreached_sizes(&self, inputs: impl Iterator<Item = impl AsRef<[u8]>>) -> Vec<String> {
        explore::unreached_sizes(&self.model, self.extremes(), inputs)
    }

    fn roles(&self) -> &roles::Roles {
        self.roles.get_or_init(|| roles::Roles::of(&self.model))
    }

    fn extremes(&self) -> &[bounds::Extreme] {
        self.extremes.get_or_init(|| bounds::extremes(&self.model))
    }
}
