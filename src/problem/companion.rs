//! Turns what the Competitive Companion browser extension sends into a new problem's folder.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};

use super::native::SPEC;
use crate::atomic_file;
use crate::engine::Io;
use crate::error::{Context, Error, Result};
use crate::text::visible;
use crate::units::duration_from_seconds;

const LONGEST_FOLDER_NAME: usize = 50;
const MOST_NAMESAKES: usize = 1000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    /// The judge and the contest.
    #[serde(default)]
    pub group: String,
    #[serde(default)]
    url: String,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    pub tests: Vec<Sample>,
    #[serde(default)]
    input: Stream,
    #[serde(default)]
    output: Stream,
    pub batch: Option<Batch>,
}

#[derive(Deserialize)]
pub struct Sample {
    input: String,
    output: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

/// The problems that one click sends.
#[derive(Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

pub enum Saved {
    Now {
        folder: PathBuf,
        /// What the spec could not take over.
        notes: Vec<&'static str>,
    },
    Before(PathBuf),
}

impl Stream {
    fn name<'a>(&'a self, standard: &'a str) -> &'a str {
        match self.kind.as_str() {
            "file" => self.file_name.as_deref().unwrap_or_default(),
            _ => standard,
        }
    }
}

impl Task {
    pub fn parse(json: &[u8]) -> Result<Self> {
        serde_json::from_slice(json).map_err(|cause| {
            Error::usage(format!(
                "it is not a problem from Competitive Companion ({cause})"
            ))
        })
    }

    fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    pub fn can_be_graded(&self) -> bool {
        !self.is_interactive() && !self.tests.is_empty()
    }

    /// Makes a new folder in `parent`. Nothing that exists is ever written to.
    pub fn save(&self, parent: &Path) -> Result<Saved> {
        let mut notes = Vec::new();
        let spec = self.spec(&mut notes)?;
        let name = folder_name(&self.name);
        for number in 1..=MOST_NAMESAKES {
            let folder = match number {
                1 => parent.join(&name),
                _ => parent.join(format!("{name}-{number}")),
            };
            let file = folder.join(SPEC);
            match fs::create_dir(&folder) {
                Ok(()) => {
                    atomic_file::replace(&file, |out| out.write_all(spec.as_bytes()))
                        .writing(&file)?;
                    return Ok(Saved::Now { folder, notes });
                }
                Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
                    return Err(cause).writing(&folder);
                }
                Err(_) => {}
            }
            // The address tells the same problem, also after its spec has been edited.
            let old = fs::read_to_string(&file).unwrap_or_default();
            if old == spec || self.address_line().is_some_and(|line| old.contains(&line)) {
                return Ok(Saved::Before(folder));
            }
        }
        Err(Error::usage(format!(
            "{} has too many folders called {name}",
            parent.display()
        )))
    }

    fn address_line(&self) -> Option<String> {
        (!self.url.is_empty()).then(|| comment(&self.url))
    }

    fn spec(&self, notes: &mut Vec<&'static str>) -> Result<String> {
        let mut spec = DocumentMut::new();
        spec["title"] = value(visible(self.name.as_bytes(), 200));
        if self.input.kind == "regex" {
            notes.push(
                "the judge finds the input file by a pattern; here the standard streams are used",
            );
        } else if let Some(files) = self.files()? {
            spec["io"] = value(files);
        }
        spec["limits"] = Item::Table(self.limits(notes));
        let mut text = self.address_line().unwrap_or_default();
        if self.is_interactive() {
            notes.push("it is interactive, so `grade` needs an `interactor`; the samples are kept as comments");
            // Such a sample is one possible dialogue, and comparing with it would give wrong verdicts.
            let mut samples = DocumentMut::new();
            samples["samples"] = self.samples();
            text += &format!("{spec}\n");
            text.extend(samples.to_string().lines().map(comment));
            return Ok(text);
        }
        if self.tests.is_empty() {
            notes.push("no samples came with it; add [[samples]] to its problem.toml");
        }
        spec["samples"] = self.samples();
        Ok(text + &spec.to_string())
    }

    fn files(&self) -> Result<Option<InlineTable>> {
        let io =
            Io::new(self.input.name("stdin"), self.output.name("stdout")).map_err(Error::usage)?;
        let named = [("input", io.input()), ("output", io.output())].into_iter();
        let table = named.filter_map(|(key, name)| Some((key, name?))).collect();
        Ok(io.has_files().then_some(table))
    }

    fn limits(&self, notes: &mut Vec<&'static str>) -> Table {
        let mut limits = Table::new();
        match self
            .time_limit
            .and_then(|ms| duration_from_seconds(ms / 1000.0))
        {
            Some(time) => limits["time"] = value(format!("{}s", time.as_millis() as f64 / 1000.0)),
            None => notes.push("no usable time limit came with it, so the default applies"),
        }
        match self.memory_limit.filter(|mb| (1.0..=1e6).contains(mb)) {
            Some(mb) => limits["memory"] = value(format!("{}MB", mb.round())),
            None => notes.push("no usable memory limit came with it, so the default applies"),
        }
        // The default allowances are Baekjoon's, and would accept what other judges time out.
        if !self.url.contains("acmicpc.net/") {
            limits["allowances"] = value("none");
        }
        limits
    }

    fn samples(&self) -> Item {
        let table = |sample: &Sample| {
            let texts = [("input", &sample.input), ("output", &sample.output)];
            Table::from_iter(texts.map(|(key, text)| (key, value(text.replace("\r\n", "\n")))))
        };
        Item::ArrayOfTables(self.tests.iter().map(table).collect::<ArrayOfTables>())
    }
}

/// One line, whatever the text holds.
fn comment(text: &str) -> String {
    format!("# {}\n", text.replace(char::is_control, " "))
}

/// Only letters, digits and inner hyphens, so that it is one folder and needs no quotes.
fn folder_name(title: &str) -> String {
    let title = title.to_lowercase();
    let words: Vec<&str> = title
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let name: String = words.join("-").chars().take(LONGEST_FOLDER_NAME).collect();
    match name.trim_end_matches('-') {
        "" => "problem".into(),
        name => name.into(),
    }
}
