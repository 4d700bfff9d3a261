//! What `merge` joins, and what it refuses.

use super::*;
use crate::error::Exit;
use crate::judge::Shard;
use crate::problem::Verdict::{Ac, Tle, Wa};
use crate::results::merge;

fn whole() -> Vec<SubmissionResult> {
    vec![
        submission("a.c", &[Ac, Ac, Ac]),
        submission("b.c", &[Ac, Tle, Wa]),
    ]
}

/// Shard `index` of two, split by test.
fn shard(index: usize) -> Grading {
    let shard = Shard { index, count: 2 };
    let mut results = whole();
    for result in &mut results {
        for (_, test) in result
            .tests
            .iter_mut()
            .enumerate()
            .filter(|(at, _)| !shard.owns(*at))
        {
            *test = TestResult {
                name: test.name.clone(),
                skipped: Some(Skip::Elsewhere),
                ..TestResult::default()
            };
        }
        result.conclude(&Scoring::PassFail);
    }
    Grading {
        course: None,
        changes: None,
        incomplete: false,
        shard: Some(shard),
        scoring: Some(Scoring::PassFail),
        results,
    }
}

fn json(grading: Grading) -> String {
    raw(&Results::Grade(grading), Format::Json, Options::default())
}

fn verify_shard(index: usize, checks: Vec<Check>) -> String {
    let verification = Verification {
        shard: Some(Shard { index, count: 2 }),
        ..verification(checks)
    };
    raw(
        &Results::Verify(verification),
        Format::Json,
        Options::default(),
    )
}

fn merged(texts: &[String]) -> crate::error::Result<Results> {
    merge(
        texts
            .iter()
            .zip(1..)
            .map(|(text, number)| (format!("{number}.json"), text.clone()))
            .collect(),
    )
}

#[track_caller]
fn assert_refused(texts: &[String], message: &str) {
    let error = merged(texts).unwrap_err();
    assert_eq!(error.exit, Exit::Usage);
    assert_has(&error.message, message);
}

#[test]
fn shards_in_any_order_give_the_unsharded_result() {
    for order in [[1, 2], [2, 1]] {
        assert_eq!(
            merged(&order.map(|index| json(shard(index)))).unwrap(),
            graded(whole())
        );
    }
}

#[test]
fn whole_submissions_come_from_the_shard_that_has_them() {
    let all = [
        submission("a", &[Wa]),
        uncompilable("b", "bad"),
        skipped("c", "not a program"),
        submission("d", &[Ac]),
    ];
    let part = |index| {
        let owned = |(at, it): (usize, &SubmissionResult)| {
            if at % 2 + 1 == index {
                it.clone()
            } else {
                skipped(&it.submission, "in another shard")
            }
        };
        json(Grading {
            results: all.iter().enumerate().map(owned).collect(),
            ..shard(index)
        })
    };
    assert_eq!(merged(&[part(1), part(2)]).unwrap(), graded(all.to_vec()));
}

#[test]
fn an_interrupt_a_compile_error_and_weak_isolation_carry_over() {
    let mut second = Grading {
        incomplete: true,
        ..shard(2)
    };
    second.results = vec![skipped("a.c", "interrupted"), uncompilable("b.c", "bad")];
    second.results[0].isolation = Isolation::Partial;
    let Ok(Results::Grade(joined)) = merged(&[json(shard(1)), json(second)]) else {
        panic!("not merged")
    };
    let [a, b] = &joined.results[..] else {
        panic!("{joined:?}")
    };
    assert!(joined.incomplete);
    assert_eq!(
        (a.passed(), a.verdict, a.skipped.as_ref()),
        (2, None, Some(&Skip::Interrupted))
    );
    assert_eq!(
        (a.isolation, b.verdict),
        (Isolation::Partial, Some(Verdict::Ce))
    );
}

#[test]
fn one_whole_report_is_read_back_in_spite_of_unknown_fields() {
    let text = text(&graded(whole()), Format::Json).replace("{\"", "{\"novel\":[1],\"");
    assert_eq!(merged(&[text]).unwrap(), graded(whole()));
}

#[test]
fn a_wrong_set_of_files_is_refused() {
    let (first, second) = (|| json(shard(1)), || json(shard(2)));
    assert_refused(&[], "nothing to merge");
    assert_refused(&[first()], "1.json is one of 2 shards; missing: shard 2/2");
    assert_refused(
        &[first().replace("\"count\":2", "\"count\":99999999999")],
        "11/99999999999 and more",
    );
    assert_refused(
        &[first(), second(), first()],
        "3.json repeats shard 1/2 of 1.json",
    );
    assert_refused(
        &[first(), text(&graded(whole()), Format::Json)],
        "2.json is not a shard",
    );
    assert_refused(
        &[first(), second().replace("\"index\":2", "\"index\":0")],
        "2.json is not a shard",
    );
    assert_refused(&[first(), "<html>".into()], "2.json is not a JSON report");
    assert_refused(&[first(), r#"{"schema":2}"#.into()], "2.json has schema 2");
    assert_refused(
        &[first(), verify_shard(2, Vec::new())],
        "2.json and 1.json differ in the kind",
    );
    assert_refused(
        &[first(), first().replace("\"index\":1", "\"index\":2")],
        "nor any other shard ran all of a.c",
    );
    let hostile = r#"{"schema":1,"version":"1","kind":"\n::x ##[y]\u001b"}"#;
    assert_refused(
        &[hostile.into()],
        r"1.json is a report of `\n::x ##[y]\x1b`",
    );
}

#[test]
fn a_mismatched_shard_is_refused() {
    for (from, to, what) in [
        ("\"count\":2", "\"count\":3", "the number of shards"),
        ("\"version\":\"", "\"version\":\"9", "the version"),
        ("17071", "1697", "the problem"),
        ("\"5e\"", "\"5f\"", "the tests"),
        ("edge-2", "edge-9", "the tests"),
        ("b.c", "c.c", "the submissions"),
        ("\"ab\"", "\"ac\"", "the contents of a.c"),
        ("\"time_ms\":250", "\"time_ms\":500", "the limits"),
    ] {
        let message = format!("2.json and 1.json differ in {what}");
        assert_refused(
            &[json(shard(1)), json(shard(2)).replace(from, to)],
            &message,
        );
    }
}

#[test]
fn a_failed_check_in_any_shard_wins() {
    let elsewhere = |name| check(name, Status::Skipped, "in another shard", None);
    let failed = check("data", Status::Failed, "drift", None);
    let passed = check("a", Status::Passed, "", Some(submission("a", &[Ac])));
    let lacking = check("b", Status::Skipped, "no kotlinc", None);
    let first = verify_shard(1, vec![failed.clone(), elsewhere("a"), lacking.clone()]);
    let second = verify_shard(
        2,
        vec![
            check("data", Status::Passed, "", None),
            passed.clone(),
            elsewhere("b"),
        ],
    );
    let expected = Results::Verify(verification(vec![failed, passed, lacking]));
    assert_eq!(merged(&[first.clone(), second.clone()]).unwrap(), expected);
    assert_refused(
        &[first.clone(), second.replace("5e", "5f")],
        "differ in the tests of 17071",
    );
    assert_refused(
        &[first.clone(), second.replace("\"b\"", "\"c\"")],
        "differ in the checks of 17071",
    );
    assert_refused(
        &[first.clone(), first.replace("\"index\":1", "\"index\":2")],
        "nor any other shard ran a;",
    );
}
