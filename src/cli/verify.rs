//! `hideseek verify`

use std::path::PathBuf;

use super::flags::{Global, Overrides};
use super::output::Reports;
use crate::error::{Exit, Result};
use crate::judge::Shard;
use crate::problem::all_problems;
use crate::report::Results;
use crate::verify::{Options, Verification, Verifier};

#[derive(clap::Args)]
pub struct Arguments {
    /// [default: the problem in this folder, else all of problems/, else the built-in ones]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Fail where a check would be skipped, as for a missing toolchain
    #[arg(long)]
    strict: bool,
    /// Run every test, also after a submission's label is proved
    #[arg(long)]
    full: bool,
    /// Do only part I of N; `merge` joins the parts' JSON
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    reports: Reports,
}

pub fn run(arguments: &Arguments, global: &Global) -> Result<Exit> {
    let Arguments {
        strict,
        full,
        shard,
        ..
    } = *arguments;
    arguments.reports.suit_verify()?;
    let host = global.host()?;
    let locations = all_problems(&host, &arguments.problems)?;
    host.cancel_on_signals()?;
    host.sandbox.isolation()?;
    let mut verifier = Verifier {
        host: &host,
        options: Options {
            strict,
            full,
            shard,
        },
        dealt: 0,
    };
    let mut problems = Vec::new();
    for location in locations.iter().take_while(|_| !host.is_cancelled()) {
        let problem = location
            .load(&host)
            .and_then(|problem| arguments.overrides.apply(problem));
        problem
            .iter()
            .try_for_each(|problem| super::grade::refuse_derived_limit(problem, shard))?;
        problems.push(verifier.verify(location.id(), problem));
    }
    Ok(arguments.reports.emit(&Results::Verify(Verification {
        incomplete: host.is_cancelled(),
        shard,
        problems,
    })))
}
