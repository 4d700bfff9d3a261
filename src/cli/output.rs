//! Where results go: standard output and report files.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, StripStream};
use anstyle::AnsiColor;
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::progress;
use crate::error::{Context, Error, Exit, Result};
use crate::report::{self, Format, Options, Results, Reveal};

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

impl Plain {
    pub fn is_human(&self) -> bool {
        self.format == PlainFormat::Human
    }

    pub fn emit(
        &self,
        kind: &str,
        body: &impl Serialize,
        human: impl FnOnce() -> String,
    ) -> Result<()> {
        let write = |path: &PathBuf| {
            let mut json = Vec::new();
            report::write_json(kind, body, &mut json)
                .and_then(|()| std::fs::write(path, json))
                .writing(path)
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
    /// Whose inputs and answers to show [default: all, but samples for gradescope]
    #[arg(long)]
    reveal: Option<Reveal>,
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
    // Found out now, and not after an hour of grading.
    let file = PathBuf::from(file);
    match file
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
    {
        _ if file.is_dir() || file.as_os_str().is_empty() => Err("name a file to write to".into()),
        Some(folder) => std::fs::create_dir_all(folder)
            .map(|()| (format, file.clone()))
            .map_err(|cause| format!("{}: {cause}", folder.display())),
        None => Ok((format, file)),
    }
}

impl Reports {
    pub fn has_files(&self) -> bool {
        !self.report.is_empty()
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

    pub fn suit_verify(&self) -> Result<()> {
        if self.formats().all(Format::suits_verify) {
            return Ok(());
        }
        Err(Error::usage(
            "the results of `verify` can be written as human, json, junit, github or markdown",
        ))
    }

    /// Writes every report that can be written, whatever happens to the others.
    pub fn emit(&self, results: &Results) -> Exit {
        let options = Options {
            reveal: self.reveal,
            verbose: self.verbose,
        };
        let to_file = |format: Format, path: &Path, append: bool| {
            let file = std::fs::OpenOptions::new()
                .create(true)
                .write(true)
                .append(append)
                .truncate(!append)
                .open(path)
                .writing(path)?;
            let mut out = BufWriter::new(if format == Format::Human {
                Box::new(StripStream::new(file)) as Box<dyn Write>
            } else {
                Box::new(file)
            });
            results
                .write(format, options, &mut out)
                .and_then(|()| out.flush())
                .writing(path)
        };
        let mut outcomes: Vec<Result<()>> = self
            .report
            .iter()
            .map(|(format, path)| to_file(*format, path, false))
            .collect();
        let summary = std::env::var_os("GITHUB_STEP_SUMMARY")
            .filter(|path| self.format == Format::Github && !path.is_empty());
        outcomes.extend(summary.map(|path| to_file(Format::Markdown, path.as_ref(), true)));
        outcomes.push(if matches!(self.format, Format::Human | Format::Github) {
            let mut text = Vec::new();
            results
                .write(self.format, options, &mut text)
                .doing("write the report")
                .and_then(|()| print(&String::from_utf8_lossy(&text)))
        } else {
            to_stdout(|out| results.write(self.format, options, out))
        });
        outcomes
            .iter()
            .filter_map(|outcome| outcome.as_ref().err())
            .map(complain)
            .fold(results.exit(), Exit::max)
    }
}
