//! The cases and subtasks of a Hydro problem, which `config.yaml` lists or the file names imply.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use super::implied::{self, Implied};
use crate::error::Result;
use crate::event::Events;
use crate::problem::listed::{self, ListedTest, unsupported};
use crate::problem::scoring::{Aggregation, Subtask};
use crate::problem::yaml::Node;
use crate::units::ByteSize;

#[derive(Default)]
pub struct Found {
    pub tests: Vec<ListedTest>,
    pub subtasks: Vec<Subtask>,
    /// The limits that all cases have.
    pub limits: Option<(Duration, ByteSize)>,
}

struct Group<'a> {
    id: usize,
    settings: Option<&'a Node>,
    /// Its type, unless its settings state one.
    usual_type: &'static str,
    /// Each case, with its settings if it is listed.
    cases: Vec<(ListedTest, Option<&'a Node>)>,
}

fn setting<'a>(settings: Option<&'a Node>, key: &str) -> Option<&'a Node> {
    settings?.get(key)
}

fn list<'a>(settings: Option<&'a Node>, key: &str) -> Result<&'a [Node]> {
    setting(settings, key).map_or(Ok(&[]), Node::items)
}

pub fn read(data: &Path, config: &Node, events: &Events) -> Result<Found> {
    let mut groups = listed_groups(data, config)?;
    if groups.iter().all(|group| group.cases.is_empty()) {
        add_implied(data, &mut groups, events)?;
    }
    let ids: Vec<usize> = groups.iter().map(|group| group.id).collect();
    let scores = shared_out(100.0, groups.iter().map(|group| group.settings))?;
    let mut found = Found::default();
    for (group, score) in groups.into_iter().zip(scores) {
        if group.cases.is_empty() {
            return Err(config.fault(format!("subtask {} has no cases", group.id)));
        }
        let tests = (found.tests.len()..).take(group.cases.len()).collect();
        let mut subtask = scored(&group, score, tests)?;
        for other in list(group.settings, "if")? {
            let id = other.count()?;
            let index = ids.iter().position(|known| *known == id);
            subtask
                .depends
                .push(index.ok_or_else(|| other.fault(format!("there is no subtask {id}")))?);
        }
        let worths = match &subtask.aggregation {
            Aggregation::Weighted(each) => each.clone(),
            _ => vec![score; group.cases.len()],
        };
        found.subtasks.push(subtask);
        for ((mut listed, case), worth) in group.cases.into_iter().zip(worths) {
            let limit = |key| {
                [case, group.settings, Some(config)]
                    .into_iter()
                    .find_map(|it| setting(it, key))
            };
            let time =
                limit("time").map_or(Ok(Duration::from_secs(1)), |time| time.duration("ms"))?;
            let memory =
                limit("memory").map_or(Ok(ByteSize::mib(256)), |memory| memory.size("MB"))?;
            if *found.limits.get_or_insert((time, memory)) != (time, memory) {
                let place = case.or(group.settings).unwrap_or(config);
                return Err(place.fault(unsupported(
                    "a `time` or `memory` that differs between cases",
                )));
            }
            // Subtasks may list the same file, and a test's name is unique.
            if found
                .tests
                .iter()
                .any(|other| other.test.name == listed.test.name)
            {
                listed.test.name = format!("{} (case {})", listed.test.name, found.tests.len() + 1);
            }
            listed.test.full_points = Some(worth);
            found.tests.push(listed);
        }
    }
    Ok(found)
}

fn scored(group: &Group, score: f64, tests: Vec<usize>) -> Result<Subtask> {
    let name = group.id.to_string();
    let cases = group.cases.iter().map(|(_, case)| *case);
    let kind = match setting(group.settings, "type") {
        Some(kind) => kind.choice(&[("sum", "sum"), ("min", "min"), ("max", "max")])?,
        None => group.usual_type,
    };
    if kind == "sum" {
        return Ok(Subtask::summed(name, tests, shared_out(score, cases)?));
    }
    for own in cases.filter_map(|case| setting(case, "score")) {
        if ![0.0, score].contains(&own.points()?) {
            return Err(own.fault(unsupported(&format!(
                "a case's own `score` in a subtask of type {kind}"
            ))));
        }
    }
    let aggregation = if kind == "max" {
        Aggregation::Max
    } else {
        Aggregation::Min
    };
    Ok(Subtask {
        aggregation,
        ..Subtask::new(name, score, tests)
    })
}

/// Each part's `score`. Those without one share what is left of `total` in whole points, the last getting more.
fn shared_out<'a>(total: f64, parts: impl Iterator<Item = Option<&'a Node>>) -> Result<Vec<f64>> {
    let stated = parts.map(|part| setting(part, "score").map_or(Ok(0.0), Node::points));
    let mut scores: Vec<f64> = stated.collect::<Result<_>>()?;
    let mut left = (total - scores.iter().sum::<f64>()).max(0.0);
    let mut open = scores.iter().filter(|score| **score == 0.0).count();
    for score in scores.iter_mut().filter(|score| **score == 0.0) {
        *score = (left / open as f64).floor();
        left -= *score;
        open -= 1;
    }
    Ok(scores)
}

fn listed_groups<'a>(data: &Path, config: &'a Node) -> Result<Vec<Group<'a>>> {
    let cases_of = |owner| -> Result<Vec<_>> {
        list(Some(owner), "cases")?
            .iter()
            .map(|case| Ok((listed_case(data, case)?, Some(case))))
            .collect()
    };
    let cases = cases_of(config)?;
    if !cases.is_empty() {
        return Ok(vec![Group {
            id: 1,
            settings: None,
            usual_type: "sum",
            cases,
        }]);
    }
    let mut groups = Vec::new();
    for (index, subtask) in list(Some(config), "subtasks")?.iter().enumerate() {
        subtask.refuse_other_keys(&["id type score if time memory cases"])?;
        let id = subtask.get("id").map_or(Ok(index + 1), Node::count)?;
        groups.push(Group {
            id,
            settings: Some(subtask),
            usual_type: "min",
            cases: cases_of(subtask)?,
        });
    }
    groups.sort_by_key(|group| group.id);
    Ok(groups)
}

fn listed_case(data: &Path, case: &Node) -> Result<ListedTest> {
    case.refuse_other_keys(&["id input output score time memory"])?;
    let file = |key| match case.get(key).map(Node::text).transpose()? {
        None | Some("" | "/dev/null") => Ok(None),
        Some(name) => listed::inside(data, name).map(Some),
    };
    let input = file("input")?;
    let name = input
        .as_deref()
        .and_then(Path::file_stem)
        .map_or("empty".into(), |stem| stem.to_string_lossy());
    Ok(ListedTest::new(name.into_owned(), input, file("output")?))
}

/// The cases whose names give no subtask are summed in subtask 1.
fn add_implied(data: &Path, groups: &mut Vec<Group>, events: &Events) -> Result<()> {
    let mut by_id: BTreeMap<usize, Group> =
        groups.drain(..).map(|group| (group.id, group)).collect();
    for Implied {
        listed, subtask, ..
    } in implied::find(data, events)?
    {
        let (id, usual_type) = subtask.map_or((1, "sum"), |id| (id, "min"));
        let group = by_id.entry(id).or_insert(Group {
            id,
            settings: None,
            usual_type,
            cases: Vec::new(),
        });
        group.cases.push((listed, None));
    }
    groups.extend(by_id.into_values());
    Ok(())
}
