//! Files that each release read or wrote, kept in `tests/released/`, still open as they did.

use crate::harness::{Desk, Outcome, REPOSITORY, have};

fn desk(release: &str) -> Desk {
    let desk = Desk::new();
    let fixtures = format!("{REPOSITORY}/tests/released/{release}/.");
    Outcome::of(desk.program("cp").args(["-R", &fixtures, "."])).exits(0);
    desk
}

#[test]
fn the_first_test_data_is_graded_as_it_is_and_is_still_current() {
    if have(&["python3"]) {
        let desk = desk("0.1.0");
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
fn the_first_reports_are_converted_and_their_shards_merged() {
    let desk = desk("0.1.0");
    desk.run("merge grade.json --report now.csv").exits(1);
    assert_eq!(desk.read("now.csv"), desk.read("grade.csv"));
    desk.run("merge shard-1.json shard-2.json --format json")
        .exits(1)
        .verdicts("WA");
    desk.run("merge verify.json").exits(0).says("0 failed");
}

#[test]
fn the_first_languages_file_still_adds_a_language() {
    let desk = desk("0.1.0");
    desk.write("first.plain", desk.read("first.c"))
        .write("t/1.in", "4 0")
        .write("t/1.out", "4");
    desk.run("grade t first.plain --languages languages.toml")
        .exits(0)
        .says("Plain C");
}

#[test]
fn the_test_data_of_generator_2_is_still_current() {
    let desk = desk("0d7b0e0");
    desk.run("gen --check homework/double").exits(0);
    desk.run("verify homework/double").exits(0);
}

#[test]
fn an_assignment_gives_the_same_grades_and_its_gradebook_serves_as_the_roster() {
    let desk = desk("0d7b0e0");
    desk.run("grade homework class --time 5s --sandbox auto --since class.json --roster gradebook.csv --report now.csv")
        .exits(1)
        .says("no grade changed");
    assert_eq!(desk.read("now.csv"), desk.read("gradebook.csv"));
}

#[test]
fn the_report_of_a_class_is_read_whole() {
    let desk = desk("0d7b0e0");
    let stored: serde_json::Value = serde_json::from_str(&desk.read("class.json")).unwrap();
    let mut read = desk.run("merge class.json --format json").exits(1).json();
    read["version"] = stored["version"].clone();
    assert_eq!(read, stored);
    desk.run("merge shard-1.json shard-2.json --format json")
        .exits(1)
        .verdicts("AC WA");
}
