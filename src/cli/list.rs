//! `hideseek list`

use serde_json::{Value, json};

use super::output::{self, Plain};
use crate::engine::Request;
use crate::error::{Exit, Result};
use crate::problem::{Location, Problem, Storage, embedded, local_problems};
use crate::{report, units};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    output: Plain,
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Exit> {
    arguments.output.check_paths()?;
    let mut locations = local_problems();
    let local: Vec<String> = locations.iter().map(Location::id).collect();
    locations.extend(
        embedded::ids()
            .filter(|id| !local.iter().any(|other| other == id))
            .map(Location::Embedded),
    );
    let (mut exit, mut problems) = (Exit::Success, Vec::new());
    for location in locations {
        match location.load(request) {
            Ok(problem) => problems.push(problem),
            Err(error) => exit = exit.max(output::complain(&error)),
        }
    }
    let row = |problem: &Problem| {
        vec![
            problem.id.clone(),
            problem.title.clone(),
            limits(problem),
            place(problem),
        ]
    };
    let body = json!({"problems": problems.iter().map(summary).collect::<Vec<_>>()});
    arguments
        .output
        .emit("list", &body, || {
            report::table(&problems.iter().map(row).collect::<Vec<_>>())
        })
        .map(|()| exit)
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
        problem.folder.display().to_string()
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
