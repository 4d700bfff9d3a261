//! Words the warnings that say where a set of tests is weak.

use super::new_test::NewTest;
use super::spread::Spread;
use super::tools::ProblemTools;
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::text::count;

/// Among fewer tests than this, equal answers mean little.
const FEWEST_FOR_A_SPREAD: usize = 10;
const NEARLY_ALL: f64 = 0.9;

/// Gives one warning for each reason, from pairs of a test's name and why it is left out.
pub fn left_out(cases: &[(&str, String)]) -> Vec<String> {
    const NAMED: usize = 4;
    let mut reasons: Vec<(&str, Vec<&str>)> = Vec::new();
    for (name, reason) in cases {
        match reasons.iter_mut().find(|(known, _)| known == reason) {
            Some((_, names)) => names.push(name),
            None => reasons.push((reason, vec![name])),
        }
    }
    let describe = |(reason, names): (&str, Vec<&str>)| {
        let more = if names.len() > NAMED { ", ..." } else { "" };
        let listed = names[..names.len().min(NAMED)].join(", ");
        format!(
            "left out {} ({listed}{more}): {reason}",
            count(names.len(), "edge case")
        )
    };
    reasons.into_iter().map(describe).collect()
}

pub fn of_finished(tools: &ProblemTools, tests: &[NewTest]) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    if let Some(format) = tools.problem.format.as_ref().filter(|_| tools.can_answer()) {
        let mut inputs: Vec<_> = tests.iter().map(|test| &test.input.blob).collect();
        inputs.sort_by_key(|input| std::cmp::Reverse(input.size()));
        // They are read one at a time, since together they may not fit into memory.
        let mut reading = Ok(());
        let read = |input: &Blob| input.bytes().map_err(|cause| reading = Err(cause)).ok();
        let sizes = format.unreached_sizes(inputs.into_iter().map_while(read));
        reading.doing("read a test")?;
        warnings.extend(sizes.into_iter().map(|size| {
            format!("no test with varied contents has even half of {size}; add a generator for such tests")
        }));
    }
    if tests.len() >= FEWEST_FOR_A_SPREAD && tools.problem.interactor.is_none() {
        let spread = Spread::of(tests.iter().map(|test| &test.answer.blob))?;
        if let Some(commonest) = spread.commonest.first().filter(|it| it.share >= NEARLY_ALL) {
            warnings.push(format!(
                "{:.0}% of the answers are `{}`, so a wrong solution may pass; pin or generate inputs \
                 with other answers",
                100.0 * commonest.share,
                commonest.answer
            ));
        }
    }
    Ok(warnings)
}
