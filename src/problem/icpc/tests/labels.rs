//! Tests of what a package expects of its submissions.

use super::*;
use crate::problem::icpc::glob::Glob;

#[test]
fn labels_follow_the_version() {
    let files = [
        ("submissions/accepted/a.py", ""),
        ("submissions/run_time_error/a.py", ""),
        ("submissions/time_limit_exceeded/a.py", ""),
        (
            "submissions/mixed/a.c",
            "/* @EXPECTED_RESULTS@: TIMELIMIT, RUN-ERROR */",
        ),
        ("submissions/mixed/b.c", ""),
    ];
    let (old, new) = (simple("", &files).unwrap(), simple(MODERN, &files).unwrap());
    assert_eq!(
        submission(&old, "time_limit_exceeded/a.py").rules[0].permitted,
        [Ac, Wa, Tle, Ole]
    );
    assert_eq!(
        submission(&new, "time_limit_exceeded/a.py").rules[0].permitted,
        [Ac, Tle]
    );
    assert_eq!(
        submission(&new, "run_time_error/a.py").rules[0].required,
        [Mle, Ole, Re]
    );
    assert_eq!(
        submission(&old, "mixed/a.c").rules[0].required,
        [Tle, Mle, Re]
    );
    assert!(submission(&old, "accepted/a.py").is_right());
    let bounds = |problem: &Problem| {
        problem
            .submissions
            .iter()
            .filter(|it| !it.timed_tests.is_empty())
            .count()
    };
    assert_eq!((bounds(&old), bounds(&new)), (1, 2));
    assert_eq!(unchecked(&old), ["submissions/mixed/b.c"]);
}

#[test]
fn submissions_yaml_replaces_or_adds() {
    let yaml = "\
time_limit_exceeded: {permitted: [AC, WA, TLE]}
accepted/*.py: {language: python3, entrypoint: b, use_for_time_limit: false}
'other/{a,z}.*':
  score: [1, 2]
  secret/*-hard: {required: [TLE], message: slow}
gone: {authors: A}
";
    let files = [
        ("submissions/submissions.yaml", yaml),
        ("submissions/accepted/b.py", ""),
        ("submissions/time_limit_exceeded/a.c", ""),
        ("submissions/other/a.c", ""),
    ];
    let (problem, warnings) = loaded(MODERN, "secret/1-easy secret/2-hard", &files).unwrap();
    let [slow] = &submission(&problem, "time_limit_exceeded/a.c").rules[..] else {
        panic!("expected one rule")
    };
    assert_eq!(
        (&slow.permitted[..], &slow.required[..]),
        (&[Ac, Wa, Tle, Ole][..], &[Tle][..])
    );
    let right = submission(&problem, "accepted/b.py");
    assert_eq!(
        (
            right.language.as_deref(),
            right.entry.as_deref(),
            right.timed_tests.len()
        ),
        (None, Some("b"), 0)
    );
    let other = submission(&problem, "other/a.c");
    assert_eq!(other.score, Some(ScoreRule::Within(1.0..=2.0)));
    assert_eq!(
        (
            other.rules[1].tests.as_deref(),
            other.rules[1].message.as_deref()
        ),
        (Some(&[1][..]), Some("slow"))
    );
    assert!(
        warnings.contains("`gone` matches no submission"),
        "{warnings}"
    );
}

#[test]
fn patterns_match_within_names() {
    let covers = |pattern, path| Glob::new(pattern).unwrap().covers(path);
    assert!(covers("a", "a/b") && covers("*/x*y*z", "a/x1y2z") && covers("{a,{b,c}d}/*", "cd/e"));
    assert!(!covers("*.py", "a/b.py") && !covers("ab*ba", "aba") && !covers("a/b", "a"));
    for pattern in ["**/a", "{a", "a}", &"{a,b}".repeat(40)] {
        assert!(Glob::new(pattern).is_err(), "{pattern}");
    }
}
