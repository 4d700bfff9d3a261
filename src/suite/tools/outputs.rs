//! Asks the checker about an output.

use super::ProblemTools;
use crate::blob::Blob;
use crate::check::{Case, Decision};
use crate::error::{Error, Result};

impl ProblemTools<'_> {
    /// Judges an output that has no answer to be compared with. A checker program is asked twice, with the
    /// output itself for the answer and with none, and only what it accepts neither way is rejected.
    pub fn check_unanswered(&self, case: &Case, output: &Blob) -> Result<Decision> {
        if !self.problem.checker.is_custom() {
            return Ok(Decision::accepted());
        }
        let mut rejection = None;
        for answer in [output, &Blob::default()] {
            match self.check(&Case { answer, ..*case }, output) {
                Ok(decision) if decision.is_accepted() => return Ok(decision),
                Ok(decision) => rejection = rejection.or(Some(decision)),
                Err(error) if error.is_from_outside() => return Err(error),
                Err(_) => {}
            }
        }
        Ok(rejection.unwrap_or_else(Decision::accepted))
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
