//! Decides whether an output is right: comparisons, checker protocols and diffs.

mod compare;
mod cursor;
mod diff;
mod interaction;
mod tool;

use serde::{Deserialize, Serialize};

pub use compare::Comparison;
pub use interaction::{Interaction, interact};
pub use tool::{Protocol, Tool, last_lines};

use crate::blob::Blob;
use crate::error::{Context, Error, Result};
use crate::program::Host;
use crate::text;

/// What a checker is told about a test.
pub struct Case<'a> {
    pub input: &'a Blob,
    pub answer: &'a Blob,
    /// The test's output validator flags, in an ICPC package.
    pub flags: &'a [String],
    /// The points that a testlib checker gives a wholly right output.
    pub full_points: Option<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    Accepted(Option<Score>),
    Wrong {
        message: String,
        diff: String,
        /// What a partly right output earns.
        award: Option<Score>,
    },
}

impl Decision {
    fn wrong(message: String) -> Self {
        Self::Wrong { message, diff: String::new(), award: None }
    }
}

/// What a Kattis checker awards.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    Points(f64),
    /// A part, from 0 to 1, of what the test is worth.
    Share(f64),
}

/// Given input and output: an error for a bad input, else whether the output is right.
pub type BuiltinCheck = fn(&[u8], &[u8]) -> Result<Result<(), String>, String>;

/// `P` is a path in a problem's description, and a [`Tool`] once it is built.
#[derive(Debug, Clone)]
pub enum Checker<P = Tool> {
    Compare(Comparison),
    /// The ICPC default output validator, which each test's flags configure.
    IcpcDefault,
    Builtin(BuiltinCheck),
    /// All of them must accept.
    Programs(Vec<P>),
}

impl<P> Checker<P> {
    pub fn try_map<Q>(&self, build: impl Fn(&P) -> Result<Q>) -> Result<Checker<Q>> {
        Ok(match self {
            Self::Compare(comparison) => Checker::Compare(*comparison),
            Self::IcpcDefault => Checker::IcpcDefault,
            Self::Builtin(check) => Checker::Builtin(*check),
            Self::Programs(programs) => Checker::Programs(programs.iter().map(build).collect::<Result<_>>()?),
        })
    }

    /// Whether it may accept other outputs than the answer.
    pub fn is_custom(&self) -> bool {
        matches!(self, Self::Builtin(_) | Self::Programs(_))
    }
}

impl Checker {
    pub fn check(&self, host: &Host, case: &Case, output: &Blob) -> Result<Decision> {
        const READING: &str = "read the test or the output";
        let decision = match self {
            Self::Compare(comparison) => return compare(*comparison, case.answer, output).doing(READING),
            Self::IcpcDefault => {
                let comparison = Comparison::from_icpc_flags(case.flags).map_err(Error::judge)?;
                return compare(comparison, case.answer, output).doing(READING);
            }
            Self::Builtin(check) => {
                match check(&case.input.bytes().doing(READING)?, &output.bytes().doing(READING)?) {
                    Ok(Ok(())) => Decision::Accepted(None),
                    Ok(Err(reason)) => Decision::wrong(text::visible(reason.as_bytes(), 200)),
                    Err(cause) => {
                        return Err(Error::judge(format!(
                            "the built-in checker cannot read the input: {cause}"
                        )));
                    }
                }
            }
            Self::Programs(tools) => {
                tools.iter().try_fold(Decision::Accepted(None), |so_far, tool| match so_far {
                    Decision::Accepted(_) => tool.check(host, case, output),
                    wrong => Ok(wrong),
                })?
            }
        };
        Ok(match decision {
            Decision::Wrong { message, award, .. } => {
                Decision::Wrong { message, award, diff: diff::heads(case.answer, output).doing(READING)? }
            }
            accepted => accepted,
        })
    }
}

fn compare(comparison: Comparison, answer: &Blob, output: &Blob) -> std::io::Result<Decision> {
    let Some(mismatch) = comparison.mismatch(answer, output)? else { return Ok(Decision::Accepted(None)) };
    let (message, diff) = diff::explain(comparison, answer, output, mismatch)?;
    Ok(Decision::Wrong { message, diff, award: None })
}
