//! How DMOJ and Hydro read a checker or interactor, where that differs from the protocol that they borrow.
//!
//! As in `protocol`, an error completes the sentence "the checker ...".

use super::compare::number;
use super::decision::{Decision, Score};
use super::protocol::{self, Reply, rejection};

/// DMOJ goes by the exit code alone. What a checker prints is feedback for the student.
pub fn dmoj(reply: &Reply) -> Result<Decision, String> {
    match reply.code {
        0 => Ok(Decision::accepted()),
        1 => Ok(rejection(&[reply.stdout, reply.stderr])),
        code => Err(format!(
            "exited with code {code}, which DMOJ takes for its failure"
        )),
    }
}

/// `full_points` is what the case is worth.
pub fn dmoj_testlib(reply: &Reply, full_points: Option<f64>) -> Result<Decision, String> {
    match reply.code {
        2 => Ok(rejection(&[reply.stdout, reply.stderr])),
        // Even with no points, the case has passed, and a batch that depends on it is judged.
        7 => protocol::testlib(reply, full_points).map(|decision| Decision {
            award: (decision.award).or((!decision.is_accepted()).then_some(Score::Share(0.0))),
            ..decision
        }),
        _ => dmoj(reply),
    }
}

/// Hydro goes by how standard error begins, and then by the commands `score(N)` and `status(N)` in it.
/// `full_points` is what the case is worth, of which a checker can give only whole points.
pub fn hydro_testlib(reply: &Reply, full_points: f64) -> Result<Decision, String> {
    const ACCEPTED: f64 = 1.0;
    let said = String::from_utf8_lossy(reply.stderr);
    let share_in = |text: &str| {
        let given = number(text.trim().as_bytes()).unwrap_or(0.0);
        if given > 1.0 { given / 100.0 } else { given }
    };
    let earned = |share: f64| (full_points * share).floor();
    let after = |start| said.strip_prefix(start);
    let (mut is_accepted, mut points, message) = if after("ok ").is_some() {
        (true, full_points, &*said)
    } else if let Some(message) = after("wrong answer ").or_else(|| after("wrong output format ")) {
        (false, 0.0, message)
    } else if let Some((given, message)) =
        after("partially correct (").and_then(|it| it.split_once(')'))
    {
        (false, earned(share_in(given)), message)
    } else if let Some(rest) = after("points ") {
        let (given, message) = rest.split_once(' ').unwrap_or((rest, ""));
        match share_in(given) {
            1.0 => (true, full_points, message),
            share => (false, earned(share), &*said),
        }
    } else if commands(&said).is_empty() {
        return protocol::testlib(reply, None);
    } else {
        (false, 0.0, &*said)
    };
    for (command, value) in commands(message) {
        match command {
            "score" => points = value,
            _ => is_accepted = value == ACCEPTED,
        }
    }
    let decision = match is_accepted {
        true => Decision::accepted(),
        false => rejection(&[reply.stderr]),
    };
    with_points(decision, points, full_points)
}

/// Hydro gives all the points with an acceptance, and those in `score.txt` with a rejection.
pub fn hydro_kattis(
    reply: &Reply,
    feedback: impl Fn(&str) -> Option<Vec<u8>>,
    full_points: f64,
) -> Result<Decision, String> {
    let is_score = |name: &str| name.starts_with("score");
    let decision = protocol::kattis(reply, |name| feedback(name).filter(|_| !is_score(name)))?;
    if decision.is_accepted() {
        return Ok(decision);
    }
    let points = feedback("score.txt").and_then(|text| number(text.trim_ascii()));
    with_points(decision, points.unwrap_or(0.0), full_points)
}

fn with_points(decision: Decision, points: f64, full_points: f64) -> Result<Decision, String> {
    if !(0.0..=full_points).contains(&points) {
        return Err(format!(
            "gave {points} points on a case that is worth {full_points}"
        ));
    }
    let usual = if decision.is_accepted() {
        full_points
    } else {
        0.0
    };
    Ok(Decision {
        award: (points != usual).then(|| Score::Share(points / full_points)),
        ..decision
    })
}

/// The commands with which the first line that has any begins.
fn commands(message: &str) -> Vec<(&str, f64)> {
    fn take<'a>(line: &mut &'a str) -> Option<(&'a str, f64)> {
        let (command, rest) = line.trim_start().split_once('(')?;
        let (value, rest) = rest.split_once(')')?;
        *line = rest;
        let value = value.parse::<u32>().ok()?;
        ["score", "status"]
            .contains(&command)
            .then_some((command, value.into()))
    }
    let of_line = |mut line| Vec::from_iter(std::iter::from_fn(|| take(&mut line)));
    let mut lines = message.lines().map(of_line);
    lines.find(|found| !found.is_empty()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether it is accepted, and the share that it is given.
    fn read(decided: Result<Decision, String>) -> Option<(bool, Option<Score>)> {
        decided.ok().map(|it| (it.is_accepted(), it.award))
    }

    fn reply<'a>(code: i32, stdout: &'a str, stderr: &'a str) -> Reply<'a> {
        let (stdout, stderr) = (stdout.as_bytes(), stderr.as_bytes());
        Reply {
            code,
            stdout,
            stderr,
        }
    }

    #[test]
    fn hydro_reads_shares_percentages_and_commands() {
        let part = |share| Some(Score::Share(share));
        for (code, stderr, expected) in [
            (0, "ok 3 numbers", Some((true, None))),
            (7, "points 100 all", Some((true, None))),
            (7, "points 1.0", Some((true, None))),
            (7, "points 40 some", Some((false, part(0.4)))),
            (7, "points 0.25 some", Some((false, part(0.24)))),
            (7, "points 120 more", None),
            (66, "partially correct (50) half", Some((false, part(0.5)))),
            (1, "wrong answer score(10) close", Some((false, part(0.2)))),
            (1, "wrong answer see score(10)", Some((false, None))),
            (1, "wrong answer status(1) score(50)", Some((true, None))),
            (0, "ok fine\nscore(25) but slow", Some((true, part(0.5)))),
            (0, "score(5)", Some((false, part(0.1)))),
            (1, "wrong answer score(51)", None),
            (3, "FAIL no answer", None),
        ] {
            assert_eq!(
                read(hydro_testlib(&reply(code, "", stderr), 50.0)),
                expected,
                "{stderr}"
            );
        }
        let feedback = |name: &str| (name == "score.txt").then(|| b"10\n".to_vec());
        let kattis = |code| read(hydro_kattis(&reply(code, "", ""), feedback, 50.0));
        assert_eq!(
            [kattis(42), kattis(43)],
            [Some((true, None)), Some((false, part(0.2)))]
        );
    }

    #[test]
    fn dmoj_goes_by_the_exit_code() {
        assert_eq!(
            read(dmoj(&reply(0, "0 wrong answers", ""))),
            Some((true, None))
        );
        assert_eq!(read(dmoj(&reply(2, "", ""))), None);
        let testlib = |code, stderr| read(dmoj_testlib(&reply(code, "7", stderr), Some(10.0)));
        assert_eq!(testlib(0, ""), Some((true, None)));
        assert_eq!(testlib(2, ""), Some((false, None)));
        assert_eq!(
            testlib(7, "points 0"),
            Some((false, Some(Score::Share(0.0))))
        );
        assert_eq!(testlib(7, "points 11"), None);
    }
}
