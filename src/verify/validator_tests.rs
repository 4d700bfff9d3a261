//! Runs `invalid_input/`, `invalid_output/` and `valid_output/`.

use rayon::prelude::*;

use super::record::{Check, Status};
use crate::error::{Context, Error, Exit, Result};
use crate::problem::{Test, ValidatorTest, Validity};
use crate::suite::ProblemTools;
use crate::text::count;
use crate::transcode;

pub fn check(tools: &ProblemTools, validity: Validity, is_strict: bool) -> Check {
    let (problem, name) = (tools.problem, validity.folder());
    let tests =
        Vec::from_iter((problem.validator_tests.iter()).filter(|it| it.validity == validity));
    let named_fault = |files: &&ValidatorTest| {
        let fault = match fault(tools, files) {
            Err(error) if error.exit == Exit::Rejected => Ok(Some(error.message)),
            fault => fault.map_err(|error| error.within(&files.settings.name)),
        };
        let named = |fault| format!("{}: {fault}", files.settings.name);
        fault.map(|fault| fault.map(named)).transpose()
    };
    let faults: Result<Vec<String>> = tests.par_iter().filter_map(named_fault).collect();
    if let Some(error) = faults
        .as_ref()
        .err()
        .filter(|it| Error::lacks_toolchain(it))
    {
        return Check::unchecked(name, &error.message, is_strict);
    }
    let summary = match validity {
        Validity::InvalidInput => format!("{}, refused", count(tests.len(), "input")),
        Validity::InvalidOutput => format!("{}, rejected", count(tests.len(), "output")),
        Validity::ValidOutput => format!("{}, accepted", count(tests.len(), "output")),
    };
    let check = Check::of_faults(name, summary, faults);
    if validity == Validity::InvalidInput
        && check.status == Status::Failed
        && problem.has_unrun_validators
    {
        let reason = "only a validator that cannot be run here may refuse some of them";
        return Check::unchecked(name, &format!("{reason}\n{}", check.message), is_strict);
    }
    check
}

fn fault(tools: &ProblemTools, files: &ValidatorTest) -> Result<Option<String>> {
    let (test, output) = tools.open_validator_test(files)?;
    let complaint = tools.complaint_about(&test)?;
    let Some(output) = output else {
        if complaint.is_none() {
            return Ok(Some(
                "the input is taken as valid; add the rule that it breaks".into(),
            ));
        }
        if tools.complaint_about(&tools.as_typed(&test)?)?.is_none() {
            warn_of_line_ends(tools, &test);
        }
        return Ok(None);
    };
    if let Some(complaint) = complaint {
        return Ok(Some(format!("its input must be valid: {complaint}")));
    }
    let decision = tools.check(&test.case(), &output)?;
    if files.validity == Validity::InvalidOutput
        && !decision.is_accepted()
        && let Some(tidied) = transcode::tidied(&output).doing("read the output")?
        && tools.check(&test.case(), &tidied)?.is_accepted()
    {
        warn_of_line_ends(tools, &test);
    }
    Ok(match (files.validity, decision.complaint()) {
        (Validity::InvalidOutput, None) => Some("the checker accepts the output".into()),
        (Validity::ValidOutput, Some(complaint)) => {
            Some(format!("the checker rejects the output: {complaint}"))
        }
        _ => None,
    })
}

/// An editor can make any file invalid, and so hide that the rule it was written for is missing. A package's
/// files are exact by its format.
fn warn_of_line_ends(tools: &ProblemTools, test: &Test) {
    if tools.problem.is_legal.is_none() {
        tools.request.events.warn(format!(
            "{}: {} is invalid only for how it was saved: its line ends, a missing last one, or a BOM",
            tools.problem.id, test.name
        ));
    }
}
