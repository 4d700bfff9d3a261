//! Where results go: standard output and report files.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, StripStream};
use anstyle::AnsiColor;
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::progress;
use crate::atomic_file::{self, Destination};
use crate::error::{Context, Error, Exit, Result};
use crate::report::{self, Format, Options, Reveal};
use crate::results::Results;

/// Reports an error, and returns its exit code.
pub fn complain(error: &Error) -> Exit {
    progress::clear();
    progress::say("error", AnsiColor::Red, &error.message);
    error.exit
}

/// A reader that has left, as `head` does, is no error.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    progress::clear();
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.doing("write to standard output"),
    }
}

/// Prints text, with its colours only on a terminal.
pub fn print(text: &str) -> Result<()> {
    let coloured = AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    to_stdout(|out| {
        if coloured {
            out.write_all(text.as_bytes())
        } else {
            write!(out, "{}", anstream::adapter::strip_str(text))
        }
    })
}

/// The output of a command that has only these two formats.
#[derive(Args)]
pub struct Plain {
    /// What to print
    #[arg(long, default_value = "human")]
    format: PlainFormat,
    /// Also write the result as JSON (repeatable)
    #[arg(long, value_name = "[json=]FILE", value_parser = json_file)]
    report: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum PlainFormat {
    Human,
    Json,
}

fn json_file(text: &str) -> Result<PathBuf, String> {
    match report_file(text)? {
        (Format::Json, file) => Ok(file),
        _ => Err("this command writes only JSON reports".into()),
    }
}

/// Refuses reports that could not be written, so that no long run ends without its results.
fn check_paths<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let mut taken = Vec::new();
    for path in paths {
        let shown = path.display();
        let destination = atomic_file::check(path).map_err(|cause| {
            Error::usage(format!(
                "cannot write the report {shown}: {cause}; name a file to write to"
            ))
        })?;
        if destination != Destination::Stream && taken.contains(&destination) {
            return Err(Error::usage(format!(
                "two reports would be written to {shown}; give each its own file"
            )));
        }
        taken.push(destination);
    }
    Ok(())
}

/// Whether a file with contents is there.
pub fn is_taken(path: &Path) -> bool {
    path.metadata().is_ok_and(|old| old.len() > 0)
        && !matches!(atomic_file::check(path), Ok(Destination::Stream))
}

/// What writes the CSV report of a grading, which also depends on the file that it replaces.
pub trait CsvReport {
    fn print(&self, out: &mut dyn Write) -> io::Result<()>;
    fn save(&self, path: &Path) -> Result<()>;
}

