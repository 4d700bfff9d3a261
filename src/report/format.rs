//! The report formats, and the choice of the code that writes each.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::json::write_json;
use super::log::Defused;
use super::roster::{Gradebook, Roster};
use super::{Results, Reveal, github, gradebook, gradescope, html, human, junit, markdown, scrub};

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
        let mut out = BufWriter::new(out);
        if format == Format::Json {
            shown.render(format, options.verbose, &mut out)?;
            return out.flush();
        }
        if !scrub::is_needless(&shown) {
            scrub::results(shown.to_mut());
        }
        if format == Format::Github {
            // The only lines that may be commands. They come first, so that the summary stays last.
            github::annotate(&shown, &mut out)?;
        }
        let mut out = Defused::new(out);
        shown.render(format, options.verbose, &mut out)?;
        out.flush()
    }

    /// What takes the place of the CSV report where there is a roster. `verify` has none.
    pub fn onto(&self, roster: &Roster, options: Options) -> Option<Gradebook> {
        match &*self.revealed(Format::Csv, options) {
            Self::Grade(grading) => Some(roster.filled(grading)),
            Self::Verify(_) => None,
        }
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

    fn render(&self, format: Format, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
        match (self, format) {
            (Self::Grade(it), Format::Human | Format::Github) => {
                human::grade::write(it, verbose, out)
            }
            (Self::Grade(it), Format::Json) => write_json("grade", it, out),
            (Self::Grade(it), Format::Csv) => gradebook::write(it, out),
            (Self::Grade(it), Format::Junit) => junit::grade(it, out),
            (Self::Grade(it), Format::Markdown) => markdown::grade(it, out),
            (Self::Grade(it), Format::Gradescope) => gradescope::write(it, out),
            (Self::Grade(it), Format::Html) => html::write(it, out),
            (Self::Verify(it), Format::Human | Format::Github) => {
                human::verify::write(it, verbose, out)
            }
            (Self::Verify(it), Format::Json) => write_json("verify", it, out),
            (Self::Verify(it), Format::Junit) => junit::verify(it, out),
            (Self::Verify(it), Format::Markdown) => markdown::verify(it, out),
            (Self::Verify(_), Format::Csv | Format::Gradescope | Format::Html) => {
                Err(io::Error::new(
                    io::ErrorKind::InvalidInput,
                    "the results of `verify` can be written as human, json, junit, github or markdown",
                ))
            }
        }
    }
}
