//! `hideseek audit`

use std::path::PathBuf;
use std::time::Duration;

use super::flags::Overrides;
use super::generate::generate;
use super::output::Plain;
use crate::engine::Request;
use crate::error::{Exit, Result};
use crate::judge::Judge;
use crate::problem::edit;
use crate::report;
use crate::search::{self, AuditOptions};
use crate::suite::{ProblemTools, Suite};

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's id or folder
    #[arg(default_value = ".")]
    problem: PathBuf,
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
    let Arguments {
        runs,
        mutants,
        seed,
        ..
    } = *arguments;
    let problem = arguments.overrides.load(request, &arguments.problem)?;
    if arguments.harden {
        edit::writable(&problem)?;
    }
    request.cancel_on_signals()?;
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
    let mut regenerated = Ok(String::new());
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
        let hardened = arguments.overrides.load(request, &arguments.problem);
        regenerated = hardened
            .and_then(|problem| generate(request, &problem, None, false))
            .map(|generated| generated.describe());
    }
    arguments.output.emit("audit", &audit, || {
        report::audit::describe(&audit) + regenerated.as_deref().unwrap_or_default()
    })?;
    regenerated.map(|_| audit.exit())
}
