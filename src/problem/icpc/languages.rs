//! The format's language codes, and a contest's `languages.yaml` as BAPCtools reads it.
//!
//! The file's commands are never run. They only choose among our own languages, as `--use` does.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::super::yaml::Node;
use crate::engine::{Language, Languages};
use crate::error::{Context, Result};
use crate::event::Events;

/// An entry that only amends one of BAPCtools' own has no priority. This is that of its Python 3.
const USUAL_PRIORITY: f64 = 850.0;
/// Flags of C and C++ compilers that can change a verdict.
const C_FLAGS: &str = "-D -U -I -include -l -m -O0 -fsanitize -ftrapv -fwrapv -Werror";
const OTHER_FLAGS: &str = "--edition -Xss -J-Xss -ea";
/// Those among them that our languages have too.
const OUR_FLAGS: &str = "-lm -DONLINE_JUDGE --edition=2021";

/// Our languages for one of the format's codes, the usual one first.
pub fn ids_of(code: &str) -> Vec<String> {
    let ids: &[&str] = match code {
        "python3" | "python3numpy" => &["python", "pypy"],
        "bash" => &["shell"],
        "cgmp" => &["c"],
        "cppgmp" => &["cpp"],
        "javaalgs4" => &["java"],
        _ => &[code],
    };
    ids.iter().map(|id| id.to_string()).collect()
}

struct Entry {
    is_python2: bool,
    priority: f64,
    extensions: Vec<String>,
    /// The programs of `run` and of `compile`, in that order.
    tools: Vec<String>,
    flags: Vec<String>,
}

/// The pairs of an extension and a language that the contest around `package` asks for.
pub fn contest_choices(package: &Path, events: &Events) -> Result<Vec<(String, String)>> {
    let Some(file) = contest_file(package)? else {
        return Ok(Vec::new());
    };
    let choices =
        Languages::load(None).and_then(|ours| choices(&file, &ours, is_installed, events));
    Ok(choices.unwrap_or_else(|error| {
        events.warn(format!("the contest's languages are not applied: {error}"));
        Vec::new()
    }))
}

/// Judges of this format run Python under PyPy unless the contest says how, and a package's limits and
/// labels rest on that.
pub fn prefers_pypy(package: &Path) -> Result<bool> {
    let settings = contest_file(package)?.and_then(|file| Node::read(&file).ok());
    let runs_python = |(code, entry): &(String, Node)| {
        code.starts_with("py") && !code.contains('2') && entry.get("run").is_some()
    };
    let is_said =
        settings.is_some_and(|it| it.entries().is_ok_and(|all| all.iter().any(runs_python)));
    Ok(!is_said && is_on_path("pypy3"))
}

fn contest_file(package: &Path) -> Result<Option<PathBuf>> {
    let package = package.canonicalize().reading(package)?;
    // An archive is unpacked in the temporary folder, which is no contest.
    let temporary = std::env::temp_dir().canonicalize().ok();
    let contest = package
        .parent()
        .filter(|contest| Some(*contest) != temporary.as_deref());
    Ok(contest
        .map(|it| it.join("languages.yaml"))
        .filter(|file| file.is_file()))
}

fn is_installed(language: &Language) -> bool {
    is_on_path(&language.tool)
}

fn is_on_path(tool: &str) -> bool {
    let search = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&search).any(|folder| folder.join(tool).is_file())
}

pub fn choices(
    file: &Path,
    ours: &Languages,
    is_installed: impl Fn(&Language) -> bool,
    events: &Events,
) -> Result<Vec<(String, String)>> {
    let mut entries = Vec::new();
    for (code, settings) in Node::read(file)?.entries()? {
        entries.extend(Entry::read(code, settings, ours)?);
    }
    entries.sort_by(|a, b| b.priority.total_cmp(&a.priority));
    let extensions: BTreeSet<&String> =
        entries.iter().flat_map(|entry| &entry.extensions).collect();

    let (mut uses, mut unapplied) = (Vec::new(), BTreeSet::new());
    for extension in extensions {
        let usual = ours
            .of_file(Path::new(&format!("a.{extension}")))
            .map(|language| &**language);
        // Old files give `.py` to Python 2, though their contests hold Python 3 without a `#!` line.
        let claims = |entry: &&Entry| {
            entry.extensions.contains(extension) && !(entry.is_python2 && extension == "py")
        };
        let Some(entry) = entries.iter().find(claims) else {
            continue;
        };
        let Some(wanted) = entry.language(ours, usual) else {
            unapplied.extend(
                usual.map(|usual| format!("{} for {}", entry.tools.join(" and "), usual.family())),
            );
            continue;
        };
        unapplied.extend(
            entry
                .unapplied_flags(wanted)
                .map(|flag| format!("{flag} for {}", wanted.family())),
        );
        match usual {
            Some(usual) if usual.id == wanted.id => {}
            Some(usual) if usual.tool != wanted.tool && !is_installed(wanted) => {
                events.warn(format!(
                    "{} asks for {}, which is not installed; {} is used, so verdicts may differ",
                    file.display(),
                    wanted.name,
                    usual.name
                ))
            }
            _ => uses.push((extension.clone(), wanted.id.clone())),
        }
    }
    if !unapplied.is_empty() {
        let unapplied = Vec::from_iter(unapplied).join(", ");
        events.warn(format!(
            "{}: not applied: {unapplied} (--languages sets commands)",
            file.display()
        ));
    }
    Ok(uses)
}

