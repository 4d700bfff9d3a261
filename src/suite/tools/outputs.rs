//! Asks the checker about an output.

use super::ProblemTools;
use crate::blob::Blob;
use crate::check::{Case, Checker, Comparison, Decision};
use crate::error::{Context, Error, Result};

impl ProblemTools<'_> {
    /// Judges an output that has no answer to be compared with. A checker program is asked twice, with the
    /// output itself for the answer and with none, and only what it accepts neither way is rejected.
    /// If it fails both ways, that is the judge's fault.
    pub fn check_unanswered(&self, case: &Case, output: &Blob) -> Result<Decision> {
        if !self.problem.checker.is_custom() {
            return Ok(Decision::accepted());
        }
        let (mut rejection, mut failure) = (None, None);
        for answer in [output, &Blob::default()] {
            match self.check(&Case { answer, ..*case }, output) {
                Ok(decision) if decision.is_accepted() => return Ok(decision),
                Ok(decision) => rejection = rejection.or(Some(decision)),
                Err(error) if error.is_from_outside() => return Err(error),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        match (rejection, failure) {
            (None, Some(failure)) => {
                Err(failure.within("with no answer to compare with (--against names a solution)"))
            }
            (rejection, _) => Ok(rejection.unwrap_or_else(Decision::accepted)),
        }
    }

    /// Judges an output of a test. A rejection counts only if the checker does not also reject an answer that
    /// is known to be a right output, or that the program printed too.
    pub fn check_answered(&self, case: &Case, is_sample: bool, output: &Blob) -> Result<Decision> {
        let (problem, decision) = (self.problem, self.check(case, output)?);
        let is_rejection = |it: &Decision| !it.is_accepted() && it.award.is_none();
        if !is_rejection(&decision) || !matches!(problem.checker, Checker::Programs(_)) {
            return Ok(decision);
        }
        let is_the_answer = || -> Result<bool> {
            let mismatch = Comparison::Lines.mismatch(case.answer, output);
            let head = case.answer.slice(0, 64).doing("read the answer")?;
            Ok(mismatch.doing("read the output")?.is_none() && !head.trim_ascii().is_empty())
        };
        let must_pass = problem.reference.is_some()
            || ((is_sample || !problem.answers_may_be_hints) && is_the_answer()?);
        if must_pass
            && let own = self.check(case, case.answer)?
            && is_rejection(&own)
        {
            return Err(Error::judge(format!(
                "the checker rejects the answer itself, so mend one of them or the checker's protocol: {}",
                own.complaint().unwrap_or_default()
            )));
        }
        Ok(decision)
    }

    pub fn check(&self, case: &Case, output: &Blob) -> Result<Decision> {
        self.checker()?
            .check(self.request, case, output, self.encoding())
    }

    /// Judges what an interactor recorded.
    pub fn check_record(&self, case: &Case, record: &Blob) -> Result<Decision> {
        let unanswered = self.problem.reference.is_none() && case.answer.size() == 0;
        if unanswered && !self.problem.checker.is_custom() && record.size() > 0 {
            return Err(Error::judge(
                "the checker has no answer to compare the interactor's record with; \
                 name a `reference`, or remove `checker`",
            ));
        }
        self.check(case, record)
    }
}
