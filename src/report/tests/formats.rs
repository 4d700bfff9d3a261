//! What each format says about ordinary results.

use std::io;
use std::path::Path;

use serde_json::{Value, json};

use super::*;
use crate::judge::Shard;
use crate::problem::GroupScore;
use crate::problem::Verdict::{Ac, Je, Tle, Wa};
use crate::report::{Reveal, painted, table};

fn class() -> Results {
    let group = |name: &str, verdict, score, max_score| GroupScore {
        name: name.into(),
        verdict: Some(verdict),
        score,
        max_score,
    };
    let groups = vec![
        group("small", Ac, 30.0, 30.0),
        group("large", Tle, 0.0, 70.0),
    ];
    graded(vec![
        SubmissionResult {
            score: Some(30.0),
            groups,
            ..submission("김민수.cpp", &[Ac, Tle])
        },
        uncompilable("bo.cpp", "In function main:\nbo.cpp:1: error: no"),
        skipped("notes.txt", "not a program"),
    ])
}

#[test]
fn one_submission_shows_its_first_failure() {
    let expected = "\
17071 Hide and Seek 5 · main.cpp (C++17) · 0.25 s, 512 MB

  WA  edge-1    14 ms   7.1 MB   line 1: expected 41, got -1
      input   17 51
      - 41
      + -1
      stderr  debug 1
  ... and 1 more failure (--verbose lists every test)

WA  1 of 3 passed · slowest 14 ms · peak 7.1 MB
";
    let results = graded(vec![submission("main.cpp", &[Ac, Wa, Wa])]);
    assert_eq!(text(&results, Format::Human), expected);
    let verbose = raw(
        &results,
        Format::Human,
        Options {
            verbose: true,
            reveal: None,
        },
    );
    assert!(
        verbose.contains("sample-1")
            && verbose.contains("debug 2")
            && !verbose.contains("more failure")
    );
}

#[test]
fn an_allowance_and_weak_isolation_are_named() {
    let mut result = submission("a.cpp", &[Ac]);
    (result.base_limits, result.limits.time_ms) = (Some(result.limits), 2750);
    result.isolation = Isolation::Off;
    let text = text(&graded(vec![result]), Format::Human);
    assert_has(
        &text,
        "allowance: C++17 gets 2.75 s, 512 MB instead of 0.25 s, 512 MB\nisolation: off\n",
    );
    assert_has(&text, "AC  sample-1");
}

#[test]
fn a_class_has_counts_and_reasons() {
    let text = text(&class(), Format::Human);
    assert_has(&text, "bo.cpp:1: error: no\n");
    assert_has(
        &text,
        "3 submissions: 1 TLE, 1 CE, 1 skipped\n  skipped notes.txt: not a program\n",
    );
}

#[test]
fn verify_lists_every_failure_and_ends_with_the_counts() {
    let results = Results::Verify(verification(vec![
        check("spec", Status::Passed, "", None),
        check("data", Status::Error, "one\ntwo", None),
        check(
            "accepted/a.cpp",
            Status::Failed,
            "must be accepted",
            Some(submission("a.cpp", &[Ac, Wa])),
        ),
        check("accepted/b.kt", Status::Skipped, "no kotlinc", None),
    ]));
    for format in [Format::Human, Format::Github] {
        let text = text(&results, format);
        assert_has(
            &text,
            "accepted/a.cpp  WA         1    1    14 ms  18× under  FAILED\n",
        );
        assert_has(&text, "    one\n    two\n");
        assert_has(&text, "    must be accepted\n    WA on edge-1");
        assert_eq!(text.lines().last(), Some("1 passed, 2 failed, 1 skipped"));
    }
    assert_has(
        &text(&results, Format::Junit),
        r#"tests="4" skipped="1" failures="1" errors="1""#,
    );
    assert!(
        results
            .write(Format::Csv, Options::default(), &mut Vec::new())
            .is_err()
    );
}

#[test]
fn the_gradebook_has_a_column_per_group_and_no_score_for_a_skip() {
    let expected = "\u{feff}\
submission,problem,language,verdict,score,max_score,passed,tests,cpu_ms,memory_kib,group small,group large,message,report\r
김민수.cpp,17071,cpp,TLE,30,100,1,2,14.0,7270,30,0,\"edge-1: line 1: expected 41, got -1\",complete\r
bo.cpp,17071,cpp,CE,0,100,,,,,,,bo.cpp:1: error: no,complete\r
notes.txt,17071,cpp,,,100,,,,,,,not a program,complete\r
";
    assert_eq!(raw(&class(), Format::Csv, Options::default()), expected);
}

#[test]
fn junit_tells_failures_from_errors_and_keeps_names_apart() {
    let results = graded(vec![
        submission("a", &[Ac, Wa, Je]),
        uncompilable("a", "bad"),
    ]);
    let xml = text(&results, Format::Junit);
    assert_has(
        &xml,
        r#"<testsuites name="hideseek" tests="4" skipped="0" failures="2" errors="1" time="0.042">"#,
    );
    assert_has(
        &xml,
        r#"<testcase name="submission" classname="17071/a (2)""#,
    );
}

