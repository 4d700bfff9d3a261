//! The tests that a command judges with, taken once.

use std::path::Path;

use super::libraries::changed_library;
use super::made_from::made_from;
use super::make::make;
use super::manifest::{GeneratedTests, Manifest};
use super::store::{has_data, shown_folder};
use super::tools::ProblemTools;
use crate::error::{Context, Error, Exit, Result};
use crate::hash::{Hash, key_of};
use crate::input::GENERATOR_VERSION;
use crate::name_filter::NameFilter;
use crate::parallel;
use crate::problem::{Credit, Plan, Scoring, Subtask, Test, Tests, listed};

pub struct Suite {
    pub tests: Vec<Test>,
    pub scoring: Scoring,
    /// The hash of all its tests, which tells whether two gradings can be compared.
    pub hash: Hash,
}

impl Suite {
    /// An imported problem's tests; else the stored ones if they are current and whole; else new ones.
    pub fn open(tools: &ProblemTools) -> Result<Self> {
        Self::with_samples(tools)?.answered(tools)
    }

    /// The test of this name, else all that the glob matches.
    pub fn open_only(tools: &ProblemTools, filter: &NameFilter) -> Result<Self> {
        Self::with_samples(tools)?.only(filter)?.answered(tools)
    }

    fn answered(self, tools: &ProblemTools) -> Result<Self> {
        let lacking = Vec::from_iter(
            self.tests
                .iter()
                .filter_map(|test| test.lacks_answer.clone()),
        );
        if lacking.is_empty() {
            return Ok(self);
        }
        Err(Error::usage(format!(
            "{}: no answer for {}; add each one's answer, or choose other tests with `grade --test`",
            tools.problem.id,
            listed(&lacking)
        )))
    }

    fn with_samples(tools: &ProblemTools) -> Result<Self> {
        let mut suite = Self::as_stated(tools)?;
        let Some(samples) = &tools.problem.samples else {
            return Ok(suite);
        };
        if let Some(idle) = samples
            .iter()
            .find(|it| !suite.tests.iter().any(|test| is_matched(it, test)))
        {
            return Err(Error::usage(format!(
                "no test of {} matches `{}` in `samples`; its first test is called `{}`",
                tools.problem.id, idle.pattern, suite.tests[0].name
            )));
        }
        for test in &mut suite.tests {
            test.sample = samples.iter().any(|filter| is_matched(filter, test));
        }
        Self::new(suite.tests, suite.scoring)
    }

    fn as_stated(tools: &ProblemTools) -> Result<Self> {
        let plan = match &tools.problem.tests {
            Tests::Planned(plan) => plan,
            Tests::Given { tests, scoring } => {
                let tidy = |test: &Test| {
                    test.tidied(tools.encoding())
                        .doing(&format!("read the test {}", test.name))
                };
                return Self::new(parallel::map(tests, tidy)?, scoring.clone());
            }
        };
        if let Some(stored) = stored_tests(tools, plan)? {
            return Self::of(plan, stored);
        }
        // A spec that only gives limits to somebody's own tests has nothing that a reference would add.
        let is_complete = plan.layout.is_none()
            && plan.generators.is_empty()
            && plan.pinned.iter().all(|case| case.output.is_some())
            && plan.pinned.iter().any(|case| !case.sample);
        if !tools.can_answer() && !is_complete {
            tools
                .request
                .events
                .warn("the problem has no `reference`, so only the cases with an `output` are run");
        }
        // A problem at odds with itself must not look like a rejected submission.
        let as_the_judges = |error: Error| {
            if error.exit == Exit::Rejected {
                Error::judge(error.message)
            } else {
                error
            }
        };
        Self::of(plan, make(tools, plan).map_err(as_the_judges)?)
    }

