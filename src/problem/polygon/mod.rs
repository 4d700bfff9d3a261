//! Reads a full package of Codeforces Polygon, as its `problem.xml` describes it.

mod assets;
mod groups;
mod xml;

use std::path::{Path, PathBuf};

use self::xml::Element;
use super::listed::{self, ListedTest, unsupported};
use super::model::{Problem, Tests};
use super::scoring::Scoring;
use crate::engine::Io;
use crate::error::{Error, Result};
use crate::event::Events;
use crate::text;
use crate::units::{ByteSize, duration_from_seconds};

const DESCRIPTION: &str = "problem.xml";
const MOST_TESTS: usize = 100_000;

pub fn holds(folder: &Path) -> bool {
    folder.join(DESCRIPTION).is_file()
}

pub fn load(folder: &Path, id: String, events: &Events) -> Result<Problem> {
    let path = folder.join(DESCRIPTION);
    let text = text::read(&path, ByteSize::mib(16))?;
    let document = roxmltree::Document::parse(&text).map_err(|cause| {
        Error::usage(format!("this is not valid XML ({cause})")).within(path.display())
    })?;
    let root = Element::root(&path, &document);
    let judging = root
        .child("judging")
        .ok_or_else(|| root.fault("a Polygon package needs <judging>"))?;
    refuse_several_runs(judging)?;
    let testset = judged_testset(judging, events)?;

    let mut problem = Problem::new(
        id,
        folder.to_owned(),
        Tests::Given {
            tests: Vec::new(),
            scoring: Scoring::PassFail,
        },
    );
    problem.title = title(root);
    let file = |key, stream| judging.attribute(key).unwrap_or(stream);
    problem.io = Io::new(file("input-file", "stdin"), file("output-file", "stdout"))
        .map_err(|cause| judging.fault(cause))?;
    apply_limits(testset, &mut problem)?;
    assets::apply(root, &mut problem)?;

    let described = testset.all("tests/test");
    let mut tests = list_tests(folder, testset, &described)?;
    let in_percent = [judging, testset]
        .iter()
        .any(|element| element.is_set("treat-points-from-checker-as-percent"));
    for (index, listed) in tests.iter_mut().enumerate() {
        let mut flags = vec![
            "--testset".to_owned(),
            testset.attribute("name").unwrap_or("tests").into(),
        ];
        if let Some(element) = described.get(index) {
            listed.test.sample = element.is_set("sample");
            // On a test worth nothing, the checker's points cannot tell a right output from a wrong one.
            let worth = element.points()?.filter(|points| *points > 0.0);
            listed.test.full_points = if in_percent { Some(100.0) } else { worth };
            if let Some(group) = element.attribute("group") {
                flags.extend(["--group".into(), group.into()]);
            }
        }
        listed.test.validator_flags = vec![flags; problem.validators.len()].into();
    }
    let advice = "download the full package (Linux or Windows) from Polygon, which has the generated tests \
                  and the answers, or run the package's doall.sh";
    let tests = listed::read_tests(folder, &tests, advice)?;
    problem.tests = Tests::Given {
        tests,
        scoring: groups::scoring(testset, &described)?,
    };
    Ok(problem)
}

fn refuse_several_runs(judging: Element) -> Result<()> {
    match judging.attribute("run-count") {
        None | Some("1") => Ok(()),
        Some(_) => Err(judging.fault(unsupported("running a solution several times (run-count)"))),
    }
}

fn judged_testset<'a>(judging: Element<'a>, events: &Events) -> Result<Element<'a>> {
    let (judged, others): (Vec<_>, Vec<_>) = judging
        .all("testset")
        .into_iter()
        .partition(|testset| testset.attribute("name").is_none_or(|name| name == "tests"));
    for other in others {
        let name = other.attribute("name").unwrap_or_default();
        events.warn(
            other
                .fault(format!(
                    "the testset `{name}` is left out; only `tests` is judged"
                ))
                .message,
        );
    }
    judged
        .first()
        .copied()
        .ok_or_else(|| judging.fault("there is no testset named `tests`"))
}

fn title(root: Element) -> String {
    let names = root.all("names/name");
    let english = names
        .iter()
        .find(|name| name.attribute("language") == Some("english"));
    let title = english
        .or(names.first())
        .and_then(|name| name.attribute("value"));
    text::visible(title.unwrap_or_default().as_bytes(), 200)
}

fn apply_limits(testset: Element, problem: &mut Problem) -> Result<()> {
    let limit = |name| {
        testset
            .child(name)
            .ok_or_else(|| testset.fault(format!("<{name}> is missing")))
    };
    let (time, memory) = (limit("time-limit")?, limit("memory-limit")?);
    let duration = duration_from_seconds(time.whole_number()? as f64 / 1000.0);
    let duration =
        duration.ok_or_else(|| time.fault("write a time from 1 ms to 24 h, in milliseconds"))?;
    problem.limits = problem.limits.with_time(duration);
    problem.limits.memory = ByteSize(memory.whole_number()? as u64);
    if !(ByteSize::mib(1)..=ByteSize::mib(1 << 20)).contains(&problem.limits.memory) {
        return Err(memory.fault("write a size from 1 MB to 1024 GB, in bytes"));
    }
    Ok(())
}

fn list_tests(folder: &Path, testset: Element, described: &[Element]) -> Result<Vec<ListedTest>> {
    let pattern = |name, usual| testset.child(name).map_or(usual, Element::text);
    let inputs = pattern("input-path-pattern", "tests/%02d");
    let answers = pattern("answer-path-pattern", "tests/%02d.a");
    let path = |pattern: &str, number| -> Result<PathBuf> {
        let name = numbered(pattern, number).ok_or_else(|| {
            testset.fault(format!("`{pattern}` is not a pattern like tests/%02d"))
        })?;
        listed::inside(folder, &name)
    };
    let is_there = |number: &usize| path(inputs, *number).is_ok_and(|input| input.exists());
    let count = match testset.child("test-count") {
        Some(count) => count.whole_number()?,
        None if described.is_empty() => (1..=MOST_TESTS).take_while(is_there).count(),
        None => described.len(),
    };
    if count > MOST_TESTS {
        return Err(testset.fault(format!(
            "there are more than {MOST_TESTS} tests, which is the limit"
        )));
    }
    if !described.is_empty() && described.len() != count {
        return Err(testset.fault(format!(
            "<test-count> is {count}, but <tests> lists {}",
            described.len()
        )));
    }
    if is_there(&(count + 1)) {
        let stray = path(inputs, count + 1)?;
        return Err(testset.fault(format!(
            "{} is not among the tests; list or remove it",
            stray.display()
        )));
    }
    let test = |number| {
        let (input, answer) = (path(inputs, number)?, path(answers, number)?);
        Ok(ListedTest::new(
            format!("{number:02}"),
            Some(input),
            Some(answer),
        ))
    };
    (1..=count).map(test).collect()
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() {
        0
    } else {
        usize::from(width.parse::<u8>().ok()?)
    };
    Some(format!("{before}{number:0width$}{after}"))
}
