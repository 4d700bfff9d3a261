//! Loose tests beside a spec that cannot make tests itself, as when a guessed format was saved there.

use super::by_name::find::holds_arguments;
use super::invocation::Invocation;
use super::loose;
use super::model::{Pinned, Problem, Tests};
use super::typed::typed_input;
use crate::error::{Error, Result};
use crate::units::ByteSize;

const LARGEST_FILE: ByteSize = ByteSize::mib(256);

/// Pins the loose tests in the folder of a spec that has no reference.
pub fn with_loose_tests(mut problem: Problem) -> Result<Problem> {
    let makes_tests = problem.reference.is_some() || problem.interactor.is_some();
    let (Tests::Planned(plan), false) = (&mut problem.tests, makes_tests) else {
        return Ok(problem);
    };
    let ignored = [plan.folder.clone(), problem.folder.join("submissions")];
    for pair in loose::beside_spec(&problem.folder, &ignored) {
        let read = |path| problem.encoding.read(path, LARGEST_FILE);
        let invocation = Invocation::beside(&pair.input)?;
        let text = if holds_arguments(&pair.input) {
            String::new()
        } else {
            read(&pair.input)?
        };
        let input = typed_input(&text, problem.format.as_ref()).map_err(|violation| {
            Error::usage(format!(
                "{} is not valid: {violation}; correct it or the spec's [input]",
                pair.input.display()
            ))
        })?;
        let output = typed_input(&read(&pair.answer)?, None).ok();
        if let Some(known) = plan
            .pinned
            .iter_mut()
            .find(|case| case.input == input && case.invocation.is_plain() && invocation.is_plain())
        {
            known.output = known.output.take().or(output);
            continue;
        }
        // The name also becomes that of a file in the stored data.
        let stem = pair.name.strip_suffix(".in").unwrap_or(&pair.name);
        let mut name = format!(
            "file-{}",
            stem.replace(|it: char| !it.is_alphanumeric(), "-")
        );
        while plan
            .pinned
            .iter()
            .any(|case| case.name.eq_ignore_ascii_case(&name))
        {
            name.push('_');
        }
        plan.pinned.push(Pinned {
            name,
            sample: pair.sample,
            input,
            output,
            invocation,
        });
    }
    Ok(problem)
}
