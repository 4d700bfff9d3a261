//! The parts of a statement that come from the spec.

use super::constraint::readable;
use super::markup::{block, code};
use crate::blob::Blob;
use crate::problem::model::{Group, Plan, Problem, Tests};
use crate::problem::scoring::Credit;
use crate::text::Encoding;
use crate::units;

const BY_TESTS: &str = "Each passed test earns its share of the points.";

#[derive(Clone)]
pub struct Sample {
    /// The name of its test.
    pub name: String,
    pub arguments: Vec<String>,
    pub input: Blob,
    /// The answer that the statement shows, if one is known.
    pub answer: Option<Blob>,
}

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

    /// It is empty if the problem has nothing of the kind.
    pub fn markdown(self, problem: &Problem, samples: &[Sample], encoding: Encoding) -> String {
        match (self, &problem.tests) {
            (Self::Limits, _) => list(limits(problem)),
            (Self::Samples, _) => {
                let shown = (1..)
                    .zip(samples)
                    .map(|(number, it)| sample(problem, number, it, encoding));
                shown.collect::<Vec<_>>().join("\n\n")
            }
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

fn limits(problem: &Problem) -> Vec<String> {
    let mut items = Vec::new();
    if problem.time_rule.is_none() {
        items.push(format!("Time: {}", units::seconds(problem.limits.time)));
    }
    items.push(format!("Memory: {}", problem.limits.memory));
    if problem.allowances {
        items.push("Slower languages get extra time and memory.".into());
    }
    if problem.io.has_files() {
        items.push(format!(
            "Input and output: {}",
            code(&problem.io.to_string())
        ));
    }
    items
}

fn groups(plan: &Plan) -> String {
    if plan.groups.is_empty() && plan.credit == Credit::Tests {
        return BY_TESTS.into();
    }
    list(plan.groups.iter().map(|it| group(it, &plan.groups)))
}

fn group(group: &Group, all: &[Group]) -> String {
    let unit = if group.points == 1.0 {
        "point"
    } else {
        "points"
    };
    let mut item = format!("{}: {} {unit}", code(&group.name), group.points);
    if group.constraints.is_empty() {
        item += "\n  - No further constraints.";
    }
    for constraint in &group.constraints {
        item += &format!("\n  - {}", readable(constraint));
    }
    if group.credit == Credit::Tests {
        item += &format!("\n  - {BY_TESTS}");
    }
    for &other in &group.depends {
        item += &format!("\n  - It depends on {}.", code(&all[other].name));
    }
    item
}

fn sample(problem: &Problem, number: usize, sample: &Sample, encoding: Encoding) -> String {
    let shown = |blob: &Blob| block(&encoding.decode(&blob.bytes().unwrap_or_default()));
    let reader = match problem.interactor {
        Some(_) => ", which only the interactor reads",
        None => "",
    };
    let mut text = format!("Input {number}{reader}:\n\n{}", shown(&sample.input));
    if !sample.arguments.is_empty() {
        let words: Vec<String> = sample.arguments.iter().map(|word| code(word)).collect();
        text += &format!("\n\nArguments: {}", words.join(" "));
    }
    if let Some(answer) = &sample.answer {
        text += &format!("\n\nOutput {number}:\n\n{}", shown(answer));
    }
    text
}
