//! `--feedback`: a folder with a page for each student.

use std::collections::HashSet;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;

use crate::atomic_file::{self, Destination};
use crate::cli::{output, progress};
use crate::course::Platform;
use crate::error::{Context, Error, Exit, Result};
use crate::report::{self, Reveal};
use crate::results::{Grading, Results};
use crate::text::{self, count};
use crate::units::ByteSize;

/// No page of ours is larger, so nothing larger is read to find out.
const LARGEST_PAGE: ByteSize = ByteSize::mib(256);

#[derive(clap::Args)]
pub struct Feedback {
    /// Write a page for each student into this folder, with only the samples' data unless --reveal is given
    #[arg(
        long = "feedback",
        id = "feedback",
        value_name = "DIR",
        help_heading = "Teaching a class"
    )]
    pub folder: Option<PathBuf>,
}

impl Feedback {
    /// Refuses a folder that could not or should not be written. Call it before the work.
    pub fn check(&self, submissions: &[PathBuf], is_shard: bool) -> Result<()> {
        let Some(folder) = &self.folder else {
            return Ok(());
        };
        if is_shard {
            return Err(Error::usage(
                "a shard has only a part of the results; pass --feedback to `merge`",
            ));
        }
        let shown = folder.display();
        let page = atomic_file::check(&folder.join(".hideseek-page")).map_err(|cause| {
            Error::usage(format!(
                "cannot write feedback to {shown}: {cause}; name a folder to write to"
            ))
        })?;
        let holds_it = |path: &&PathBuf| match (&page, path.canonicalize()) {
            (Destination::File(page), Ok(real)) => page.starts_with(real),
            _ => false,
        };
        match submissions.iter().find(holds_it) {
            Some(class) => Err(Error::usage(format!(
                "the feedback in {shown} would count as work handed in; name a folder outside {}",
                class.display()
            ))),
            None => Ok(()),
        }
    }

    /// Writes every page that can be written, whatever happens to the others.
    pub fn write(
        &self,
        results: &Results,
        reveal: Option<Reveal>,
        are_participants: &[bool],
    ) -> Exit {
        let Some(folder) = &self.folder else {
            return Exit::Success;
        };
        let why_not = match results {
            Results::Verify(_) => "the results of `verify` have no students",
            Results::Grade(grading) if grading.incomplete || grading.shard.is_some() => {
                "the results are incomplete; finish the grading first"
            }
            Results::Grade(grading) => {
                return write_pages(
                    folder,
                    grading,
                    reveal.unwrap_or(Reveal::Samples),
                    are_participants,
                );
            }
        };
        output::complain(&Error::usage(format!(
            "no feedback was written to {}, since {why_not}",
            folder.display()
        )))
    }
}

fn write_pages(
    folder: &Path,
    grading: &Grading,
    reveal: Reveal,
    are_participants: &[bool],
) -> Exit {
    let (mut exit, mut written) = (Exit::Success, HashSet::new());
    for (name, page) in report::feedback_pages(grading, reveal, are_participants) {
        let path = folder.join(name);
        match write_page(&path, page) {
            Ok(()) => drop(written.insert(path)),
            Err(error) => exit = exit.max(output::complain(&error)),
        }
    }
    let (pages, shown) = (count(written.len(), "page"), folder.display());
    let note = format!("wrote {pages} of feedback to {shown}");
    progress::say("note", AnsiColor::Cyan, &note);
    let platform = grading.course.as_ref().and_then(|it| it.platform);
    if platform == Some(Platform::Moodle) && !are_participants.contains(&true) {
        let note = "the pages are not named for Moodle's upload, since their numbers may be those of groups; \
                    for work that is not done in groups, pass the grading worksheet as --roster";
        progress::say("note", AnsiColor::Cyan, note);
    }
    warn_of_earlier_pages(folder, &written);
    exit
}

fn write_page(path: &Path, page: io::Result<String>) -> Result<()> {
    let page = page.writing(path)?;
    let page = format!("{page}{}", seal(page.as_bytes()));
    match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error).writing(path),
        Ok(_) => match own_page(path) {
            Some(old) if old == page.as_bytes() => return Ok(()),
            Some(_) => {}
            None => {
                return Err(Error::usage(format!(
                    "{} is not as hideseek wrote it, so it is kept, and this student has no new page; \
                     move it away and run again",
                    path.display()
                )));
            }
        },
    }
    atomic_file::replace(path, |file| file.write_all(page.as_bytes())).writing(path)
}

/// The last line of a page. It holds the hash of the rest, so that a page which a teacher has added to is kept.
fn seal(page: &[u8]) -> String {
    format!("\n<!-- hideseek feedback {} -->\n", blake3::hash(page))
}

/// The contents of a file, if hideseek wrote it and nobody has changed it since.
fn own_page(path: &Path) -> Option<Vec<u8>> {
    path.symlink_metadata().ok().filter(|it| it.is_file())?;
    let contents = text::read_bytes(path, LARGEST_PAGE).ok()?;
    let (page, end) = contents.split_at(contents.len().checked_sub(seal(b"").len())?);
    (seal(page).as_bytes() == end).then_some(contents)
}

/// They are not deleted, since grading one student again must not cost the others their pages.
fn warn_of_earlier_pages(folder: &Path, written: &HashSet<PathBuf>) {
    let listed = folder.read_dir().into_iter().flatten().flatten();
    let earlier: Vec<_> = listed
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|it| it == "html"))
        .filter(|path| !written.contains(path) && own_page(path).is_some())
        .collect();
    if let Some(first) = earlier.iter().min() {
        let warning = format!(
            "{} also holds {} that this run did not renew, such as {}",
            folder.display(),
            count(earlier.len(), "earlier page"),
            first.display()
        );
        progress::warn(&warning);
    }
}
