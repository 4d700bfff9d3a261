//! The programs of a Polygon package: its checker, interactor, validators and tagged solutions.

use std::path::Path;

use super::xml::Element;
use crate::check::{Checker, Protocol};
use crate::error::Result;
use crate::problem::Verdict::{Ac, Mle, Ole, Re, Tle, Wa};
use crate::problem::by_name::find::checker_in;
use crate::problem::listed::{self, unsupported};
use crate::problem::{Labelled, Problem, ProgramFile, Rule};
use crate::sources::Convention;

pub fn apply(root: Element, problem: &mut Problem) -> Result<()> {
    add_graders(root, problem)?;
    let folder = problem.folder.clone();
    for asset in root.all("assets").into_iter().flat_map(Element::children) {
        match asset.name() {
            "checker" => {
                if let Some(kind) = asset.attribute("type").filter(|kind| *kind != "testlib") {
                    return Err(asset.fault(unsupported(&format!("a checker of type `{kind}`"))));
                }
                problem.checker = Checker::Programs(vec![program(&folder, asset)?]);
            }
            "interactor" if asset.all("runs/run").len() > 1 => {
                return Err(asset.fault(unsupported("an interactor with several runs")));
            }
            "interactor" => problem.interactor = Some(program(&folder, asset)?),
            "validator" => problem.validators.push(program(&folder, asset)?),
            "validators" => {
                for validator in asset.all("validator") {
                    problem.validators.push(program(&folder, validator)?);
                }
            }
            "solutions" => add_solutions(asset, problem)?,
            other => return Err(asset.fault(unsupported(&format!("the asset <{other}>")))),
        }
    }
    if !problem.checker.is_custom() {
        problem.unnamed_checker = checker_in(&folder);
    }
    for own_tests in [
        "assets/checker/testset/tests/test",
        "assets/validators/validator/testset/tests/test",
    ] {
        if let Some(owner) = own_tests
            .split('/')
            .nth(1)
            .filter(|_| root.child(own_tests).is_some())
        {
            problem
                .unchecked
                .push((format!("tests of the {owner}"), "they are not run".into()));
        }
    }
    Ok(())
}

/// A resource that is marked for solutions is compiled into them, or put beside them when they run.
fn add_graders(root: Element, problem: &mut Problem) -> Result<()> {
    for file in root.all("files/resources/file") {
        if file
            .all("assets/asset")
            .iter()
            .any(|asset| asset.attribute("name") == Some("solution"))
        {
            let path = listed::inside(&problem.folder, file.required("path")?)?;
            if !path.is_file() {
                return Err(file.fault("the package lacks this file of its grader; add it"));
            }
            if file
                .attribute("location")
                .is_some_and(|it| Some(it.as_ref()) != path.file_name())
            {
                return Err(file.fault(unsupported("a grader's file with a `location`")));
            }
            if !problem.harness.drivers.contains(&path) {
                problem.harness.drivers.push(path);
            }
            problem.harness.convention = Convention::Polygon;
        }
    }
    Ok(())
}

fn source(owner: Element) -> Result<Element> {
    owner
        .child("source")
        .ok_or_else(|| owner.fault(format!("<{}> needs a <source>", owner.name())))
}

fn program(folder: &Path, owner: Element) -> Result<ProgramFile> {
    let source = source(owner)?;
    let file = listed::program(folder, source.required("path")?, Protocol::Testlib)?;
    Ok(ProgramFile {
        language: language(source),
        ..file
    })
}

/// The language of a source's `type`, where its extension would say something else.
///
/// A `.cpp` file gets none, so that it is tried under each standard that this machine's compiler has.
fn language(source: Element) -> Option<String> {
    let kind = source.attribute("type")?;
    let (language, extension) = match kind.split('.').next()? {
        "python" if kind.contains("pypy3") => ("pypy", None),
        "python" if kind.starts_with("python.2") || kind.contains("pypy2") => ("python2", None),
        "python" => ("python", Some(".py")),
        "cpp" => ("cpp", Some(".cpp")),
        "c" => ("c", Some(".c")),
        "pas" | "pascal" | "delphi" => ("pascal", Some(".pas")),
        _ => return None,
    };
    let path = source.attribute("path")?;
    extension
        .is_none_or(|extension| !path.ends_with(extension))
        .then(|| language.into())
}

fn add_solutions(solutions: Element, problem: &mut Problem) -> Result<()> {
    let mut solutions = solutions.all("solution");
    // The first right submission stands in for the reference.
    solutions.sort_by_key(|solution| solution.attribute("tag") != Some("main"));
    for solution in solutions {
        let (tag, source) = (solution.required("tag")?, source(solution)?);
        let name = source.required("path")?;
        let path = listed::inside(&problem.folder, name)?;
        match rule(tag) {
            _ if !path.is_file() => problem
                .unchecked
                .push((name.into(), "the package lacks it".into())),
            Err(reason) => problem.unchecked.push((name.into(), reason)),
            Ok(rule) => {
                problem.submissions.push(Labelled {
                    language: language(source),
                    ..Labelled::new(tag, path, rule)
                });
            }
        }
    }
    Ok(())
}

/// What a tag demands, or why a solution with it is not checked.
fn rule(tag: &str) -> Result<Rule, String> {
    Ok(match tag {
        "main" | "accepted" => Rule::requiring(&[]),
        "wrong-answer" | "presentation-error" => Rule::requiring(&[Wa, Ole]),
        "time-limit-exceeded" => Rule::requiring(&[Tle]),
        "memory-limit-exceeded" => Rule::requiring(&[Mle]),
        "runtime-error" => Rule::requiring(&[Re]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Rule::requiring(&[Tle, Mle]),
        "time-limit-exceeded-or-accepted" => Rule {
            permitted: vec![Ac, Tle],
            ..Rule::requiring(&[])
        },
        "rejected" => Rule::requiring(&[Wa, Tle, Mle, Ole, Re]),
        "failed" => return Err("it is meant to make the checker fail, which is not checked".into()),
        "do-not-run" => return Err("it is tagged do-not-run".into()),
        _ => return Err(format!("`{tag}` is not a known tag")),
    })
}
