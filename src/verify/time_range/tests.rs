//! The arithmetic, on invented times under a limit of one second.

use serde_json::json;

use super::*;
use crate::judge::SubmissionResult;
use crate::problem::{Labelled, Rule, Scoring};
use crate::verify::Status;
use crate::verify::expectation::judgement;

const NATIVE: (f64, u64) = (1.0, 0);
const SLOW: (f64, u64) = (3.0, 2000);

/// Each run is a verdict and its milliseconds. `cut` is a timeout that was stopped, and `-` was not run.
fn timing(label: &str, allowance: (f64, u64), runs: &[(&str, u64)]) -> Option<Timing> {
    let test = |&(verdict, ms): &(&str, u64)| {
        let (verdict, exit_code) = match verdict {
            "cut" => (Some("TLE"), None),
            "-" => (None, None),
            verdict => (Some(verdict), Some(0)),
        };
        json!({"name": "", "verdict": verdict, "cpu_ms": ms, "wall_ms": ms, "memory_kib": 0,
               "exit_code": exit_code, "message": ""})
    };
    let result: SubmissionResult = serde_json::from_value(json!({
        "problem": "", "submission": "", "language": "", "isolation": "full",
        "limits": {"time_ms": allowance.0 as u64 * 1000 + allowance.1, "memory_kib": 0},
        "suite_hash": "", "submission_hash": "", "message": "", "max_score": 100, "groups": [],
        "tests": runs.iter().map(test).collect::<Vec<_>>(),
    }))
    .unwrap();
    let label = Labelled::new(label, "a".into(), Rule::of_label(label).unwrap());
    Timing::of(&result, &Scoring::PassFail, allowance, |again| {
        judgement(&label, again, &Scoring::PassFail).0 == Status::Passed
    })
}

fn range(timings: &[Option<Timing>]) -> TimeRange {
    let named: Vec<_> = timings.iter().map(|it| ("a", it.unwrap())).collect();
    TimeRange::of(&named, 0, 1000).unwrap()
}

fn ends(range: &TimeRange) -> [Option<(u64, bool)>; 2] {
    [&range.lower, &range.upper].map(|end| end.as_ref().map(|it| (it.time_ms, it.at_least)))
}

fn right(ms: u64) -> Option<Timing> {
    timing("accepted", NATIVE, &[("AC", 1), ("AC", ms)])
}

fn too_slow(runs: &[(&str, u64)]) -> Option<Timing> {
    timing("time_limit_exceeded", NATIVE, runs)
}

#[test]
fn the_ends_come_from_the_slowest_right_and_the_fastest_slow_solution() {
    let wrong = timing("wrong_answer", NATIVE, &[("AC", 300), ("WA", 2), ("-", 0)]);
    let found = range(&[right(100), wrong, too_slow(&[("cut", 2004), ("-", 0)])]);
    assert_eq!(ends(&found), [Some((300, false)), Some((2004, true))]);
    assert_eq!(
        (found.suggested_ms, found.narrow_margins),
        (Some(1000), vec![])
    );
}

#[test]
fn an_end_is_exact_only_if_every_run_finished() {
    for (runs, expected) in [
        (&[("TLE", 1200), ("TLE", 1500)], (1500, false)),
        (&[("TLE", 1500), ("-", 0)], (1500, true)),
        (&[("TLE", 1500), ("cut", 1010)], (1500, true)),
        (&[("AC", 5), ("cut", 3)], (1001, true)),
    ] {
        assert_eq!(ends(&range(&[too_slow(runs)])), [None, Some(expected)]);
    }
}

#[test]
fn a_label_that_fails_now_says_which_limit_would_mend_it() {
    let found = range(&[right(40), too_slow(&[("AC", 3), ("AC", 600)])]);
    assert_eq!(ends(&found), [Some((40, false)), Some((600, false))]);
    assert_eq!(found.suggested_ms, Some(250));
    let found = range(&[timing("accepted", NATIVE, &[("cut", 1020), ("-", 0)])]);
    assert_eq!(
        (ends(&found), found.suggested_ms),
        ([Some((1020, true)), None], None)
    );
    assert_eq!(timing("accepted", NATIVE, &[("WA", 5)]), None);
}

#[test]
fn a_label_that_another_verdict_proves_sets_no_end() {
    let crashes = timing("brute_force", NATIVE, &[("TLE", 1100), ("RE", 900)]);
    assert_eq!(
        ends(&range(&[right(10), crashes])),
        [Some((10, false)), None]
    );
}

#[test]
fn an_allowance_is_undone_in_the_ends_and_kept_in_the_margins() {
    let found = range(&[
        timing("accepted", SLOW, &[("AC", 2900)]),
        timing("time_limit_exceeded", SLOW, &[("cut", 11_000)]),
    ]);
    assert_eq!(ends(&found), [Some((300, false)), Some((3000, true))]);
    let (margin, allowed) = (&found.narrow_margins[0], &found.by_allowance[0]);
    assert_eq!((margin.time_ms, margin.allowed_ms), (2900, 5000));
    assert_eq!((allowed.time_ms, allowed.allowed_ms), (2900, 5000));
    assert_eq!(
        range(&[timing("accepted", SLOW, &[("AC", 900)])]).by_allowance,
        []
    );
}

#[test]
fn narrow_margins_are_named_on_both_sides_and_an_empty_range_suggests_nothing() {
    let found = range(&[right(500), right(501), too_slow(&[("TLE", 1300)])]);
    let named: Vec<_> = found
        .narrow_margins
        .iter()
        .map(|it| (it.time_ms, it.must_time_out))
        .collect();
    assert_eq!(
        (named, found.suggested_ms),
        (vec![(501, false), (1300, true)], Some(800))
    );
    assert_eq!(
        range(&[right(700), too_slow(&[("AC", 600)])]).suggested_ms,
        None
    );
}
