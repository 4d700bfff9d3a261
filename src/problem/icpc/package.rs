//! A package's folder and its `problem.yaml`: the version, the kind of problem, and the constants.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::event::Events;
use crate::problem::yaml::{self, Node};
use crate::program::Constants;
use crate::text;
use crate::units::ByteSize;

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license \
    rights_owner embargo_until limits keywords languages allow_file_writing constants validation \
    validator_flags grading scoring";

/// All that is ever read from a package.
const PARTS: &str = "problem.yaml domjudge-problem.ini .timelimit data submissions include input_validators \
    input_format_validators output_validator output_validators";

/// Larger files are not sources, so they are not searched for labels.
const LARGEST_SOURCE: ByteSize = ByteSize::mib(4);

pub struct Package<'a> {
    pub folder: &'a Path,
    pub events: &'a Events,
    pub settings: Node,
    /// Otherwise it is 2025-09 or a draft of that.
    pub legacy: bool,
    pub scored: bool,
    pub interactive: bool,
    /// The words of `validation`.
    pub validation: Vec<String>,
    pub constants: Constants,
}

impl<'a> Package<'a> {
    pub fn open(folder: &'a Path, events: &'a Events) -> Result<Self> {
        check_links(folder)?;
        let settings = Node::read(&folder.join("problem.yaml"))?;
        settings.check_keys(KEYS, events)?;
        let versions = [
            ("legacy", true),
            ("legacy-icpc", true),
            ("2023-07-draft", false),
            ("2023-07", false),
            ("2025-09-draft", false),
            ("2025-09", false),
        ];
        let legacy =
            settings.get("problem_format_version").map_or(Ok(true), |node| node.choice(&versions))?;
        let kinds = kind_words(&settings, "type", &["pass-fail", "scoring", "interactive"])?;
        let validation = kind_words(&settings, "validation", &["default", "custom", "interactive", "score"])?;
        for key in ["validation", "validator_flags", "grading"] {
            if let Some(node) = settings.get(key).filter(|_| !legacy) {
                node.warn(
                    events,
                    format!("`{key}` belongs to the legacy format, and is read as it would be there"),
                );
            }
        }
        let scored = kinds.iter().any(|kind| kind == "scoring");
        let interactive = kinds.iter().chain(&validation).any(|kind| kind == "interactive");
        let constants = constants(&settings)?;
        Ok(Self { folder, events, settings, legacy, scored, interactive, validation, constants })
    }

    pub fn validation_has(&self, word: &str) -> bool {
        self.validation.iter().any(|it| it == word)
    }

    pub fn title(&self) -> Result<Option<String>> {
        let Some(name) = self.settings.get("name") else { return Ok(None) };
        let name = if name.is_map() {
            name.get("en").or(name.entries()?.first().map(|(_, node)| node))
        } else {
            Some(name)
        };
        name.map(|name| Ok(text::visible(name.text()?.trim().as_bytes(), 200))).transpose()
    }

    /// A path as the package's author would write it.
    pub fn shown(&self, path: &Path) -> String {
        path.strip_prefix(self.folder).unwrap_or(path).to_string_lossy().into_owned()
    }

    /// A group's settings, with the constants filled in.
    pub fn read_with_constants(&self, path: &Path) -> Result<Node> {
        let text = text::read(path, yaml::MOST_BYTES)?;
        Node::parse(path, &self.constants.fill(&text, path, yaml::MOST_BYTES)?)
    }
}

/// The words of `type` or `validation`.
fn kind_words(settings: &Node, key: &str, supported: &[&str]) -> Result<Vec<String>> {
    let Some(node) = settings.get(key) else { return Ok(Vec::new()) };
    let words = node.words()?;
    match words.iter().map(String::as_str).find(|word| !supported.contains(word)) {
        Some(word @ ("multi-pass" | "submit-answer")) => {
            Err(node.fault(format!("{word} problems are not supported; judge this one with another tool")))
        }
        Some(word) => {
            Err(node.fault(format!("`{word}` is not a known {key}; choose from {}", supported.join(", "))))
        }
        None => Ok(words),
    }
}

fn constants(settings: &Node) -> Result<Constants> {
    let mut constants = Constants::default();
    for (name, node) in settings.get("constants").map_or(Ok(&[][..]), Node::entries)? {
        let plain = [("value".to_owned(), node.clone())];
        for (variant, value) in if node.is_map() { node.entries()? } else { &plain } {
            constants.0.insert(format!("{name}.{variant}"), value.text()?.to_owned());
            if variant == "value" {
                constants.0.insert(name.clone(), value.text()?.to_owned());
            }
        }
    }
    Ok(constants)
}

/// The first thing that `find` finds in the text of a program's files.
pub fn search<T>(program: &Path, find: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
    let mut found = None;
    walk(vec![program.to_owned()], |path, _| {
        let is_source =
            |metadata: std::fs::Metadata| metadata.is_file() && metadata.len() <= LARGEST_SOURCE.0;
        if found.is_none() && path.metadata().is_ok_and(is_source) {
            found = find(&text::read(path, LARGEST_SOURCE)?);
        }
        Ok(())
    })?;
    Ok(found)
}

fn check_links(folder: &Path) -> Result<()> {
    let root = folder.canonicalize().reading(folder)?;
    walk(PARTS.split_whitespace().map(|part| folder.join(part)).collect(), |path, is_link| {
        if is_link && path.canonicalize().is_ok_and(|real| !real.starts_with(&root)) {
            let path = path.display();
            return Err(Error::usage(format!(
                "{path} is a link that leaves the package; put a copy of its target there"
            )));
        }
        Ok(())
    })
}

/// Visits `pending` and all beneath, saying which are links. No folder is entered twice.
fn walk(mut pending: Vec<PathBuf>, mut visit: impl FnMut(&Path, bool) -> Result<()>) -> Result<()> {
    let mut entered = HashSet::new();
    while let Some(path) = pending.pop() {
        visit(&path, path.is_symlink())?;
        if !path.is_dir() || !entered.insert(path.canonicalize().reading(&path)?) {
            continue;
        }
        for entry in path.read_dir().reading(&path)? {
            let entry = entry.reading(&path)?;
            if entry.file_type().reading(&path)?.is_file() {
                visit(&entry.path(), false)?;
            } else {
                pending.push(entry.path());
            }
        }
    }
    Ok(())
}
