//! Whatever a contestant names a file or prints, it stays text.

use serde_json::Value;

use super::*;
use crate::problem::GroupScore;

const ATTACK: &str = "::error::a\n  ::add-mask::b\r::c ##[error]d \x1b[2J\0\u{9b}\u{202e}\u{ffff} \
                      <script>&\"' ]]> | `` [e](f) %0A,\n```\n# g";

/// Results of both kinds with `attack` in every string.
fn poisoned(attack: &str) -> [Results; 3] {
    let mut result = submission(attack, &[Verdict::Wa, Verdict::Ac]);
    let SubmissionResult {
        problem,
        title,
        language,
        language_name,
        message,
        tests,
        ..
    } = &mut result;
    let of_tests = tests.iter_mut().flat_map(|it| {
        [
            &mut it.name,
            &mut it.message,
            &mut it.input,
            &mut it.diff,
            &mut it.dialogue,
            &mut it.stderr,
        ]
    });
    of_tests
        .chain([problem, title, language, language_name, message])
        .for_each(|text| *text = attack.into());
    (result.tests[1].verdict, result.tests[1].skipped) =
        (None, Some(Skip::StoppedAfter(attack.into())));
    result.groups.push(GroupScore {
        name: attack.into(),
        verdict: None,
        score: 0.0,
        max_score: 1.0,
    });
    result.base_limits = Some(result.limits);
    let mut verification = verification(vec![
        check(attack, Status::Failed, attack, Some(result.clone())),
        check(attack, Status::Skipped, attack, None),
    ]);
    (
        verification.problems[0].problem,
        verification.problems[0].title,
    ) = (attack.into(), attack.into());
    let class = vec![
        result.clone(),
        uncompilable(attack, attack),
        skipped(attack, attack),
    ];
    [
        graded(vec![result]),
        graded(class),
        Results::Verify(verification),
    ]
}

/// An assignment, a download for one problem and one student's work, with `attack` in every name.
fn poisoned_courses(attack: &str) -> [Results; 3] {
    let student: (_, [&[Verdict]; 2]) = (attack, [&[Verdict::Wa], &[]]);
    [(2, true), (2, false), (1, true)].map(|(students, is_assignment)| {
        let mut grading = assignment(&vec![student; students]);
        let course = grading.course.as_mut().unwrap();
        course.assignment = is_assignment.then(|| attack.into());
        for problem in &mut course.problems {
            (problem.name, problem.title) = (attack.into(), attack.into());
        }
        course.students[0].id = Some(attack.into());
        course.students[0].work[0].replaced = vec![attack.into()];
        course.unassigned = vec![stray(attack, None), stray(attack, Some(0))];
        course.unassigned[0].reason = attack.into();
        Results::Grade(grading)
    })
}

fn all_poisoned(attack: &str) -> impl Iterator<Item = Results> {
    poisoned(attack).into_iter().chain(poisoned_courses(attack))
}

fn is_annotation(line: &str) -> bool {
    let starts = ["::error file=", "::error title=", "::warning title="];
    starts.iter().any(|start| line.starts_with(start))
}

fn is_command(line: &str) -> bool {
    line.trim_start().starts_with("::")
}

#[test]
fn no_format_carries_an_escape_or_a_command() {
    for results in [ATTACK, ":", "\u{3000}::x::"]
        .into_iter()
        .flat_map(all_poisoned)
    {
        for format in formats_for(&results) {
            let raw = raw(
                &results,
                format,
                Options {
                    reveal: Some(crate::report::Reveal::All),
                    verbose: true,
                },
            );
            for bad in ["\x1b[2J", "\0", "\u{9b}", "\u{202e}", "\r:", "##["] {
                assert!(!raw.contains(bad), "{bad:?} in {format:?}");
            }
            let plain = anstream::adapter::strip_str(&raw).to_string();
            let mut lines = plain
                .lines()
                .skip_while(|line| format == Format::Github && is_annotation(line));
            assert!(!lines.any(is_command), "{format:?}:\n{plain}");
        }
    }
}

