//! Judges one output with whatever checker the problem has.

use super::compare::Comparison;
use super::decision::{Case, Decision, Ruling};
use super::diff;
use super::matcher::Matcher;
use super::tool::Tool;
use crate::blob::Blob;
use crate::engine::Request;
use crate::error::{Context, Error, Result, own_result};
use crate::text::{self, Encoding};
use crate::transcode;

/// Completes "cannot ..." in an error.
const READING: &str = "read the test or the output";

/// Given input and output: an error for a bad input, else whether the output is right.
pub type BuiltinCheck = fn(&[u8], &[u8]) -> Result<Result<(), String>, String>;

/// `P` is a path in a problem's description, and a [`Tool`] once it is built.
#[derive(Debug, Clone)]
pub enum Checker<P = Tool> {
    Compare(Comparison),
    Match(Matcher),
    /// The ICPC default output validator, which each test's flags configure.
    IcpcDefault,
    /// The text is a C++ output validator that decides in the same way.
    Builtin(BuiltinCheck, Option<&'static str>),
    /// All of them must accept.
    Programs(Vec<P>),
}

impl<P> Checker<P> {
    pub fn try_map<Q>(&self, build: impl Fn(&P) -> Result<Q>) -> Result<Checker<Q>> {
        Ok(match self {
            Self::Compare(comparison) => Checker::Compare(*comparison),
            Self::Match(matcher) => Checker::Match(*matcher),
            Self::IcpcDefault => Checker::IcpcDefault,
            Self::Builtin(check, standalone) => Checker::Builtin(*check, *standalone),
            Self::Programs(programs) => {
                Checker::Programs(programs.iter().map(build).collect::<Result<_>>()?)
            }
        })
    }

    pub fn programs(&self) -> &[P] {
        match self {
            Self::Programs(programs) => programs,
            _ => &[],
        }
    }

    /// Whether an answer only describes the right outputs, and need not be one.
    pub fn takes_patterns(&self) -> bool {
        matches!(self, Self::Match(Matcher::Contains | Matcher::Regex))
    }

    /// Whether it may accept other outputs than the answer.
    pub fn is_custom(&self) -> bool {
        matches!(self, Self::Builtin(..) | Self::Programs(_))
    }
}

impl Checker {
    /// Tells it from every checker but one that differs only in its programs.
    pub fn kind(&self) -> String {
        match self {
            Self::Compare(comparison) => format!("{comparison:?}"),
            Self::Match(matcher) => format!("{matcher:?}"),
            Self::IcpcDefault => "icpc".into(),
            Self::Builtin(..) => "builtin".into(),
            Self::Programs(_) => "programs".into(),
        }
    }

    /// Judges the bytes as they are. If that rejects, and only one of answer and output is UTF-8, the
    /// other is converted from `encoding` and they are judged again.
    pub fn check(
        &self,
        request: &Request,
        case: &Case,
        output: &Blob,
        encoding: Encoding,
    ) -> Result<Decision> {
        let as_they_are = self.check_bytes(request, case, output);
        if as_they_are.as_ref().is_ok_and(Decision::is_accepted) {
            return as_they_are;
        }
        if case.saved_answer.is_some() && case.saved_answer == Some(output.hash().doing(READING)?) {
            return self.check_bytes(request, case, case.answer);
        }
        let is_utf8 = |blob| transcode::is_utf8(blob).doing(READING);
        let converted = |blob: &Blob| -> Result<Blob> {
            Ok(transcode::to_utf8(blob, encoding)
                .doing(READING)?
                .unwrap_or_else(|| blob.clone()))
        };
        let as_text = match (is_utf8(case.answer)?, is_utf8(output)?) {
            (false, true) => self.check_bytes(
                request,
                &Case {
                    answer: &converted(case.answer)?,
                    ..*case
                },
                output,
            ),
            (true, false) => self.check_bytes(request, case, &converted(output)?),
            _ => return as_they_are,
        };
        // Stray bytes in an output are best shown as they were printed.
        let shows_bytes = is_utf8(case.answer)? && !encoding.is_stated();
        match own_result(as_text)? {
            Ok(decision) if decision.is_accepted() || !shows_bytes => Ok(decision),
            _ => as_they_are,
        }
    }

    fn check_bytes(&self, request: &Request, case: &Case, output: &Blob) -> Result<Decision> {
        let mut decision = match self {
            Self::Compare(comparison) => {
                return compare(*comparison, case.answer, output).doing(READING);
            }
            Self::IcpcDefault => {
                let comparison = Comparison::from_icpc_flags(case.flags).map_err(Error::judge)?;
                return compare(comparison, case.answer, output).doing(READING);
            }
            Self::Match(matcher) => {
                let (answer, output) = (
                    case.answer.bytes().doing(READING)?,
                    output.bytes().doing(READING)?,
                );
                matcher
                    .complaint(&answer, &output)?
                    .map_or_else(Decision::accepted, Decision::wrong)
            }
            Self::Builtin(check, _) => ask_builtin(*check, case.input, output)?,
            Self::Programs(tools) => ask_programs(tools, request, case, output)?,
        };
        if let Ruling::Wrong { diff, .. } = &mut decision.ruling {
            *diff = diff::heads(case.answer, output).doing(READING)?;
        }
        Ok(decision)
    }
}

fn compare(comparison: Comparison, answer: &Blob, output: &Blob) -> std::io::Result<Decision> {
    if output.is_known_to_equal(answer) {
        return Ok(Decision::accepted());
    }
    let Some(mismatch) = comparison.mismatch(answer, output)? else {
        return Ok(Decision::accepted());
    };
    let (message, diff) = diff::explain(comparison, answer, output, mismatch)?;
    Ok(Ruling::Wrong { message, diff }.into())
}

fn ask_builtin(check: BuiltinCheck, input: &Blob, output: &Blob) -> Result<Decision> {
    match check(
        &input.bytes().doing(READING)?,
        &output.bytes().doing(READING)?,
    ) {
        Ok(Ok(())) => Ok(Decision::accepted()),
        Ok(Err(reason)) => Ok(Decision::wrong(text::visible(reason.as_bytes(), 200))),
        Err(cause) => Err(Error::judge(format!(
            "the built-in checker cannot read the input: {cause}"
        ))),
    }
}

/// The first rejection, else the last program's decision.
fn ask_programs(tools: &[Tool], request: &Request, case: &Case, output: &Blob) -> Result<Decision> {
    let mut decision = Decision::accepted();
    for tool in tools {
        decision = tool.check(request, case, output)?;
        if !decision.is_accepted() {
            break;
        }
    }
    Ok(decision)
}
