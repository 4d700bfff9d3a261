//! Runs the generator until it makes an input that validates, or until its budget is spent.

use crate::input::check::accept_into;
use crate::input::choices::Rng;
use crate::input::data::Data;
use crate::input::draw::{Generator, STYLED_RETRIES, Step, Style, WASTE};
use crate::input::error::{FormatError, FormatPart};
use crate::input::interval::Interval;
use crate::input::model::Model;
use crate::input::write::write;

/// An attempt that fails may only have been unlucky. While attempts are cheap, this many are made
/// before values start to stray from the style, and sizes from their bounds.
const FRESH_STARTS: usize = 6;

/// The effort says how hard to try at one input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Give up before the input strays so far from the style that it no longer deserves its name.
    KeepStyle,
    AnyValidInput,
}

/// Makes an input, validates it, and returns it with its data. Each variable stays within its entry of `target_ranges` where
/// it can.
pub fn generate(
    model: &Model,
    target_ranges: &[Interval],
    style: &Style,
    effort: Effort,
    rng: &mut Rng,
) -> Step<(Vec<u8>, Data)> {
    let mut failure = FormatPart::Layout;
    let (tries, budget) = match effort {
        Effort::KeepStyle => (STYLED_RETRIES, 3 * WASTE),
        Effort::AnyValidInput => (300, 16 * WASTE),
    };
    let mut wasted = 0;
    for retries in std::iter::repeat_n(0, FRESH_STARTS).chain(1..tries) {
        if retries == 0 && wasted > WASTE / 4 {
            continue;
        }
        // Large attempts that keep failing are cut short by skipping to the styles that favour small sizes.
        let retries = if wasted > WASTE && effort == Effort::AnyValidInput {
            retries.max(STYLED_RETRIES)
        } else {
            retries
        };
        let mut generator = Generator::new(model, target_ranges, style, rng, retries);
        let built = generator.walk();
        wasted += (generator.drawn.min(WASTE))
            .max(generator.wasted / 4)
            .max(generator.draft.work() / 8);
        let data = generator.finish();
        let input = built.map(|()| write(model, &data));
        match input.and_then(|input| accept_into(model, &input, data).map(|data| (input, data))) {
            Ok(made) => return Ok(made),
            Err(origin) if origin != FormatPart::Layout => failure = origin,
            Err(_) => {}
        }
        if wasted >= budget {
            break;
        }
    }
    Err(failure)
}

pub fn unmet_constraint(model: &Model, origin: FormatPart) -> FormatError {
    let message = format!(
        "found no input that satisfies {} after many tries",
        model.quote(origin)
    );
    model.error(origin, None, message).help(match origin {
        FormatPart::Layout => "check that no line can be read in two ways, such as one branch as another",
        FormatPart::Constraint(_) => {
            "if it can hold at all, say it with bounds or a word such as `sorted`, or add a generator program"
        }
    })
}
