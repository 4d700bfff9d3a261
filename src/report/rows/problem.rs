//! One problem, and how the class did on it.

use super::work::{NOT_FOUND, NOT_HANDED_IN, WorkRow};
use crate::course::CourseProblem;
use crate::problem::Verdict;
use crate::report::phrase;

pub struct ProblemRow<'a> {
    pub name: &'a str,
    pub title: String,
    /// `40 points`.
    pub worth: String,
    /// `1 s, 256 MB`, or blank if nothing was handed in.
    pub limits: String,
    verdicts: Vec<Verdict>,
    /// The rest of the students, counted by why they have no verdict.
    others: [(usize, &'static str); 3],
}

impl<'a> ProblemRow<'a> {
    pub(super) fn of(problem: &'a CourseProblem, work: &[&WorkRow]) -> Self {
        let results = || work.iter().filter_map(|it| it.result);
        let absent = || work.iter().filter(|it| it.result.is_none());
        let open = results().filter(|it| it.verdict.is_none()).count();
        let unsure = absent().filter(|it| it.points.is_none()).count();
        let limits = results().next().map(|it| phrase::limits(it.own_limits()));
        Self {
            name: &problem.name,
            title: phrase::problem(&problem.name, &problem.title),
            worth: phrase::worth(problem.points),
            limits: limits.unwrap_or_default(),
            verdicts: work.iter().filter_map(|it| it.verdict).collect(),
            others: [
                (open, "without a verdict"),
                (absent().count() - unsure, NOT_HANDED_IN),
                (unsure, NOT_FOUND),
            ],
        }
    }

    /// `3 AC, 1 WA, 2 not handed in`.
    pub fn counts(&self, show: fn(Verdict) -> String) -> String {
        let mut counts = phrase::verdict_counts(self.verdicts.iter().copied(), show);
        let others = self.others.iter().filter(|(number, _)| *number > 0);
        counts.extend(others.map(|(number, what)| format!("{number} {what}")));
        counts.join(", ")
    }
}
