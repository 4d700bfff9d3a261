//! Tells whether stored test data still belongs to its problem.

use super::tools::ProblemTools;
use crate::error::{Context, Result};
use crate::hash::{Hasher, key_of};
use crate::problem::{Budget, Plan, Reference};

/// The hash of everything that the data depends on, but for the generator's version.
pub fn made_from(tools: &ProblemTools, plan: &Plan) -> Result<String> {
    let problem = tools.problem;
    let mut hasher = Hasher::default();
    hasher
        .add(plan.seed.to_le_bytes())
        .add(plan.random.to_le_bytes())
        .add(plan.wording.join("\0"));
    // A spec that states none of these has the hash that it had before they existed.
    if plan.budget != Budget::default() {
        let Budget {
            most,
            size,
            candidates,
        } = plan.budget;
        hasher.add(format!(
            "{most:?} {:?} {candidates:?}",
            size.map(|size| size.0)
        ));
    }
    if problem.io.has_files() {
        hasher.add(problem.io.to_string());
    }
    if problem.checker.takes_patterns()
        && problem.reference.is_some()
        && plan.pinned.iter().any(|case| case.output.is_some())
    {
        hasher.add("given outputs are the answers");
    }
    for case in &plan.pinned {
        hasher
            .add(&case.name)
            .add(&case.input)
            .add([case.output.is_some().into()])
            .add(case.output.as_deref().unwrap_or_default());
        if !case.invocation.is_plain() {
            hasher.add(
                key_of(&case.invocation)
                    .doing("read a test's files")?
                    .as_bytes(),
            );
        }
    }
    let mut programs: Vec<_> = problem
        .validators
        .iter()
        .chain(&problem.interactor)
        .map(|file| &file.path)
        .collect();
    for generator in &plan.generators {
        hasher
            .add(&generator.name)
            .add(generator.arguments.join("\0"))
            .add(generator.count.to_le_bytes());
        // Tests that were made before a generator named its group have not been held to it.
        if let Some(group) = generator.group {
            hasher.add(format!("group {group}"));
        }
        programs.push(&generator.program);
    }
    if let Some(Reference::Builtin(builtin)) = &problem.reference {
        hasher.add(builtin.id);
    }
    for path in programs {
        hasher.add(tools.source(path, None)?.text_hash().as_bytes());
    }
    if let Some(Reference::Program(path)) = &problem.reference {
        let reference = tools.linked_reference(&tools.source(path, None)?)?;
        hasher.add(reference.text_hash().as_bytes());
    }
    Ok(hasher
        .add([tools.checks_record().into()])
        .finish()
        .to_string())
}
