//! `hideseek merge`

use std::path::PathBuf;

use super::class_reports::ClassReports;
use super::flags::Global;
use crate::error::{Exit, Result};
use crate::results::{Results, merge};
use crate::text;

#[derive(clap::Args)]
pub struct Arguments {
    /// The JSON report of each shard; one whole report is converted
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reports: ClassReports,
}

pub fn run(arguments: &Arguments, global: &Global) -> Result<Exit> {
    let reports = arguments.reports.check(&[], false, global.encoding())?;
    let read = |file: &PathBuf| {
        Ok((
            file.display().to_string(),
            text::decode(&super::solve::read(file)?),
        ))
    };
    let results = merge(arguments.files.iter().map(read).collect::<Result<_>>()?)?;
    if matches!(results, Results::Verify(_)) {
        arguments.reports.usual.suit_verify()?;
    }
    if let Some(earlier) = &reports.earlier {
        earlier.check_results(&results)?;
    }
    Ok(reports.emit(results))
}
