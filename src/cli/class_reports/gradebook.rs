//! Writes the CSV gradebook, so that no points are lost which a teacher typed into an earlier one.
//!
//! Beside `grades.csv` lies `.grades.csv.hideseek`, with what the run worked out. It tells the next run which
//! points were typed, and which are hideseek's own and may be updated.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anstyle::AnsiColor;

use crate::atomic_file::{self, Destination};
use crate::cli::output::{self, CsvReport};
use crate::cli::progress;
use crate::course::{Gradebook, Roster, Sheet, Typed};
use crate::error::{Context, Exit, Result};
use crate::report;
use crate::text::{self, Encoding, count};
use crate::units::ByteSize;

const LARGEST: ByteSize = ByteSize::mib(256);

pub struct Gradebooks<'a> {
    /// As this run works it out.
    pub new: Gradebook,
    /// The same for the report that `--since` names.
    pub earlier: Option<Gradebook>,
    pub roster: Option<&'a Roster>,
    pub is_incomplete: bool,
    pub encoding: Encoding,
}

impl Gradebooks<'_> {
    fn read(&self, path: &Path) -> Option<Sheet> {
        let bytes = text::read_bytes(path, LARGEST).ok()?;
        Sheet::parse(&self.encoding.decode_with_line_ends(&bytes), false).ok()
    }

    /// What the run that wrote this file had worked out, if that is known.
    fn base_of(&self, file: &Path) -> Option<Sheet> {
        let recorded = file
            .canonicalize()
            .ok()
            .and_then(|it| self.read(&record_of(&it)));
        recorded.or_else(|| Some(self.earlier.as_ref()?.sheet().clone()))
    }

    fn typed_in_roster(&self) -> Vec<Typed> {
        self.roster.map_or(Vec::new(), |Roster { path, sheet }| {
            let name = path.display().to_string();
            self.new.typed_in(&name, sheet, self.base_of(path).as_ref())
        })
    }

    fn with(&self, typed: Vec<Typed>) -> Gradebook {
        let gradebook = self.new.with(typed);
        gradebook.warnings.iter().for_each(|it| warn(it));
        gradebook
    }

    /// The gradebook that takes the place of the `file` that the user calls `path`.
    fn in_place_of(&self, path: &Path, file: &Path) -> Result<Gradebook> {
        let mut typed = self.typed_in_roster();
        if !file.metadata().is_ok_and(|it| it.len() > 0) {
            return Ok(self.with(typed));
        }
        let (old, base) = (self.read(file), self.base_of(file));
        if let Some((old, base)) = old.as_ref().zip(base.as_ref()) {
            let own = self
                .new
                .typed_in(&path.display().to_string(), old, Some(base));
            // Where both files have points for one cell, the one that was saved last is right.
            let is_older = self
                .roster
                .is_some_and(|it| changed(&it.path) > changed(file));
            let at = if is_older { 0 } else { typed.len() };
            typed.splice(at..at, own);
        }
        let gradebook = self.with(typed);
        if old.is_none_or(|old| gradebook.would_lose(&old, base.as_ref())) {
            let copy = free_name(file);
            fs::copy(file, &copy).writing(&copy)?;
            warn(&format!(
                "{} may hold typed cells that the new gradebook lacks, so it was copied to {}",
                path.display(),
                copy.display()
            ));
        }
        Ok(gradebook)
    }

    /// Says what must be settled before the gradebook is uploaded.
    pub fn tell(&self) -> Exit {
        self.new.warnings.iter().for_each(|it| warn(it));
        if self.new.unmatched.is_empty() {
            return Exit::Success;
        }
        let summary = format!(
            "the roster has no sure row for {}; mend the roster or the names, or move the points by hand",
            count(self.new.unmatched.len(), "student")
        );
        progress::clear();
        for message in self.new.unmatched.iter().chain([&summary]) {
            progress::say("error", AnsiColor::Red, message);
        }
        Exit::Usage
    }
}

impl CsvReport for Gradebooks<'_> {
    fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        report::write_gradebook(&self.with(self.typed_in_roster()), out)
    }

    fn save(&self, path: &Path) -> Result<()> {
        let file = match atomic_file::check(path) {
            Ok(Destination::File(file)) if !(self.is_incomplete && output::is_taken(path)) => file,
            _ => return output::write_report(path, self.is_incomplete, |out| self.print(out)),
        };
        let gradebook = self.in_place_of(path, &file)?;
        atomic_file::replace(path, |out| report::write_gradebook(&gradebook, out)).writing(path)?;
        let record = record_of(&file);
        let written = atomic_file::replace(&record, |out| {
            // It holds the same grades, so it is for the same readers.
            out.set_permissions(file.metadata()?.permissions())?;
            report::write_gradebook(&self.new, out)
        });
        written.writing(&record)
    }
}

fn record_of(file: &Path) -> PathBuf {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    file.with_file_name(format!(".{name}.hideseek"))
}

/// `grades.csv.old-1`, or the next number that no earlier copy has.
fn free_name(file: &Path) -> PathBuf {
    let numbered = |number: u32| {
        let mut copy = file.to_owned();
        copy.as_mut_os_string().push(format!(".old-{number}"));
        copy
    };
    let free = (1..u32::MAX).map(numbered).find(|it| !it.exists());
    free.unwrap_or_else(|| numbered(0))
}

fn changed(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|it| it.modified()).ok()
}

fn warn(warning: &str) {
    progress::clear();
    progress::warn(warning);
}
