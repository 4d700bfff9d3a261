//! Turns subtasks into the tree of a legacy package, which problemtools and DOMjudge must score alike.
//!
//! No group there can require another, so the required tests are repeated in it. And DOMjudge scores a folder
//! of tests as all or nothing, so a test with points of its own gets a folder of its own.

use super::folder::{Folder, TESTS_ALONE, refusal, samples_and_secret, ungrouped};
use super::names;
use crate::error::{Error, Result};
use crate::problem::{Aggregation, Credit, Scoring, Subtask, Test, Verdict, rounded};
use crate::suite::Suite;

/// It holds tests or groups, never both.
#[derive(Default)]
pub struct Group {
    name: String,
    /// The subtask whose constraints its tests meet.
    subtask: Option<String>,
    points: f64,
    rule: Rule,
    pub tests: Vec<usize>,
    pub scores_tests: bool,
    groups: Vec<Group>,
}

/// How a group's score follows from those of its members.
#[derive(Clone, Copy, Default, PartialEq)]
enum Rule {
    /// It is accepted only if all of them are. The others need just one.
    #[default]
    Min,
    Mean,
    Sum,
    Max,
}

pub struct Tree {
    /// The groups `sample`, which may be empty, and `secret`.
    sample: Group,
    secret: Group,
    is_scored: bool,
    /// The output validator writes each test's score.
    has_shares: bool,
}

struct Builder<'a> {
    suite: &'a Suite,
    has_shares: bool,
}

impl Tree {
    pub fn new(suite: &Suite, has_shares: bool) -> Result<Self> {
        let is_plain = |test: &&Test| test.arguments.is_empty() && test.working_files.is_empty();
        if let Some(test) = suite.tests.iter().find(|test| !is_plain(test)) {
            return Err(Error::usage(format!(
                "the test {} gives a solution arguments or files, which the legacy format cannot; use `--to icpc`",
                test.name
            )));
        }
        let builder = Builder { suite, has_shares };
        let (samples, hidden) = samples_and_secret(suite);
        let all = Vec::from_iter(0..suite.tests.len());
        let secret = match &suite.scoring {
            Scoring::PassFail => builder.all_of("secret", &hidden, 0.0),
            Scoring::PerTest => {
                builder.secret(&[Credit::Tests.subtask("all".into(), 100.0, all)])?
            }
            Scoring::Subtasks(subtasks) => builder.secret(subtasks)?,
            Scoring::Legacy(_) | Scoring::Modern(_) => unreachable!("a package is not exported"),
        };
        Ok(Self {
            // A statement shows only the samples that lie directly in this folder.
            sample: Group::of_tests("sample", &samples, 0.0),
            secret,
            is_scored: suite.scoring != Scoring::PassFail,
            has_shares,
        })
    }

    pub fn folders(&self, has_dialogues: bool) -> Vec<Folder> {
        let settings = format!(
            "on_reject: continue\ngrader_flags: first_error ignore_sample\nrange: 0 {}\n",
            self.secret.points
        );
        let mut folders = Vec::from_iter(self.is_scored.then(|| Folder {
            path: "data".into(),
            settings,
            ..Folder::default()
        }));
        if has_dialogues || !self.sample.tests.is_empty() {
            self.add_folders(&mut folders, &self.sample, "data/sample".into(), None);
        }
        self.add_folders(&mut folders, &self.secret, "data/secret".into(), None);
        folders
    }

    fn add_folders(
        &self,
        folders: &mut Vec<Folder>,
        group: &Group,
        path: String,
        subtask: Option<&String>,
    ) {
        let subtask = group.subtask.as_ref().or(subtask);
        folders.push(Folder {
            path: path.clone(),
            subtask: subtask.cloned(),
            tests: group.tests.clone(),
            settings: if self.is_scored {
                group.settings()
            } else {
                String::new()
            },
            scores_tests: group.scores_tests,
            worth: self.has_shares.then_some(group.points),
        });
        for (position, inner) in group.groups.iter().enumerate() {
            let name = names::numbered(position, group.groups.len(), &inner.name);
            self.add_folders(folders, inner, format!("{path}/{name}"), subtask);
        }
    }

    /// The verdict that problemtools gives a submission. `judge` finds that of a group of tests.
    pub fn verdict(&self, judge: &impl Fn(&Group) -> Result<Verdict>) -> Result<Verdict> {
        if self.is_scored || self.sample.tests.is_empty() {
            return self.secret.verdict(judge);
        }
        match judge(&self.sample)? {
            Verdict::Ac => self.secret.verdict(judge),
            failure => Ok(failure),
        }
    }
}

impl Group {
    fn of_tests(name: &str, tests: &[usize], points: f64) -> Self {
        Self {
            name: name.into(),
            points,
            tests: tests.into(),
            ..Self::default()
        }
    }

    fn of_groups(name: &str, rule: Rule, groups: Vec<Self>, points: f64) -> Self {
        Self {
            rule,
            groups,
            ..Self::of_tests(name, &[], points)
        }
    }

