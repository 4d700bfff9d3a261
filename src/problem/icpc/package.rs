//! A package's folder and its `problem.yaml`: the version, the kind of problem, and the constants.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::super::label::entries;
use super::super::model::Problem;
use super::links::Boundary;
use crate::error::{Error, Result};
use crate::event::Events;
use crate::problem::yaml::{self, Node};
use crate::sources::{Constants, is_clutter};
use crate::text;

pub const INI: &str = "domjudge-problem.ini";

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license \
    rights_owner embargo_until limits keywords languages allow_file_writing constants validation \
    validator_flags grading scoring";

/// The folders that are read, and those that the format has for things other than judging.
const FOLDERS: &str = "data submissions include input_validators input_format_validators output_validator \
    output_validators static_validator statement problem_statement problem_slide solution attachments \
    generators visualizers input_visualizer output_visualizer invalid_input invalid_output valid_output";

pub struct Package<'a> {
    pub folder: &'a Path,
    pub events: &'a Events,
    pub links: Boundary,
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
        let links = Boundary::around(folder)?;
        for file in ["problem.yaml", INI, ".timelimit"] {
            links.check(&folder.join(file))?;
        }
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
        let legacy = settings
            .get("problem_format_version")
            .map_or(Ok(true), |node| node.choice(&versions))?;
        let kinds = kind_words(&settings, "type", &["pass-fail", "scoring", "interactive"])?;
        let validation = kind_words(
            &settings,
            "validation",
            &["default", "custom", "interactive", "score"],
        )?;
        for key in ["validation", "validator_flags", "grading"] {
            if let Some(node) = settings.get(key).filter(|_| !legacy) {
                node.warn(
                    events,
                    format!(
                        "`{key}` belongs to the legacy format, and is read as it would be there"
                    ),
                );
            }
        }
        let scored = kinds.iter().any(|kind| kind == "scoring");
        if let Some(node) = settings
            .get("type")
            .filter(|_| scored && kinds.iter().any(|it| it == "pass-fail"))
        {
            return Err(
                node.fault("a problem is either pass-fail or scoring; remove one of the two")
            );
        }
        let interactive = kinds
            .iter()
            .chain(&validation)
            .any(|kind| kind == "interactive");
        let constants = constants(&settings)?;
        Ok(Self {
            folder,
            events,
            links,
            settings,
            legacy,
            scored,
            interactive,
            validation,
            constants,
        })
    }

    pub fn validation_has(&self, word: &str) -> bool {
        self.validation.iter().any(|it| it == word)
    }

    pub fn title(&self) -> Result<Option<String>> {
        let Some(name) = self.settings.get("name") else {
            return Ok(None);
        };
        let name = if name.is_map() {
            name.get("en")
                .or(name.entries()?.first().map(|(_, node)| node))
        } else {
            Some(name)
        };
        name.map(|name| Ok(text::visible(name.text()?.trim().as_bytes(), 200)))
            .transpose()
    }

    /// What a folder holds, less what the format treats as absent.
    pub fn entries(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let (legal, illegal): (Vec<_>, Vec<_>) = entries(folder)?
            .into_iter()
            .partition(|path| is_legal(path.file_name().unwrap_or_default()));
        illegal
            .iter()
            .for_each(|path| self.warn_of_illegal_name(path));
        Ok(legal)
    }

    pub fn warn_of_illegal_name(&self, path: &Path) {
        self.events.warn(format!(
            "{} is ignored, as the format demands; name it with letters, digits and _.- only",
            path.display()
        ));
    }

    /// Refuses a part that judging can do without, such as an input validator, and keeps the rest usable.
    pub fn leave_out(&self, path: &Path, error: &Error, problem: &mut Problem) {
        self.events
            .warn(format!("{} is left out: {error}", self.shown(path)));
        problem
            .unchecked
            .push((self.shown(path), error.message.clone()));
    }

    pub fn name_ignored_folders(&self) -> Result<()> {
        for path in entries(self.folder)?.iter().filter(|path| path.is_dir()) {
            let name = self.shown(path);
            if FOLDERS.split_whitespace().all(|known| known != name) {
                let guess = text::nearest(&name, FOLDERS.split_whitespace())
                    .filter(|near| strsim::levenshtein(near, &name) <= 2)
                    .map(|near| format!("; did you mean `{near}`?"));
                self.events.warn(format!(
                    "the folder {} is ignored{}",
                    path.display(),
                    guess.unwrap_or_default()
                ));
            }
        }
        Ok(())
    }

    /// The folder of files that join each submission.
    pub fn include(&self) -> Result<Option<PathBuf>> {
        let include = self.folder.join("include");
        if !include.is_dir() {
            return Ok(None);
        }
        self.links.files_beneath(&include, is_clutter)?;
        for file in self.entries(&include)?.iter().filter(|path| !path.is_dir()) {
            self.events.warn(format!(
                "{} is ignored; move it to include/default",
                file.display()
            ));
        }
        Ok(Some(include))
    }

    /// A path as the package's author would write it.
    pub fn shown(&self, path: &Path) -> String {
        path.strip_prefix(self.folder)
            .unwrap_or(path)
            .to_string_lossy()
            .into_owned()
    }

    /// A group's settings, with the constants filled in.
    pub fn read_with_constants(&self, path: &Path) -> Result<Node> {
        self.links.check(path)?;
        let text = text::read(path, yaml::MOST_BYTES)?;
        Node::parse(path, &self.constants.fill(&text, path, yaml::MOST_BYTES)?)
    }
}

/// The words of `type` or `validation`.
fn kind_words(settings: &Node, key: &str, supported: &[&str]) -> Result<Vec<String>> {
    let Some(node) = settings.get(key) else {
        return Ok(Vec::new());
    };
    let words = node.words()?;
    match words
        .iter()
        .map(String::as_str)
        .find(|word| !supported.contains(word))
    {
        Some(word @ ("multi-pass" | "submit-answer")) => Err(node.fault(format!(
            "{word} problems are not supported; judge this one with another tool"
        ))),
        Some(word) => Err(node.fault(format!(
            "`{word}` is not a known {key}; choose from {}",
            supported.join(", ")
        ))),
        None => Ok(words),
    }
}

fn constants(settings: &Node) -> Result<Constants> {
    let mut constants = Constants::default();
    for (name, node) in settings
        .get("constants")
        .map_or(Ok(&[][..]), Node::entries)?
    {
        let plain = [("value".to_owned(), node.clone())];
        for (variant, value) in if node.is_map() {
            node.entries()?
        } else {
            &plain
        } {
            constants
                .0
                .insert(format!("{name}.{variant}"), value.text()?.to_owned());
            if variant == "value" {
                constants.0.insert(name.clone(), value.text()?.to_owned());
            }
        }
    }
    Ok(constants)
}

/// Whether the format allows a name. It treats any other file or folder as absent.
pub fn is_legal(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.first().is_some_and(|first| !b".-".contains(first))
        && name
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(byte))
        || is_cpp_source(name)
}

/// The format lists the ending `.c++`, although its rule for names has no `+`.
fn is_cpp_source(name: &[u8]) -> bool {
    name.strip_suffix(b".c++")
        .is_some_and(|stem| is_legal(OsStr::from_bytes(stem)))
}
