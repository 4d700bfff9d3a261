//! A problem's tests: planned, made, stored and found again.

mod drift;
mod make;
mod manifest;
mod store;
mod tools;

pub use drift::drift;
pub use make::{disagreements, generated_input, make, make_unchecked, stream};
pub use store::{has_data, shown_folder, store};
pub use tools::ProblemTools;

use rayon::prelude::*;

use crate::blob::Hasher;
use crate::error::{Context, Error, Exit, Result};
use crate::problem::{Plan, Reference, Scoring, Subtask, Test, Tests};
use crate::program::Entry;
use make::GeneratedTests;
use manifest::Manifest;

pub struct Suite {
    pub tests: Vec<Test>,
    pub scoring: Scoring,
    /// Of the names, inputs and answers, in order.
    pub hash: String,
    _cached: Option<Entry>,
}

impl Suite {
    /// The stored tests if they are current and whole, else tests made in the cache.
    pub fn open(tools: &ProblemTools) -> Result<Self> {
        let plan = match &tools.problem.tests {
            Tests::Given { tests, scoring } => {
                let tidy = |test: &Test| {
                    test.tidied(tools.encoding())
                        .doing(&format!("read the test {}", test.name))
                };
                return Self::new(
                    tests.par_iter().map(tidy).collect::<Result<_>>()?,
                    scoring.clone(),
                );
            }
            Tests::Planned(plan) => plan,
        };
        let made_from = make::made_from(tools, plan)?;
        if has_data(&plan.folder) {
            let stored = Manifest::read(&plan.folder).and_then(|manifest| {
                if manifest.made_from == made_from {
                    manifest.load(&plan.folder)
                } else {
                    Err("it was made from another version of the problem".into())
                }
            });
            match stored {
                Ok(made) => return Self::of(plan, made),
                Err(cause) => tools.host.events.warn(format!(
                    "not using the test data in {}: {cause}; `hideseek gen` renews it",
                    shown_folder(&plan.folder)
                )),
            }
        }
        let mut key = Hasher::default();
        key.add("tests")
            .add(&made_from)
            .add(crate::input::GENERATOR_VERSION.to_le_bytes());
        if let Some(Reference::Builtin(builtin)) = &tools.problem.reference {
            key.add(builtin.source);
        }
        if tools.problem.reference.is_none() && tools.problem.interactor.is_none() {
            tools
                .host
                .events
                .warn("the problem has no `reference`, so only the cases with an `output` are run");
        }
        let entry = tools.host.cache.get_or_put(key.finish(), |folder| {
            // A jury at odds with itself must not look like a rejected submission.
            let ours = |error: Error| {
                if error.exit == Exit::Rejected {
                    Error::judge(error.message)
                } else {
                    error
                }
            };
            store(&make(tools, plan).map_err(ours)?, folder).map(drop)
        })?;
        let made = Manifest::read(&entry.path)
            .and_then(|manifest| manifest.load(&entry.path))
            .doing("read the cached tests")?;
        Ok(Self {
            _cached: Some(entry),
            ..Self::of(plan, made)?
        })
    }

    pub fn of(plan: &Plan, made: GeneratedTests) -> Result<Self> {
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
            subtasks.push(Subtask::new(group.name.clone(), group.points, tests));
        }
        Self::new(
            made.tests,
            if subtasks.is_empty() {
                Scoring::PassFail
            } else {
                Scoring::Subtasks(subtasks)
            },
        )
    }

    pub fn new(tests: Vec<Test>, scoring: Scoring) -> Result<Self> {
        if tests.is_empty() {
            return Err(Error::usage("the problem has no tests"));
        }
        let mut hasher = Hasher::default();
        for test in &tests {
            hasher.add(&test.name);
            for blob in [&test.input, &test.answer] {
                hasher.add(
                    blob.hash()
                        .doing(&format!("read the test {}", test.name))?
                        .as_bytes(),
                );
            }
        }
        Ok(Self {
            tests,
            scoring,
            hash: hasher.finish().to_string(),
            _cached: None,
        })
    }

    /// Keeps one test, for a replay.
    pub fn only(self, name: &str) -> Result<Self> {
        let is_it =
            |test: &&Test| test.name == name || test.name.strip_prefix("case-") == Some(name);
        let Some(test) = self
            .tests
            .iter()
            .find(|test| test.name == name)
            .or_else(|| self.tests.iter().find(is_it))
        else {
            let near = crate::text::nearest(name, self.tests.iter().map(|test| test.name.as_str()));
            let cure = near.map_or("`--verbose` lists them".into(), |near| {
                format!("did you mean `{near}`?")
            });
            return Err(Error::usage(format!("there is no test `{name}`; {cure}")));
        };
        Ok(Self {
            tests: vec![test.clone()],
            scoring: Scoring::PassFail,
            ..self
        })
    }
}