    fn settings(&self) -> String {
        let flags = match self.rule {
            Rule::Min => "min",
            Rule::Mean => "accept_if_any_accepted avg",
            Rule::Sum => "accept_if_any_accepted sum",
            Rule::Max => "accept_if_any_accepted max",
        };
        // With `break`, DOMjudge settles a score at the first failure, even one that still earns points.
        let is_strict = (self.groups.iter().chain([self])).all(|it| it.rule == Rule::Min);
        let on_reject = if is_strict { "break" } else { "continue" };
        let points = self.points;
        format!(
            "on_reject: {on_reject}\ngrader_flags: first_error {flags}\naccept_score: {points}\nrange: 0 {points}\n"
        )
    }

    fn verdict(&self, judge: &impl Fn(&Self) -> Result<Verdict>) -> Result<Verdict> {
        if self.groups.is_empty() {
            return judge(self);
        }
        let mut first = None;
        for group in &self.groups {
            let verdict = group.verdict(judge)?;
            let is_decisive = (verdict == Verdict::Ac) != (self.rule == Rule::Min);
            if is_decisive {
                return Ok(verdict);
            }
            first.get_or_insert(verdict);
        }
        Ok(first.unwrap_or(Verdict::Ac))
    }
}

impl Builder<'_> {
    fn secret(&self, subtasks: &[Subtask]) -> Result<Group> {
        let groups = subtasks.iter().map(|it| self.subtask(it, subtasks));
        let mut groups = groups.collect::<Result<Vec<_>>>()?;
        let others = ungrouped(self.suite, subtasks);
        groups.extend((!others.is_empty()).then(|| self.all_of("ungrouped", &others, 0.0)));
        let total = rounded(groups.iter().map(|it| it.points).sum());
        Ok(Group::of_groups("secret", Rule::Sum, groups, total))
    }

    fn subtask(&self, subtask: &Subtask, all: &[Subtask]) -> Result<Group> {
        let Subtask { name, tests, .. } = subtask;
        // problemtools keeps six decimals, and a score must stay within its group's range.
        let points = (subtask.points * 1e6).round() / 1e6;
        let each = |rule, worth: &dyn Fn(usize) -> f64| {
            let scored = |(position, &test)| Group {
                scores_tests: self.has_shares,
                ..single(test, worth(position))
            };
            Group::of_groups(
                name,
                rule,
                tests.iter().enumerate().map(scored).collect(),
                points,
            )
        };
        let mut own = match &subtask.aggregation {
            _ if tests.is_empty() => return Err(refusal(subtask, "has no tests", TESTS_ALONE)),
            Aggregation::Min if self.has_shares => each(Rule::Min, &|_| points),
            Aggregation::Product if self.has_shares => {
                return Err(refusal(
                    subtask,
                    "multiplies the shares of its tests",
                    TESTS_ALONE,
                ));
            }
            Aggregation::AllOrNothing | Aggregation::Min | Aggregation::Product => {
                self.all_of(name, tests, points)
            }
            Aggregation::Weighted(weights) if weights.iter().any(|it| *it != weights[0]) => {
                let total: f64 = weights.iter().sum();
                each(Rule::Sum, &|position| {
                    (points * weights[position] / total * 1e6 + 1e-3).floor() / 1e6
                })
            }
            Aggregation::Mean | Aggregation::Weighted(_) => each(Rule::Mean, &|_| points),
            Aggregation::Max => each(Rule::Max, &|_| points),
        };
        own.subtask = Some(name.clone());
        let mut required = subtask.required_tests(all);
        if own.rule == Rule::Min && !self.has_shares {
            tests.iter().for_each(|test| _ = required.remove(test));
        }
        if required.is_empty() {
            return Ok(own);
        }
        // They stand apart, since they need not meet this group's constraints.
        let required = self.all_of("required", &Vec::from_iter(required), points);
        Ok(Group::of_groups(
            name,
            Rule::Min,
            vec![required, own],
            points,
        ))
    }

    /// All or nothing. Arguments go by folder, and DOMjudge overlooks a rejection among tests that got scores.
    fn all_of(&self, name: &str, tests: &[usize], points: f64) -> Group {
        let is_alike =
            |&test: &usize| share_arguments(&self.suite.tests[test], &self.suite.tests[tests[0]]);
        if !self.has_shares && tests.iter().all(is_alike) {
            return Group::of_tests(name, tests, points);
        }
        let singles = tests.iter().map(|&test| single(test, points));
        Group::of_groups(name, Rule::Min, singles.collect(), points)
    }
}

/// Contestants see the names of groups, and that of a test may spell out its input.
fn single(test: usize, points: f64) -> Group {
    Group::of_tests("test", &[test], points)
}

/// Whether two tests can lie in one folder.
pub fn share_arguments(a: &Test, b: &Test) -> bool {
    (&a.validator_flags, &a.checker_flags, a.full_points)
        == (&b.validator_flags, &b.checker_flags, b.full_points)
}
