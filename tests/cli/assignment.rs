//! Grading an assignment: its file, its points, its reports and `--since`.

use crate::class::{adder, gradebook};
use crate::harness::{Desk, REPOSITORY};

const SPEC: &str = "title = 'Homework 1'\n\
    [[problems]]\npath = 'sum'\npoints = 40\nscore = 'tests'\n\
    [[problems]]\npath = 'sum'\nname = 'strict'\npoints = 2.5\n";

/// `hw`, whose two problems have the same four tests, and `class`, with three students.
fn homework() -> Desk {
    let desk = Desk::new();
    let cases = (1..=4).map(|a| format!("[[cases]]\ninput = '{a} 1'\noutput = '{}'\n", a + 1));
    let problem = format!("[limits]\ntime = '5s'\n{}", cases.collect::<String>());
    let (right, wrong) = (adder(""), adder("if (a == 4) b = 0;"));
    desk.write("hw/assignment.toml", SPEC)
        .write("hw/sum/problem.toml", problem)
        .write("class/student01/sum.c", &right)
        .write("class/student01/strict.c", &right)
        .write("class/student02/sum.c", &wrong)
        .write("class/student02/strict.c", &wrong)
        .write("class/student03/strict.c", &right);
    desk
}

#[test]
fn points_are_scaled_and_three_shards_merge_to_the_same_gradebook() {
    let desk = homework();
    desk.run("grade hw class --report whole.csv")
        .exits(1)
        .says("Homework 1 · 3 students · 42.5 points")
        .says("1 AC, 1 WA, 1 not handed in");
    assert_eq!(
        desk.read("whole.csv"),
        "\u{feff}student,sum,strict,total,late,note,files\r\n\
         student01,40,2.5,42.5,,,student01/sum.c; student01/strict.c\r\n\
         student02,30,0,30,,,student02/sum.c; student02/strict.c\r\n\
         student03,0,2.5,2.5,,sum: not handed in,student03/strict.c\r\n"
    );
    for part in 1..=3 {
        let reports = format!("--format csv --report {part}.json");
        let shard = desk.run(&format!("grade hw class --shard {part}/3 {reports}"));
        let mark = format!("not final, the report is shard {part}/3");
        let notes = gradebook(&shard.stdout, "note");
        assert!(notes.len() == 3 && notes.iter().all(|note| note.ends_with(&mark)));
    }
    desk.run("merge 3.json 1.json 2.json --report merged.csv")
        .exits(1);
    assert_eq!(desk.read("merged.csv"), desk.read("whole.csv"));
}

#[test]
fn a_mistake_in_the_assignment_is_named_with_its_line() {
    let desk = homework();
    for (third_line, message) in [
        ("pionts = 1", "pionts"),
        ("points = -1", "points must be a number from 0 up"),
        ("points = nan", "points must be a number from 0 up"),
        ("files = ['sum.{c']", "unclosed alternate group"),
        ("score = 'some'", "some"),
        ("name = 'Total'", "already has a column `Total`"),
        ("name = 'files'", "already has a column `files`"),
    ] {
        let spec = format!("[[problems]]\npath = 'sum'\n{third_line}\n");
        desk.write("hw/assignment.toml", spec)
            .run("grade hw class")
            .exits(2)
            .says("assignment.toml:3")
            .says(message);
    }
    for (spec, message) in [
        ("title = 'Empty'", "names no problem"),
        ("[[problems]]\npoints = 1", "path"),
        ("[[problems]]\npath = 'absent'", "absent"),
        (
            "[[problems]]\npath = 'sum'\n[[problems]]\npath = 'sum'",
            "already has a column `sum`",
        ),
    ] {
        desk.write("hw/assignment.toml", spec)
            .run("grade hw class")
            .exits(2)
            .says("assignment.toml")
            .says(message);
    }
}

