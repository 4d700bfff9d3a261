//! Works out which program a folder holds: which of its files belong, and which one is started.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::tokens::tokens;
use crate::engine::{Files, Language, Languages, Syntax, java};
use crate::text;

/// What a main file is usually called, the likeliest first.
pub const MAIN_NAMES: [&str; 3] = ["__main__", "main", "index"];

/// Folders that IDEs and build tools fill.
const GENERATED: [&str; 11] = [
    "build",
    "cmakefiles",
    "debug",
    "dist",
    "nbproject",
    "obj",
    "out",
    "release",
    "target",
    "venv",
    "x64",
];
const TEST_FOLDERS: [&str; 4] = ["test", "tests", "__tests__", "spec"];
const TEST_FRAMEWORKS: [&str; 12] = [
    "unittest",
    "pytest",
    "junit",
    "testng",
    "gtest",
    "catch2",
    "doctest.h",
    "xunit",
    "nunit",
    "minitest",
    "node:test",
    "\"testing\"",
];

/// The files of one language in a folder.
pub struct Project<'a> {
    pub files: &'a Files,
    pub language: &'a Language,
}

/// What is known about the program that is sought.
#[derive(Default, Clone, Copy)]
pub struct Clues<'a> {
    /// The main file or class, as a package states it.
    pub entry: Option<&'a str>,
    pub problem_id: Option<&'a str>,
    /// A problem's own program is known to be one program, so weaker signs are enough.
    pub trusted: bool,
}

impl Project<'_> {
    fn sources(&self) -> Vec<&Path> {
        self.language.sources_among(self.files)
    }

    fn text(&self, name: &Path) -> String {
        text::decode(&self.files[name])
    }

    /// Whether a source without a `main` function is run from its first line.
    pub fn is_scripted(&self) -> bool {
        self.language.keep.is_empty() && self.language.syntax != Some(Syntax::Java)
    }

    /// The sources that could be started. A helper may have a self-test, so none that another imports is.
    pub fn programs(&self) -> Vec<&Path> {
        let sources = self.sources();
        let is_imported = |name: &Path| {
            self.is_scripted()
                && sources
                    .iter()
                    .any(|&other| other != name && imports(&self.text(other), &stem(name)))
        };
        sources
            .iter()
            .copied()
            .filter(|name| self.starts(name) && !is_imported(name))
            .collect()
    }

    fn starts(&self, name: &Path) -> bool {
        let text = self.text(name);
        match self.language.syntax {
            Some(Syntax::Java) => java::names(&text, &stem(name)).entry.is_some(),
            Some(Syntax::Python) => does_more_than_define(&text),
            _ if self.is_scripted() => true,
            syntax => {
                let tokens = tokens(&text, syntax.unwrap_or(Syntax::C));
                let is_pascal_program = tokens
                    .first()
                    .is_some_and(|it| it.text.eq_ignore_ascii_case("program"));
                is_pascal_program
                    || tokens
                        .windows(2)
                        .any(|pair| ["main", "Main"].contains(&pair[0].text) && pair[1].text == "(")
            }
        }
    }

    /// The file to start, or why that is unclear.
    pub fn main(&self, clues: Clues) -> Result<PathBuf, String> {
        let (sources, programs) = (self.sources(), self.programs());
        let called = |wanted: &str| {
            only(sources.iter().copied().filter(|name| {
                *name == Path::new(wanted) || stem(name).eq_ignore_ascii_case(wanted)
            }))
        };
        let after_the_problem = || {
            only(
                programs
                    .iter()
                    .copied()
                    .filter(|name| is_named_after(name, clues.problem_id)),
            )
        };
        // Two `main` functions cannot be linked together, whatever their files are called.
        let can_be_linked = programs.len() < 2 || self.language.syntax != Some(Syntax::C);
        let usual = || {
            let fits = |name: &&Path| {
                let may_be_unseen = clues.trusted && self.is_scripted();
                can_be_linked && (may_be_unseen || programs.len() != 1 || programs.contains(name))
            };
            MAIN_NAMES.into_iter().filter_map(called).find(fits)
        };
        let guarded = || {
            only(
                programs
                    .iter()
                    .copied()
                    .filter(|name| clues.trusted && self.text(name).contains("__main__")),
            )
        };
        let main = (clues.entry.and_then(called))
            .or_else(after_the_problem)
            .or_else(usual)
            .or_else(|| only(programs.iter().copied()))
            .or_else(guarded)
            .or_else(|| only(sources.iter().copied()));
        main.map(Path::to_owned).ok_or_else(|| {
            let candidates = if programs.is_empty() { &sources } else { &programs };
            let names: Vec<_> = candidates.iter().take(5).map(|name| name.to_string_lossy()).collect();
            format!(
                "does not show which file is the program ({}); keep only one, or name it after the problem",
                names.join(", ")
            )
        })
    }

    /// The other programs, which must not be built along with `main`.
    pub fn other_programs(&self, main: &Path) -> Vec<PathBuf> {
        if self.is_scripted() {
            return Vec::new();
        }
        let programs = self.programs();
        let kept = self
            .sources()
            .into_iter()
            .filter(|name| *name == main || !programs.contains(name));
        let texts: Vec<String> = kept.map(|name| self.text(name)).collect();
        // A Java class may have a `main` and still be used by another.
        let is_used = |name: &Path| {
            self.language.syntax == Some(Syntax::Java)
                && texts.iter().any(|text| has_word(text, &stem(name)))
        };
        programs
            .into_iter()
            .filter(|name| *name != main && !is_used(name))
            .map(Path::to_owned)
            .collect()
    }
}

