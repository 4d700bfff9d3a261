//! Reads the tests of the validators and the checker.

use super::ProblemTools;
use crate::blob::Blob;
use crate::error::{Context, Error, Result};
use crate::problem::{Test, Tests, ValidatorTest, Validity, typed_input};

impl ProblemTools<'_> {
    /// The test, and the output to check with it unless its input is the invalid part.
    pub fn open_validator_test(&self, files: &ValidatorTest) -> Result<(Test, Option<Blob>)> {
        let lacking =
            |ending: &str| Error::rejected(format!("there is no {}.{ending}", files.settings.name));
        let saved = Test {
            input: files.read("in")?.ok_or_else(|| lacking("in"))?,
            ..files.settings.clone()
        };
        if files.validity == Validity::InvalidInput {
            // Its line ends may be the very fault.
            let input = saved.input.clone();
            return Ok((
                Test {
                    input,
                    ..self.as_typed(&saved)?
                },
                None,
            ));
        }
        if self.problem.interactor.is_some() {
            return Err(Error::rejected(
                "an interactive problem has no output to check; add a wrong solution instead",
            ));
        }
        let output = files.read("out")?.ok_or_else(|| lacking("out"))?;
        let answer = match files.read("ans")? {
            Some(answer) => answer,
            None if self.problem.reference.is_some() => {
                self.answer(&self.as_typed(&saved)?.input)?
            }
            None => return Err(lacking("ans")),
        };
        Ok((self.as_typed(&Test { answer, ..saved })?, Some(output)))
    }

    /// The test without the traces of an editor, as the problem's other tests are.
    pub fn as_typed(&self, saved: &Test) -> Result<Test> {
        let doing = format!("read the test {}", saved.name);
        let mut test = saved.tidied(self.encoding()).doing(&doing)?;
        if matches!(self.problem.tests, Tests::Planned(_)) {
            let text = self.encoding().decode(&test.input.bytes().doing(&doing)?);
            test.input = typed_input(&text, None).unwrap_or_default().into();
        }
        Ok(test)
    }
}
