//! The report formats, and the choice of the code that writes each.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::json::write_json;
use super::log::Defused;
use super::rows::Rows;
use super::{Reveal, github, gradebook, gradescope, html, human, junit, markdown, scrub};
use crate::course::{Gradebook, Roster};
use crate::results::{Grading, Results};
use crate::verify::Verification;

#[derive(Clone, Copy, PartialEq, Eq, Debug, clap::ValueEnum)]
pub enum Format {
    /// Text for a terminal
    Human,
    /// One object with every result, which `merge` reads
    Json,
    /// A gradebook, one row per submission
    Csv,
    /// JUnit XML
    Junit,
    /// GitHub Actions annotations, then the text for a terminal
    Github,
    /// A summary, as for a GitHub Actions step
    Markdown,
    /// Gradescope's results.json
    Gradescope,
    /// One self-contained page
    Html,
}

impl Format {
    pub const FOR_VERIFY: &str =
        "the results of `verify` can be written as human, json, junit, github or markdown";

    /// The format that a file's extension stands for.
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" | "log" => Some(Self::Human),
            "json" => Some(Self::Json),
            "csv" => Some(Self::Csv),
            "xml" => Some(Self::Junit),
            "md" | "markdown" => Some(Self::Markdown),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }

    pub fn suits_verify(self) -> bool {
        !matches!(self, Self::Csv | Self::Gradescope | Self::Html)
    }
}

#[derive(Clone, Copy, Default, Debug)]
pub struct Options {
    /// If not given, everything; but only the samples for Gradescope, which students read.
    pub reveal: Option<Reveal>,
    pub verbose: bool,
}

impl Results {
    /// Buffers and flushes `out`. Human and GitHub output is styled, whatever `out` is.
    pub fn write(&self, format: Format, options: Options, out: &mut dyn Write) -> io::Result<()> {
        let mut shown = self.revealed(format, options);
        if format != Format::Json && !scrub::is_needless(&shown) {
            scrub::results(shown.to_mut());
        }
        let out = &mut BufWriter::new(out);
        match &*shown {
            Self::Grade(it) => write_grading(it, format, options.verbose, out)?,
            Self::Verify(it) => write_verification(it, format, options.verbose, out)?,
        }
        out.flush()
    }

    /// The CSV report as a sheet, which is the roster with the points if there is one. `verify` has none.
    pub fn gradebook(&self, roster: Option<&Roster>, options: Options) -> Option<Gradebook> {
        let Self::Grade(grading) = &*self.revealed(Format::Csv, options) else {
            return None;
        };
        let course = grading.as_course();
        if let Some(roster) = roster {
            return Some(gradebook::onto(&Rows::of(grading, &course), roster));
        }
        let mut csv = Vec::new();
        self.write(Format::Csv, options, &mut csv).ok()?;
        Gradebook::of_report(&String::from_utf8_lossy(&csv), course.problems.len())
    }

    fn revealed(&self, format: Format, options: Options) -> Cow<'_, Self> {
        let usual = if format == Format::Gradescope {
            Reveal::Samples
        } else {
            Reveal::All
        };
        let reveal = options.reveal.unwrap_or(usual);
        let mut shown = Cow::Borrowed(self);
        if reveal != Reveal::All {
            reveal.apply(shown.to_mut());
        }
        shown
    }
}

fn write_grading(
    grading: &Grading,
    format: Format,
    verbose: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let course = grading.as_course();
    let rows = &Rows::of(grading, &course);
    if format == Format::Github {
        // The only lines that may be commands. They come first, so that the summary stays last.
        github::grade(rows, out)?;
    }
    let mut text = Defused::new(&mut *out);
    match format {
        Format::Json => return write_json("grade", grading, out),
        Format::Human | Format::Github => human::grade::write(rows, verbose, &mut text)?,
        Format::Csv => gradebook::write(rows, &mut text)?,
        Format::Junit => junit::grade(rows, &mut text)?,
        Format::Markdown => markdown::grade(rows, &mut text)?,
        Format::Gradescope => gradescope::write(rows, &mut text)?,
        Format::Html => html::write(rows, &mut text)?,
    }
    text.flush()
}

fn write_verification(
    verification: &Verification,
    format: Format,
    verbose: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    if format == Format::Github {
        github::verify(verification, out)?;
    }
    let mut text = Defused::new(&mut *out);
    match format {
        Format::Json => return write_json("verify", verification, out),
        Format::Human | Format::Github => human::verify::write(verification, verbose, &mut text)?,
        Format::Junit => junit::verify(verification, &mut text)?,
        Format::Markdown => markdown::verify(verification, &mut text)?,
        Format::Csv | Format::Gradescope | Format::Html => {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                Format::FOR_VERIFY,
            ));
        }
    }
    text.flush()
}
