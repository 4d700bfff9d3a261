//! `hideseek verify`

use std::path::PathBuf;

use super::flags::Overrides;
use super::output::Reports;
use super::watch::Watched;
use crate::course::ProblemSet;
use crate::engine::Request;
use crate::error::{Error, Exit, Result};
use crate::judge::Shard;
use crate::name_filter::NameFilter;
use crate::results::Results;
use crate::verify::{Options, Verification, Verifier};

#[derive(clap::Args)]
pub struct Arguments {
    /// Problems, folders of problems or assignments [default: this folder]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Fail where a check would be skipped, as for a missing toolchain
    #[arg(long)]
    strict: bool,
    /// Run every test, also after a submission's label is proved
    #[arg(long)]
    full: bool,
    /// Check only the submissions that match, such as accepted/*.py (repeatable)
    #[arg(long, value_name = "GLOB")]
    only: Vec<NameFilter>,
    /// Do only part I of N, or with auto the part that Slurm, GitLab or Kubernetes names; see `merge`
    #[arg(long, value_name = "I/N", value_parser = super::shard::parse)]
    shard: Option<Shard>,
    /// Run again on each save
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    reports: Reports,
}

impl Arguments {
    pub fn watched(&self, request: &Request) -> Result<Watched> {
        let members = ProblemSet::named_or_here(request, &self.problems)?.members;
        Ok(Watched {
            problems: members.iter().map(|it| it.location().clone()).collect(),
            programs: Vec::from_iter(self.overrides.checker_file()),
            input: None,
            written: self.reports.files(),
        })
    }
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Exit> {
    arguments.reports.check_paths()?;
    let Arguments {
        strict,
        full,
        shard,
        ..
    } = *arguments;
    arguments.reports.suit_verify()?;
    let members = ProblemSet::named_or_here(request, &arguments.problems)?.members;
    request.cancel_on_signals()?;
    request.isolation()?;
    let options = Options {
        strict,
        full,
        shard,
        only: arguments.only.clone(),
    };
    let mut verifier = Verifier {
        request,
        options: &options,
        dealt: 0,
    };
    let mut problems = Vec::new();
    for member in members.iter().take_while(|_| !request.is_cancelled()) {
        let problem = member
            .load(request)
            .and_then(|problem| arguments.overrides.apply(problem));
        problem
            .iter()
            .try_for_each(|problem| super::grade::refuse_derived_limit(problem, shard))?;
        problems.push(verifier.verify(member.id(), problem));
    }
    let verification = Verification {
        incomplete: request.is_cancelled(),
        shard,
        problems,
    }
    .with_time_ranges();
    let is_matched = |filter: &&NameFilter| {
        verification
            .checks()
            .any(|check| Options::matches(filter, &check.name))
    };
    if let Some(filter) = options.only.iter().find(|filter| !is_matched(filter))
        && verification.exit() == Exit::Success
    {
        return Err(Error::usage(format!(
            "no submission matches `{}`; write it like accepted/*.py",
            filter.pattern
        )));
    }
    Ok(arguments.reports.emit(&Results::Verify(verification), None))
}
