//! Reads a task in the Italian format of CMS, which task-maker also uses.

mod plan;
mod scoring;

use std::path::{Path, PathBuf};

use self::scoring::ORIGINAL;
use super::label::{Labelled, Rule, entries};
use super::listed::{self, ListedTest, unsupported};
use super::model::{Problem, ProgramFile, Tests};
use super::scoring::Scoring;
use super::settings::Settings;
use super::yaml::{self, Node};
use crate::check::{Checker, Comparison, LineBreaks, Protocol};
use crate::engine::Io;
use crate::error::{Error, Result};
use crate::event::Events;
use crate::sources::Convention;
use crate::text;

const APPLIED: &str = "name nome_breve title nome time_limit timeout memory_limit memlimit infile outfile \
    output_only n_input total_value score_type score_type_parameters";
/// These concern the contest's site, or kinds of tasks that are refused for their files.
const HARMLESS: &str = "primary_language public_testcases risultati score_mode score_precision feedback_level \
    version difficulty syllabuslevel token_* max_submission_number max_user_test_number \
    min_submission_interval min_user_test_interval num_processes user_io controller_* interactive_concurrent \
    author source tags";

pub fn holds(folder: &Path) -> bool {
    let has_data = ["input", "gen", "sol", "managers"]
        .iter()
        .any(|name| folder.join(name).is_dir());
    let signs = "time_limit timeout memory_limit memlimit infile outfile n_input";
    yaml::may_have_any(&folder.join("task.yaml"), signs)
        || (has_data
            && ["task.yaml", ORIGINAL, "task.toml"]
                .iter()
                .any(|name| folder.join(name).is_file()))
}

pub fn load(folder: &Path, id: String, events: &Events) -> Result<Problem> {
    let Some(file) = ["task.yaml", ORIGINAL]
        .into_iter()
        .find(|name| folder.join(name).is_file())
    else {
        let message = "task.toml is not supported; run task-maker, which writes a task.yaml";
        return Err(Error::usage(message).within(folder.display()));
    };
    let settings = Node::read(&folder.join(file))?;
    refuse_other_kinds(folder, &settings)?;
    settings.refuse_other_keys(&[APPLIED, HARMLESS])?;

    let mut problem = Problem::new(
        id,
        folder.to_owned(),
        Tests::Given {
            tests: Vec::new(),
            scoring: Scoring::PassFail,
        },
    );
    let either = |key, older| settings.get(key).or_else(|| settings.get(older));
    if let Some(title) = either("title", "nome") {
        problem.title = text::visible(title.text()?.as_bytes(), 200);
    }
    match either("time_limit", "timeout") {
        Some(time) => problem.limits = problem.limits.with_time(time.duration("s")?),
        None => {
            Settings::use_default_time(&mut problem);
            settings.warn(
                events,
                "there is no `time_limit`, so --time or the default applies",
            );
        }
    }
    match either("memory_limit", "memlimit") {
        Some(memory) => problem.limits.memory = memory.size("MB")?,
        None => settings.warn(
            events,
            "there is no `memory_limit`, so --memory or the default applies",
        ),
    }
    problem.io = io(&settings, file == ORIGINAL)?;
    let task = either("name", "nome_breve").map(Node::text).transpose()?;
    add_graders(&mut problem, task)?;
    problem.checker = checker(folder)?;
    add_solutions(&mut problem)?;

    let plan = plan::read(folder)?;
    let count = count_tests(folder, &settings, plan.as_ref().map(|plan| plan.tests))?;
    let test = |number| {
        let [input, answer] = ["input", "output"].map(|kind| Some(test_file(folder, kind, number)));
        ListedTest::new(format!("{number:03}"), input, answer)
    };
    let tests: Vec<ListedTest> = (0..count).map(test).collect();
    let tests = listed::read_tests(
        folder,
        &tests,
        "generate the tests first, with task-maker or cmsMake",
    )?;
    let subtasks = plan.map(|plan| plan.subtasks).unwrap_or_default();
    let scoring = scoring::read(&settings, subtasks, count, &problem)?;
    problem.tests = Tests::Given { tests, scoring };
    Ok(problem)
}

/// The files in these folders of the task that have one of these names, with any extension.
fn files_named(task: &Path, folders: &[&str], stems: &[&str]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for folder in folders {
        found.extend(entries(&task.join(folder))?);
    }
    let is_named = |path: &Path| {
        path.file_stem()
            .is_some_and(|stem| stems.iter().any(|it| stem == *it))
    };
    found.retain(|path| path.is_file() && is_named(path));
    Ok(found)
}

fn refuse_other_kinds(folder: &Path, settings: &Node) -> Result<()> {
    if let Some(flag) = settings.get("output_only")
        && flag.flag()?
    {
        return Err(flag.fault(unsupported("an output-only task")));
    }
    if !folder.join("input").is_dir()
        && !files_named(folder, &["managers"], &["generator"])?.is_empty()
    {
        let feature = "a task of the Terry kind, whose input is made for each contestant,";
        return Err(settings.fault(unsupported(feature)));
    }
    for (stem, feature) in [
        ("manager", "a communication task"),
        ("controller", "an interactive task with a controller"),
    ] {
        if let Some(file) =
            files_named(folder, &["sol", "check", "cor", "managers"], &[stem])?.first()
        {
            return Err(Error::usage(unsupported(feature)).within(file.display()));
        }
    }
    Ok(())
}

