//! The problem's own programs, and what their exit codes mean under the testlib and Kattis protocols.

use std::ffi::OsString;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Case, Decision, Score, compare};
use crate::blob::{Blob, Hash};
use crate::error::{Error, Result};
use crate::program::{Host, Program};
use crate::sandbox::{Command, Lease, Limits, Run};
use crate::text;

const FEEDBACK: &str = "feedback/";

/// How the program is called and what its exit code means.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Exit code 0 accepts and 1 rejects.
    #[default]
    Testlib,
    /// Exit code 42 accepts and 43 rejects.
    Kattis,
    /// A checker prints a score from 0 to 1.
    Cms,
}

/// A checker, interactor, validator, generator or reference. Any fault of it is the judge's.
pub struct Tool {
    pub program: Program,
    pub source_hash: Hash,
    pub protocol: Protocol,
    /// Such as "the checker check.cpp".
    pub role: String,
    pub limits: Limits,
}

impl Tool {
    pub fn command(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Command {
        self.program.command(&self.limits, arguments)
    }

    fn fault(&self, cause: &str, run: &Run) -> Error {
        let said = text::visible_lines(last_lines(&run.stderr, 3), 3, 200);
        Error::judge(format!("{} {cause}{}{said}", self.role, if said.is_empty() { "" } else { ": " }))
    }

    /// The exit code of a run that ended in an orderly way.
    fn exit_code(&self, run: &Run) -> Result<i32> {
        match run.exit_code(&self.limits) {
            // Runtimes exit with 1 or 2 on an uncaught error, and with 0 if it was in another thread.
            // None of those may pass for a verdict.
            Ok(0..=2) if self.program.crashed(&run.stderr) => Err(self.fault("crashed", run)),
            code => code.map_err(|cause| self.fault(&cause, run)),
        }
    }

    /// What a generator or reference prints.
    pub fn produce(&self, host: &Host, arguments: &[String], input: &Blob) -> Result<Blob> {
        let run = host.sandbox.lease()?.run(&self.command(arguments), input, &self.limits)?;
        self.succeeded(&run).map(|()| run.stdout)
    }

    pub fn succeeded(&self, run: &Run) -> Result<()> {
        match self.exit_code(run)? {
            0 => Ok(()),
            code => Err(self.fault(&format!("exited with code {code}"), run)),
        }
    }

    /// An input validator's complaint, if it has one.
    pub fn validate(&self, host: &Host, input: &Blob, flags: &[String]) -> Result<Option<String>> {
        let run = host.sandbox.lease()?.run(&self.command(flags), input, &self.limits)?;
        let valid = if self.protocol == Protocol::Kattis { 42 } else { 0 };
        // Validators commonly reject by failing an assertion, so that is no fault. But to run out of
        // stack or memory is one, or it would quietly drop the largest tests.
        if let Some(stop) = run.exceeded(&self.limits) {
            return Err(self.fault(&stop.describe(&self.limits), &run));
        }
        let overflows = ["RecursionError", "StackOverflowError", "Maximum call stack"];
        let overflowed =
            overflows.iter().any(|sign| memchr::memmem::find(&run.stderr, sign.as_bytes()).is_some());
        if overflowed || run.ending.is_bad_access() || self.program.ran_out_of_memory(&run.stderr) {
            return Err(self.fault(&format!("crashed ({})", run.ending), &run));
        }
        let said = if run.stderr.is_empty() {
            run.stdout.slice(0, 1024).unwrap_or_default()
        } else {
            run.stderr.clone()
        };
        let said = text::visible_lines(last_lines(&said, 1), 1, 200);
        Ok((run.exit_code(&self.limits) != Ok(valid)).then(|| {
            if said.is_empty() {
                format!("{} {}", self.role, run.ending)
            } else {
                format!("{}: {said}", self.role)
            }
        }))
    }

    pub fn check(&self, host: &Host, case: &Case, output: &Blob) -> Result<Decision> {
        let mut lease = host.sandbox.lease()?;
        let command = self.prepare(&mut lease, case)?;
        let mut stdin = output;
        let nothing = Blob::default();
        if self.protocol != Protocol::Kattis {
            lease.furnish("output", output)?;
            stdin = &nothing;
        }
        let run = lease.run(&command, stdin, &self.limits)?;
        self.decide(&run, lease.scratch(), case.full_points)
    }

    /// Lays out the files of a checker or interactor, and returns its command.
    pub fn prepare(&self, lease: &mut Lease, case: &Case) -> Result<Command> {
        lease.furnish("input", case.input)?;
        lease.furnish("answer", case.answer)?;
        Ok(match self.protocol {
            Protocol::Testlib => self.command(["input", "output", "answer"]),
            Protocol::Cms => self.command(["input", "answer", "output"]),
            Protocol::Kattis => {
                lease.furnish(format!("{FEEDBACK}judgemessage.txt"), &Blob::default())?;
                // Absolute, because a `run` script may change its directory.
                let paths =
                    ["input", "answer", FEEDBACK].map(|name| OsString::from(lease.scratch().join(name)));
                self.command(paths.into_iter().chain(case.flags.iter().map(OsString::from)))
            }
        })
    }

    /// Whether a finished checker or interactor did anything but accept.
    pub fn objects(&self, run: &Run) -> bool {
        run.exit_code(&self.limits) != Ok(if self.protocol == Protocol::Kattis { 42 } else { 0 })
    }

    pub fn decide(&self, run: &Run, scratch: &Path, full_points: Option<f64>) -> Result<Decision> {
        let code = self.exit_code(run)?;
        let decided = match self.protocol {
            Protocol::Testlib => testlib(code, &run.stderr, full_points),
            Protocol::Cms => cms(code, &run.stdout.slice(0, 4096).unwrap_or_default(), &run.stderr),
            Protocol::Kattis => kattis(code, |name| {
                Blob::open(&scratch.join(FEEDBACK).join(name)).and_then(|it| it.slice(0, 4096)).ok()
            }),
        };
        decided.map_err(|cause| self.fault(&cause, run))
    }
}

pub fn last_lines(bytes: &[u8], count: usize) -> &[u8] {
    let bytes = bytes.trim_ascii_end();
    &bytes[memchr::memrchr_iter(b'\n', bytes).nth(count - 1).map_or(0, |at| at + 1)..]
}

fn wrong(said: &[u8]) -> Decision {
    let message = text::visible_lines(said.trim_ascii(), 3, 200).replace('\n', " ");
    Decision::wrong(if message.is_empty() { "rejected without a reason".into() } else { message })
}

/// Only the whole score accepts. A part of it is a rejection that still earns that part.
fn scored(share: f64, said: &[u8]) -> Result<Decision, String> {
    // Checkers print few decimals, which may leave a full score a little off.
    const ROUNDING: f64 = 1e-6;
    if !(0.0..=1.0 + ROUNDING).contains(&share) {
        return Err(format!("gave {share} times the test's full score"));
    }
    Ok(match wrong(said) {
        _ if share >= 1.0 - ROUNDING => Decision::Accepted(None),
        Decision::Wrong { message, diff, .. } if share > 0.0 => Decision::Wrong {
            message: format!("partly right ({share}): {message}"),
            diff,
            award: Some(Score::Share(share)),
        },
        wrong => wrong,
    })
}

fn cms(code: i32, stdout: &[u8], stderr: &[u8]) -> Result<Decision, String> {
    if code != 0 {
        return Err(format!("exited with code {code}, where the CMS protocol expects 0"));
    }
    let first_line = stdout.trim_ascii().split(|&byte| byte == b'\n').next().unwrap_or_default();
    scored(compare::number(first_line.trim_ascii()).ok_or("printed no score from 0 to 1")?, stderr)
}

fn testlib(code: i32, stderr: &[u8], full_points: Option<f64>) -> Result<Decision, String> {
    let points = stderr
        .strip_prefix(b"points ")
        .and_then(|rest| compare::number(rest.split(u8::is_ascii_whitespace).next()?));
    if let (7, Some(points), Some(full)) = (code, points, full_points) {
        return scored(if full == 0.0 { 1.0 } else { points / full }, stderr);
    }
    match code {
        _ if code == 7 || stderr.starts_with(b"partially correct") => {
            Err("gave partial points, which are not supported; use groups".into())
        }
        0 => Ok(Decision::Accepted(None)),
        1 | 2 | 4 | 8 => Ok(wrong(stderr)),
        3 => Err("reported a fault in the test".into()),
        _ => Err(format!("exited with code {code}, which means nothing in the testlib protocol")),
    }
}

fn kattis(code: i32, feedback: impl Fn(&str) -> Option<Vec<u8>>) -> Result<Decision, String> {
    let number = |name: &str| {
        let value =
            |text: Vec<u8>| compare::number(text.trim_ascii()).ok_or(format!("wrote no number to {name}"));
        feedback(name).map(value).transpose()
    };
    match code {
        42 if feedback("nextpass.in").is_some() => {
            Err("asked for another pass, which is not supported".into())
        }
        42 => match (number("score.txt")?, number("score_multiplier.txt")?) {
            (Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".into()),
            (_, Some(share)) if !(0.0..=1.0).contains(&share) => Err(format!("gave the multiplier {share}")),
            (points, share) => Ok(Decision::Accepted(points.map(Score::Points).or(share.map(Score::Share)))),
        },
        43 => {
            let messages = ["judgemessage.txt", "teammessage.txt"].into_iter().filter_map(&feedback);
            Ok(wrong(
                &messages.into_iter().find(|message| !message.trim_ascii().is_empty()).unwrap_or_default(),
            ))
        }
        _ => Err(format!("exited with code {code}, where the Kattis protocol expects 42 or 43")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_protocols_own_codes_are_verdicts() {
        assert_eq!(testlib(0, b"ok", None), Ok(Decision::Accepted(None)));
        assert_eq!(
            testlib(2, b"wrong output format", None),
            Ok(Decision::wrong("wrong output format".into()))
        );
        for (code, stderr) in [(3, ""), (7, "points 1"), (42, ""), (0, "partially correct (0)")] {
            assert!(testlib(code, stderr.as_bytes(), None).is_err(), "{code} {stderr}");
        }
        assert_eq!(kattis(42, |_| None), Ok(Decision::Accepted(None)));
        assert!(kattis(0, |_| None).is_err() && kattis(1, |_| None).is_err());
        let score = |name: &str| (name == "score.txt").then(|| b"2.5\n".to_vec());
        assert_eq!(kattis(42, score), Ok(Decision::Accepted(Some(Score::Points(2.5)))));
    }
}
