//! Loose tests beside a spec that cannot make tests itself, as when a guessed format was saved there.

use std::path::Path;

use super::by_name::find::holds_arguments;
use super::invocation::Invocation;
use super::model::{Pinned, Problem, Tests, Validity};
use super::typed::typed_input;
use super::{data, loose};
use crate::error::{Context, Error, Result, own_result};
use crate::event::Events;
use crate::units::ByteSize;

const LARGEST_FILE: ByteSize = ByteSize::mib(256);

/// Pins the loose tests in the folder of a spec that has no reference. Those that are left out are named.
pub fn with_loose_tests(mut problem: Problem, events: &Events) -> Result<Problem> {
    let makes_tests = problem.reference.is_some() || problem.interactor.is_some();
    let Tests::Planned(plan) = &mut problem.tests else {
        return Ok(problem);
    };
    let read = |path: &Path| {
        let blob = data::read(path)?;
        if blob.size() > LARGEST_FILE.0 {
            return Err(Error::usage(format!(
                "{} is larger than the limit of {LARGEST_FILE}",
                path.display()
            )));
        }
        Ok(problem.encoding.decode(&blob.bytes().reading(path)?))
    };
    let mut ignored = vec![plan.folder.clone(), problem.folder.join("submissions")];
    ignored.extend(
        Validity::places(&problem.folder)
            .into_iter()
            .map(|(_, place)| place),
    );
    let mut left_out = Vec::new();
    for pair in loose::beside_spec(&problem.folder, &ignored, !makes_tests, events)? {
        let Some(answer) = pair.answer.as_ref().filter(|_| !makes_tests) else {
            if pair.answer.is_none() && makes_tests {
                continue;
            }
            let text = own_result(read(&pair.input))?.ok();
            let input = text.and_then(|text| typed_input(&text, problem.format.as_ref()).ok());
            if !plan
                .pinned
                .iter()
                .any(|case| Some(&case.input) == input.as_ref())
            {
                left_out.push(pair.name);
            }
            continue;
        };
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
        let output = typed_input(&read(answer)?, None).ok();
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
            dialogue: None,
            invocation,
        });
    }
    if !left_out.is_empty() {
        let (reason, cure) = match makes_tests {
            true => (
                "the spec makes its own tests",
                "give each as a `file` under [[cases]]",
            ),
            false => ("they have no answer", "add each one's answer"),
        };
        events.warn(format!(
            "{}: left out, as {reason}: {}; {cure}",
            problem.id,
            data::listed(&left_out)
        ));
    }
    Ok(problem)
}
