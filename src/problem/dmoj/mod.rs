//! Reads a DMOJ problem, as its `init.yml` describes it.

mod cases;
mod checker;

use std::path::Path;

use super::archive;
use super::listed::{self, unsupported};
use super::model::{Problem, Tests};
use super::scoring::Scoring;
use super::settings::Settings;
use super::yaml::{self, Node};
use crate::blob::Blob;
use crate::engine::Io;
use crate::error::{Context, Result};
use crate::event::Events;
use crate::sources::Convention;
use crate::units::ByteSize;

const DESCRIPTION: &str = "init.yml";
const APPLIED: &str =
    "archive test_cases points checker interactive output_limit_length file_io signature_grader";
const HARMLESS: &str =
    "output_prefix_length wall_time_factor short_circuit hints unbuffered symlinks";

pub fn holds(folder: &Path) -> bool {
    yaml::may_have_any(
        &folder.join(DESCRIPTION),
        "test_cases archive custom_judge signature_grader checker",
    )
}

pub fn load(folder: &Path, id: String, events: &Events) -> Result<Problem> {
    let settings = Node::read(&folder.join(DESCRIPTION))?;
    for (key, feature) in [
        ("custom_judge", "a custom judge"),
        ("generator", "generating tests while judging"),
        ("pretest_test_cases", "a separate list of pretests"),
    ] {
        if let Some(node) = settings.get(key) {
            return Err(node.fault(unsupported(&format!("{feature} (`{key}`)"))));
        }
    }
    settings.refuse_other_keys(&[APPLIED, HARMLESS])?;
    warn_of_conveniences(&settings, events);

    let mut problem = Problem::new(
        id,
        folder.to_owned(),
        Tests::Given {
            tests: Vec::new(),
            scoring: Scoring::PassFail,
        },
    );
    problem.limits.output = settings
        .get("output_limit_length")
        .map_or(Ok(ByteSize::mib(24)), |it| it.size("B"))?;
    if let Some(files) = settings.get("file_io") {
        files.refuse_other_keys(&["input output"])?;
        let name = |key, stream| files.get(key).map_or(Ok(stream), Node::text);
        problem.io = Io::new(name("input", "stdin")?, name("output", "stdout")?)
            .map_err(|cause| files.fault(cause))?;
    }
    if let Some(interactive) = settings.get("interactive") {
        problem.interactor = Some(checker::interactor(folder, interactive)?);
    }

    Settings::use_default_time(&mut problem);
    if let Some(grader) = settings.get("signature_grader") {
        add_grader(grader, &mut problem)?;
    }

    let unpacked = match settings.get("archive") {
        Some(name) => Some(
            archive::unpack(
                &listed::inside(folder, name.text()?)?,
                crate::text::Encoding::default(),
            )?
            .0,
        ),
        None => None,
    };
    let cases = cases::read(
        &settings,
        folder,
        unpacked.as_ref().map(|archive| archive.path()),
    )?;
    problem.checker = checker::checker(folder, cases.checker.as_ref())?;
    let mut tests = listed::read_tests(
        folder,
        &cases.tests,
        "put the tests in the folder or in its archive",
    )?;
    if unpacked.is_some() {
        for test in &mut tests {
            (test.input, test.answer) = (copied(&test.input)?, copied(&test.answer)?);
        }
    }
    problem.tests = Tests::Given {
        tests,
        scoring: Scoring::Subtasks(cases.subtasks),
    };
    settings.warn(
        events,
        "DMOJ keeps the limits on its site, so --time and --memory or the defaults apply",
    );
    Ok(problem)
}

fn add_grader(grader: &Node, problem: &mut Problem) -> Result<()> {
    grader.refuse_other_keys(&["entry header allow_main"])?;
    let file = |key: &str| {
        let name = grader
            .get(key)
            .ok_or_else(|| grader.fault(format!("a signature grader needs its `{key}`")))?;
        let path = listed::inside(&problem.folder, name.text()?)?;
        match path.is_file() {
            true => Ok(path),
            false => {
                Err(name.fault("the grader's file is not in the problem's folder; put it there"))
            }
        }
    };
    let (entry, header) = (file("entry")?, file("header")?);
    problem.harness.convention = Convention::Dmoj {
        header: header
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
        keeps_main: grader.get("allow_main").map_or(Ok(false), Node::flag)?,
    };
    problem.harness.drivers = vec![entry, header];
    Ok(())
}

/// The unpacked archive is removed after loading, so the tests may not refer to its files.
fn copied(blob: &Blob) -> Result<Blob> {
    blob.bytes()
        .and_then(|bytes| Blob::from(bytes.to_vec()).spilled())
        .doing("store a test from the archive")
}

/// These settings matter only to a program that relies on them.
fn warn_of_conveniences(settings: &Node, events: &Events) {
    for (key, effect) in [
        ("unbuffered", "a program must flush its own output"),
        ("symlinks", "a program must use the standard streams"),
        ("hints", "each language runs as it always does"),
        ("wall_time_factor", "the usual limit on wall time holds"),
    ] {
        if let Some(node) = settings.get(key) {
            node.warn(events, format!("`{key}` is not applied, so {effect}"));
        }
    }
}
