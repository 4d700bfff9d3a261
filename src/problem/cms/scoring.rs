//! The score type of a CMS task, and the subtasks that `score_type_parameters` lists.

use regex_automata::dfa::{Automaton, dense};
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input};

use crate::error::Result;
use crate::problem::Problem;
use crate::problem::listed::unsupported;
use crate::problem::scoring::{Aggregation, Scoring, Subtask};
use crate::problem::yaml::Node;

/// task-maker writes `task.yaml` from this file, in which the standard streams are the default.
pub const ORIGINAL: &str = "task.yaml.orig";

/// `planned` are the subtasks of the generation plan, and `count` is the number of tests.
pub fn read(
    settings: &Node,
    planned: Vec<Subtask>,
    count: usize,
    problem: &Problem,
) -> Result<Scoring> {
    let whole = |points| vec![Subtask::new("tests".into(), points, (0..count).collect())];
    let kind = settings.get("score_type");
    let by_task_maker = [ORIGINAL, "gen/cases.gen"]
        .iter()
        .any(|it| problem.folder.join(it).is_file());
    // task-maker sums the tests of a lone subtask, where CMS takes their minimum.
    let mut is_summed = planned.is_empty() || (planned.len() == 1 && by_task_maker);
    let mut subtasks = match settings.get("score_type_parameters") {
        Some(groups) if groups.is_list() => {
            is_summed = false;
            listed_subtasks(groups, count)?
        }
        Some(each) => {
            is_summed = true;
            whole(each.points()? * count as f64)
        }
        None if planned.is_empty() => whole(
            settings
                .get("total_value")
                .map_or(Ok(100.0), Node::points)?,
        ),
        None => planned,
    };
    let aggregation = match kind.map(Node::text).transpose()? {
        None if is_summed => Aggregation::Mean,
        Some("Sum" | "sum") => Aggregation::Mean,
        // Without a checker no output is partly right, and all or nothing lets a lost subtask end early.
        None | Some("GroupMin" | "min" | "GroupMul") if !problem.checker.is_custom() => {
            Aggregation::AllOrNothing
        }
        None | Some("GroupMin" | "min") => Aggregation::Min,
        Some("GroupMul") => Aggregation::Product,
        Some(other) => {
            return Err(settings.fault(unsupported(&format!("the score type `{other}`"))));
        }
    };
    for subtask in &mut subtasks {
        if subtask.tests.is_empty() && subtask.points > 0.0 {
            return Err(settings.fault(format!("subtask {} has points but no tests", subtask.name)));
        }
        subtask.aggregation = aggregation.clone();
    }
    Ok(Scoring::Subtasks(subtasks))
}

/// Each subtask has its points, and either takes a number of tests in turn or picks them by a pattern
/// or by their names.
fn listed_subtasks(groups: &Node, count: usize) -> Result<Vec<Subtask>> {
    let (mut subtasks, mut next) = (Vec::new(), 0);
    for group in groups.items()? {
        let (points, members) = match (
            group.items(),
            group.get("max_score"),
            group.get("testcases"),
        ) {
            (Ok([points, members]), ..) => (points, members),
            (_, Some(points), Some(members)) => {
                group.refuse_other_keys(&["max_score testcases always_show_testcases"])?;
                (points, members)
            }
            _ => {
                let feature = "a subtask that is neither [points, tests] nor a map with `max_score` and `testcases`";
                return Err(group.fault(unsupported(feature)));
            }
        };
        let tests = if members.is_list() {
            let names = members.items()?.iter();
            names
                .map(|name| named_test(name, count))
                .collect::<Result<_>>()?
        } else if members.is_quoted() || members.count().is_err() || is_test_name(members.text()?) {
            matching_tests(members, count)?
        } else {
            let first = next;
            next += members.count()?;
            if next > count {
                return Err(members.fault(format!(
                    "the subtasks hold more tests than the {count} there are"
                )));
            }
            (first..next).collect()
        };
        subtasks.push(Subtask::new(
            (subtasks.len() + 1).to_string(),
            points.points()?,
            tests,
        ));
    }
    Ok(subtasks)
}

fn named_test(name: &Node, count: usize) -> Result<usize> {
    let text = name.text()?;
    let test = text
        .parse()
        .ok()
        .filter(|&test: &usize| test < count && format!("{test:03}") == text);
    test.ok_or_else(|| {
        name.fault(format!(
            "there is no test `{text}`; they are named 000, 001 and so on"
        ))
    })
}

fn is_test_name(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0')
}

/// CMS names its tests 000, 001 and so on, and matches a pattern from the start of the name.
fn matching_tests(pattern: &Node, count: usize) -> Result<Vec<usize>> {
    const MOST_BYTES: Option<usize> = Some(8 << 20);
    let automaton = dense::Builder::new()
        .syntax(syntax::Config::new().unicode(false).utf8(false))
        .configure(
            dense::Config::new()
                .dfa_size_limit(MOST_BYTES)
                .determinize_size_limit(MOST_BYTES),
        )
        .build(pattern.text()?)
        .map_err(|_| pattern.fault(unsupported("this pattern of test names")))?;
    let matches = |test: &usize| {
        let name = format!("{test:03}");
        automaton
            .try_search_fwd(&Input::new(&name).anchored(Anchored::Yes))
            .is_ok_and(|end| end.is_some())
    };
    Ok((0..count).filter(matches).collect())
}