#[test]
fn gradescope_gets_the_best_score_and_hides_tests_by_default() {
    let report: Value = serde_json::from_str(&text(&class(), Format::Gradescope)).unwrap();
    assert_eq!(report["score"], 30);
    assert_eq!(report["tests"][1]["name"], "김민수.cpp: group large");
    assert_eq!(report["tests"][1]["max_score"], 70);
    assert_eq!(
        report["tests"][3]["output"],
        "TLE · 14 ms · 7.1 MB\ntime limit exceeded"
    );
    let twice = graded(vec![submission("a", &[Ac]), submission("b", &[Ac])]);
    assert_has(&text(&twice, Format::Gradescope), r#"{"score":100,"#);
}

#[test]
fn json_begins_with_its_schema() {
    let report: Value = serde_json::from_str(&text(&class(), Format::Json)).unwrap();
    assert_eq!(
        json!([report["schema"], report["kind"], report["version"]]),
        json!([1, "grade", env!("CARGO_PKG_VERSION")])
    );
    assert_eq!(report["results"][2]["verdict"], Value::Null);
}

#[test]
fn a_hidden_test_leaves_no_trace_in_any_format() {
    let result = submission("a.cpp", &[Ac, Wa]);
    let quoting = check(
        "accepted/a.cpp",
        Status::Failed,
        &format!("got WA: {}", result.message),
        Some(result.clone()),
    );
    for results in [
        graded(vec![result]),
        Results::Verify(verification(vec![quoting])),
    ] {
        for format in formats_for(&results) {
            let shown = |reveal| {
                raw(
                    &results,
                    format,
                    Options {
                        reveal: Some(reveal),
                        verbose: true,
                    },
                )
            };
            assert_has(&shown(Reveal::All), "expected 41");
            for secret in ["expected 41", "17 51", "- 41", "debug 1"] {
                assert!(
                    !shown(Reveal::Samples).contains(secret),
                    "{secret} in {format:?}"
                );
            }
        }
    }
    let failed_sample = graded(vec![submission("a.cpp", &[Wa])]);
    let shown = |reveal| {
        raw(
            &failed_sample,
            Format::Json,
            Options {
                reveal: Some(reveal),
                verbose: false,
            },
        )
    };
    assert_has(&shown(Reveal::Samples), "17 50");
    assert_has(
        &shown(Reveal::None),
        r#""exit_code":null,"signal":null,"message":"wrong answer","sample":true}"#,
    );
}

#[test]
fn partial_results_are_marked_in_every_format() {
    let shard = Some(Shard { index: 2, count: 3 });
    let grading = Grading {
        course: None,
        changes: None,
        incomplete: true,
        shard,
        scoring: None,
        results: vec![submission("a", &[Ac])],
    };
    let verification = Verification {
        incomplete: true,
        shard,
        ..verification(Vec::new())
    };
    for results in [Results::Grade(grading), Results::Verify(verification)] {
        for format in formats_for(&results) {
            let marks = match format {
                Format::Json => [r#""incomplete":true"#, r#""shard":{"index":2,"count":3}"#],
                _ => ["incomplete", "shard 2/3"],
            };
            marks
                .iter()
                .for_each(|mark| assert_has(&text(&results, format), mark));
        }
    }
}

#[test]
fn a_huge_class_fits_a_step_summary() {
    let results = graded(
        (0..300)
            .map(|index| uncompilable(&index.to_string(), &"error\n".repeat(1000)))
            .collect(),
    );
    let markdown = raw(&results, Format::Markdown, Options::default());
    assert!(markdown.len() < 1 << 20);
    assert_has(&markdown, "| `299` | **CE** |");
    assert_has(&markdown, "Cut short");
}

#[test]
fn the_grid_and_the_plot_link_to_each_failure() {
    let page = text(&graded(vec![submission("a", &[Ac, Wa])]), Format::Html);
    assert_eq!(page.matches(r##"href="#s0t1""##).count(), 2);
    assert_has(&page, r#"<section id="s0t1">"#);
    assert_eq!(page.matches("<circle").count(), 2);
}

#[test]
fn a_closed_pipe_is_reported_as_one() {
    struct Closed;
    impl io::Write for Closed {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::BrokenPipe.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    for results in [class(), graded(vec![submission("a", &[Wa; 30]); 200])] {
        for format in formats_for(&results) {
            let fault = results
                .write(format, Options::default(), &mut Closed)
                .unwrap_err();
            assert_eq!(fault.kind(), io::ErrorKind::BrokenPipe, "{format:?}");
        }
    }
}

#[test]
fn columns_line_up_by_display_width() {
    let rows = [
        vec!["숨바".into(), "x".into()],
        vec![painted(Ac), "y".into()],
        vec!["a long remark".into()],
    ];
    assert_eq!(
        table(&rows),
        format!("숨바  x\n{}    y\na long remark\n", painted(Ac))
    );
}

#[test]
fn the_extension_picks_the_format() {
    assert_eq!(
        Format::of_file(Path::new("out/results.json")),
        Some(Format::Json)
    );
    assert_eq!(Format::of_file(Path::new("Class.HTML")), Some(Format::Html));
    assert_eq!(Format::of_file(Path::new("report")), None);
}
