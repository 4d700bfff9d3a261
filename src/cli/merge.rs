//! `hideseek merge`

use std::path::PathBuf;

use super::feedback::Feedback;
use super::flags::Global;
use super::output::Reports;
use super::roster::RosterFile;
use super::since::{self, Since};
use crate::error::{Exit, Result};
use crate::report::{self, Results};
use crate::text;

#[derive(clap::Args)]
pub struct Arguments {
    /// The JSON report of each shard; one whole report is converted
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    roster: RosterFile,
    #[command(flatten)]
    since: Since,
    #[command(flatten)]
    feedback: Feedback,
}

pub fn run(arguments: &Arguments, global: &Global) -> Result<Exit> {
    arguments.reports.check_paths()?;
    arguments.feedback.check(&[], false)?;
    let roster = (arguments.roster).read(&arguments.reports, global.encoding())?;
    let earlier = arguments.since.read()?;
    let read = |file: &PathBuf| {
        Ok((
            file.display().to_string(),
            text::decode(&super::solve::read(file)?),
        ))
    };
    let mut results = report::merge(arguments.files.iter().map(read).collect::<Result<_>>()?)?;
    if matches!(results, Results::Verify(_)) {
        arguments.reports.suit_verify()?;
    }
    if let Some(earlier) = &earlier {
        earlier.check_results(&results)?;
    }
    let exit = since::emit(&arguments.reports, &mut results, earlier, roster.as_ref());
    Ok(exit.max(arguments.feedback.write(&results, arguments.reports.reveal)))
}
