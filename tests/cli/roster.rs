//! `--roster`: the course's own list, with the points added.

use serde_json::{Value, json};

use crate::harness::{Desk, Outcome, have, have_isolation};

/// A student with 40 points for `sum` and the rest of `total` for `max`.
pub fn student(name: &str, id: Option<&str>, total: f64) -> Value {
    let work = |points: f64| json!({"result": 0, "points": points});
    json!({"name": name, "id": id, "late": null, "work": [work(40.0), work(total - 40.0)], "total": total})
}

/// A desk with the report of an assignment as `class.json`.
pub fn graded(platform: Option<&str>, students: &[Value]) -> Desk {
    let problem = |name: &str, points: u32| json!({"name": name, "title": name, "points": points});
    let result = json!({
        "problem": "sum", "submission": "sum.c", "language": "c", "isolation": "full",
        "limits": {"time_ms": 1, "memory_kib": 1}, "suite_hash": "", "submission_hash": "",
        "verdict": "AC", "message": "", "score": 100, "max_score": 100, "groups": [], "tests": [],
    });
    let report = json!({
        "schema": 1, "kind": "grade", "version": "0", "incomplete": false, "results": [result],
        "course": {
            "assignment": "One", "platform": platform, "students": students, "unassigned": [],
            "problems": [problem("sum", 40), problem("max", 60)],
        },
    });
    let desk = Desk::new();
    desk.write("class.json", report.to_string());
    desk
}

pub fn plain(names: &[&str]) -> Desk {
    let each = |(name, total): (&&str, u32)| student(name, None, total.into());
    graded(None, &Vec::from_iter(names.iter().zip(41..).map(each)))
}

pub fn fill(desk: &Desk, roster: impl AsRef<[u8]>) -> Outcome {
    desk.write("roster.csv", roster)
        .run("merge class.json --roster roster.csv --format csv")
}

/// The cells under a heading in the first row, joined by `|`.
#[track_caller]
pub fn column(outcome: &Outcome, heading: &str) -> String {
    let mut reader = csv::Reader::from_reader(outcome.stdout.as_bytes());
    let index = (reader.headers().unwrap().iter()).position(|it| it == heading);
    let index = index.unwrap_or_else(|| panic!("no {heading} in\n{}", outcome.stdout));
    let cells = reader.records().map(|row| row.unwrap()[index].to_owned());
    Vec::from_iter(cells).join("|")
}

pub const WORKSHEET: &str =
    "\u{feff}Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\"
\"Participant 1001\",\"Student One\",\"Submitted for grading - 2 hours late\",,100.00,-
\"Participant 1002\",\"Student One\",\"Submitted for grading\",,100.00,-
\"Participant 1003\",\"Student Three\",\"No submission - Assignment is overdue by: 1 day\",,100.00,-
";

pub fn moodle(first_total: f64) -> Desk {
    let one = |id, total| student("Student One", Some(id), total);
    graded(
        Some("moodle"),
        &[one("1002", 100.0), one("1001", first_total)],
    )
}

#[test]
fn a_worksheet_gets_its_grades_by_id_and_its_lateness_from_the_status() {
    assert_eq!(
        fill(&moodle(47.5), WORKSHEET).exits(0).stdout,
        "\u{feff}Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),sum,max,total,late,note
Participant 1001,Student One,Submitted for grading - 2 hours late,47.5,100.00,-,40,7.5,47.5,yes,
Participant 1002,Student One,Submitted for grading,100,100.00,-,40,60,100,no,
Participant 1003,Student Three,No submission - Assignment is overdue by: 1 day,,100.00,-,,,,,
"
    );
}

#[test]
fn a_grade_of_the_teacher_stays_and_one_of_an_earlier_run_is_replaced() {
    let first = fill(&moodle(50.0), WORKSHEET).stdout;
    let edited = first.replace("grading,100,", "grading,90,");
    let second = moodle(60.0)
        .write("old.json", moodle(50.0).read("class.json"))
        .write("roster.csv", edited)
        .run("merge class.json --roster roster.csv --since old.json --format csv")
        .says("the grade 90 was kept");
    assert_eq!(column(&second, "Grade"), "60|90|");
    assert_eq!(column(&second, "total"), "60|100|");
    assert_eq!(second.stdout.lines().next(), first.lines().next());
}

