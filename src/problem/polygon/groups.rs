//! The points of a Polygon testset's tests and groups.

use super::xml::Element;
use crate::error::Result;
use crate::problem::listed::unsupported;
use crate::problem::scoring::{Aggregation, Scoring, Subtask};

pub fn scoring(testset: Element, tests: &[Element]) -> Result<Scoring> {
    let declared = testset.all("groups/group");
    // Tests may name groups that are not declared, or none at all. Those tests earn their own points.
    let mut names: Vec<Option<&str>> = declared
        .iter()
        .map(|group| group.required("name").map(Some))
        .collect::<Result<_>>()?;
    for name in tests.iter().map(|test| test.attribute("group")) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let mut subtasks = Vec::new();
    for (index, &name) in names.iter().enumerate() {
        let members: Vec<usize> = (0..tests.len())
            .filter(|&it| tests[it].attribute("group") == name)
            .collect();
        let points = members
            .iter()
            .map(|&test| Ok(tests[test].points()?.unwrap_or(0.0)));
        let points = points.collect::<Result<_>>()?;
        let mut subtask = Subtask::summed(name.unwrap_or("tests").into(), members, points);
        if let Some(&group) = declared.get(index) {
            apply_group(group, &names, &mut subtask)?;
        }
        subtasks.push(subtask);
    }
    let has_points = subtasks.iter().any(|subtask| subtask.points > 0.0);
    Ok(if has_points {
        Scoring::Subtasks(subtasks)
    } else {
        Scoring::PassFail
    })
}

fn apply_group(group: Element, names: &[Option<&str>], subtask: &mut Subtask) -> Result<()> {
    let stated = group.points()?.filter(|points| *points > 0.0);
    match group.attribute("points-policy").unwrap_or("each-test") {
        "complete-group" => {
            subtask.aggregation = Aggregation::AllOrNothing;
            subtask.points = stated.unwrap_or(subtask.points);
        }
        "each-test" => {
            if let Some(points) = stated.filter(|_| subtask.points == 0.0) {
                (subtask.aggregation, subtask.points) = (Aggregation::Mean, points);
            }
        }
        other => return Err(group.fault(unsupported(&format!("the points policy `{other}`")))),
    }
    if subtask.tests.is_empty() && subtask.points > 0.0 {
        return Err(group.fault(format!(
            "the group `{}` has points but no tests",
            subtask.name
        )));
    }
    for dependency in group.all("dependencies/dependency") {
        let name = dependency.required("group")?;
        let index = names.iter().position(|known| *known == Some(name));
        subtask
            .depends
            .push(index.ok_or_else(|| dependency.fault(format!("there is no group `{name}`")))?);
    }
    Ok(())
}
