//! `hideseek list`

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::output::{self, Plain};
use crate::course::{Assignment, Member, ProblemSet};
use crate::engine::Request;
use crate::error::{Exit, Result};
use crate::problem::{Location, Problem, Storage, embedded, local_problems};
use crate::suite::ProblemTools;
use crate::{report, text, units, verify};

#[derive(clap::Args)]
pub struct Arguments {
    /// Problems, folders of problems or assignments [default: those here, and the built-in ones]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    #[command(flatten)]
    output: Plain,
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Exit> {
    arguments.output.check_paths()?;
    let members = match &arguments.problems[..] {
        [] => at_hand(request)?,
        names => ProblemSet::named(request, names)?.members,
    };
    let (mut exit, mut rows, mut summaries) = (Exit::Success, Vec::new(), Vec::new());
    for member in members {
        let problem = match member.load(request) {
            Ok(problem) => problem,
            Err(error) => {
                exit = exit.max(output::complain(&error));
                continue;
            }
        };
        let gaps = verify::gaps(&ProblemTools::new(request, &problem));
        let mut summary = summary(&problem);
        summary["lacks"] = json!(gaps);
        summaries.push(summary);
        let (limits, place) = (limits(&problem), place(&problem));
        let cells = [
            problem.id,
            problem.title,
            limits,
            place,
            report::lacks(&gaps),
        ];
        rows.push(
            cells
                .map(|cell| text::visible(cell.as_bytes(), 300))
                .to_vec(),
        );
    }
    let body = json!({"problems": summaries});
    arguments
        .output
        .emit("list", &body, || report::table(&rows))?;
    Ok(exit)
}

/// Those in this folder, else those of the nearest `problems/`; and then the built-in ones.
fn at_hand(request: &Request) -> Result<Vec<Member>> {
    let mut members = match ProblemSet::named_or_here(request, &[]) {
        Ok(here) => here.members,
        Err(error) if Assignment::file_at(Path::new(".")).is_some() => return Err(error),
        Err(_) => local_problems().into_iter().map(Member::Plain).collect(),
    };
    let taken = Vec::from_iter(members.iter().map(Member::id));
    let built_in = embedded::ids().filter(|id| !taken.iter().any(|other| other == id));
    members.extend(built_in.map(Location::Embedded).map(Member::Plain));
    Ok(members)
}

pub fn limits(problem: &Problem) -> String {
    let time = if problem.time_rule.is_some() {
        "derived time".into()
    } else {
        units::seconds(problem.limits.time)
    };
    format!("{time}, {}", problem.limits.memory)
}

fn place(problem: &Problem) -> String {
    if matches!(problem.storage, Storage::Embedded { .. }) {
        "built in".into()
    } else {
        problem
            .folder
            .components()
            .collect::<PathBuf>()
            .display()
            .to_string()
    }
}

pub fn summary(problem: &Problem) -> Value {
    let time = problem
        .time_rule
        .is_none()
        .then_some(problem.limits.time.as_millis() as u64);
    let limits = json!({"time_ms": time, "memory_kib": problem.limits.memory.as_kib()});
    json!({"id": problem.id, "title": problem.title, "limits": limits, "source": place(problem)})
}
