//! Runs the checks of each problem in their order.

use super::options::Options;
use super::record::{Check, ProblemChecks, Status};
use super::{gaps, labels, material, validator_tests};
use crate::check::Checker;
use crate::engine::Request;
use crate::error::Result;
use crate::judge::{Judge, Submission, derive_time_limit};
use crate::problem::{Problem, Tests, Validity};
use crate::suite::{self, ProblemTools, Suite};

/// Deals the checks of all problems out to the shards in turn.
pub struct Verifier<'a> {
    pub request: &'a Request,
    pub options: &'a Options,
    /// How many checks have been dealt out so far.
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
            Check::elsewhere(name)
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
                let tools = ProblemTools::new(self.request, &problem);
                report.lacks = gaps::gaps(&tools);
                if let Err(error) = self.check_all(&tools, &mut report) {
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
        let options = self.options;
        let unchecked = problem
            .unchecked
            .iter()
            .filter(|(file, _)| options.covers(file));
        checks
            .extend(unchecked.map(|(file, reason)| Check::unchecked(file, reason, options.strict)));
        // A shard needs only some of the programs, and learns which as the checks are dealt out.
        if options.shard.is_none() {
            build_programs(tools, options);
        }
        let suite = match &problem.tests {
            Tests::Given { .. } => {
                let suite = Suite::open(tools)?;
                checks.push(self.shared("data", || material::given_data(tools, &suite)));
                suite
            }
            Tests::Planned(plan) => {
                checks.push(self.shared("samples", || material::samples(tools, plan)));
                let made = match suite::older_stored_tests(tools, plan, &plan.folder)? {
                    Some(older) => older,
                    None => suite::make_unchecked(tools, plan)?,
                };
                checks.push(self.shared("data", || material::generated_data(tools, plan, &made)));
                Suite::of(plan, made)?
            }
        };
        material::warn_of_ungrouped_tests(tools, &suite);
        material::warn_of_the_statement(tools);
        if problem.interactor.is_none() {
            checks.push(self.shared("checker", || material::checker(tools, &suite)));
        }
        for validity in Validity::ALL {
            if problem
                .validator_tests
                .iter()
                .any(|it| it.validity == validity)
            {
                let check = || validator_tests::check(tools, validity, options.strict);
                checks.push(self.shared(validity.folder(), check));
            }
        }
        let judge = Judge::new(tools, derive_time_limit(tools)?)?;
        (report.suite_hash, report.limits) = (judge.suite_hash(&suite), Some(judge.limits.into()));
        let reference = labels::reference_submission(tools)?.map(|it| it.name);
        let mut names = reference
            .iter()
            .chain(problem.submissions.iter().map(|it| &it.name));
        report.partial = names.any(|name| !options.covers(name));
        checks.extend(labels::check(&judge, &suite, options, || self.owns_next())?);
        Ok(())
    }
}

/// Builds the programs of all checks side by side, since most checks alone would leave workers idle.
fn build_programs(tools: &ProblemTools, options: &Options) {
    let problem = tools.problem;
    let checkers = match &problem.checker {
        Checker::Programs(files) => &files[..],
        _ => &[],
    };
    let judging = problem
        .validators
        .iter()
        .chain(checkers)
        .chain(&problem.interactor)
        .map(|file| tools.source(&file.path, file.language.as_deref()));
    let reference = labels::reference_submission(tools).ok().flatten();
    let solutions = reference
        .into_iter()
        .chain(problem.submissions.iter().map(Submission::labelled))
        .filter(|submission| options.covers(&submission.name))
        .map(|submission| submission.source(tools));
    // A source that cannot be read is reported by the check that needs it.
    tools
        .request
        .build_ahead(judging.chain(solutions).flatten());
}
