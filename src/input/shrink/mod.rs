//! Makes a failing input simpler: first fewer elements, then smaller values, until neither helps.

mod neighbour;
mod rebuild;
mod structure;
mod values;

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::check::accept;
use super::data::Data;
use super::model::{Kind, Model};
use super::write::write;
pub use neighbour::neighbour;
use rebuild::{Cut, rebuild};

/// Bytes of candidates that a pass may build in a row without finding one worth testing. The caller can
/// stop the search only from its test, so this keeps it responsive.
const PATIENCE: usize = 16_000_000;

/// What became of a candidate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trial {
    /// It still shows the failure.
    Fails,
    Passes,
    /// End the search with the best input so far.
    Stop,
}

/// Inputs are ordered by this, then by their bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    elements: usize,
    largest: u128,
    sum: u128,
    bytes: usize,
}

impl Weight {
    fn of(model: &Model, data: &Data, input: &[u8]) -> Self {
        let elements = data.extents.iter().map(|extent| extent.len).sum();
        let mut weight = Self {
            elements,
            bytes: input.len(),
            ..Self::default()
        };
        for (var, column) in model.vars.iter().zip(&data.columns) {
            for (row, value) in (0..column.len()).filter_map(|row| Some((row, column.get(row)?))) {
                if let Some(text) = column.text(row) {
                    weight.elements += text.len();
                } else if matches!(var.kind, Kind::Number(_)) {
                    let size = 2 * value.unsigned_abs() + u128::from(value < 0);
                    weight.largest = weight.largest.max(size);
                    weight.sum = weight.sum.saturating_add(size);
                }
            }
        }
        weight
    }
}

struct Shrinker<'a> {
    model: &'a Model,
    test: &'a mut dyn FnMut(&[u8]) -> Trial,
    input: Vec<u8>,
    data: Data,
    weight: Weight,
    /// Hashes of the candidates tested.
    tried: BTreeSet<u64>,
    idle: usize,
    stopped: bool,
}

pub fn shrink(model: &Model, input: &[u8], test: &mut dyn FnMut(&[u8]) -> Trial) -> Vec<u8> {
    let Ok(data) = accept(model, input) else {
        return input.to_vec();
    };
    let (weight, tried) = (Weight::of(model, &data, input), BTreeSet::new());
    let mut shrinker = Shrinker {
        model,
        test,
        input: input.to_vec(),
        data,
        weight,
        tried,
        idle: 0,
        stopped: false,
    };
    let passes = [
        Shrinker::drop_elements,
        Shrinker::simplify_columns,
        Shrinker::try_tiny_values,
        Shrinker::lower_together,
        Shrinker::lower_equal_values,
        Shrinker::lower_each_value,
        Shrinker::simplify_letters,
    ];
    loop {
        let before = shrinker.input.clone();
        for pass in passes {
            shrinker.idle = 0;
            pass(&mut shrinker);
        }
        if shrinker.stopped || shrinker.input == before {
            return shrinker.input;
        }
    }
}

impl Shrinker<'_> {
    /// Whether the current pass should go on.
    fn is_active(&self) -> bool {
        !self.stopped && self.idle < PATIENCE
    }

    /// Changes a copy of the best input, mends it, and keeps it if it is valid, simpler and still fails.
    fn attempt(&mut self, cut: &Cut, edit: impl FnOnce(&mut Data)) -> bool {
        if !self.is_active() {
            return false;
        }
        self.idle += self.input.len() + 256;
        let mut edited = self.data.clone();
        edit(&mut edited);
        let Some(input) = rebuild(self.model, &edited, cut).map(|data| write(self.model, &data))
        else {
            return false;
        };
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        if self.tried.contains(&hasher.finish()) {
            return false;
        }
        let Ok(data) = accept(self.model, &input) else {
            return false;
        };
        let weight = Weight::of(self.model, &data, &input);
        if (weight, &input) >= (self.weight, &self.input) {
            return false;
        }
        self.tried.insert(hasher.finish());
        self.idle = 0;
        let trial = (self.test)(&input);
        self.stopped = trial == Trial::Stop;
        if trial == Trial::Fails {
            (self.input, self.data, self.weight) = (input, data, weight);
        }
        trial == Trial::Fails
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Data)) -> bool {
        self.attempt(&Cut::default(), edit)
    }
}