#[test]
fn an_annotation_is_one_line_with_its_properties_encoded() {
    let text = text(
        &graded(vec![uncompilable("a,line=1::b.c", "100%\n::warning::x")]),
        Format::Github,
    );
    let expected = "::error file=a%2Cline=1%3A%3Ab.c,title=17071 a%2Cline=1%3A%3Ab.c%3A compile error\
                    ::100%25%0A::warning::x%0Acompile error";
    assert_eq!(
        text.lines()
            .filter(|line| is_command(line))
            .collect::<Vec<_>>(),
        [expected]
    );
}

#[test]
fn markup_is_escaped() {
    for results in all_poisoned(ATTACK) {
        for format in
            formats_for(&results).filter(|format| matches!(format, Format::Junit | Format::Html))
        {
            let text = text(&results, format);
            let escaped = match format {
                Format::Junit => "&lt;script&gt;&amp;&quot;&apos; ]]&gt;",
                _ => "&#60;script&#62;&#38;&#34;&#39; ]]&#62;",
            };
            assert_has(&text, escaped);
            assert!(
                !["<script", "&\"", "]]>", "\u{ffff}"]
                    .iter()
                    .any(|bad| text.contains(bad)),
                "{text}"
            );
        }
    }
}

#[test]
fn markdown_keeps_text_inside_code() {
    let text = text(
        &graded(vec![uncompilable("`@a|<b>", "x\n```\n# y")]),
        Format::Markdown,
    );
    assert_has(&text, "| `` `@a\\x7c<b> `` | **CE** |");
    assert_has(&text, "\n````diff\nx\n```\n# y\n````\n");
}

#[test]
fn markdown_keeps_a_course_inside_code() {
    for results in poisoned_courses("<b>|@a") {
        let text = text(&results, Format::Markdown);
        let outside_code: String = text.split('`').step_by(2).collect();
        assert_has(&text, "| `<b>\\x7c@a` |");
        assert!(!outside_code.contains(['<', '@']), "{text}");
    }
}

#[test]
fn no_cell_is_a_formula() {
    for formula in [
        "=1+1", "+1", "-1", "@SUM(1)", " =1", "\t=1", "\r=1", "＝1", "a;=1",
    ] {
        let [_, class, _] = poisoned(formula);
        let mut rows = Vec::new();
        for results in [class].into_iter().chain(poisoned_courses(formula)) {
            let csv = raw(&results, Format::Csv, Options::default());
            let mut reader = csv::Reader::from_reader(csv.as_bytes());
            rows.push(reader.headers().unwrap().clone());
            rows.extend(reader.into_records().map(Result::unwrap));
        }
        assert_eq!(rows.len(), 18);
        for cell in rows.iter().flatten().flat_map(|cell| cell.split(';')) {
            assert!(
                !cell.trim_start().starts_with(['=', '+', '-', '@', '＝']),
                "{cell}"
            );
        }
    }
}

#[test]
fn json_keeps_the_exact_text_and_gradescope_calls_it_text() {
    let [one, ..] = poisoned(ATTACK);
    let parsed =
        |format| serde_json::from_str::<Value>(&raw(&one, format, Options::default())).unwrap();
    assert_eq!(parsed(Format::Json)["results"][0]["submission"], ATTACK);
    let report = parsed(Format::Gradescope);
    for part in report["tests"].as_array().unwrap().iter().chain([&report]) {
        assert_eq!(part["output_format"], "text");
    }
}

#[test]
fn absurd_figures_and_empty_results_are_survived() {
    let mut result = submission("a", &[Verdict::Ac, Verdict::Tle]);
    result.limits = ShownLimits {
        time_ms: 0,
        memory_kib: u64::MAX,
    };
    (
        result.tests[0].cpu_ms,
        result.tests[1].cpu_ms,
        result.tests[1].memory_kib,
    ) = (-1.0, 1e300, u64::MAX);
    let verified = Results::Verify(verification(vec![check(
        "a",
        Status::Passed,
        "",
        Some(result.clone()),
    )]));
    for results in [graded(vec![result]), graded(Vec::new()), verified] {
        for format in formats_for(&results) {
            let text = text(&results, format);
            assert!(!text.is_empty() && !text.contains("NaN"), "{format:?}");
        }
    }
}
