//! Assignments and downloads in each format.

use serde_json::{Value, json};

use super::*;
use crate::problem::GroupScore;
use crate::problem::Verdict::{Ac, Je, Wa};

/// Student One has all the work, Student Two lacks `max`, and Student Three has a JE and a stray file.
fn class() -> Grading {
    let mut grading = assignment(&[
        ("Student One", [&[Ac, Ac], &[Ac, Wa]]),
        ("Student Two", [&[Ac, Ac], &[]]),
        ("Student Three", [&[Ac, Je], &[]]),
    ]);
    let course = grading.course.as_mut().unwrap();
    (course.students[0].id, course.students[0].late) = (Some("7".into()), Some(true));
    course.students[0].work[0].replaced = vec!["old.c".into()];
    course.students[1].late = Some(false);
    course.unassigned = vec![stray("main.c", Some(2)), stray("lost.c", None)];
    // It is for `sum`, which nobody lacks.
    course.unassigned[1].problems = vec![0];
    grading.add_up_points();
    grading
}

fn shown(grading: Grading, format: Format) -> String {
    text(&Results::Grade(grading), format)
}

fn gradescope(grading: Grading) -> Value {
    serde_json::from_str(&shown(grading, Format::Gradescope)).unwrap()
}

/// The name, score and maximum of each entry that has points.
fn with_points(report: &Value) -> Value {
    let entries = report["tests"].as_array().unwrap().iter();
    let entries = entries.filter(|it| it.get("score").is_some());
    let points = |it: &Value| json!([it["name"], it["score"], it["max_score"]]);
    entries.map(points).collect()
}

#[test]
fn the_gradebook_explains_every_blank_and_has_a_row_for_a_file_of_nobody() {
    assert_eq!(
        Vec::from_iter(shown(class(), Format::Csv).lines()),
        [
            "\u{feff}student,id,sum,max,total,late,note,files",
            "Student One,7,40,30,70,yes,,Student One/sum.c; Student One/max.c",
            "Student Two,,40,0,40,no,max: not handed in,Student Two/sum.c",
            "Student Three,,,,,,\"sum: no score, the judge failed on edge-1 (line 1: expected 41, got -1); \
             max: no score, a file that could not be assigned may be this work; \
             could not assign main.c: it fits nothing\",Student Three/sum.c",
            "lost.c,,,,,,could not assign lost.c: it fits nothing,",
        ]
    );
}

#[test]
fn a_download_for_one_problem_keeps_the_usual_columns_and_names_students() {
    let mut grading = assignment(&[("Student One", [&[Ac], &[]]), ("Student Two", [&[], &[]])]);
    let course = grading.course.as_mut().unwrap();
    (course.assignment, course.unassigned) = (None, vec![stray("lost.c", None)]);
    course.problems.truncate(1);
    course.problems[0].points = 100.0;
    course.students[0].late = Some(true);
    for student in &mut course.students {
        student.work.truncate(1);
    }
    grading.add_up_points();
    let sheet = shown(grading.clone(), Format::Csv);
    assert_has(&sheet, "memory_kib,message,report,student,id,late\r\n");
    assert_has(
        &sheet,
        ",AC,100,100,1,1,14.0,7270,,complete,Student One,,yes\r\n",
    );
    assert_has(
        &sheet,
        "\n,sum,,,,100,,,,,\"no score, a file that could not be assigned may be this work\",complete,Student Two,,\r\n",
    );
    assert_has(&sheet, "\nlost.c,sum,,,,100,,,,,could not assign lost.c");
    let mut twice = grading.clone();
    twice.course.as_mut().unwrap().unassigned[0] = stray("Student One/sum.c", Some(0));
    assert_eq!(shown(twice, Format::Csv).lines().count(), 3);
    let table = shown(grading, Format::Human);
    assert_has(
        &table,
        "AC  Student One  yes   sum.c       C++17     100/100",
    );
    assert_has(&table, "--  Student Two        not found");
}

