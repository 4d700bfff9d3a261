//! Asks the layout and the validators about an input.

use super::ProblemTools;
use crate::blob::Blob;
use crate::check::Tool;
use crate::error::{Context, Error, Result};
use crate::input::Violation;
use crate::problem::Test;

impl ProblemTools<'_> {
    pub fn validators_start_slowly(&self) -> bool {
        self.validators()
            .is_ok_and(|all| all.iter().any(Tool::starts_slowly))
    }

    /// What is wrong with an input, if anything.
    pub fn complaint(&self, input: &Blob) -> Result<Option<String>> {
        self.complaint_about(&Test {
            input: input.clone(),
            ..Test::default()
        })
    }

    /// What is wrong with a test's input, given its flags, arguments and files.
    pub fn complaint_about(&self, test: &Test) -> Result<Option<String>> {
        match self.violation(&test.input)? {
            Some(Violation::Undecided(cause)) => Err(Error::usage(cause)),
            Some(violation) => Ok(Some(violation.to_string())),
            None => self.test_complaint(test),
        }
    }

    /// As [`complaint`](Self::complaint), for an input that an earlier release has checked without a
    /// limit on its work.
    pub fn stored_complaint(&self, input: &Blob) -> Result<Option<String>> {
        match self.violation(input)? {
            Some(violation @ Violation::At { .. }) => Ok(Some(violation.to_string())),
            _ => self.validators_complaint(input),
        }
    }

    fn violation(&self, input: &Blob) -> Result<Option<Violation>> {
        let Some(format) = &self.problem.format else {
            return Ok(None);
        };
        Ok(format
            .validate(&input.bytes().doing("read the input")?)
            .err())
    }

    /// As [`complaint`](Self::complaint), for an input that is known to fit the layout.
    pub fn validators_complaint(&self, input: &Blob) -> Result<Option<String>> {
        self.test_complaint(&Test {
            input: input.clone(),
            ..Test::default()
        })
    }

    /// What the validators say of a test, given its flags, arguments and files.
    fn test_complaint(&self, test: &Test) -> Result<Option<String>> {
        for (index, validator) in self.validators()?.iter().enumerate() {
            let flags = test
                .validator_flags
                .get(index)
                .map_or(&[][..], Vec::as_slice);
            // Only the ICPC format has validators that expect the solution's arguments.
            let passed_on = if self.problem.is_legal.is_some() {
                &test.arguments[..]
            } else {
                &[]
            };
            let arguments = [flags, passed_on].concat();
            let complaint =
                validator.validate(self.request, &test.input, &arguments, &test.working_files)?;
            if complaint.is_some() {
                return Ok(complaint);
            }
        }
        Ok(None)
    }
}
