//! `--roster`: the course's own list of students, which shapes the gradebook.

use std::path::PathBuf;

use crate::atomic_file::{self, Destination};
use crate::cli::output::Reports;
use crate::course::Roster;
use crate::error::{Error, Result};
use crate::text::Encoding;

#[derive(clap::Args)]
pub struct RosterFile {
    /// The course's list of students, as CSV; the CSV report is then this list with the points added
    #[arg(long, value_name = "FILE", help_heading = "Teaching a class")]
    roster: Option<PathBuf>,
}

impl RosterFile {
    /// Call it before the work, so that no long run ends without its gradebook.
    pub fn read(&self, reports: &Reports, encoding: Encoding) -> Result<Option<Roster>> {
        let Some(path) = &self.roster else {
            return Ok(None);
        };
        let roster = Roster::read(path, encoding)?;
        if !reports.has_csv() && !roster.is_worksheet() {
            return Err(Error::usage(
                "--roster shapes the CSV gradebook, and none is asked for; add --report grades.csv or --format csv",
            ));
        }
        let own = path.canonicalize().ok().map(Destination::File);
        let is_roster = |file: &&PathBuf| own.is_some() && atomic_file::check(file).ok() == own;
        if let Some(file) = reports.files().iter().find(is_roster) {
            return Err(Error::usage(format!(
                "the report {} would replace the roster; give it another name",
                file.display()
            )));
        }
        Ok(Some(roster))
    }
}