#[test]
fn the_terminal_has_a_row_a_student_and_ends_with_what_was_not_graded() {
    let text = shown(class(), Format::Human);
    assert_has(
        &text,
        "Student One (7)  AC 40  WA 30  70     yes   sum.c, max.c",
    );
    assert_has(&text, "Student Three    JE ?   -- ?   ?");
    assert_has(
        &text,
        "max  60 points  0.25 s, 512 MB  1 WA, 1 not handed in, 1 not found",
    );
    assert_has(&text, "replaced: old.c by Student One/sum.c");
    assert_has(&text, "Student Three, sum: no score, the judge failed");
    assert!(!text.contains("expected 41, got -1\n"), "{text}");
    assert!(text.ends_with(
        "Not graded: 2 files could not be assigned\n  \
         main.c (from Student Three): it fits nothing\n  lost.c: it fits nothing\n"
    ));
}

#[test]
fn one_student_sees_each_problem_and_then_the_total() {
    let text = shown(assignment(&[("upload", [&[Ac, Wa], &[]])]), Format::Human);
    assert_has(&text, "expected 41, got -1\n");
    assert!(
        text.ends_with(
            "  WA  sum    20/40   sum.c\n  --  max    0/60    not handed in\n      total  20/100\n"
        ),
        "{text}"
    );
}

#[test]
fn ci_formats_name_students_files_and_what_was_not_graded() {
    let xml = shown(class(), Format::Junit);
    assert_has(&xml, r#"tests="8" skipped="0" failures="2" errors="4""#);
    assert_has(
        &xml,
        r#"<testcase name="Student One (7): max.c (late)" classname="max""#,
    );
    assert_has(
        &xml,
        r#"<failure message="WA · earned 30/60 · 1 of 2 passed"#,
    );
    assert_has(&xml, r#"<error message="could not assign lost.c"#);
    let page = shown(class(), Format::Markdown);
    assert_has(
        &page,
        "| `Student Two` | 40 · AC `sum.c` | 0 · not handed in | 40 | no |",
    );
    assert_has(&page, "- `lost.c: it fits nothing`");
    let log = shown(class(), Format::Github);
    assert!(log.starts_with("::error title=main.c (from Student Three)%3A not graded::"));
    assert_has(
        &log,
        "::error file=Student One/max.c,title=max Student One (7)%3A wrong answer::",
    );
    assert_has(
        &log,
        "::warning title=max Student Two::earned 0/60 · not handed in",
    );
}

#[test]
fn gradescope_adds_the_problems_and_not_their_groups() {
    let mut grading = assignment(&[("upload", [&[Ac, Wa], &[]])]);
    grading.results[0].groups.push(GroupScore {
        name: "small".into(),
        verdict: Some(Ac),
        score: 50.0,
        max_score: 50.0,
    });
    let report = gradescope(grading);
    assert_eq!(report["score"], 20);
    assert_eq!(
        with_points(&report),
        json!([["sum", 20, 40], ["max", 0, 60]])
    );
    assert_eq!(report["tests"][2]["name"], "sum: hidden test 2");
    assert_has(&report["tests"][0].to_string(), "group small: 50/50");
    assert_has(&report["tests"][3].to_string(), "not handed in");
    assert!(!report.to_string().contains("expected 41"));
}

#[test]
fn gradescope_gets_no_score_that_may_be_wrong() {
    let partly = || assignment(&[("upload", [&[Ac], &[]])]);
    let mut interrupted = partly();
    interrupted.incomplete = true;
    let mut unsure = partly();
    unsure.course.as_mut().unwrap().unassigned = vec![stray("lost.c", None)];
    for (grading, reason) in [
        (
            assignment(&[("upload", [&[Ac], &[Je]])]),
            "the judge failed",
        ),
        (interrupted, "incomplete"),
        (unsure, "could not assign lost.c"),
        (class(), "3 students were graded"),
    ] {
        let report = gradescope(grading);
        assert_eq!(
            (report.get("score"), with_points(&report)),
            (None, json!([]))
        );
        assert_has(report["output"].as_str().unwrap(), reason);
    }
}

#[test]
fn a_report_whose_indices_lead_nowhere_is_survived() {
    let mut grading = class();
    grading.results.clear();
    let course = grading.course.as_mut().unwrap();
    course.students[0].work.clear();
    course.unassigned[0].student = Some(99);
    let results = Results::Grade(grading);
    for format in formats_for(&results) {
        assert!(!text(&results, format).is_empty(), "{format:?}");
    }
}
