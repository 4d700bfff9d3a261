//! The CI checks of a problem: spec, samples, data, checker, reference and labelled submissions.

mod labels;
mod material;
mod record;

pub use labels::reference_submission;
pub use material::warn_of_a_lax_checker;
pub use record::{Check, ProblemChecks, Status, Verification};

use crate::error::{Error, Exit, Result};
use crate::judge::{ELSEWHERE, Judge, Shard, derive_time_limit};
use crate::problem::{Problem, Tests};
use crate::program::Host;
use crate::suite::{self, ProblemTools, Suite};
use crate::text;

#[derive(Clone, Copy)]
pub struct Options {
    /// What cannot be checked here fails instead of being skipped.
    pub strict: bool,
    /// Run every test, also after a label is proved.
    pub full: bool,
    pub shard: Option<Shard>,
}

impl Check {
    fn new(name: &str, status: Status, message: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            status,
            message: message.into(),
            file: None,
            result: None,
        }
    }

    fn unchecked(name: &str, reason: &str, options: Options) -> Self {
        Self::new(
            name,
            if options.strict {
                Status::Failed
            } else {
                Status::Skipped
            },
            reason,
        )
    }

    fn of_error(name: &str, error: Error) -> Self {
        let status = match error.exit {
            Exit::Judge => Status::Error,
            Exit::Usage => Status::Unreadable,
            Exit::Interrupted => Status::Skipped,
            Exit::Rejected | Exit::Success => Status::Failed,
        };
        Self::new(name, status, error.message)
    }

    /// Passes with `summary` if there is no fault.
    fn of_faults(name: &str, summary: String, faults: Result<Vec<String>>) -> Self {
        const SHOWN: usize = 20;
        match faults {
            Err(error) => Self::of_error(name, error),
            Ok(faults) if faults.is_empty() => Self::new(name, Status::Passed, summary),
            Ok(faults) if faults.len() > SHOWN => Self::new(
                name,
                Status::Failed,
                format!(
                    "{}\n... and {} more",
                    faults[..SHOWN].join("\n"),
                    faults.len() - SHOWN
                ),
            ),
            Ok(faults) => Self::new(name, Status::Failed, faults.join("\n")),
        }
    }
}

/// Deals the checks of all problems out to the shards in turn.
pub struct Verifier<'a> {
    pub host: &'a Host,
    pub options: Options,
    pub dealt: usize,
}

impl Verifier<'_> {
    fn owns_next(&mut self) -> bool {
        self.dealt += 1;
        self.options
            .shard
            .is_none_or(|shard| shard.owns(self.dealt - 1))
    }

    fn shared(&mut self, name: &str, check: impl FnOnce() -> Check) -> Check {
        if self.owns_next() {
            check()
        } else {
            Check::new(name, Status::Skipped, ELSEWHERE)
        }
    }

    pub fn verify(&mut self, id: String, problem: Result<Problem>) -> ProblemChecks {
        let mut report = ProblemChecks {
            problem: id,
            ..ProblemChecks::default()
        };
        match problem {
            Err(error) => report.checks.push(Check::of_error("spec", error)),
            Ok(problem) => {
                report.title.clone_from(&problem.title);
                if let Err(error) =
                    self.check_all(&ProblemTools::new(self.host, &problem), &mut report)
                {
                    report.checks.push(Check::of_error("tests", error));
                }
                if let Tests::Planned(plan) = &problem.tests {
                    for check in report
                        .checks
                        .iter_mut()
                        .filter(|check| check.file.is_none())
                    {
                        check.file = Some(plan.spec.to_string_lossy().into());
                    }
                }
            }
        }
        report
    }

    fn check_all(&mut self, tools: &ProblemTools, report: &mut ProblemChecks) -> Result<()> {
        let (problem, checks) = (tools.problem, &mut report.checks);
        checks.push(Check::new("spec", Status::Passed, ""));
        checks.extend(
            problem
                .unchecked
                .iter()
                .map(|(file, reason)| Check::unchecked(file, reason, self.options)),
        );
        let suite = match &problem.tests {
            Tests::Given { .. } => {
                let suite = Suite::open(tools)?;
                checks.push(self.shared("data", || material::given_data(tools, &suite)));
                suite
            }
            Tests::Planned(plan) => {
                checks.push(self.shared("samples", || material::samples(tools, plan)));
                let made = suite::make_unchecked(tools, plan)?;
                let tests = text::count(made.tests.len(), "test");
                checks.push(self.shared("data", || match suite::has_data(&plan.folder) {
                    true => {
                        let cure = format!(
                            "run `hideseek gen` to renew {}",
                            suite::shown_folder(&plan.folder)
                        );
                        let faults = suite::drift(tools, &made, &plan.folder);
                        let mut check =
                            Check::of_faults("data", format!("{tests}, valid and current"), faults);
                        if check.status == Status::Failed {
                            check.message += &format!("\n{cure}");
                        }
                        check
                    }
                    false => Check::new(
                        "data",
                        Status::Passed,
                        format!("{tests}, valid; none are stored"),
                    ),
                }));
                Suite::of(plan, made)?
            }
        };
        material::warn_of_ungrouped_tests(tools, &suite);
        if problem.interactor.is_none() {
            checks.push(self.shared("checker", || material::checker(tools, &suite)));
        }
        let judge = Judge::new(tools, derive_time_limit(tools)?)?;
        (report.suite_hash, report.limits) = (judge.suite_hash(&suite), Some(judge.limits.into()));
        let options = self.options;
        checks.extend(labels::check(&judge, &suite, options, || self.owns_next())?);
        Ok(())
    }
}
