//! Tests of a package's limits, given or derived.

use std::time::Duration;

use super::*;
use crate::problem::model::TimeRule;
use crate::units::ByteSize;

#[test]
fn the_time_limit_is_given_or_derived() {
    let rule = |settings: &str| simple(settings, &[]).unwrap().time_rule;
    let derived = |factor, millis| {
        Some(TimeRule {
            factor,
            step: Duration::from_millis(millis),
        })
    };
    assert_eq!(rule(""), derived(5.0, 1000));
    assert_eq!(rule("limits: {time_multiplier: 1.5}"), derived(1.5, 1000));
    assert_eq!(
        rule(&format!("{MODERN}limits: {{time_resolution: 0.25}}")),
        derived(2.0, 250)
    );
    let files = [
        (package::INI, "name = 'A; B'\ntimelimit = '2.5'\n"),
        (".timelimit", "3\n"),
    ];
    for (settings, files, millis) in [
        ("limits: {time_limit: 1}", &files[..], 1000),
        ("", &files, 2500),
        ("", &files[1..], 3000),
    ] {
        let problem = simple(settings, files).unwrap();
        assert_eq!(
            (problem.limits.time.as_millis(), problem.time_rule),
            (millis, None)
        );
    }
    assert_eq!(simple("", &files).unwrap().title, "A; B");
    assert_eq!(
        simple("limits: {memory: 256}", &[]).unwrap().limits.memory,
        ByteSize::mib(256)
    );
    assert_refused(
        simple("limits:\n  memory: 1GB", &[]),
        "problem.yaml:2: `1GB` is not a number",
    );
    assert_refused(simple("", &[(".timelimit", "0")]), "not a time limit");
}

#[test]
fn a_rule_for_some_tests_bounds_the_time_limit_on_those() {
    let yaml = "\
other/a.c: {secret/easy: {permitted: [AC]}, secret/hard: {required: [TLE]}}
other/b.c: {secret/easy: {permitted: [AC], use_for_time_limit: false}}
other/c.c: {secret/hard: {use_for_time_limit: lower}}
other/d.c: {use_for_time_limit: upper}
";
    let names = ["a.c", "b.c", "c.c", "d.c"].map(|name| format!("submissions/other/{name}"));
    let mut files = vec![("submissions/submissions.yaml", yaml)];
    files.extend(names.iter().map(|name| (name.as_str(), "")));
    let (problem, _) = loaded(MODERN, "secret/easy/1 secret/hard/1", &files).unwrap();
    let timed: Vec<&[usize]> = problem
        .submissions
        .iter()
        .map(|it| &it.timed_tests[..])
        .collect();
    assert_eq!(timed, [&[0][..], &[], &[1], &[]]);
    assert!(
        !submission(&problem, "other/c.c").rules[1]
            .permitted
            .contains(&Tle)
    );
    assert_eq!(submission(&problem, "other/d.c").rules[1].required, [Tle]);
}

#[test]
fn limits_follow_the_version_or_are_named() {
    assert!(!simple("", &[]).unwrap().limits.shared_output);
    let (problem, warnings) =
        loaded(&format!("{MODERN}limits: {{code: 1}}"), "secret/1", &[]).unwrap();
    assert!(problem.limits.shared_output);
    assert!(warnings.contains("`code` is not applied"), "{warnings}");
}
