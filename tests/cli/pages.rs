//! The class page and the students' pages of feedback.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::harness::{Desk, have, have_isolation};

/// A result with a test for each verdict, of which the first is a sample.
fn result(name: &str, verdicts: &str) -> Value {
    let test = |(index, verdict): (usize, &str)| {
        let secret = |text: &str| match verdict {
            "AC" => String::new(),
            _ => format!("{text}-{index}"),
        };
        json!({
            "name": format!("test{index}"), "sample": index == 0, "verdict": verdict,
            "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1, "message": secret("message"), "input": secret("input"),
        })
    };
    let tests: Vec<_> = verdicts.split_whitespace().enumerate().map(test).collect();
    let failure = verdicts.split_whitespace().find(|it| *it != "AC");
    json!({
        "problem": "sum", "submission": name, "file": format!("/teacher/class/{name}"), "language": "c",
        "isolation": "full", "limits": {"time_ms": 250, "memory_kib": 1024}, "suite_hash": "", "submission_hash": "",
        "verdict": failure.unwrap_or("AC"), "message": "", "score": if failure.is_some() { 0 } else { 100 },
        "max_score": 100, "groups": [], "tests": tests,
    })
}

/// A plain class, with a student for each list of verdicts.
fn class(verdicts: &[&str]) -> Value {
    let rows = verdicts.iter().enumerate();
    let results: Vec<_> = rows
        .map(|(index, verdicts)| result(&format!("student{index}.c"), verdicts))
        .collect();
    json!({"schema": 1, "kind": "grade", "version": env!("CARGO_PKG_VERSION"), "results": results})
}

fn desk_with(report: &Value) -> Desk {
    let desk = Desk::new();
    desk.write("r.json", report.to_string());
    desk
}

fn class_page(report: &Value) -> String {
    desk_with(report).run("merge r.json --format html").stdout
}

