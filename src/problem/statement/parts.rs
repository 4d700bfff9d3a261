//! The parts of a statement that come from the spec.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::constraint::readable;
use super::markup::{block, code};
use crate::engine::Language;
use crate::problem::model::{Group, Plan, Problem, Test, Tests};
use crate::problem::scoring::{Credit, Scoring};
use crate::sandbox::Limits;
use crate::units::{self, ByteSize};

const BY_TESTS: &str = "Each passed test earns its share of the points.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Layout,
    Constraints,
    Groups,
    Limits,
    Samples,
}

impl Part {
    pub const ALL: [Self; 5] = [
        Self::Layout,
        Self::Constraints,
        Self::Groups,
        Self::Limits,
        Self::Samples,
    ];

    /// What its placeholder is called.
    pub fn name(self) -> &'static str {
        match self {
            Self::Layout => "layout",
            Self::Constraints => "constraints",
            Self::Groups => "groups",
            Self::Limits => "limits",
            Self::Samples => "samples",
        }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Layout => "Input",
            Self::Constraints => "Constraints",
            Self::Groups => "Scoring",
            Self::Limits => "Limits",
            Self::Samples => "Samples",
        }
    }

    /// It is empty if the spec has nothing of the kind, and for the samples, which take more than the spec.
    pub fn markdown(self, problem: &Problem) -> String {
        match (self, &problem.tests) {
            (Self::Limits, _) => stated_limits(problem),
            (Self::Samples, _) => String::new(),
            // It is the layout of the tests, which the solver of an interactive problem never reads.
            (Self::Layout, _) if problem.interactor.is_some() => String::new(),
            (Self::Groups, Tests::Given { tests, scoring }) => given_groups(tests, scoring),
            (_, Tests::Given { .. }) => String::new(),
            (Self::Layout, Tests::Planned(plan)) => plan
                .layout
                .as_deref()
                .map(|text| block(text.trim()))
                .unwrap_or_default(),
            (Self::Constraints, Tests::Planned(plan)) => {
                list(plan.constraints.iter().map(|text| readable(text)))
            }
            (Self::Groups, Tests::Planned(plan)) => groups(plan),
        }
    }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    let lines: Vec<String> = items.into_iter().map(|item| format!("- {item}")).collect();
    lines.join("\n")
}

/// The limits as far as the problem states them.
fn stated_limits(problem: &Problem) -> String {
    let time = problem.time_rule.is_none().then_some(problem.limits.time);
    let allowances =
        (problem.allowances).then(|| "Slower languages get extra time and memory.".into());
    limits(problem, time, problem.limits.memory, allowances)
}

/// The limits that a judge applies, with those of each of its `languages` that gets more.
pub fn applied_limits(problem: &Problem, base: Limits, languages: &[Arc<Language>]) -> String {
    let mut names_by_limits: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for language in languages.iter().filter(|_| problem.allowances) {
        if let Some(more) = language.allowance.map(|it| it.apply(base)) {
            let names = names_by_limits.entry((more.time, more.memory)).or_default();
            names.push(&language.name);
        }
    }
    let sentences = names_by_limits.into_iter().map(|((time, memory), names)| {
        format!("{}: {}, {memory}.", names.join(", "), units::seconds(time))
    });
    let each = Vec::from_iter(sentences).join(" ");
    let allowances = (!each.is_empty()).then(|| format!("Slower languages get more. {each}"));
    limits(problem, Some(base.time), base.memory, allowances)
}

fn limits(
    problem: &Problem,
    time: Option<Duration>,
    memory: ByteSize,
    allowances: Option<String>,
) -> String {
    let mut items = Vec::from_iter(time.map(|time| format!("Time: {}", units::seconds(time))));
    items.push(format!("Memory: {memory}"));
    items.extend(allowances);
    if problem.io.has_files() {
        items.push(format!(
            "Input and output: {}",
            code(&problem.io.to_string())
        ));
    }
    list(items)
}

/// An imported problem says what its groups are worth, but not what they hold.
fn given_groups(tests: &[Test], scoring: &Scoring) -> String {
    if *scoring == Scoring::PerTest {
        return BY_TESTS.into();
    }
    let groups = scoring.tally(&[]).map(|it| it.groups).unwrap_or_default();
    // Some formats make a group of each test, and a hidden test's name may spell out its input.
    let hidden: HashSet<&str> = (tests.iter().filter(|test| !test.sample))
        .map(|test| test.name.as_str())
        .collect();
    let scored = (1..).zip(groups).filter(|(_, it)| it.max_score > 0.0);
    list(
        scored.map(|(number, group)| match hidden.contains(&*group.name) {
            true => worth(&number.to_string(), group.max_score),
            false => worth(&group.name, group.max_score),
        }),
    )
}

fn worth(name: &str, points: f64) -> String {
    let unit = if points == 1.0 { "point" } else { "points" };
    format!("{}: {points} {unit}", code(name))
}

fn groups(plan: &Plan) -> String {
    if plan.groups.is_empty() && plan.credit == Credit::Tests {
        return BY_TESTS.into();
    }
    list(plan.groups.iter().map(|it| group(it, &plan.groups)))
}

fn group(group: &Group, all: &[Group]) -> String {
    let mut item = worth(&group.name, group.points);
    let mut lines = match &group.about {
        Some(about) => vec![about.trim().replace('\n', "\n    ")],
        None => Vec::from_iter(group.constraints.iter().map(|it| readable(it))),
    };
    if lines.is_empty() {
        lines.push("No further constraints.".into());
    }
    item.extend(lines.iter().map(|line| format!("\n  - {line}")));
    if group.credit == Credit::Tests {
        item += &format!("\n  - {BY_TESTS}");
    }
    for &other in &group.depends {
        item += &format!("\n  - It depends on {}.", code(&all[other].name));
    }
    item
}
