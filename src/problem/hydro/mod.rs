//! Reads a Hydro problem: `problem.yaml` beside `testdata`, or that folder alone with its `config.yaml`.

mod implied;
mod subtasks;

use std::path::{Path, PathBuf};

use super::listed::{self, unsupported};
use super::model::{Problem, ProgramFile, Tests};
use super::scoring::Scoring;
use super::yaml::{self, Node};
use crate::check::{Checker, Comparison, Dialect, Protocol};
use crate::engine::Io;
use crate::error::{Error, Result};
use crate::event::Events;
use crate::text;

const APPLIED: &str = "type time memory checker_type checker interactor validator cases subtasks \
    judge_extra_files user_extra_files filename langs";
const HARMLESS: &str = "detail score subType num_processes";

fn config_in(data: &Path) -> PathBuf {
    let other = data.join("config.yml");
    if other.is_file() {
        other
    } else {
        data.join("config.yaml")
    }
}

/// Many programs keep a `config.yaml`, so its name alone proves nothing.
fn has_config(data: &Path) -> bool {
    yaml::may_have_any(
        &config_in(data),
        "time memory subtasks cases checker_type interactor filename",
    )
}

pub fn holds(folder: &Path) -> bool {
    let data = folder.join("testdata");
    if folder.join("problem.yaml").is_file() {
        // An ICPC package has a problem.yaml too, and keeps its tests in `data`.
        return data.is_dir() && !folder.join("data").is_dir();
    }
    !super::icpc::holds(folder) && (has_config(&data) || has_config(folder))
}

pub fn load(folder: &Path, id: String, events: &Events) -> Result<Problem> {
    let data = Some(folder.join("testdata"))
        .filter(|data| data.is_dir())
        .unwrap_or(folder.to_owned());
    if !config_in(&data).is_file() && data.join("config.ini").is_file() {
        return Err(
            Error::usage(unsupported("a config.ini in place of config.yaml"))
                .within(data.display()),
        );
    }
    let config = Node::read(&config_in(&data))?;
    let is_interactive = match config.get("type").map_or(Ok("default"), Node::text)? {
        "default" => false,
        "interactive" => true,
        other => return Err(config.fault(unsupported(&format!("a problem of type `{other}`")))),
    };
    config.refuse_other_keys(&[APPLIED, HARMLESS])?;
    refuse_files(&config)?;
    if let Some(languages) = config.get("langs") {
        languages.warn(
            events,
            "`langs` is not applied, so programs in any language are judged",
        );
    }

    let mut problem = Problem::new(
        id,
        folder.to_owned(),
        Tests::Given {
            tests: Vec::new(),
            scoring: Scoring::PassFail,
        },
    );
    if let Some(title) = Node::read(&folder.join("problem.yaml"))?.get("title") {
        problem.title = text::visible(title.text()?.as_bytes(), 200);
    }
    if let Some(node) = config.get("filename")
        && let stem = node.text()?
        && !stem.is_empty()
    {
        problem.io = Io::new(&format!("{stem}.in"), &format!("{stem}.out"))
            .map_err(|cause| node.fault(cause))?;
    }
    if is_interactive {
        let interactor = config
            .get("interactor")
            .ok_or_else(|| config.fault("name the `interactor`"))?;
        problem.interactor = Some(program(&data, interactor, Protocol::Testlib)?);
    } else {
        problem.checker = checker(&data, &config, events)?;
    }
    if let Some(validator) = config.get("validator") {
        problem
            .validators
            .push(program(&data, validator, Protocol::Testlib)?);
    }
    let found = subtasks::read(&data, &config, events)?;
    let tests = listed::read_tests(&data, &found.tests, "add the files that config.yaml names")?;
    if let Some((time, memory)) = found.limits {
        problem.limits = problem.limits.with_time(time);
        problem.limits.memory = memory;
    }
    problem.tests = Tests::Given {
        tests,
        scoring: Scoring::Subtasks(found.subtasks),
    };
    Ok(problem)
}

fn refuse_files(config: &Node) -> Result<()> {
    let names = |key| config.get(key).map_or(Ok(Vec::new()), Node::words);
    if let Some(name) = names("user_extra_files")?.first() {
        return Err(config.fault(unsupported(&format!(
            "adding {name} to solutions (`user_extra_files`)"
        ))));
    }
    // Headers are found through the source that includes them.
    match names("judge_extra_files")?
        .iter()
        .find(|name| !name.ends_with(".h") && !name.ends_with(".hpp"))
    {
        Some(name) => Err(config.fault(unsupported(&format!(
            "giving {name} to the checker (`judge_extra_files`)"
        )))),
        None => Ok(()),
    }
}

/// A program is named either directly, or under `file`.
fn file_name(node: &Node) -> Result<&str> {
    node.get("file").unwrap_or(node).text()
}

fn program(data: &Path, node: &Node, protocol: Protocol) -> Result<ProgramFile> {
    let is_python2 = matches!(
        node.get("lang").map(Node::text).transpose()?,
        Some("py.py2")
    );
    let language = is_python2.then(|| "python2".into());
    Ok(ProgramFile {
        language,
        dialect: Some(Dialect::Hydro),
        ..listed::program(data, file_name(node)?, protocol)?
    })
}

fn checker(data: &Path, config: &Node, events: &Events) -> Result<Checker<ProgramFile>> {
    let kind = config
        .get("checker_type")
        .map_or(Ok("default"), Node::text)?;
    let named = config
        .get("checker")
        .filter(|node| !file_name(node).is_ok_and(str::is_empty));
    match (kind, named) {
        ("default" | "strict", _) => {
            if let Some(node) = named {
                node.warn(
                    events,
                    format!("`checker` is not used, as in Hydro, since `checker_type` is {kind}"),
                );
            }
            Ok(Checker::Compare(if kind == "strict" {
                Comparison::ExactLines
            } else {
                Comparison::Lines
            }))
        }
        ("testlib", Some(node)) if !file_name(node)?.contains('.') => stock_checker(node),
        ("testlib", Some(node)) => Ok(Checker::Programs(vec![program(
            data,
            node,
            Protocol::Testlib,
        )?])),
        ("kattis", Some(node)) => Ok(Checker::Programs(vec![program(
            data,
            node,
            Protocol::Kattis,
        )?])),
        ("testlib" | "kattis", None) => Err(config.fault("name the `checker`")),
        _ => Err(config.fault(unsupported(&format!("a checker of type `{kind}`")))),
    }
}

/// Hydro comes with testlib's checkers, so a problem may name one without holding it.
fn stock_checker(node: &Node) -> Result<Checker<ProgramFile>> {
    listed::comparison(match file_name(node)? {
        "wcmp" | "ncmp" | "hcmp" => "case_sensitive",
        "yesno" | "nyesno" => "",
        "rcmp4" => "float_tolerance 1e-4",
        "rcmp6" => "float_tolerance 1e-6",
        "rcmp9" => "float_tolerance 1e-9",
        other => return Err(node.fault(unsupported(&format!("the stock checker `{other}`")))),
    })
}
