//! The list of the grades that changed.

use super::*;
use crate::problem::Verdict::{Ac, Je, Wa};
use crate::report::list_of_changes;
use crate::results::Earlier;

fn earlier(old: &Grading) -> Earlier {
    let json = raw(
        &Results::Grade(old.clone()),
        Format::Json,
        Options::default(),
    );
    Earlier::parse("old.json".into(), json).unwrap()
}

/// The list's lines, with single spaces.
fn changes(old: &Grading, new: &Grading) -> Vec<String> {
    let list = list_of_changes(&earlier(old).compare(new), new.incomplete);
    let plain = anstream::adapter::strip_str(&list).to_string();
    let squeezed = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    plain.lines().map(squeezed).collect()
}

fn with_ids(mut grading: Grading, ids: &[&str]) -> Grading {
    let students = &mut grading.course.as_mut().unwrap().students;
    for (student, id) in students.iter_mut().zip(ids) {
        student.id = Some((*id).into());
    }
    grading
}

#[test]
fn it_has_blanks_newcomers_and_changes_that_cancel_out() {
    let mut old = assignment(&[
        ("same", [&[Ac, Wa, Wa], &[]]),
        ("mended", [&[Je], &[Ac]]),
        ("broken", [&[Wa], &[]]),
        ("even", [&[Ac, Ac, Ac, Wa], &[Wa]]),
        ("left", [&[Ac], &[Ac]]),
    ]);
    old.incomplete = true;
    let new = assignment(&[
        ("joined", [&[Ac], &[]]),
        ("mended", [&[Ac], &[Ac]]),
        ("broken", [&[Je], &[]]),
        ("even", [&[Wa], &[Ac, Wa]]),
        ("same", [&[Ac, Wa, Wa], &[]]),
    ]);
    assert_eq!(
        changes(&old, &new),
        [
            "Since old.json: 3 students with a changed grade, 1 student new, 1 student gone",
            "student total change",
            "joined 40 new",
            "mended blank → 100 sum blank → 40",
            "broken 0 → blank sum 0 → blank",
            "even 30 → 30 sum 30 → 0, max 0 → 30",
            "left was 100 gone",
            "old.json is incomplete: its grades were not final",
        ]
    );
}

#[test]
fn ids_decide_before_names() {
    let pair = |first, second| assignment(&[(first, [&[Ac], &[]]), (second, [&[Wa], &[]])]);
    let old = with_ids(pair("one", "two"), &["1", "2"]);
    let nothing = ["Since old.json: no grade changed"];
    assert_eq!(
        changes(&old, &with_ids(pair("two", "two"), &["1", "2"])),
        nothing
    );
    assert_eq!(changes(&old, &pair("one", "two")), nothing);
    let other_person = with_ids(pair("one", "two"), &["1", "3"]);
    assert_eq!(
        changes(&old, &other_person)[2..],
        ["two (3) 0 new", "two (2) was 0 gone"]
    );
    let namesakes = with_ids(pair("one", "one"), &["1", "2"]);
    assert_has(
        &changes(&namesakes, &pair("one", "one"))[0],
        "2 students new",
    );
}

#[test]
fn a_plain_class_is_compared_by_file_and_its_names_stay_text() {
    let class = |verdict| Grading {
        results: vec![
            submission("::a\x1b[2J\n.c", &[verdict]),
            submission("b.c", &[Ac]),
        ],
        ..Grading::default()
    };
    assert_eq!(
        changes(&class(Wa), &class(Ac))[2..],
        ["\\::a\\x1b[2J\\n.c 0 → 100 17071 0 → 100"]
    );
}

#[test]
fn an_assignment_may_change_its_problems_but_not_its_title() {
    let old = assignment(&[("one", [&[Ac], &[Ac]])]);
    let mut new = old.clone();
    new.course.as_mut().unwrap().problems[1].name = "min".into();
    assert_eq!(
        changes(&old, &new)[1..],
        ["new problem: min", "removed problem: max"]
    );
    let old = earlier(&old);
    assert!(old.check(Some("Homework"), vec!["sum", "min"]).is_ok());
    assert!(old.check(Some("Homework"), vec!["min"]).is_err());
    assert!(old.check(None, vec!["sum"]).is_err());
    let renamed = old.check(Some("Exam"), vec!["sum", "max"]).unwrap_err();
    assert_has(&renamed.message, "set its old `title`");
}
