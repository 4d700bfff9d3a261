//! `--since`: lists the grades that differ from those of an earlier report.

use std::io::Write;
use std::path::PathBuf;

use crate::cli::output::{self, CsvReport, Reports};
use crate::cli::progress;
use crate::error::{Exit, Result};
use crate::report::{self, Format};
use crate::results::{Earlier, Results};
use crate::text;

#[derive(clap::Args)]
pub struct Since {
    /// List the grades that differ from those in this earlier JSON report
    #[arg(long, value_name = "OLD.json", help_heading = "Teaching a class")]
    since: Option<PathBuf>,
}

impl Since {
    /// Call it before the work, which may replace that very file.
    pub fn read(&self) -> Result<Option<Earlier>> {
        let read = |file: &PathBuf| {
            let text = text::decode(&crate::cli::solve::read(file)?);
            Earlier::parse(file.display().to_string(), text)
        };
        self.since.as_ref().map(read).transpose()
    }
}

/// Writes the reports, and then the list of what changed since the `earlier` one.
pub fn emit(
    reports: &Reports,
    results: &mut Results,
    earlier: Option<Earlier>,
    csv: Option<&dyn CsvReport>,
) -> Exit {
    let mut list = None;
    if let (Results::Grade(grading), Some(earlier)) = (&mut *results, earlier) {
        let changes = earlier.compare(grading);
        list = Some(report::list_of_changes(&changes, grading.incomplete));
        grading.changes = Some(changes);
    }
    let exit = reports.emit(results, csv);
    match list {
        None => exit,
        Some(list) if reports.format == Format::Human => {
            let printed = output::print(&format!("\n{list}"));
            printed.map_or_else(|error| exit.max(output::complain(&error)), |()| exit)
        }
        // A program reads standard output.
        Some(list) => {
            progress::clear();
            drop(write!(anstream::stderr(), "{list}"));
            exit
        }
    }
}
