//! Grades one program on a table of inputs, each with the verdict that it must get.

use std::process::Command;

use serde_json::Value;

use crate::harness::{Desk, Outcome};

pub const LIMITS_C: &str = include_str!("../programs/limits.c");
pub const CONTAINMENT_C: &str = include_str!("../programs/containment.c");

/// Writes the folder `tests`, with a test for each pair of input and answer.
pub fn write_tests<'a>(desk: &Desk, tests: impl IntoIterator<Item = (&'a str, &'a str)>) {
    let _ = std::fs::remove_dir_all(desk.path("tests"));
    for (index, (input, answer)) in tests.into_iter().enumerate() {
        desk.write(&format!("tests/{index}.in"), input)
            .write(&format!("tests/{index}.ans"), answer);
    }
}

/// Each row is an input, its verdict, and a part of its message. Returns the tests of the report.
#[track_caller]
pub fn check(command: &mut Command, rows: &[(&str, &str, &str)]) -> Vec<Value> {
    let outcome = Outcome::of(command.args(["--format", "json"]));
    let result = &outcome.json()["results"][0];
    let tests = result["tests"].as_array().unwrap().clone();
    assert_eq!(tests.len(), rows.len(), "{result:#}\n{}", outcome.stderr);
    for ((input, verdict, message), test) in rows.iter().zip(&tests) {
        let holds =
            test["verdict"] == *verdict && test["message"].as_str().unwrap().contains(message);
        assert!(
            holds,
            "{input:.60} should be {verdict} with {message:?}: {test:#}"
        );
    }
    tests
}

/// [`check`] for `limits.c`, whose answer is always `ok`.
#[track_caller]
pub fn check_limits(flags: &str, rows: &[(&str, &str, &str)]) -> Vec<Value> {
    let desk = Desk::new();
    desk.write("limits.c", LIMITS_C);
    write_tests(&desk, rows.iter().map(|row| (row.0, "ok\n")));
    check(
        &mut desk.command(&format!("grade tests limits.c {flags}")),
        rows,
    )
}

/// Compiles outside the grader.
pub fn gcc(desk: &Desk, arguments: &str) {
    Outcome::of(desk.program("gcc").args(arguments.split(' '))).exits(0);
}

/// The live processes that work in this desk's temporary folder: launchers and programs.
pub fn processes(desk: &Desk) -> Vec<String> {
    let pids = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .map(|entry| entry.path());
    let ours = pids.filter(|pid| {
        pid.join("cwd")
            .read_link()
            .is_ok_and(|cwd| cwd.starts_with(desk.temporary()))
    });
    ours.filter_map(|pid| std::fs::read_to_string(pid.join("cmdline")).ok())
        .collect()
}

/// Waits up to a minute, which only a real fault exhausts.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("never happened: {what}");
}
