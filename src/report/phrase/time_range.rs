//! The wording for the time limits under which the labels hold.

use std::time::Duration;

use super::quantities::time;
use crate::text::count;
use crate::units::seconds;
use crate::verify::{End, ProblemChecks, TimeRange};

fn limit(ms: u64) -> String {
    seconds(Duration::from_millis(ms))
}

/// The range and the suggestion, then each allowance that matters.
pub fn time_range(problem: &ProblemChecks) -> Vec<String> {
    let (Some(range), Some(limits)) = (&problem.time_limit, problem.limits) else {
        return Vec::new();
    };
    let now = limit(limits.time_ms);
    let mut lines = vec![match range.suggested_ms {
        Some(ms) => format!("time limit: {now}; suggested: {}", limit(ms)),
        None => format!("time limit: {now}"),
    }];
    lines.push(extent(range));
    if range.left_out > 0 {
        lines.push(format!(
            "that leaves out {}, skipped or failing under any limit",
            count(range.left_out, "submission")
        ));
    }
    lines.extend(range.by_allowance.iter().map(|it| {
        format!(
            "{} passes only by its allowance: it takes {}, and gets {} instead of {now}",
            it.submission,
            time(it.time_ms as f64),
            limit(it.allowed_ms)
        )
    }));
    lines
}

fn extent(range: &TimeRange) -> String {
    let shown = |end: &End| {
        let doubt = if end.at_least { "at least " } else { "" };
        format!("{doubt}{} ({})", limit(end.time_ms), end.submission)
    };
    let least = range.lower.as_ref().map_or(1, |end| end.time_ms.max(1));
    let lower = range.lower.as_ref().map_or_else(|| limit(0), shown);
    let is_open = range.lower.as_ref().is_some_and(|end| end.at_least);
    match &range.upper {
        Some(upper) if upper.time_ms <= least => format!(
            "no limit {} every label: it must reach {lower} and stay below {}",
            if upper.at_least {
                "is known to suit"
            } else {
                "suits"
            },
            shown(upper)
        ),
        Some(upper) if is_open => {
            format!(
                "the labels need a limit of {lower}, and below {}",
                shown(upper)
            )
        }
        None if is_open => format!("the labels need a limit of {lower}"),
        Some(upper) => format!("the labels hold from {lower} to {}", shown(upper)),
        None => format!("the labels hold from {lower} up; none rests on a timeout"),
    }
}

pub fn margin_warnings(problem: &ProblemChecks) -> Vec<String> {
    let margins = problem
        .time_limit
        .iter()
        .flat_map(|range| &range.narrow_margins);
    margins
        .map(|it| {
            let (name, taken, allowed) = (
                &it.submission,
                time(it.time_ms as f64),
                limit(it.allowed_ms),
            );
            let risk = match (it.must_time_out, it.at_least) {
                (false, _) => "may time out on a slower machine",
                (true, false) => "may pass on a faster machine",
                (true, true) => "may pass on a faster machine; --full times its other tests",
            };
            format!(
                "warning: a margin under 2×: {name} takes {taken} against {allowed}, and {risk}"
            )
        })
        .collect()
}