#[test]
fn totals_of_another_scale_are_no_grades() {
    let outcome = fill(&moodle(50.0), WORKSHEET.replace("100.00", "10.00"));
    assert_eq!(column(&outcome, "Grade"), "||");
    outcome.says("its maximum grade is 10.00 and the work is worth 100");
}

#[test]
fn a_worksheet_in_another_language_is_filled_too() {
    let worksheet = "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Änderbar;Geändert
Teilnehmer/in1001;Student One;Zur Bewertung abgegeben;;100,00;Ja;-
Teilnehmer/in1002;Student One;Zur Bewertung abgegeben;;100,00;Ja;-
";
    fill(&moodle(47.5), worksheet)
        .exits(0)
        .says("abgegeben;47.5;100,00;Ja;-;40;7,5;47,5;no;\n");
}

#[test]
fn a_name_does_not_outweigh_another_id_and_missing_work_is_told() {
    let desk = graded(Some("moodle"), &[student("Student Three", Some("7"), 50.0)]);
    let outcome = fill(&desk, WORKSHEET).exits(2);
    assert_eq!(column(&outcome, "total"), "|||50");
    assert_eq!(column(&outcome, "Grade"), "|||");
    outcome
        .says("has this name with another id (row 4)")
        .says("Participant 0,Student Three (7) (unmatched),")
        .says("row 2: Moodle has this as submitted, but no work was found");
}

#[test]
fn the_number_of_a_group_is_not_that_of_a_participant() {
    let each = [("Team A", "3", 50.0), ("Student Four", "4", 60.0)];
    let desk = graded(
        Some("moodle"),
        &each.map(|it| student(it.0, Some(it.1), it.2)),
    );
    let worksheet = "Identifier,Full name,Username,Group,Grade,Maximum Grade
Participant 1,Student One,s1,Team A,,100.00
Participant 2,Student Two,s2,Team A,,100.00
Participant 3,Student Three,s3,Team B,,100.00
Participant 4,Student Four,student.four,,,100.00
";
    let outcome = fill(&desk, worksheet).exits(0);
    assert_eq!(column(&outcome, "total"), "50|50||60");
}

#[test]
fn moodles_gradebook_is_matched_by_name_and_never_by_its_id_number() {
    let each = [
        ("Student One", "2", 41.0),
        ("둘 학생", "1", 42.0),
        ("Student Twin", "3", 43.0),
    ];
    let desk = graded(
        Some("moodle"),
        &each.map(|it| student(it.0, Some(it.1), it.2)),
    );
    let roster =
        "First name,Surname,ID number\nSTUDENT,One,1\n둘,학생,2\nStudent,Twin,3\nStudent,Twin,4\n";
    let outcome = fill(&desk, roster).exits(2);
    assert_eq!(column(&outcome, "total"), "41|42|||43");
    assert_eq!(column(&outcome, "ID number"), "1|2|3|4|(unmatched)");
    let outcome = outcome.says("Student Twin (3) is ambiguous, since rows 4, 5 fit");
    assert_eq!(fill(&desk, &outcome.stdout).exits(2).stdout, outcome.stdout);
}

pub const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,total (77),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
\"One, Student\",12,0034,s1,A,-1.50,
\"Two, Student\",34,0012,s2,A,EX,
\"Student, Test\",99,,0a1b,A,,
";

#[test]
fn canvas_is_offered_only_the_total_and_under_a_new_title() {
    let desk = graded(Some("canvas"), &[student("renamed", Some("34"), 70.0)]);
    let outcome = fill(&desk, CANVAS).exits(0);
    assert_eq!(column(&outcome, "total 2"), "|100||70|");
    assert_eq!(column(&outcome, "sum"), "|(read only)||40|");
    for (before, after) in CANVAS.lines().zip(outcome.stdout.lines()) {
        assert!(after.starts_with(&format!("{before},")), "{after}");
    }
    assert_eq!(fill(&desk, &outcome.stdout).stdout, outcome.stdout);
}

