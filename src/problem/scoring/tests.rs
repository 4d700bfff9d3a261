//! Tests of the scoring rules. Outcomes are spelled one letter to a test: `A` is accepted, `W` is not.

use std::ops::Range;

use super::legacy::{Grader, Mode};
use super::modern::Aggregation;
use super::*;

use crate::check::Score;

fn outcomes(letters: &str) -> Vec<Outcome> {
    letters
        .chars()
        .map(|letter| {
            Some((
                if letter == 'A' {
                    Verdict::Ac
                } else {
                    Verdict::Wa
                },
                None,
            ))
        })
        .collect()
}

fn scored(scoring: &Scoring, letters: &str) -> (f64, f64, bool) {
    let tally = scoring.tally(&outcomes(letters)).unwrap();
    (tally.score, tally.max_score, tally.accepted)
}

fn awarded(scoring: &Scoring, scores: &[Score]) -> Result<(f64, f64), String> {
    let outcomes: Vec<Outcome> = scores
        .iter()
        .map(|score| Some((Verdict::Ac, Some(*score))))
        .collect();
    scoring
        .tally(&outcomes)
        .map(|tally| (tally.score, tally.max_score))
}

fn old(
    name: &str,
    tests: Range<usize>,
    grader: Grader,
    groups: Vec<legacy::Group>,
) -> legacy::Group {
    legacy::Group {
        name: name.into(),
        tests,
        groups,
        grader,
    }
}

fn new(tests: Range<usize>, aggregation: Aggregation, max_score: Option<f64>) -> modern::Group {
    modern::Group {
        name: "g".into(),
        tests,
        groups: Vec::new(),
        aggregation,
        max_score,
        requires: Vec::new(),
    }
}

/// A sample, then two groups of two tests.
fn old_tree(data: Grader, secret: Grader, group: Grader) -> Scoring {
    let groups = vec![
        old(
            "secret/a",
            1..3,
            Grader {
                accept_score: 30.0,
                ..group
            },
            vec![],
        ),
        old(
            "secret/b",
            3..5,
            Grader {
                accept_score: 70.0,
                ..group
            },
            vec![],
        ),
    ];
    let members = vec![
        old("sample", 0..1, Grader::default(), vec![]),
        old("secret", 1..5, secret, groups),
    ];
    Scoring::Legacy(old("data", 0..5, data, members))
}

fn old_subtasks() -> Scoring {
    let onward = Grader {
        carries_on: true,
        ..Grader::default()
    };
    let group = Grader {
        mode: Mode::Min,
        ..Grader::default()
    };
    old_tree(
        Grader {
            ignore_sample: true,
            ..onward
        },
        Grader {
            accept_if_any_accepted: true,
            ..onward
        },
        group,
    )
}

/// The same tests; the second group requires the first if `chained`.
fn new_tree(secret: Aggregation, second: Aggregation, chained: bool) -> Scoring {
    let requires = chained.then_some(1..3).into_iter().collect();
    let groups = vec![
        new(1..3, Aggregation::PassFail, Some(30.0)),
        modern::Group {
            requires,
            ..new(3..5, second, Some(70.0))
        },
    ];
    Scoring::Modern(modern::Group {
        groups,
        ..new(1..5, secret, Some(100.0))
    })
}

#[test]
fn legacy_subtasks_add_up() {
    let scoring = old_subtasks();
    assert_eq!(scored(&scoring, "WAAAA"), (100.0, 100.0, true));
    assert_eq!(scored(&scoring, "AAWAA"), (70.0, 100.0, true));
    assert_eq!(scored(&scoring, "AWAWA"), (0.0, 100.0, false));
    assert_eq!(scored(&scoring, ""), (0.0, 100.0, false));
    let groups = scoring.tally(&outcomes("AAAAW")).unwrap().groups;
    let shown: Vec<_> = groups
        .iter()
        .map(|group| (group.verdict, group.score, group.max_score))
        .collect();
    assert_eq!(
        shown,
        [
            (Some(Verdict::Ac), 30.0, 30.0),
            (Some(Verdict::Wa), 0.0, 70.0)
        ]
    );
    assert!(scoring.overshadows(1, 2) && !scoring.overshadows(1, 3) && !scoring.overshadows(0, 1));
}

#[test]
fn a_legacy_checker_scores_within_the_range() {
    let grader = Grader {
        accept_score: 1.0,
        checker_scores: true,
        mode: Mode::Avg,
        ..Grader::default()
    };
    let with = |ceiling| Scoring::Legacy(old("data", 0..2, Grader { ceiling, ..grader }, vec![]));
    let scores = [Score::Points(4.0), Score::Points(8.0)];
    assert_eq!(awarded(&with(Some(10.0)), &scores), Ok((6.0, 10.0)));
    assert_eq!(awarded(&with(None), &scores), Ok((6.0, 6.0)));
    assert!(awarded(&with(Some(5.0)), &scores).is_err());
}

#[test]
fn modern_groups_aggregate_and_depend() {
    let free = new_tree(Aggregation::Sum, Aggregation::Sum, false);
    assert_eq!(scored(&free, "WAAAW"), (65.0, 100.0, true));
    assert_eq!(scored(&free, "AWAAA"), (70.0, 100.0, true));
    let chained = new_tree(Aggregation::Sum, Aggregation::Sum, true);
    assert_eq!(scored(&chained, "AWAAA"), (0.0, 100.0, false));
    assert!(chained.overshadows(1, 4) && !free.overshadows(1, 4) && !free.overshadows(3, 4));
    assert_eq!(
        scored(
            &Scoring::Modern(new(0..7, Aggregation::Sum, Some(100.0))),
            "AAAAAAA"
        )
        .0,
        100.0
    );
}

