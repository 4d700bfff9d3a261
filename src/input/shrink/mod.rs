//! Makes a failing input simpler: first fewer elements, then smaller values, until neither helps.

mod complexity;
mod cut;
mod letters;
mod rebuild;
mod shrinker;
mod structure;
mod values;

use std::collections::BTreeSet;

use super::check::accept;
use super::model::Model;
use complexity::Complexity;
pub use cut::{CopiedRun, Cut, Removal};
pub use rebuild::rebuild;
use shrinker::Shrinker;
pub use shrinker::Trial;

pub fn shrink(model: &Model, input: &[u8], test: &mut dyn FnMut(&[u8]) -> Trial) -> Vec<u8> {
    let Ok(data) = accept(model, input) else {
        return input.to_vec();
    };
    let (complexity, tried) = (Complexity::of(model, &data, input), BTreeSet::new());
    let mut shrinker = Shrinker {
        model,
        test,
        input: input.to_vec(),
        data,
        complexity,
        tried,
        untested_bytes: 0,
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
            shrinker.untested_bytes = 0;
            pass(&mut shrinker);
        }
        if shrinker.stopped || shrinker.input == before {
            return shrinker.input;
        }
    }
}