fn listed(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(desk.path(folder)).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[track_caller]
fn assert_page(page: &str, present: &[&str], absent: &[&str]) {
    let (_, body) = page.split_once("</head>").unwrap();
    for text in present {
        assert!(body.contains(text), "no {text:?} in\n{body}");
    }
    for text in absent {
        assert!(!body.contains(text), "{text:?} in\n{body}");
    }
}

#[test]
fn an_assignment_gives_a_class_page_and_each_student_only_their_own() {
    if !have(&["python3"]) || !have_isolation() {
        return;
    }
    let desk = Desk::new();
    let problem = |name: &str| format!("[[problems]]\npath = \"{name}\"\npoints = 20\n");
    let problems = problem("echo") + &problem("twice");
    desk.write(
        "hw/assignment.toml",
        format!("title = \"Week 1\"\n{problems}"),
    )
    .write("hw/echo/1.in", "7111\n")
    .write("hw/echo/1.out", "7111\n")
    .write("hw/twice/1.in", "7111\n")
    .write("hw/twice/1.out", "14222\n")
    .write("class/Student One/echo.py", "n = input()\nprint(n)\n")
    .write("class/Student One/twice.py", "print(2 * int(input())\n")
    .write(
        "class/학생 02/echo.py",
        "# mine\nline=input( )\nprint(line)",
    )
    .write("class/student03/echo.py", "print(0)\n")
    .write("class/student03/other.py", "print(0)\n");
    desk.run("grade hw class --time 10s --report class.html --feedback out")
        .exits(2)
        .says("wrote 3 pages");
    let shown = [
        "Week 1",
        "Gradebook",
        "other.py",
        "<b>2 submissions</b>",
        "a hint, not a finding",
        "So short a program",
        "7111",
    ];
    assert_page(&desk.read("class.html"), &shown, &["<script"]);

    let names = listed(&desk, "out");
    let page = |start: &str| {
        let name = names.iter().find(|name| name.starts_with(start)).unwrap();
        desk.read(&format!("out/{name}"))
    };
    assert_page(
        &page("Student One"),
        &[
            "20 of 40 points",
            "File: echo.py",
            "compile error",
            "SyntaxError",
        ],
        &["학생", "student03", "other.py", "alike", "class/", "rate"],
    );
    assert_page(
        &page("학생 02"),
        &["20 of 40 points", "Nothing was handed in"],
        &["Student One", "student03", "SyntaxError"],
    );
    assert_page(
        &page("student03"),
        &["no score yet, of 40", "other.py", "wrong answer"],
        &["Student One", "학생", "7111", "0 of 40", "assignment.toml"],
    );
}

#[test]
fn a_test_that_stands_out_is_named_and_others_are_not() {
    let nobody = class_page(&class(&["AC WA AC", "AC WA WA", "AC TLE AC"]));
    let rates = ["test0: 3 of 3 passed\">100", "test2: 2 of 3 passed\">66"];
    assert_page(&nobody, &rates, &[]);
    assert_page(
        &nobody,
        &["Nobody passes the test test1."],
        &["only failure"],
    );

    let only = class_page(&class(&["AC WA", "AC WA", "AC WA", "AC AC", "WA WA"]));
    let sentence = "test1 is the only failure of 3 of the 4 submissions";
    assert_page(&only, &[sentence], &["Nobody"]);

    let none = class_page(&class(&["WA WA"; 3]));
    assert_page(&none, &["Nobody passes any test."], &[]);

    let ordinary = [&["AC WA"; 3][..], &["AC AC"; 4]].concat();
    for verdicts in [&ordinary[..], &["AC WA"; 2], &["AC JE"; 3]] {
        assert_page(&class_page(&class(verdicts)), &[], &["faulty", "Nobody"]);
    }
}

#[test]
fn a_group_that_is_a_large_part_of_the_class_says_so_and_comes_last() {
    let mut report = class(&["AC"; 8]);
    for (index, hash) in ["a", "a", "a", "a", "b", "b", "c"].iter().enumerate() {
        report["results"][index]["likeness"] = json!({"hash": hash, "tokens": 300});
    }
    let page = class_page(&report);
    let (pair, rest) = page.split_once("<b>4 submissions</b>").unwrap();
    assert_page(pair, &["<b>2 submissions</b>"], &["large part", "So short"]);
    assert!(rest.contains("a large part of the class, 4 of 8"), "{rest}");
    assert!(!page.contains("<b>1 submissions"));
}

#[test]
fn feedback_shows_the_samples_data_unless_told_otherwise() {
    let desk = desk_with(&class(&["WA WA"]));
    for (flag, present, absent) in [
        (
            "",
            &["input-0", "hidden test 2"][..],
            &["input-1", "message-1"][..],
        ),
        ("--reveal all", &["input-0", "input-1"], &["/teacher"]),
        (
            "--reveal none",
            &["hidden test 1"],
            &["input-0", "message-0"],
        ),
    ] {
        desk.run(&format!("merge r.json --feedback out {flag}"))
            .exits(1);
        assert_page(&desk.read("out/student0.c.html"), present, absent);
    }
}

#[test]
fn feedback_has_no_hint_no_message_of_the_judge_and_no_folder_of_the_teacher() {
    let mut report = class(&["JE", "", ""]);
    report["results"][0]["hints"] = json!(["pass --io"]);
    for (index, verdict, message) in [
        (1, "JE", "the reference has a secret"),
        (2, "CE", "/teacher/class/student2.c:1: <b>error"),
    ] {
        report["results"][index]["verdict"] = json!(verdict);
        report["results"][index]["message"] = json!(message);
    }
    let desk = desk_with(&report);
    desk.run("merge r.json --feedback out --reveal all")
        .exits(3);
    for name in ["out/student0.c.html", "out/student1.c.html"] {
        let absent = ["--io", "message-0", "secret", "0 of 100"];
        assert_page(
            &desk.read(name),
            &["no score yet", "no fault of your"],
            &absent,
        );
    }
    let message = ">student2.c:1: &#60;b&#62;error";
    assert_page(&desk.read("out/student2.c.html"), &[message], &["/teacher"]);
}

#[test]
fn a_course_names_its_students_and_tells_of_late_and_replaced_work() {
    let mut report = class(&["AC", "WA"]);
    let student = |index: usize, late: bool, replaced: &[&str]| {
        let work = json!([{"result": index, "points": 100 - 100 * index, "replaced": replaced}]);
        json!({"name": "<Student One>", "id": format!("4{index}"), "late": late, "work": work, "total": 100})
    };
    report["course"] = json!({
        "platform": "moodle", "problems": [{"name": "sum", "title": "", "points": 100}], "unassigned": [],
        "students": [student(0, true, &["old\u{202e}.c"]), student(1, false, &[])],
    });
    let names = ["&#60;Student One&#62; (40)", "&#60;Student One&#62; (41)"];
    assert_page(&class_page(&report), &names, &["<Student", "Gradebook"]);
    let desk = desk_with(&report);
    desk.run("merge r.json --feedback out").exits(1);
    let page = |id| desk.read(&format!("out/Student One-_{id}.html"));
    let remarks = ["handed in late", "old\\u{202e}.c"];
    assert_page(&page(40), &remarks, &["<Student", "student1"]);
    assert_page(&page(41), &["student1.c"], &remarks);
}

#[test]
fn only_untouched_pages_of_hideseek_are_replaced_and_nothing_is_deleted() {
    let desk = desk_with(&class(&["AC"; 5]));
    desk.run("merge r.json --feedback out").exits(0);
    let edited = desk
        .read("out/student0.c.html")
        .replace("</h1>", "</h1>Well done");
    desk.write("out/student0.c.html", &edited)
        .write("out/student1.c.html", "mine")
        .write("r.json", class(&["WA"; 4]).to_string());
    fs::rename(desk.path("out/student2.c.html"), desk.path("moved.html")).unwrap();
    symlink("../moved.html", desk.path("out/student2.c.html")).unwrap();
    desk.run("merge r.json --feedback out")
        .exits(2)
        .says("student0.c.html is not as hideseek wrote it")
        .says("wrote 1 page ")
        .says("1 earlier page that this run did not renew, such as out/student4.c.html");
    assert_eq!(desk.read("out/student0.c.html"), edited);
    assert_eq!(desk.read("out/student1.c.html"), "mine");
    assert_page(&desk.read("moved.html"), &["accepted"], &[]);
    assert_page(&desk.read("out/student3.c.html"), &["wrong answer"], &[]);
    assert_eq!(listed(&desk, "out").len(), 5);
}

#[test]
fn a_bad_folder_or_a_part_of_the_results_gives_no_pages() {
    let mut report = class(&["AC"]);
    report["incomplete"] = json!(true);
    let desk = desk_with(&report);
    desk.write("class/a.c", "");
    symlink("class", desk.path("link")).unwrap();
    for (arguments, message) in [
        ("--feedback r.json", "name a folder to write to"),
        ("--feedback class", "name a folder outside class"),
        ("--feedback link/new/out", "name a folder outside class"),
        ("--feedback out --shard 1/2", "pass --feedback to `merge`"),
    ] {
        // The problem does not exist, so each is found before the work.
        let command = format!("grade missing class {arguments}");
        desk.run(&command).exits(2).says(message);
    }
    desk.run("merge r.json --feedback out")
        .exits(130)
        .says("no feedback was written");
    assert_eq!(listed(&desk, ""), ["class", "link", "r.json"]);
    assert_eq!(listed(&desk, "class"), ["a.c"]);
}