#[test]
fn an_id_meets_only_a_column_of_its_own_kind() {
    let desk = graded(Some("canvas"), &[student("onestudent", Some("34"), 70.0)]);
    let list = "Student,ID,Section\nStudent Two,34,A\nStudent One,12,A\n";
    assert_eq!(column(&fill(&desk, list).exits(0), "total"), "|70");
    assert_eq!(
        column(&fill(&plain(&["12"]), CANVAS), "total 2"),
        "|100||41|"
    );
}

#[test]
fn classroom_is_matched_by_login() {
    let desk = graded(
        Some("github_classroom"),
        &[student("s-07", Some("s-07"), 70.0)],
    );
    let roster = "identifier,github_username,github_id,name\n1,s07,5,s-07\n2,S-07,6,\n3,,,\n";
    assert_eq!(column(&fill(&desk, roster).exits(0), "total"), "|70|");
}

#[test]
fn a_plain_list_may_name_students_in_any_way() {
    let cases: [(&[&str], &str, &str); 8] = [
        (
            &["hw1_20231235", "학생01"],
            "학번,이름\n20231234,학생01\n20231235,학생02\n",
            "42|41",
        ),
        (&["007", "7", "08"], "id\n7\n007\n8\n", "42|41|43"),
        (
            &["s.two", "s1.zip"],
            "Adres\ns1@example.edu\ns.two@example.edu\n",
            "42|41",
        ),
        (
            &["two_student"],
            "Lp,Imię,Nazwisko\n1,Student,One\n2,Student,Two\n",
            "|41",
        ),
        (&["student02"], "student01\nstudent02\n", "|41"),
        (&["Student One"], "Student One\nStudent Two\n", "41|"),
        (&["s1", "s2"], "login,partner\ns1,s2\ns2,s1\n", "41|42"),
        (&["s2"], "Kto,Rola\ns1,Student\ns2,Student\n", "|41"),
    ];
    for (names, roster, totals) in cases {
        let outcome = fill(&plain(names), roster).exits(0);
        assert_eq!(column(&outcome, "total"), totals, "{roster}");
    }
}

#[test]
fn nobody_is_guessed_and_nobody_is_lost() {
    let roster = "No,학번,이름\n1,20231234,학생일\n2,20231235,학생이\n";
    let cases: [(&[&str], &str, &str); 3] = [
        (&["1"], "||41", "1 is not on the roster"),
        (
            &["20231234", "학생일"],
            "||41|42",
            "other work fits row 2 too",
        ),
        (&["20231235_학생일"], "||41", "rows 2, 3 fit"),
    ];
    for (names, totals, reason) in cases {
        let outcome = fill(&plain(names), roster).exits(2).says(reason);
        assert_eq!(column(&outcome, "total"), totals);
    }
    let twins = fill(&plain(&["학생일"]), "이름\n학생일\n학생 일\n");
    twins.exits(2).says("rows 2, 3 fit");
}

#[test]
fn the_courses_own_columns_are_never_overwritten() {
    let roster = "name,Total,other,total,late,note\ns1,1,2,3,4,5\n";
    let expected =
        "name,Total,other,total,late,note,sum,max,total 2,late 2,note 2\ns1,1,2,3,4,5,40,1,41,,\n";
    assert_eq!(fill(&plain(&["s1"]), roster).stdout, expected);
    assert_eq!(fill(&plain(&["s1"]), expected).stdout, expected);
}

#[test]
fn a_roster_comes_back_in_the_style_that_it_was_saved_in() {
    let desk = graded(None, &[student("학생", None, 47.5)]);
    let cases = [
        (
            "id,이름\r007,학생\r",
            "id,이름,sum,max,total,late,note\r007,학생,40,7.5,47.5,,\r",
        ),
        (
            "sep=;\r\n이름;x;;\r\n학생;\"a\nb\"\r\n;;\r\n",
            "sep=;\r\n이름;x;sum;max;total;late;note\r\n학생;\"a\nb\";40;7,5;47,5;;\r\n",
        ),
        (
            "이름;x\n학생;1.5",
            "이름;x;sum;max;total;late;note\n학생;1.5;40;7.5;47.5;;\n",
        ),
        (
            "Class A\n이름\tx\n학생\n",
            "Class A\t\t\t\t\t\t\n이름\tx\tsum\tmax\ttotal\tlate\tnote\n학생\t\t40\t7.5\t47.5\t\t\n",
        ),
    ];
    for (roster, expected) in cases {
        assert_eq!(fill(&desk, roster).exits(0).stdout, expected);
        let marked = format!("\u{feff}{roster}");
        let wide = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
        for bytes in [marked.as_bytes(), &wide] {
            assert_eq!(fill(&desk, bytes).stdout, format!("\u{feff}{expected}"));
        }
    }
}

