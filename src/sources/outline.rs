//! What a source shows without being compiled: whether it is a program, and which other files it needs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::go;
use super::project::{self, Project};
use crate::engine::includes::includes;
use crate::engine::tokens::{Kind, Syntax, Token, tokens};
use crate::engine::{Files, Language, Languages, cargo};
use crate::text;

/// The words that come before the name of a type where it is declared.
const TYPE_KEYWORDS: [&str; 6] = ["class", "enum", "interface", "object", "record", "type"];
/// A file of such a name is imported by the name of its folder.
const PACKAGE_FILES: [&str; 3] = ["__init__", "index", "mod"];

pub struct Outline {
    /// It could be started: it has a `main`, or is a script that does something.
    pub starts: bool,
    /// It is a unit test, was generated, or belongs to a build tool.
    pub is_extra: bool,
    /// `None` for a header.
    language: Option<Arc<Language>>,
    /// The names, without folders, of the files that it includes.
    included: HashSet<PathBuf>,
    /// The words of its import lines.
    imported: HashSet<String>,
    /// The functions and types that it defines.
    pub defined: HashSet<String>,
    /// The variables that it defines outside any function.
    pub variables: HashSet<String>,
    /// Those that it declares `extern`.
    pub declared: HashSet<String>,
    /// Its other words.
    pub mentioned: HashSet<String>,
}

impl Outline {
    pub fn new(name: &Path, bytes: Vec<u8>, languages: &Languages) -> Self {
        let text = text::decode(&bytes);
        let language = languages.of_file(name);
        let files = &Files::from([(name.to_owned(), bytes)]);
        let project = language.map(|language| Project { files, language });
        let syntax = language.and_then(|language| language.syntax);
        // The files of a script reach each other by imports alone.
        let tokens = match project.as_ref().is_some_and(Project::is_scripted) {
            true => Vec::new(),
            false => tokens(&text, syntax.unwrap_or(Syntax::C)),
        };
        let defined = definitions(&tokens);
        let words = tokens.iter().filter(|token| token.kind == Kind::Word);
        let mentioned = words.filter(|word| !defined.contains(word.text));
        let imports = text.lines().filter(|line| names_a_module(line));
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_' && c != '-';
        let (variables, declared) = variables(&tokens);
        let packages = match language.is_some_and(|it| it.family() == "go") {
            true => go::imports(&text),
            false => Vec::new(),
        };
        Self {
            variables,
            declared,
            starts: project.is_some_and(|project| !project.programs().is_empty()),
            is_extra: project::is_extra(name, &text) || language.is_some_and(|it| it.id == "shell"),
            language: language.cloned(),
            included: includes(&text)
                .filter_map(|name| Some(Path::new(name).file_name()?.into()))
                .collect(),
            imported: imports
                .chain(packages.iter().map(|path| path.text))
                .flat_map(|line| line.split(is_separator))
                .map(String::from)
                .collect(),
            mentioned: mentioned.map(|word| word.text.into()).collect(),
            defined,
        }
    }

    /// Whether it includes or imports the file of this name, or uses it as a Java class.
    pub fn names(&self, other: &Path, languages: &Languages) -> bool {
        let file_name = Path::new(other.file_name().unwrap_or_default());
        if self.included.contains(file_name) {
            return true;
        }
        let family = self.language.as_ref().map(|it| it.family());
        let is_of_its_package = match family {
            Some("rust") => {
                self.starts && (other.ends_with(cargo::MANIFEST) || other.ends_with("src/lib.rs"))
            }
            Some("go") => self.starts && other.ends_with(go::MANIFEST),
            _ => false,
        };
        if is_of_its_package {
            return true;
        }
        let Some((own, others)) = self.language.as_ref().zip(languages.of_file(other)) else {
            return false;
        };
        let stem = project::stem(other);
        let package = || project::stem(other.parent().unwrap_or(other));
        own.family() == others.family()
            && (self.imported.contains(&stem)
                || ((PACKAGE_FILES.contains(&&*stem) || family == Some("go"))
                    && self.imported.contains(&package()))
                || (own.syntax == Some(Syntax::Java) && self.mentioned.contains(&stem)))
    }

    /// Whether `other` is a source without a `main` that could be linked with it.
    pub fn can_link(&self, other: &Self) -> bool {
        let is_c = |language: &Language| language.syntax == Some(Syntax::C);
        let is_compatible = match (&self.language, &other.language) {
            (Some(own), Some(others)) => {
                own.family() == others.family() || (is_c(own) && is_c(others))
            }
            (None, Some(others)) => is_c(others),
            (_, None) => false,
        };
        is_compatible && !other.starts && (self.is_extra || !other.is_extra)
    }

    pub fn is_header(&self) -> bool {
        self.language.is_none()
    }
}

fn names_a_module(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches("pub ");
    let others = ["mod ", "uses ", "} from ", "source "];
    !line.starts_with('#')
        && (project::is_import(line) || others.iter().any(|start| line.starts_with(start)))
}

/// The variables outside any brackets that it defines for other files too, and those that it only declares.
fn variables(tokens: &[Token]) -> (HashSet<String>, HashSet<String>) {
    let (mut defined, mut declared) = (HashSet::new(), HashSet::new());
    let (mut depth, mut storage) = (0_usize, "");
    for (token, next) in tokens.iter().zip(tokens.iter().skip(1)) {
        let is_variable = token.kind == Kind::Word && ["=", ";", ",", "["].contains(&next.text);
        match token.text {
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" => depth = depth.saturating_sub(1),
            "extern" | "static" => storage = token.text,
            ";" => storage = "",
            name if is_variable && storage == "extern" && next.text != "=" => {
                _ = declared.insert(name.into())
            }
            name if is_variable && depth == 0 && storage != "static" => {
                _ = defined.insert(name.into())
            }
            _ => {}
        }
    }
    (defined, declared)
}

/// The types, and the functions outside any braces that have a body.
fn definitions(tokens: &[Token]) -> HashSet<String> {
    let (mut defined, mut heads, mut depth) = (HashSet::new(), Vec::new(), 0_usize);
    for (before, token) in tokens.iter().zip(tokens.iter().skip(1)) {
        match token.text {
            "(" if depth == 0 && before.kind == Kind::Word => heads.push(before.text),
            "{" => {
                defined.extend(heads.drain(..).map(String::from));
                depth += 1;
            }
            "}" => depth = depth.saturating_sub(1),
            ";" => heads.clear(),
            name if token.kind == Kind::Word && TYPE_KEYWORDS.contains(&before.text) => {
                defined.insert(name.into());
            }
            _ => {}
        }
    }
    defined
}
