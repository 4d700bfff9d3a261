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
use crate::transcode;
use crate::units::ByteSize;

const DESCRIPTION: &str = "init.yml";
const APPLIED: &str = "archive test_cases points checker interactive unbuffered symlinks output_limit_length file_io signature_grader";
const HARMLESS: &str = "output_prefix_length wall_time_factor short_circuit hints";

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
    problem.unbuffers_solutions = settings.get("unbuffered").map_or(Ok(false), Node::flag)?;
    if let Some(links) = settings.get("symlinks") {
        problem.io = linked_streams(links)?;
    }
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
    for test in &mut tests {
        for file in [&mut test.input, &mut test.answer] {
            *file = with_line_ends(file).doing(&format!("read the test {}", test.name))?;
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

/// DMOJ ends every line of a test with LF, also the last. The copy needs no file of an unpacked archive,
/// which is removed after loading.
fn with_line_ends(saved: &Blob) -> std::io::Result<Blob> {
    let tidied = transcode::tidied(saved)?;
    let bytes = tidied.as_ref().unwrap_or(saved).bytes()?;
    Blob::written_by(|sink| {
        let text = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
        for line in text
            .split(|&byte| byte == b'\n')
            .filter(|_| !bytes.is_empty())
        {
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            for part in line.split(|&byte| byte == b'\r') {
                sink.write_all(part)?;
                sink.write_all(b"\n")?;
            }
        }
        Ok(())
    })
}

/// Links to the standard streams let a program use either those or the files.
fn linked_streams(links: &Node) -> Result<Io> {
    let (mut input, mut output) = ("stdin", "stdout");
    for (name, target) in links.entries()? {
        match target.text()? {
            "/dev/stdin" | "/dev/fd/0" if input == "stdin" => input = name,
            "/dev/stdout" | "/dev/fd/1" if output == "stdout" => output = name,
            _ => return Err(target.fault(unsupported("a link beside one to each standard stream"))),
        }
    }
    let files = Io::new(input, output).map_err(|cause| links.fault(cause))?;
    Ok(files.or_streams())
}

/// These settings matter only to a program that relies on them.
fn warn_of_conveniences(settings: &Node, events: &Events) {
    for (key, effect) in [
        ("hints", "each language runs as it always does"),
        ("wall_time_factor", "the usual limit on wall time holds"),
    ] {
        if let Some(node) = settings.get(key) {
            node.warn(events, format!("`{key}` is not applied, so {effect}"));
        }
    }
}