#[test]
fn another_encoding_must_be_named() {
    let desk = plain(&["Élève"]);
    // All of these bytes are also valid CP949.
    fill(&desk, b"name\n\xc5ke\n").exits(2).says("--encoding");
    plain(&["학생"])
        .write("roster.csv", encoding_rs::EUC_KR.encode("이름\n학생\n").0)
        .run("merge class.json --roster roster.csv --format csv --encoding cp949")
        .says("학생,40,1,41");
    desk.write("roster.csv", b"name\n\xc9l\xe8ve\n")
        .run("merge class.json --roster roster.csv --format csv --encoding windows-1252")
        .exits(0)
        .says("Élève,40,1,41");
}

#[test]
fn no_cell_becomes_a_formula() {
    let roster = "name;a;b;c;d\n=1+1;-3,5;-;@x;y,=z\ns2;-2+3;\x1b[2J;;\n";
    let outcome = fill(&plain(&["s2", "=cmd()"]), roster).exits(2);
    outcome
        .says("\n'=1+1;-3,5;-;'@x;y,'=z;")
        .says("\ns2;'-2+3;\\x1b[2J;")
        .says("\n'=cmd() (unmatched);");
}

#[test]
fn an_incomplete_report_does_not_pass_for_a_final_one() {
    let desk = moodle(50.0);
    desk.write(
        "class.json",
        desk.read("class.json").replace("false", "true"),
    );
    let outcome = fill(&desk, WORKSHEET).exits(130).says("do not upload it");
    assert_eq!(column(&outcome, "Grade"), "||");
    assert_eq!(column(&outcome, "note").matches("not final").count(), 3);
    assert_eq!(
        column(&fill(&desk, CANVAS), "total 2"),
        "|(read only)||||100|50"
    );
}

#[test]
fn a_bad_roster_is_refused_before_any_work() {
    let desk = Desk::new();
    let cases: [(&[u8], &str, &str); 7] = [
        (b"PK\x03\x04", "--format csv", "save it as CSV"),
        (b"", "--format csv", "lists nobody"),
        (b"name,id\n,\n", "--format csv", "lists nobody"),
        (
            b"name\n\"s1\ns2\n",
            "--format csv",
            "opens a quote in row 2",
        ),
        (b"n\0a\0", "--format csv", "--encoding"),
        (b"s1", "--report class.html", "add --report grades.csv"),
        (b"s1", "--report ./roster.csv", "would replace the roster"),
    ];
    for (roster, flags, message) in cases {
        desk.write("roster.csv", roster);
        for command in ["grade missing missing.c", "merge missing.json"] {
            let outcome = desk.run(&format!("{command} --roster roster.csv {flags}"));
            outcome.exits(2).says(message);
        }
    }
}

#[test]
fn a_plain_class_is_graded_onto_its_roster() {
    if !have(&["python3"]) || !have_isolation() {
        return;
    }
    let desk = Desk::new();
    desk.write("one/1.in", "\n")
        .write("one/1.out", "1\n")
        .write("class/20231234.py", "print(1)")
        .write("class/student.two/main.py", "print(2)")
        .write("class/20231236.pdf", "%PDF")
        .write("class/s9.exe", b"MZ\x90\0")
        .write("class/20231237/a.py", "print(1)")
        .write("class/20231237/b.py", "print(2)")
        .write(
            "roster.csv",
            "ID,Login\n20231234,a\n20231235,student.two\n20231236,b\n20231237,c\n20231238,student\n20231239,s9\n",
        );
    let outcome = desk.run("grade one class --time 5s --roster roster.csv --format csv");
    assert_eq!(column(&outcome, "total"), "100|0||||");
    outcome
        .never_says("unmatched")
        .says("row 4: 20231236.pdf was skipped")
        .says("20231237 has no total: one: no score");
}