/// Writes a report file. An incomplete report goes beside a file that is there, which may hold the only
/// copy of the grades. Its name ends differently, so that a glob such as `shard-*.json` passes over it.
pub fn write_report(
    path: &Path,
    is_incomplete: bool,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<()> {
    if !(is_incomplete && is_taken(path)) {
        return atomic_file::replace(path, write).writing(path);
    }
    let mut beside = path.to_owned();
    beside.as_mut_os_string().push(".incomplete");
    atomic_file::replace(&beside, write).writing(&beside)?;
    let warning = format!(
        "{} is kept as it was; the incomplete report is in {}",
        path.display(),
        beside.display()
    );
    progress::warn(&warning);
    Ok(())
}

impl Plain {
    /// Refuses report files that could not be written. Call it before the work.
    pub fn check_paths(&self) -> Result<()> {
        check_paths(&self.report)
    }

    pub fn is_human(&self) -> bool {
        self.format == PlainFormat::Human
    }

    pub fn emit(
        &self,
        kind: &str,
        body: &impl Serialize,
        human: impl FnOnce() -> String,
    ) -> Result<()> {
        // Every kind of report that can be cut short says so in this field.
        let is_incomplete = || serde_json::to_value(body).is_ok_and(|it| it["incomplete"] == true);
        let write = |path: &PathBuf| {
            write_report(path, is_incomplete(), |file| {
                let mut out = BufWriter::new(file);
                report::write_json(kind, body, &mut out)?;
                out.flush()
            })
        };
        let written = self.report.iter().try_for_each(write);
        let printed = if self.is_human() {
            print(&report::defused(&human()))
        } else {
            to_stdout(|out| report::write_json(kind, body, out))
        };
        written.and(printed)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub struct Reports {
    /// What to print
    #[arg(long, default_value = "human")]
    pub format: Format,
    /// Also write a report; the extension picks the format unless one is given (repeatable)
    #[arg(long, value_name = "[FORMAT=]FILE", value_parser = report_file)]
    report: Vec<(Format, PathBuf)>,
    /// Which tests' names, inputs and answers to show [default: all, but samples for gradescope and --feedback]
    #[arg(long)]
    pub reveal: Option<Reveal>,
    /// List every test
    #[arg(short, long)]
    verbose: bool,
}

fn report_file(text: &str) -> Result<(Format, PathBuf), String> {
    let named = text
        .split_once('=')
        .and_then(|(format, file)| Some((Format::from_str(format, true).ok()?, file)));
    let (format, file) = named.or_else(|| Some((Format::of_file(Path::new(text))?, text))).ok_or(
        "its extension names no format; write FORMAT=FILE with json, csv, junit, html, markdown, gradescope, github or human",
    )?;
    if file.is_empty() {
        return Err("name a file to write to".into());
    }
    Ok((format, file.into()))
}

impl Reports {
    /// Refuses report files that could not be written. Call it before the work.
    pub fn check_paths(&self) -> Result<()> {
        check_paths(self.report.iter().map(|(_, path)| path))
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.report.iter().map(|(_, path)| path.clone()).collect()
    }

    fn formats(&self) -> impl Iterator<Item = Format> {
        self.report
            .iter()
            .map(|(format, _)| *format)
            .chain([self.format])
    }

    pub fn has_json(&self) -> bool {
        self.formats().any(|format| format == Format::Json)
    }

    pub fn has_csv(&self) -> bool {
        self.formats().any(|format| format == Format::Csv)
    }

    pub fn suit_verify(&self) -> Result<()> {
        if self.formats().all(Format::suits_verify) {
            return Ok(());
        }
        Err(Error::usage(Format::FOR_VERIFY))
    }

    /// The file in which GitHub Actions collects a step's summary.
    fn step_summary(&self) -> Option<PathBuf> {
        let path = std::env::var_os("GITHUB_STEP_SUMMARY")?;
        (self.format == Format::Github && !path.is_empty()).then(|| path.into())
    }

    pub fn options(&self) -> Options {
        Options {
            reveal: self.reveal,
            verbose: self.verbose,
        }
    }

    /// Writes every report that can be written, whatever happens to the others.
    pub fn emit(&self, results: &Results, csv: Option<&dyn CsvReport>) -> Exit {
        let write = |format: Format, out: &mut dyn Write| match (format, csv) {
            (Format::Csv, Some(csv)) => csv.print(out),
            _ => results.write(format, self.options(), out),
        };
        let mut outcomes = Vec::new();
        for (format, path) in &self.report {
            outcomes.push(match (format, csv) {
                (Format::Csv, Some(csv)) => csv.save(path),
                _ => write_report(path, results.is_incomplete(), |file| match format {
                    Format::Human => write(*format, &mut StripStream::new(file)),
                    _ => write(*format, file),
                }),
            });
        }
        if let Some(path) = self.step_summary() {
            // Earlier commands of the same step may have written their own summaries.
            let opened = File::options().create(true).append(true).open(&path);
            let written = opened.and_then(|mut file| write(Format::Markdown, &mut file));
            outcomes.push(written.writing(&path));
        }
        outcomes.push(if matches!(self.format, Format::Human | Format::Github) {
            let mut text = Vec::new();
            write(self.format, &mut text)
                .doing("write the report")
                .and_then(|()| print(&String::from_utf8_lossy(&text)))
        } else {
            to_stdout(|out| write(self.format, out))
        });
        outcomes
            .iter()
            .filter_map(|outcome| outcome.as_ref().err())
            .map(complain)
            .fold(results.exit(), Exit::max)
    }
}
