//! Makes a failing input simpler: first fewer elements, then smaller values, until neither helps.

mod balance;
mod complexity;
mod coupled;
mod letters;
mod observed;
mod rebuild;
mod shift;
mod shrinker;
mod structure;
mod values;

use super::model::Model;
pub use observed::narrow_to;
pub use rebuild::rebuild;
use shrinker::Shrinker;
pub use shrinker::Trial;

/// Options say how a caller wants an input shrunk.
#[derive(Clone, Copy)]
pub struct ShrinkOptions<'a> {
    /// Failing runs cost far more than passing ones, as timeouts do, so small sizes are tried first.
    pub from_below: bool,
    /// This is asked before each candidate is built, whether or not it is then tested.
    pub should_stop: &'a dyn Fn() -> bool,
}

impl Default for ShrinkOptions<'_> {
    fn default() -> Self {
        Self {
            from_below: false,
            should_stop: &|| false,
        }
    }
}

/// The ending of a search says how much is known about its result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShrinkEnding {
    /// Every pass ran to its end on the result, and found nothing simpler that fails.
    Minimal,
    /// Nothing simpler was found, but some step led only to invalid inputs, or a pass gave up.
    Blocked,
    Stopped,
}

/// Shrinks `input`. The result is the last candidate that `test` says fails.
pub fn shrink(
    model: &Model,
    input: &[u8],
    options: ShrinkOptions,
    test: &mut dyn FnMut(&[u8]) -> Trial,
) -> ShrinkEnding {
    let Some(mut shrinker) = Shrinker::new(model, input, options.should_stop, test) else {
        return ShrinkEnding::Blocked;
    };
    if options.from_below {
        run(
            &mut shrinker,
            &[Shrinker::grow_sizes, Shrinker::grow_scalars],
        );
    }
    let plain = [
        Shrinker::drop_elements,
        Shrinker::simplify_columns,
        Shrinker::try_tiny_values,
        Shrinker::lower_together,
        Shrinker::lower_equal_values,
        Shrinker::lower_each_value,
        Shrinker::simplify_letters,
    ];
    loop {
        shrinker.blocked = false;
        // The passes for coupled values need many runs, so each waits until those before it are stuck.
        let progress = run(&mut shrinker, &plain)
            || run(&mut shrinker, &[Shrinker::merge_elements])
            || run(&mut shrinker, &[Shrinker::level_columns])
            || run(&mut shrinker, &[Shrinker::move_pairs]);
        match () {
            () if shrinker.is_stopped() => return ShrinkEnding::Stopped,
            () if progress => {}
            () if shrinker.blocked => return ShrinkEnding::Blocked,
            () => return ShrinkEnding::Minimal,
        }
    }
}

/// Runs each pass once, and returns whether the input became simpler.
fn run<'a>(shrinker: &mut Shrinker<'a>, passes: &[fn(&mut Shrinker<'a>)]) -> bool {
    let before = shrinker.kept;
    for pass in passes {
        shrinker.untested_bytes = 0;
        if shrinker.is_active() {
            pass(shrinker);
        }
    }
    shrinker.kept > before
}
