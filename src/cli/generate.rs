//! `hideseek gen`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output::{self, Plain};
use crate::course::ProblemSet;
use crate::engine::Request;
use crate::error::{Error, Exit, Result};
use crate::problem::{Problem, Tests};
use crate::suite::{self, ProblemTools};
use crate::text::count;

#[derive(clap::Args)]
pub struct Arguments {
    /// Problems, folders of problems or assignments [default: this folder]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Write nothing, and fail if the stored data differs
    #[arg(long)]
    check: bool,
    /// Use this folder; several problems each get a folder in it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: Plain,
}

#[derive(Default, Serialize)]
pub struct Generated {
    problem: String,
    folder: String,
    tests: usize,
    written: usize,
    removed: usize,
    drift: Vec<String>,
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Exit> {
    arguments.output.check_paths()?;
    let set = ProblemSet::named_or_here(request, &arguments.problems)?;
    let (ids, mut seen) = (set.ids(), HashSet::new());
    if let Some(id) = ids
        .iter()
        .find(|id| arguments.out.is_some() && !seen.insert(*id))
    {
        return Err(Error::usage(format!(
            "two problems have the id `{id}`, and would share a folder in --out; rename one"
        )));
    }
    let (mut exit, mut results) = (Exit::Success, Vec::new());
    for member in set.members.iter() {
        let out = arguments.out.as_ref().map(|out| match set.members.len() {
            1 => out.clone(),
            _ => out.join(member.id()),
        });
        let generated = |problem: Problem| {
            // A contest may mix our problems with those of other judges.
            if !set.is_single && matches!(problem.tests, Tests::Given { .. }) {
                let id = &problem.id;
                request
                    .events
                    .warn(format!("{id}: left out, as its tests are read in place"));
                return Ok(None);
            }
            let generated = generate(request, &problem, out.as_deref(), arguments.check);
            generated
                .map(Some)
                .map_err(|error| error.within(member.id()))
        };
        match member.load(request).and_then(generated) {
            Ok(result) => results.extend(result),
            Err(error) => exit = exit.max(output::complain(&error)),
        }
    }
    if results.iter().any(|result| !result.drift.is_empty()) {
        exit = exit.max(Exit::Rejected);
    }
    let body = serde_json::json!({"results": results});
    arguments
        .output
        .emit("gen", &body, || {
            results.iter().map(Generated::describe).collect()
        })
        .map(|()| exit)
}

pub fn generate(
    request: &Request,
    problem: &Problem,
    out: Option<&Path>,
    check: bool,
) -> Result<Generated> {
    let Tests::Planned(plan) = &problem.tests else {
        return Err(Error::usage(
            "its tests are read in place; only a problem.toml has data to generate",
        ));
    };
    if problem.reference.is_none() && problem.interactor.is_none() {
        return Err(Error::usage(format!(
            "`gen` needs a solution to write the answers; set `reference` in {}",
            plan.spec.display()
        )));
    }
    let folder = out.unwrap_or(&plan.folder);
    let mut tools = ProblemTools::new(request, problem);
    tools.is_writing_data = !check;
    let faults = suite::seeding_faults(&tools, plan)?;
    if check && !faults.is_empty() {
        return Err(Error::rejected(faults.join("\n")));
    }
    for fault in faults {
        request.events.warn(format!("{}: {fault}", problem.id));
    }
    let older = check.then(|| suite::older_stored_tests(&tools, plan, folder));
    let made = match older.transpose()?.flatten() {
        Some(older) => suite::agreed(&tools, plan, older)?,
        None => suite::make(&tools, plan)?,
    };
    let mut result = Generated {
        problem: problem.id.clone(),
        tests: made.tests.len(),
        ..Generated::default()
    };
    if check {
        result.drift = suite::drift(&tools, &made, folder)?;
    } else {
        let changes = suite::store(&made, folder, &request.events)?;
        (result.written, result.removed) = (changes.written, changes.removed);
    }
    Ok(Generated {
        folder: suite::shown_folder(folder),
        ..result
    })
}

impl Generated {
    pub fn describe(&self) -> String {
        let Self {
            problem, folder, ..
        } = self;
        let tests = count(self.tests, "test");
        match (&self.drift[..], self.written + self.removed) {
            ([], 0) => format!("{problem}: {tests} in {folder}, all current\n"),
            ([], _) => format!(
                "{problem}: {tests} in {folder} ({} written, {} removed)\n",
                count(self.written, "file"),
                self.removed
            ),
            (drift, _) => {
                let faults: String = drift
                    .iter()
                    .take(20)
                    .map(|fault| format!("  {fault}\n"))
                    .collect();
                let more = if drift.len() > 20 {
                    format!("  ... and {} more\n", drift.len() - 20)
                } else {
                    String::new()
                };
                format!("{problem}: {folder} is not current; run `hideseek gen`\n{faults}{more}")
            }
        }
    }
}
