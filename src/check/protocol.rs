//! What a checker's exit code and words mean under the testlib, Kattis and CMS protocols.
//!
//! Each function returns the decision, or else completes the sentence "the checker ..." with its fault.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::compare::number;
use super::decision::{Decision, Score};
use crate::text;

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

/// Another judge's own reading of a [`Protocol`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Dialect {
    /// DMOJ's type `default`.
    Dmoj,
    /// The same, for an interactor, which is given no file to write.
    DmojInteractor,
    DmojTestlib,
    Hydro,
}

impl Protocol {
    /// The exit code of a program that has no objection.
    pub fn success(self) -> i32 {
        if self == Self::Kattis { 42 } else { 0 }
    }
}

/// How a checker or interactor ended, and the beginning of what it printed.
pub struct Reply<'a> {
    pub code: i32,
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
}

/// Words with which a line rejects an output, on either stream.
const REJECTIONS: [&str; 11] = [
    "wa",
    "wrong",
    "incorrect",
    "rejected",
    "not ok",
    "not correct",
    "presentation error",
    "output isn't correct",
    "output is partially correct",
    "translate:wrong",
    "translate:partial",
];
/// These are also common in debugging output, so they count only as the first line of standard output.
const CURT_REJECTIONS: [&str; 7] = ["no", "ng", "pe", "false", "fail", "failed", "invalid"];

/// The first of `places` that says anything is the reason.
pub fn rejection(places: &[&[u8]]) -> Decision {
    let said = places
        .iter()
        .map(|place| place.trim_ascii())
        .find(|place| !place.is_empty());
    let reason = text::visible_lines(said.unwrap_or(b"rejected without a reason"), 3, 200);
    Decision::wrong(reason.replace('\n', " "))
}

/// Only the whole score accepts. A part of it is a rejection that still earns that part.
fn scored(share: f64, said: &[u8]) -> Result<Decision, String> {
    // Checkers print few decimals, which may leave a full score a little off.
    const ROUNDING: f64 = 1e-6;
    if !(0.0..=1.0 + ROUNDING).contains(&share) {
        Err(format!("gave {share} times the test's full score"))
    } else if share >= 1.0 - ROUNDING {
        Ok(Decision::accepted())
    } else if share == 0.0 {
        Ok(rejection(&[said]))
    } else {
        let reason = [format!("earns {share} of the score: ").as_bytes(), said].concat();
        Ok(Decision {
            award: Some(Score::Share(share)),
            ..rejection(&[&reason])
        })
    }
}

pub fn cms(reply: &Reply) -> Result<Decision, String> {
    if reply.code != 0 {
        return Err(format!(
            "exited with code {}, where the CMS protocol expects 0",
            reply.code
        ));
    }
    let score = lines(reply.stdout)
        .first()
        .and_then(|line| number(line.as_bytes()));
    let said: &[u8] = match reply.stderr.trim_ascii() {
        b"translate:wrong" => b"the output is not correct",
        b"translate:partial" => b"the output is partly correct",
        said => said,
    };
    scored(score.ok_or("printed no score from 0 to 1")?, said)
}

/// `full_points` is what the checker gives a wholly right output, if the problem has such points.
pub fn testlib(reply: &Reply, full_points: Option<f64>) -> Result<Decision, String> {
    let stderr = lines(reply.stderr);
    let number_after = |start: &str| {
        let rest = stderr.iter().find_map(|line| line.strip_prefix(start))?;
        number(rest.split([' ', ')']).next()?.as_bytes())
    };
    // `_pc(n)` exits with n, which may be any of the other codes.
    let percent = number_after("partially correct (");
    let points = number_after("points ").filter(|_| reply.code == 7);
    match (percent, points, full_points) {
        (Some(percent), _, Some(_)) => return scored(percent / 100.0, reply.stderr),
        (_, Some(_), Some(0.0)) => return Ok(Decision::accepted()),
        (_, Some(points), Some(full)) => return scored(points / full, reply.stderr),
        _ => {}
    }
    if reply.code == 7
        || stderr
            .iter()
            .any(|line| line.starts_with("partially correct"))
    {
        return Err("gave partial points, which this problem has no scale for; use groups".into());
    }
    match reply.code {
        0 => match contradiction(reply) {
            None => Ok(Decision::accepted()),
            Some(line) => Err(format!(
                "exited with 0, which accepts, but printed `{}`; if it prints a score from 0 to 1, \
                 pass --protocol cms, and otherwise make it exit with 1 to reject",
                text::visible(line.as_bytes(), 60)
            )),
        },
        1 | 2 | 4 | 8 => Ok(rejection(&[reply.stderr, reply.stdout])),
        3 => Err("reported a fault in the test".into()),
        code => Err(format!(
            "exited with code {code}, which means nothing in the testlib protocol"
        )),
    }
}

/// A line with a score or a rejection, which shows that the checker does not speak through its exit code.
fn contradiction(reply: &Reply) -> Option<String> {
    let (stdout, stderr) = (lines(reply.stdout), lines(reply.stderr));
    let is_score =
        |word: &str| number(word.as_bytes()).is_some_and(|score| (0.0..=100.0).contains(&score));
    let is_curt = |line: &&String| {
        let first_word = line
            .split([' ', '\t', '/', ':', '!', '%'])
            .next()
            .unwrap_or_default();
        is_score(first_word) || CURT_REJECTIONS.contains(&first_word)
    };
    let is_plain = |line: &&String| {
        let after = |start: &str| {
            line.strip_prefix(start)
                .map(|rest| rest.trim_start_matches([' ', ':', '=']))
        };
        let starts_with = |word: &&str| {
            let whole_word = line
                .strip_prefix(word)
                .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
            // "wrong: 0" is a count of faults.
            whole_word && after(word) != Some("0")
        };
        let gives_score =
            |word: &&str| after(word).is_some_and(|rest| rest.starts_with(char::is_numeric));
        REJECTIONS.iter().any(starts_with)
            || ["score", "points"].iter().any(gives_score)
            || (line.contains("wrong answer") && !line.starts_with("ok"))
    };
    stdout
        .first()
        .filter(is_curt)
        .or_else(|| stdout.iter().chain(&stderr).find(is_plain))
        .cloned()
}