/// The languages of a folder's sources. A script beside real sources is for building or trying them.
pub fn languages_in<'a>(files: &Files, languages: &'a Languages) -> Vec<&'a Arc<Language>> {
    let mut found: Vec<&Arc<Language>> = files
        .keys()
        .filter_map(|name| languages.of_file(name))
        .collect();
    found.sort_by_key(|language| &language.id);
    found.dedup_by_key(|language| &language.id);
    if found.len() > 1 {
        found.retain(|language| language.id != "shell");
    }
    found
}

/// Drops unit tests and generated sources, and the work on other problems, as long as a program is left.
pub fn drop_extras(files: &mut Files, languages: &Languages, problem_id: Option<&str>) {
    let programs_among = |files: &Files| -> Vec<PathBuf> {
        let present = languages_in(files, languages);
        let of = |language: &&Arc<Language>| -> Vec<PathBuf> {
            Project { files, language }
                .programs()
                .into_iter()
                .map(Path::to_owned)
                .collect()
        };
        present.iter().flat_map(of).collect()
    };
    let texts: Vec<(&PathBuf, String)> = files
        .iter()
        .filter(|(name, _)| languages.of_file(name).is_some())
        .map(|(name, bytes)| (name, text::decode(bytes)))
        .collect();
    let (extras, others): (Vec<_>, Vec<_>) =
        texts.iter().partition(|(name, text)| is_extra(name, text));
    let is_needed = |name: &Path| {
        let file_name = name.file_name().unwrap_or_default().to_string_lossy();
        others
            .iter()
            .any(|(_, text)| imports(text, &stem(name)) || text.contains(&format!("{file_name}\"")))
    };
    let mut kept = files.clone();
    kept.retain(|name, _| !extras.iter().any(|(extra, _)| *extra == name) || is_needed(name));
    if !programs_among(&kept).is_empty() {
        *files = kept;
    }

    let programs = programs_among(files);
    let Some(main) = only(
        programs
            .iter()
            .map(PathBuf::as_path)
            .filter(|name| is_named_after(name, problem_id)),
    ) else {
        return;
    };
    let family = |name: &Path| {
        languages
            .of_file(name)
            .map(|language| language.family().to_owned())
    };
    let other_folders: Vec<&Path> = programs
        .iter()
        .filter_map(|program| program.parent())
        .filter(|folder| !main.starts_with(folder))
        .collect();
    files.retain(|name, _| {
        family(name).is_none_or(|own| Some(own) == family(main))
            && !other_folders.iter().any(|folder| name.starts_with(folder))
    });
}

/// Whether a source is a unit test, or belongs to a build tool.
pub fn is_extra(name: &Path, text: &str) -> bool {
    let folders = name
        .parent()
        .into_iter()
        .flatten()
        .map(|folder| folder.to_string_lossy().to_lowercase());
    let is_set_apart = |folder: String| {
        GENERATED.contains(&&*folder)
            || TEST_FOLDERS.contains(&&*folder)
            || folder.starts_with("cmake-build-")
    };
    let stem = stem(name);
    let is_named_as_test = stem.starts_with("test_")
        || [
            "_test", "_tests", ".test", ".spec", "_spec", "Test", "Tests",
        ]
        .iter()
        .any(|ending| stem.len() > ending.len() && stem.ends_with(ending));
    let uses_framework = |line: &str| {
        is_import(line)
            && TEST_FRAMEWORKS
                .iter()
                .any(|framework| line.to_lowercase().contains(framework))
    };
    folders.into_iter().any(is_set_apart)
        || is_named_as_test
        || ["setup.py", "conftest.py", "build.rs"]
            .iter()
            .any(|tool_file| name.ends_with(tool_file))
        || (stem.to_lowercase().contains("test") && text.lines().any(uses_framework))
}

/// Whether the file, or a folder above it, has the problem's name but for case and punctuation.
fn is_named_after(name: &Path, problem_id: Option<&str>) -> bool {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    let Some(wanted) = problem_id.map(letters).filter(|id| !id.is_empty()) else {
        return false;
    };
    name.with_extension("")
        .iter()
        .any(|part| letters(&part.to_string_lossy()) == wanted)
}

/// Whether a Python source calls anything outside its functions and classes.
fn does_more_than_define(text: &str) -> bool {
    let tokens = tokens(text, Syntax::Python);
    let line_of = |start: usize| text[start..].lines().next().unwrap_or_default();
    let begins_line = |start: usize| start == 0 || text.as_bytes()[start - 1] == b'\n';
    tokens
        .iter()
        .filter(|token| begins_line(token.start))
        .any(|token| match token.text {
            "def" | "class" | "import" | "from" | "async" | "@" | ")" | "]" | "}" => false,
            "if" | "for" | "while" | "with" | "try" | "print" => true,
            word => !word.starts_with(['"', '\'']) && line_of(token.start).contains('('),
        })
}

pub fn is_import(line: &str) -> bool {
    let line = line.trim_start();
    ["import ", "from ", "require", "#include", "using "]
        .iter()
        .any(|start| line.starts_with(start))
        || line.contains("require(")
}

/// Whether a script imports the module of this name.
fn imports(text: &str, module: &str) -> bool {
    text.lines()
        .any(|line| is_import(line) && !line.contains("#include") && has_word(line, module))
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')
        .any(|other| other == word)
}

pub fn stem(name: &Path) -> String {
    name.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn only<'a>(mut names: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
    names.next().filter(|_| names.next().is_none())
}