#[test]
fn a_modern_checker_must_score_by_the_rules() {
    let one =
        |aggregation, max, score| awarded(&Scoring::Modern(new(0..1, aggregation, max)), &[score]);
    assert_eq!(
        one(Aggregation::Min, Some(10.0), Score::Share(0.5)),
        Ok((5.0, 10.0))
    );
    assert_eq!(
        one(Aggregation::Sum, None, Score::Points(12.0)),
        Ok((12.0, 12.0))
    );
    assert!(one(Aggregation::Sum, None, Score::Share(0.5)).is_err());
    assert!(one(Aggregation::Sum, Some(10.0), Score::Points(11.0)).is_err());
    assert!(one(Aggregation::Sum, Some(10.0), Score::Points(-1.0)).is_err());
    assert!(one(Aggregation::PassFail, Some(10.0), Score::Points(1.0)).is_err());
}

#[test]
fn skipping_overshadowed_tests_never_changes_the_score() {
    let graders = (0..16).map(|bits| Grader {
        carries_on: bits & 1 != 0,
        always_accept: bits & 2 != 0,
        accept_if_any_accepted: bits & 4 != 0,
        mode: if bits & 8 != 0 { Mode::Min } else { Mode::Sum },
        ..Grader::default()
    });
    let mut scorings = Vec::new();
    for (secret, group) in graders
        .clone()
        .flat_map(|secret| graders.clone().map(move |group| (secret, group)))
    {
        scorings.extend([false, true].map(|ignore_sample| {
            old_tree(
                Grader {
                    ignore_sample,
                    ..group
                },
                secret,
                group,
            )
        }));
    }
    let all = [Aggregation::PassFail, Aggregation::Sum, Aggregation::Min];
    for (secret, second) in all
        .into_iter()
        .flat_map(|secret| all.map(|second| (secret, second)))
    {
        scorings.extend([false, true].map(|chained| new_tree(secret, second, chained)));
    }
    for scoring in scorings {
        for failures in 0..32 {
            let fails = |test: usize| failures >> test & 1 != 0;
            let letters: String = (0..5)
                .map(|test| if fails(test) { 'W' } else { 'A' })
                .collect();
            let mut run = outcomes(&letters);
            for later in 0..5 {
                if (0..later).any(|earlier| {
                    fails(earlier) && run[earlier].is_some() && scoring.overshadows(earlier, later)
                }) {
                    run[later] = None;
                }
            }
            assert_eq!(
                scoring.tally(&run).unwrap().score,
                scored(&scoring, &letters).0,
                "{letters} {scoring:?}"
            );
        }
    }
}

#[test]
fn scoring_survives_json() {
    for scoring in [
        old_subtasks(),
        Scoring::Modern(new(0..1, Aggregation::Sum, None)),
    ] {
        assert_eq!(
            serde_json::from_str::<Scoring>(&serde_json::to_string(&scoring).unwrap()).unwrap(),
            scoring
        );
    }
}

#[test]
fn any_scoring_can_credit_each_test() {
    let per_test = Scoring::PassFail.crediting_each_test();
    assert_eq!(scored(&per_test, "AWAA"), (75.0, 100.0, false));
    assert_eq!(scored(&per_test, "AAA"), (100.0, 100.0, true));
    assert_eq!(scored(&per_test, ""), (0.0, 100.0, false));
    assert!(!per_test.overshadows(0, 1));

    let subtasks = Scoring::Subtasks(vec![
        Subtask::new("a".into(), 40.0, vec![0, 1]),
        Subtask::summed("b".into(), vec![2, 3], vec![10.0, 50.0]),
    ]);
    assert_eq!(scored(&subtasks.crediting_each_test(), "WAWA").0, 70.0);

    let mut secret = new(1..5, Aggregation::Sum, Some(100.0));
    secret.groups = vec![
        new(1..3, Aggregation::PassFail, Some(40.0)),
        new(3..5, Aggregation::Min, Some(60.0)),
    ];
    secret.groups[1].requires = vec![0..1, 1..3];
    let modern = Scoring::Modern(secret).crediting_each_test();
    for (letters, score) in [("AAAWA", 70.0), ("AWAAA", 20.0), ("WAAAA", 40.0)] {
        assert_eq!(scored(&modern, letters), (score, 100.0, false));
    }
    let unbounded = Scoring::Modern(new(0..2, Aggregation::Sum, None));
    assert_eq!(unbounded.crediting_each_test(), Scoring::PerTest);

    let grader = |accept_score, mode| Grader {
        accept_score,
        mode,
        ..Grader::default()
    };
    let groups = vec![
        old("a", 0..2, grader(30.0, Mode::Min), vec![]),
        old("b", 2..4, grader(70.0, Mode::Min), vec![]),
    ];
    let secret = old("secret", 0..4, grader(1.0, Mode::Sum), groups);
    let legacy = Scoring::Legacy(old("data", 0..4, grader(1.0, Mode::Sum), vec![secret]));
    assert_eq!(scored(&legacy.crediting_each_test(), "WAAA").0, 85.0);
}

#[test]
fn a_failure_settles_a_group_whose_required_tests_were_not_run() {
    let large = Subtask {
        depends: vec![0],
        ..Subtask::new("large".into(), 70.0, vec![0])
    };
    let scoring = Scoring::Subtasks(vec![Subtask::new("small".into(), 30.0, vec![1]), large]);
    let verdict = |letters| scoring.tally(&outcomes(letters)).unwrap().groups[1].verdict;
    assert_eq!((verdict("W"), verdict("A")), (Some(Verdict::Wa), None));
}
