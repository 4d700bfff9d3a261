//! Files that release 0.1.0 read or wrote, kept in `tests/released/`, still open as they did.

use crate::harness::{Desk, Outcome, REPOSITORY, have};

fn desk() -> Desk {
    let desk = Desk::new();
    let fixtures = format!("{REPOSITORY}/tests/released/0.1.0/.");
    Outcome::of(desk.program("cp").args(["-R", &fixtures, "."])).exits(0);
    desk
}

#[test]
fn its_test_data_is_graded_as_it_is_and_is_still_current() {
    if have(&["python3"]) {
        let desk = desk();
        desk.run("grade pairs first.c --report now.csv")
            .exits(1)
            .never_says("warning");
        let counts = |file| {
            desk.read(file)
                .lines()
                .nth(1)
                .unwrap()
                .split(',')
                .take(8)
                .collect::<String>()
        };
        assert_eq!(counts("now.csv"), counts("grade.csv"));
        desk.run("gen --check pairs").exits(0);
        desk.run("verify pairs").exits(0);
    }
}

#[test]
fn its_reports_are_converted_and_its_shards_merged() {
    let desk = desk();
    desk.run("merge grade.json --report now.csv").exits(1);
    assert_eq!(desk.read("now.csv"), desk.read("grade.csv"));
    desk.run("merge shard-1.json shard-2.json --format json")
        .exits(1)
        .verdicts("WA");
    desk.run("merge verify.json").exits(0).says("0 failed");
}

#[test]
fn its_languages_file_still_adds_a_language() {
    let desk = desk();
    desk.write("first.plain", desk.read("first.c"))
        .write("t/1.in", "4 0")
        .write("t/1.out", "4");
    desk.run("grade t first.plain --languages languages.toml")
        .exits(0)
        .says("Plain C");
}
