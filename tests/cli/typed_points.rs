//! Points that a teacher typed into a gradebook survive, and those of an earlier run are updated.

use crate::harness::Desk;
use crate::roster::{CANVAS, WORKSHEET, column, fill, graded, moodle, student};

fn class(totals: [f64; 2]) -> Desk {
    graded(
        None,
        &[
            student("s1", None, totals[0]),
            student("s2", None, totals[1]),
        ],
    )
}

/// Puts the results of `later` in the place of the desk's own, which become `old.json`.
fn regrade(desk: &Desk, later: Desk) {
    desk.write("old.json", desk.read("class.json"))
        .write("class.json", later.read("class.json"));
}

fn edit(desk: &Desk, file: &str, from: &str, to: &str) {
    let text = desk.read(file);
    assert!(text.contains(from), "no {from} in\n{text}");
    desk.write(file, text.replace(from, to));
}

#[track_caller]
fn assert_holds(desk: &Desk, file: &str, parts: &[&str]) {
    let text = desk.read(file);
    for part in parts {
        assert!(text.contains(part), "no {part} in\n{text}");
    }
}

#[test]
fn a_report_that_is_replaced_keeps_what_was_typed_run_after_run() {
    for roster in ["", "--roster list.csv"] {
        let desk = class([50.0, 60.0]);
        desk.write("list.csv", "name\ns1\ns2\n");
        let command = format!("merge class.json --report g.csv {roster}");
        desk.run(&command).exits(0);
        edit(&desk, "g.csv", "s1,40,10,", "s1,35,10,");
        for (total, rows) in [
            (70.0, ["s1,35,30,65,", "s2,40,30,70,"]),
            (80.0, ["s1,35,40,75,", "s2,40,40,80,"]),
        ] {
            regrade(&desk, class([total; 2]));
            desk.run(&command)
                .exits(0)
                .says("35 was kept")
                .never_says("copied");
            assert_holds(&desk, "g.csv", &rows);
        }
        edit(&desk, "g.csv", "s1,35,", "s1,,");
        edit(&desk, "g.csv", ",75,", ",,");
        desk.run(&command).never_says("warning");
        assert_holds(&desk, "g.csv", &["s1,40,40,80,"]);
    }
}

#[test]
fn a_gradebook_as_the_roster_keeps_what_was_typed_in_any_order_of_rows() {
    let desk = class([50.0, 60.0]);
    desk.write("list.csv", "name\ns1\ns2\ns3\n")
        .run("merge class.json --roster list.csv --report first.csv");
    desk.write(
        "first.csv",
        "name;sum;max;total;late;note\ns3;;;85,5;;\ns2;40;20;60;;\ns1;40;10;EX;;\n",
    );
    regrade(&desk, class([70.0; 2]));
    desk.run("merge class.json --roster first.csv --report second.csv")
        .exits(0);
    assert_holds(
        &desk,
        "second.csv",
        &["s3;;;85,5;", "s2;40;30;70;", "s1;40;30;EX;"],
    );
}

#[test]
fn since_tells_which_grades_of_a_fresh_worksheet_were_uploaded() {
    let desk = moodle(50.0);
    regrade(&desk, moodle(60.0));
    let worksheet = WORKSHEET
        .replace("late\",,", "late\",50.00,")
        .replace("grading\",,", "grading\",90.00,");
    assert_eq!(
        column(&fill(&desk, worksheet).says("--since"), "Grade"),
        "50.00|90.00|"
    );
    let outcome = desk.run("merge class.json --roster roster.csv --since old.json --format csv");
    assert_eq!(column(&outcome, "Grade"), "60|90.00|");
}

#[test]
fn a_typed_total_is_what_the_platforms_import() {
    let desk = moodle(50.0);
    let edited = fill(&desk, WORKSHEET).stdout.replace(",10,50,", ",10,55,");
    assert_eq!(column(&fill(&desk, edited), "Grade"), "55|100|");
    let desk = graded(Some("canvas"), &[student("two", Some("34"), 70.0)]);
    let edited = fill(&desk, CANVAS).stdout.replace(",40,30,", ",40,35,");
    assert_eq!(column(&fill(&desk, edited), "total 2"), "|100||75|");
}

#[test]
fn what_has_no_place_in_the_new_gradebook_is_kept_in_a_copy() {
    let desk = class([50.0, 60.0]);
    desk.run("merge class.json --report g.csv");
    edit(&desk, "g.csv", "s2,40,20,60", "s2,40,25,65");
    let edited = desk.read("g.csv");
    regrade(&desk, graded(None, &[student("s1", None, 50.0)]));
    desk.run("merge class.json --report g.csv")
        .says("g.csv.old-1");
    assert_eq!(desk.read("g.csv.old-1"), edited);

    desk.write("other.csv", edited.replace("s1,40,10,50", "s1,1,1,2"))
        .run("merge class.json --report other.csv");
    assert_holds(&desk, "other.csv", &["s1,40,10,50"]);
    assert_holds(&desk, "other.csv.old-1", &["s1,1,1,2"]);
}

#[test]
fn points_have_two_decimals() {
    let outcome = class([200.0 / 3.0, 50.0]).run("merge class.json --format csv");
    assert_eq!(column(&outcome, "total"), "66.67|50");
}