/// An empty name is the standard stream.
fn io(settings: &Node, streams_by_default: bool) -> Result<Io> {
    let name = |key: &str, usual: &'static str, stream: &'static str| -> Result<&str> {
        let stated = settings.entries()?.iter().any(|(name, _)| name == key);
        let file = match settings.get(key) {
            Some(file) => file.text()?,
            None if stated || streams_by_default => "",
            None => usual,
        };
        Ok(if file.is_empty() { stream } else { file })
    };
    Io::new(
        name("infile", "input.txt", "stdin")?,
        name("outfile", "output.txt", "stdout")?,
    )
    .map_err(|cause| settings.fault(cause))
}

fn checker(folder: &Path) -> Result<Checker<ProgramFile>> {
    const FOLDERS: [&str; 3] = ["check", "cor", "managers"];
    let mut files = files_named(folder, &FOLDERS, &["checker", "correttore"])?;
    let is_no_program = |it: &std::ffi::OsStr| {
        ["h", "hpp", "o", "exe", "txt", "md"]
            .iter()
            .any(|end| it == *end)
    };
    files.retain(|file| !file.extension().is_some_and(is_no_program));
    // A binary beside its source may be stale, or built for another machine.
    if files.iter().any(|file| file.extension().is_some()) {
        files.retain(|file| file.extension().is_some());
    }
    match &files[..] {
        [file] => Ok(Checker::Programs(vec![ProgramFile::new(
            file.clone(),
            Protocol::Cms,
        )])),
        [first, second, ..] => Err(Error::usage(format!(
            "cannot tell whether {} or {} is the checker; keep one",
            first.display(),
            second.display()
        ))),
        [] => {
            for name in FOLDERS {
                if !entries(&folder.join(name))?.is_empty() {
                    let message = "no file here is named checker or correttore; rename the checker, or remove the folder";
                    return Err(Error::usage(message).within(folder.join(name).display()));
                }
            }
            Ok(Checker::Compare(
                Comparison::TOKENS.with_line_breaks(LineBreaks::Same),
            ))
        }
    }
}

/// CMS builds a solution with the grader of its language, and with all the headers beside that.
fn add_graders(problem: &mut Problem, task: Option<&str>) -> Result<()> {
    let folder = &problem.folder;
    let mut files = files_named(folder, &["sol"], &["grader"])?;
    if files.is_empty() {
        files = files_named(folder, &["sol"], &["stub"])?;
    }
    let has_extension = |path: &Path, known: &str| {
        path.extension()
            .is_some_and(|it| known.split(' ').any(|other| it == other))
    };
    files
        .retain(|path| path.extension().is_some() && !has_extension(path, "h hpp o class pyc exe"));
    if files.is_empty() {
        return match files_named(folder, &["check", "cor", "managers"], &["grader", "stub"])?
            .first()
        {
            Some(file) => Err(
                Error::usage("a grader or stub belongs in sol/; move it there")
                    .within(file.display()),
            ),
            None => Ok(()),
        };
    }
    let is_header = |path: &PathBuf| {
        has_extension(path, "h hpp") || path.to_string_lossy().ends_with("lib.pas")
    };
    files.extend(entries(&folder.join("sol"))?.into_iter().filter(is_header));
    problem.harness.drivers = files;
    let task = task.unwrap_or(&problem.id).into();
    problem.harness.convention = Convention::Cms { task };
    Ok(())
}

/// Only the official solution has a known outcome.
fn add_solutions(problem: &mut Problem) -> Result<()> {
    let folder = &problem.folder;
    let shown = |path: &Path| {
        path.strip_prefix(folder)
            .unwrap_or(path)
            .display()
            .to_string()
    };
    let official = files_named(folder, &["sol"], &["solution", "soluzione"])?;
    for path in entries(&folder.join("sol"))?
        .into_iter()
        .filter(|path| path.extension().is_some() && !problem.harness.drivers.contains(path))
    {
        if official.contains(&path) {
            problem
                .submissions
                .push(Labelled::new("accepted", path, Rule::requiring(&[])));
        } else {
            problem.unchecked.push((
                shown(&path),
                "only the official solution has a label".into(),
            ));
        }
    }
    for path in files_named(folder, &["gen"], &["validator", "valida"])? {
        problem.unchecked.push((
            shown(&path),
            "the validators of task-maker are not supported".into(),
        ));
    }
    Ok(())
}

fn test_file(folder: &Path, kind: &str, number: usize) -> PathBuf {
    folder.join(format!("{kind}/{kind}{number}.txt"))
}

/// The number of tests, on which `n_input`, the generation plan and the `input` folder must agree.
fn count_tests(folder: &Path, settings: &Node, planned: Option<usize>) -> Result<usize> {
    let stated = settings.get("n_input").map(Node::count).transpose()?;
    if let Some((stated, planned)) = stated
        .zip(planned)
        .filter(|(stated, planned)| stated != planned)
    {
        return Err(settings.fault(format!(
            "`n_input` is {stated}, but gen/ describes {planned} tests"
        )));
    }
    let number_of = |path: &PathBuf| {
        let name = path.file_name()?.to_str()?;
        super::compressed::plain_name(name)
            .unwrap_or(name)
            .strip_prefix("input")?
            .strip_suffix(".txt")?
            .parse::<u16>()
            .ok()
    };
    let last = entries(&folder.join("input"))?
        .iter()
        .filter_map(number_of)
        .max()
        .map(usize::from);
    match (stated.or(planned), last) {
        (Some(count), Some(last)) if last >= count => Err(Error::usage(format!(
            "{} is not among the task's {}; remove it, or correct `n_input` or gen/",
            test_file(folder, "input", last).display(),
            text::count(count, "test")
        ))),
        (Some(count), _) => Ok(count),
        (None, last) => Ok(last.map_or(0, |last| last + 1)),
    }
}