    pub fn of(plan: &Plan, mut made: GeneratedTests) -> Result<Self> {
        for test in &mut made.tests {
            if let Some(invocation) = plan.invocation(&test.name) {
                test.invoke_with(invocation);
            }
        }
        let entries = &made.manifest.tests;
        let mut subtasks = Vec::new();
        for group in &plan.groups {
            let tests: Vec<usize> = (0..entries.len())
                .filter(|&test| entries[test].groups.contains(&group.name))
                .collect();
            if tests.is_empty() {
                return Err(Error::usage(format!(
                    "no test belongs to the group `{}`; pin one, or loosen its constraints",
                    group.name
                )));
            }
            subtasks.push(Subtask {
                depends: group.depends.clone(),
                ..group
                    .credit
                    .subtask(group.name.clone(), group.points, tests)
            });
        }
        let scoring = match plan.credit {
            _ if !subtasks.is_empty() => Scoring::Subtasks(subtasks),
            Credit::All => Scoring::PassFail,
            Credit::Tests => Scoring::PerTest,
        };
        Self::new(made.tests, scoring)
    }

    pub fn new(tests: Vec<Test>, scoring: Scoring) -> Result<Self> {
        if tests.is_empty() {
            return Err(Error::usage("the problem has no tests"));
        }
        let hash_of = |test: &Test| {
            let hash = test
                .input
                .hash()
                .and(test.answer.hash())
                .and_then(|_| key_of(test));
            hash.doing(&format!("read the test {}", test.name))
        };
        let hashes: Vec<Hash> = parallel::map(&tests, hash_of)?;
        Ok(Self {
            hash: key_of(&hashes).doing("read the tests")?,
            tests,
            scoring,
        })
    }

    fn only(mut self, filter: &NameFilter) -> Result<Self> {
        let pattern = &*filter.pattern;
        let is_exact = self.tests.iter().any(|test| test.name == pattern);
        let is_chosen = |test: &Test| match is_exact {
            true => test.name == pattern,
            false => is_matched(filter, test),
        };
        if !self.tests.iter().any(is_chosen) {
            let near =
                crate::text::nearest(pattern, self.tests.iter().map(|test| test.name.as_str()));
            let cure = near.map_or("`--verbose` lists them".into(), |near| {
                format!("did you mean `{near}`?")
            });
            return Err(Error::usage(format!(
                "there is no test `{pattern}`; {cure}"
            )));
        }
        self.tests.retain(is_chosen);
        let scoring = match self.scoring.credits_single_tests() {
            true => Scoring::PerTest,
            false => Scoring::PassFail,
        };
        Ok(Self { scoring, ..self })
    }
}

fn is_matched(filter: &NameFilter, test: &Test) -> bool {
    let short = test.name.strip_prefix("case-");
    filter.matches(&test.name) || short.is_some_and(|name| filter.matches(name))
}

/// The stored tests, if an earlier generator made them from this very problem and they are whole.
/// They are what is graded with, so they are what is checked.
pub fn older_stored_tests(
    tools: &ProblemTools,
    plan: &Plan,
    folder: &Path,
) -> Result<Option<GeneratedTests>> {
    let made_from = made_from(tools, plan)?;
    let is_older = |it: &Manifest| it.generator < GENERATOR_VERSION && it.made_from == made_from;
    let manifest = Manifest::read(folder).ok().filter(is_older);
    Ok(manifest.and_then(|manifest| manifest.load(folder).ok()))
}

/// Whether `gen` has written this very problem's tests. Their files are not read.
pub fn has_current_data(tools: &ProblemTools, plan: &Plan) -> bool {
    let stored = Manifest::read(&plan.folder).ok();
    stored.is_some_and(|it| made_from(tools, plan).is_ok_and(|now| it.made_from == now))
}

/// What `gen` wrote, unless there is nothing or it cannot be used.
fn stored_tests(tools: &ProblemTools, plan: &Plan) -> Result<Option<GeneratedTests>> {
    if !has_data(&plan.folder) {
        return Ok(None);
    }
    let made_from = made_from(tools, plan)?;
    let stored = match Manifest::read(&plan.folder) {
        Ok(manifest) if manifest.made_from != made_from => {
            Err("it was made from another version of the problem".into())
        }
        Ok(manifest) => match changed_library(tools, &manifest.libraries)? {
            Some(change) => Err(change),
            None => manifest.load(&plan.folder),
        },
        Err(cause) => Err(cause),
    };
    let warn = |cause: &String| {
        let folder = shown_folder(&plan.folder);
        tools.request.events.warn(format!(
            "not using the test data in {folder}: {cause}; `hideseek gen` renews it"
        ));
    };
    Ok(stored.inspect_err(warn).ok())
}