#[test]
fn an_assignment_saved_on_windows_grades_one_upload_for_gradescope() {
    let desk = homework();
    let saved = format!("\u{feff}{}", SPEC.replace('\n', "\r\n"));
    let report = desk
        .write("hw/assignment.toml", saved)
        .run("grade hw class/student02 --whole --format gradescope")
        .exits(1)
        .says("earned 30/40")
        .json();
    assert_eq!(report["score"], 30);
}

#[test]
fn a_failing_checker_leaves_a_blank_and_no_zero() {
    let desk = homework();
    let problem = desk.read("hw/sum/problem.toml");
    desk.write(
        "hw/broken/problem.toml",
        format!("checker = {{ program = 'check.c', protocol = 'testlib' }}\n{problem}"),
    )
    .write(
        "hw/broken/check.c",
        "int main(void) { return *(volatile int *)0; }",
    )
    .write(
        "hw/assignment.toml",
        SPEC.replace("'sum'\nname", "'broken'\nname"),
    );
    let sheet = desk.run("grade hw class --format csv").exits(3).stdout;
    assert_eq!(gradebook(&sheet, "sum"), ["40", "30", "0"]);
    assert_eq!(gradebook(&sheet, "strict"), ["", "", ""]);
    assert_eq!(gradebook(&sheet, "total"), ["", "", ""]);
    assert!(gradebook(&sheet, "note")[0].starts_with("strict: no score, the judge failed"));
}

#[test]
fn since_lists_what_changed_even_in_the_report_that_it_replaces() {
    let desk = homework();
    desk.run("grade hw class --report hw.json --report first.json");
    desk.run("merge hw.json --since hw.json")
        .exits(1)
        .says("Since hw.json: no grade changed");
    desk.write("class/student02/sum.c", adder(""));
    let again = desk.run("grade hw class --since hw.json --report hw.json");
    assert!(again.stdout.ends_with("student02  30 → 40  sum 30 → 40\n"));
    again.exits(1);
    assert!(desk.read("hw.json").contains(r#""old":30,"new":40"#));

    let sheet = desk.run("merge hw.json --since first.json --format csv");
    assert!(sheet.stderr.contains("30 → 40") && !sheet.stdout.contains("Since"));
    desk.run("merge hw.json --format json")
        .never_says("changes");
}

#[test]
fn since_reads_released_reports_and_refuses_others_before_any_work() {
    let desk = homework();
    let released = |name| format!("'{REPOSITORY}/tests/released/0.1.0/{name}.json'");
    let [grade, shard, verify] = ["grade", "shard-1", "verify"].map(released);
    let shards = format!("{shard} {}", released("shard-2"));
    desk.run(&format!("merge {shards} --since {grade}"))
        .exits(1)
        .says("no grade changed");
    desk.run(&format!("merge {verify} --since {grade}"))
        .exits(2)
        .says("leave out --since");
    for (old, message) in [
        (&*shard, "is only a shard"),
        (&verify, "is a report of `verify`"),
        (&grade, "not on the assignment `Homework 1` (sum, strict)"),
        ("hw/assignment.toml", "is not a JSON report"),
        ("absent.json", "absent.json"),
        ("absent.json --shard 1/2", "cannot be used with"),
    ] {
        desk.run(&format!("grade hw class --report new.csv --since {old}"))
            .exits(2)
            .says(message);
        assert!(!desk.path("new.csv").exists());
    }
}

#[test]
fn a_spec_that_only_limits_loose_tests_needs_no_reference() {
    let desk = Desk::new();
    desk.write("sum/problem.toml", "[limits]\ntime = \"5s\"\n")
        .write("sum/sample1.in", "1\n")
        .write("sum/sample1.out", "1\n")
        .write(
            "sum.c",
            "int puts(const char *); int main(void) { puts(\"1\"); }",
        );
    desk.run("grade sum sum.c").exits(0).says("no `reference`");
    desk.write("sum/2.in", "2\n").write("sum/2.out", "1\n");
    desk.run("grade sum sum.c")
        .exits(0)
        .never_says("no `reference`");
}
