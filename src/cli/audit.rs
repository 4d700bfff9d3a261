//! `hideseek audit`

use std::path::PathBuf;
use std::time::Duration;

use super::flags::Overrides;
use super::generate::generate;
use super::output::{self, Plain};
use crate::course::{Member, ProblemSet};
use crate::engine::Request;
use crate::error::{Exit, Result};
use crate::judge::Judge;
use crate::problem::edit;
use crate::report;
use crate::search::{self, Audit, AuditOptions};
use crate::suite::{ProblemTools, Suite};

#[derive(clap::Args)]
pub struct Arguments {
    /// Problems, folders of problems or assignments
    #[arg(value_name = "PROBLEM", default_value = ".")]
    problems: Vec<PathBuf>,
    /// Pin inputs that close the holes, and regenerate the data
    #[arg(long)]
    harden: bool,
    /// Fresh inputs to try on each mutant that passes the tests; a tenth in slower languages
    #[arg(long, value_name = "N", default_value = "1000")]
    runs: usize,
    /// The most mutants of each solution; a quarter in slower languages
    #[arg(long, value_name = "N", default_value = "40")]
    mutants: usize,
    /// For the fresh inputs
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    #[command(flatten)]
    output: Plain,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Exit> {
    arguments.output.check_paths()?;
    let set = ProblemSet::named(request, &arguments.problems)?;
    request.cancel_on_signals()?;
    let (mut exit, mut audits, mut texts) = (Exit::Success, Vec::new(), Vec::new());
    for member in set.members.iter().take_while(|_| !request.is_cancelled()) {
        let audit = match audit(arguments, request, member) {
            Err(error) if set.is_single => return Err(error),
            Err(error) => {
                exit = exit.max(output::complain(&error.within(member.id())));
                continue;
            }
            Ok(audit) => audit,
        };
        let mut text = report::audit::describe(&audit);
        if !audit.pinned.is_empty() {
            let hardened = member
                .load(request)
                .and_then(|it| arguments.overrides.apply(it));
            match hardened.and_then(|problem| generate(request, &problem, None, false)) {
                Ok(generated) => text += &generated.describe(),
                Err(error) => exit = exit.max(output::complain(&error)),
            }
        }
        exit = exit.max(audit.exit());
        texts.push(text);
        audits.push(audit);
    }
    if request.is_cancelled() {
        exit = Exit::Interrupted;
    }
    match &audits[..] {
        [audit] if set.is_single => arguments.output.emit("audit", audit, || texts.concat()),
        _ => {
            texts.push(report::audit::overview(&set.ids(), &audits));
            let body = serde_json::json!({"incomplete": request.is_cancelled(), "results": audits});
            arguments.output.emit("audit", &body, || texts.join("\n"))
        }
    }
    .map(|()| exit)
}

/// With `--harden`, it also pins the inputs that close the holes.
fn audit(arguments: &Arguments, request: &Request, member: &Member) -> Result<Audit> {
    let Arguments {
        runs,
        mutants,
        seed,
        ..
    } = *arguments;
    let problem = arguments.overrides.apply(member.load(request)?)?;
    if arguments.harden {
        edit::writable(&problem)?;
    }
    let tools = ProblemTools::new(request, &problem);
    let mut audit = search::audit(
        &Judge::new(&tools, problem.limits)?,
        &Suite::open(&tools)?,
        &AuditOptions {
            seed,
            runs,
            mutants,
            climb: arguments.harden.then_some(Duration::from_secs(30)),
        },
    )?;
    if arguments.harden && !audit.killing_inputs.is_empty() {
        audit.pinned = edit::pin(
            &problem,
            "audit",
            &audit
                .killing_inputs
                .iter()
                .map(|input| (&input[..], None))
                .collect::<Vec<_>>(),
        )?;
    }
    Ok(audit)
}