impl Entry {
    /// `None` is an entry that names no command.
    fn read(code: &str, settings: &Node, ours: &Languages) -> Result<Option<Self>> {
        let (mut tools, mut flags) = (Vec::new(), Vec::new());
        for command in ["run", "compile"]
            .into_iter()
            .filter_map(|key| settings.get(key))
        {
            let words = command.words()?;
            let tool = words.first().filter(|tool| !tool.contains('{'));
            tools.extend(
                tool.and_then(|tool| tool.rsplit('/').next())
                    .map(String::from),
            );
            flags.extend(words.into_iter().filter(|word| word.starts_with('-')));
        }
        tools.dedup();
        let extensions = match settings.get("files") {
            Some(globs) => globs
                .words()?
                .iter()
                .filter_map(|glob| glob.strip_prefix("*."))
                .map(String::from)
                .collect(),
            None => ours
                .find(code)
                .map(|language| language.extensions.clone())
                .unwrap_or_default(),
        };
        let priority = settings
            .get("priority")
            .map_or(Ok(USUAL_PRIORITY), Node::number)?;
        let is_python2 = code.contains("python2");
        Ok((!tools.is_empty()).then_some(Self {
            is_python2,
            priority,
            extensions,
            tools,
            flags,
        }))
    }

    /// Our language that comes nearest, for an extension whose language is otherwise `usual`.
    fn language<'a>(
        &self,
        ours: &'a Languages,
        usual: Option<&'a Language>,
    ) -> Option<&'a Language> {
        let with_id = |id: &str| {
            ours.all()
                .iter()
                .find(|language| language.id == id)
                .map(|it| &**it)
        };
        let tool = self.tools.first()?;
        if self.is_python2 {
            return with_id("python2");
        }
        if let Some(python) = ["pypy", "python"]
            .into_iter()
            .find(|name| tool.starts_with(name))
        {
            return with_id(python);
        }
        let Some(usual) = usual else {
            return with_id("shell").filter(|_| tool == "bash" || tool == "sh");
        };
        if is_c(usual) {
            let year = self
                .flags
                .iter()
                .rev()
                .find_map(|flag| year_of_standard(flag));
            return year
                .and_then(|year| with_id(&format!("{}{year}", usual.family())))
                .or(Some(usual));
        }
        let is_ours = |tool: &String| {
            *tool == usual.tool || ours.find(tool).is_some_and(|it| it.id == usual.id)
        };
        self.tools.iter().any(is_ours).then_some(usual)
    }

    /// What the entry asks for that can change a verdict, and that `language` does not do.
    fn unapplied_flags(&self, language: &Language) -> impl Iterator<Item = &String> {
        let telling = if is_c(language) { C_FLAGS } else { OTHER_FLAGS };
        let is_unapplied = move |flag: &&String| match year_of_standard(flag) {
            Some(year) => !language.id.ends_with(year),
            None => {
                telling
                    .split_whitespace()
                    .any(|start| flag.starts_with(start))
                    && OUR_FLAGS.split_whitespace().all(|ours| ours != *flag)
            }
        };
        let other_compiler = |tool: &&String| is_c(language) && **tool != language.tool;
        self.flags
            .iter()
            .filter(is_unapplied)
            .chain(self.tools.iter().filter(other_compiler))
    }
}

fn is_c(language: &Language) -> bool {
    matches!(language.family(), "c" | "cpp")
}

/// The `20` of `-std=gnu++20`, and of its draft `-std=c++2a`.
fn year_of_standard(flag: &str) -> Option<&str> {
    let standard = flag.trim_start_matches('-').strip_prefix("std=")?;
    Some(
        match standard.trim_start_matches(|c: char| !c.is_ascii_digit()) {
            "0x" | "1x" => "11",
            "1y" => "14",
            "1z" | "18" => "17",
            "2a" => "20",
            "2b" | "2x" => "23",
            year => year,
        },
    )
}
