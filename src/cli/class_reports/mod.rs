//! The reports of `grade` and `merge`: the usual ones, and those that only a class has.

mod feedback;
mod gradebook;
mod roster;
mod since;

use std::path::PathBuf;

use self::feedback::Feedback;
use self::gradebook::Gradebooks;
use self::roster::RosterFile;
use self::since::Since;
use super::output::{CsvReport, Reports};
use crate::course::Roster;
use crate::error::{Exit, Result};
use crate::report::Format;
use crate::results::{Earlier, Results};
use crate::text::Encoding;

#[derive(clap::Args)]
pub struct ClassReports {
    #[command(flatten)]
    roster: RosterFile,
    #[command(flatten)]
    feedback: Feedback,
    #[command(flatten)]
    since: Since,
    #[command(flatten)]
    pub usual: Reports,
}

/// Reports whose paths have been checked, and whose own inputs have been read.
pub struct CheckedReports<'a> {
    flags: &'a ClassReports,
    roster: Option<Roster>,
    encoding: Encoding,
    /// The report that `--since` names.
    pub earlier: Option<Earlier>,
}

impl ClassReports {
    /// Call it before the work, so that no long run ends without its results.
    pub fn check(
        &self,
        submissions: &[PathBuf],
        is_shard: bool,
        encoding: Encoding,
    ) -> Result<CheckedReports<'_>> {
        self.usual.check_paths()?;
        self.feedback.check(submissions, is_shard)?;
        Ok(CheckedReports {
            flags: self,
            encoding,
            roster: self.roster.read(&self.usual, encoding)?,
            earlier: self.since.read()?,
        })
    }

    /// The files and folders that are going to be written.
    pub fn paths(&self) -> Vec<PathBuf> {
        [&self.usual.files(), self.feedback.folder.as_slice()].concat()
    }

    /// Whether the results go anywhere but to the person at the terminal.
    pub fn are_kept(&self) -> bool {
        self.usual.format != Format::Human || !self.paths().is_empty()
    }
}

impl CheckedReports<'_> {
    pub fn emit(self, mut results: Results) -> Exit {
        let ClassReports {
            usual, feedback, ..
        } = self.flags;
        let roster = self.roster.as_ref();
        let gradebook = |results: &Results| {
            let is_needed = usual.has_csv() || roster.is_some();
            is_needed.then(|| results.gradebook(roster, usual.options()))?
        };
        let gradebooks = gradebook(&results).map(|new| Gradebooks {
            new,
            earlier: self.earlier.as_ref().and_then(|it| gradebook(&it.results)),
            roster,
            is_incomplete: results.is_incomplete(),
            encoding: self.encoding,
        });
        let gradebooks = gradebooks.as_ref();
        if let (Results::Grade(grading), Some(gradebooks)) = (&mut results, gradebooks) {
            grading.set_lateness(&gradebooks.new.late);
        }
        let csv = gradebooks.map(|it| it as &dyn CsvReport);
        let exit = since::emit(usual, &mut results, self.earlier, csv);
        let exit = exit.max(gradebooks.map_or(Exit::Success, Gradebooks::tell));
        let are_participants = gradebooks.map_or(&[][..], |it| &it.new.are_participants);
        exit.max(feedback.write(&results, usual.reveal, are_participants))
    }
}