/// The lines that are not blank, trimmed and in lower case.
fn lines(printed: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(printed);
    text.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// `feedback` reads a file of the feedback folder.
pub fn kattis(
    reply: &Reply,
    feedback: impl Fn(&str) -> Option<Vec<u8>>,
) -> Result<Decision, String> {
    let written = |name: &str| {
        let value =
            |text: Vec<u8>| number(text.trim_ascii()).ok_or(format!("wrote no number to {name}"));
        feedback(name).map(value).transpose()
    };
    let judge_message = feedback("judgemessage.txt").unwrap_or_default();
    let decision = match reply.code {
        42 if feedback("nextpass.in").is_some() => {
            return Err("asked for another pass, which is not supported".into());
        }
        42 => {
            let award = match (written("score.txt")?, written("score_multiplier.txt")?) {
                (Some(_), Some(_)) => {
                    return Err("wrote both score.txt and score_multiplier.txt".into());
                }
                (_, Some(share)) if !(0.0..=1.0).contains(&share) => {
                    return Err(format!("gave the multiplier {share}"));
                }
                (points, share) => points.map(Score::Points).or(share.map(Score::Share)),
            };
            Decision {
                award,
                ..Decision::accepted()
            }
        }
        43 => {
            let team_message = feedback("teammessage.txt").unwrap_or_default();
            rejection(&[&judge_message, &team_message, reply.stderr, reply.stdout])
        }
        code => {
            return Err(format!(
                "exited with code {code}, where the Kattis protocol expects 42 or 43"
            ));
        }
    };
    Ok(Decision {
        judge_message: String::from_utf8_lossy(&judge_message).into(),
        ..decision
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply<'a>(code: i32, stdout: &'a str, stderr: &'a str) -> Reply<'a> {
        Reply {
            code,
            stdout: stdout.as_bytes(),
            stderr: stderr.as_bytes(),
        }
    }

    #[test]
    fn only_the_protocols_own_codes_are_verdicts() {
        assert_eq!(testlib(&reply(0, "", "ok"), None), Ok(Decision::accepted()));
        assert_eq!(
            testlib(&reply(2, "", "bad format"), None),
            Ok(Decision::wrong("bad format".into()))
        );
        for (code, stderr) in [
            (3, ""),
            (7, "points 1"),
            (42, ""),
            (0, "debug\npartially correct (0)"),
        ] {
            assert!(
                testlib(&reply(code, "", stderr), None).is_err(),
                "{code} {stderr}"
            );
        }
        assert_eq!(
            kattis(&reply(42, "", ""), |_| None),
            Ok(Decision::accepted())
        );
        assert!(
            kattis(&reply(0, "", ""), |_| None).is_err()
                && kattis(&reply(1, "", ""), |_| None).is_err()
        );
        let score = |name: &str| (name == "score.txt").then(|| b"2.5\n".to_vec());
        assert_eq!(
            kattis(&reply(42, "", ""), score).unwrap().award,
            Some(Score::Points(2.5))
        );
    }

    #[test]
    fn exit_code_0_beside_a_score_or_a_rejection_is_no_verdict() {
        for stdout in [
            "0.0\n",
            "1.0",
            "50/100",
            "WA",
            "NO\n",
            "False",
            "Score: 0",
            "ok\nCase 2: Wrong Answer",
        ] {
            assert!(testlib(&reply(0, stdout, ""), None).is_err(), "{stdout}");
        }
        for stderr in [
            "wrong answer 1st numbers differ",
            "translate:wrong",
            "Incorrect!",
        ] {
            assert!(testlib(&reply(0, "", stderr), None).is_err(), "{stderr}");
        }
        let harmless = [
            ("OK", ""),
            ("AC", "NO\n7"),
            ("", "ok answer is NO"),
            ("wall time 3", "wrong: 0"),
            ("123456", ""),
        ];
        for (stdout, stderr) in harmless {
            assert_eq!(
                testlib(&reply(0, stdout, stderr), None),
                Ok(Decision::accepted()),
                "{stdout}{stderr}"
            );
        }
    }

    #[test]
    fn a_part_of_the_score_is_a_rejection_that_earns_it() {
        let halves = [
            cms(&reply(0, "0.5\n", "translate:partial")),
            testlib(&reply(7, "", "points 2.0 half"), Some(4.0)),
            testlib(&reply(50, "", "partially correct (50) half"), Some(4.0)),
        ];
        for half in halves.map(Result::unwrap) {
            assert_eq!(
                (half.is_accepted(), half.award),
                (false, Some(Score::Share(0.5)))
            );
        }
        assert_eq!(cms(&reply(0, "1.0\n", "")), Ok(Decision::accepted()));
        assert_eq!(
            cms(&reply(0, "0", "too long")),
            Ok(Decision::wrong("too long".into()))
        );
        for (code, stdout) in [(0, ""), (0, "1.5"), (0, "-1"), (0, "nan"), (1, "1.0")] {
            assert!(cms(&reply(code, stdout, "")).is_err(), "{code} {stdout}");
        }
    }
}
