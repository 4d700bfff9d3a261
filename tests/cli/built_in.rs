//! The built-in problems, from an empty folder.

use crate::harness::{Desk, Outcome, REPOSITORY, have};

fn shipped(name: &str) -> String {
    format!("'{REPOSITORY}/problems/{name}' --time 5s")
}

#[test]
fn a_right_solution_is_accepted_and_one_that_ignores_parity_is_not() {
    let desk = Desk::new();
    desk.write(
        "17071/main.c",
        "a folder of solutions does not hide the problem",
    );
    desk.run(&format!(
        "grade 17071 {}",
        shipped("17071/submissions/accepted/level_by_level.c")
    ))
    .exits(0);
    let wrong = format!(
        "grade 17071 {}",
        shipped("17071/submissions/wrong_answer/ignores_parity.c")
    );
    desk.run(&wrong)
        .exits(1)
        .says("input   ")
        .says("hideseek stress 17071");
    desk.run_with_input(&format!("{wrong} --input -"), "\u{feff}34  0\r\n")
        .exits(1)
        .says("expected 8, got 7");
    desk.run_with_input(&format!("{wrong} --input -"), "34 500001")
        .exits(2)
        .says("500001");
    desk.run(&format!("{wrong} --test sample-1")).exits(0);
    desk.run(&format!("{wrong} --test sampel-1"))
        .exits(2)
        .says("did you mean `sample-1`");
    assert_eq!(
        desk.path("").read_dir().unwrap().count(),
        1,
        "grading writes nothing here"
    );
}

#[test]
fn every_fastest_route_is_accepted() {
    let desk = Desk::new();
    for (route, code) in [("5 10 9 18 17", 0), ("5 4 8 16 17", 0), ("5 6 8 16 17", 1)] {
        desk.write(
            "route.c",
            format!("int main() {{ __builtin_puts(\"4\\n{route}\"); }}"),
        );
        desk.run("grade 13913 route.c --test sample-1 --time 5s")
            .exits(code);
    }
    if have(&["g++"]) {
        for name in ["teleport_first.c", "walk_first.cpp"] {
            desk.run(&format!(
                "grade 13913 {}",
                shipped(&format!("13913/submissions/accepted/{name}"))
            ))
            .exits(0);
        }
    }
}

#[test]
fn a_solution_kept_with_its_sample_is_judged_on_all_the_tests() {
    let desk = Desk::new();
    desk.write("17071/main.c", "int main() { __builtin_puts(\"2\"); }")
        .write("17071/1.in", "5 17\n")
        .write("17071/1.out", "2\n");
    desk.run("grade 17071 17071/main.c --time 5s")
        .exits(1)
        .says("write ./17071");
    desk.run("grade ./17071 17071/main.c --time 5s").exits(0);
}

#[test]
fn a_built_in_reference_is_held_to_the_default_budget() {
    if have(&["rustc"]) {
        let desk = Desk::new();
        desk.write(
            "problems/p/problem.toml",
            "reference = 'builtin:13549'\n[limits]\ntime = '20s'\n[[samples]]\ninput = '5 17'",
        );
        let slow = "fn main() { for i in 0..3_000_000_000u64 { std::hint::black_box(i); } println!(\"2\"); }";
        desk.write("reference/p13549.rs", slow)
            .run("verify --report checks.json")
            .exits(1)
            .says("more than 0.25 s");
        desk.run("list --report list.json").exits(0);
        assert!(
            desk.read("list.json").contains("\"kind\":\"list\"")
                && desk.read("checks.json").contains("failed")
        );
    }
}

#[test]
fn a_seeker_that_may_leave_the_line_is_rejected() {
    let short = "problems/17071/submissions/wrong_answer/line_ends_one_short.c";
    let source = std::fs::read_to_string(format!("{REPOSITORY}/{short}")).unwrap();
    let long = source
        .replace("x < MAX;", "x <= 2 * MAX;")
        .replace("MAX + 1", "2 * MAX + 1")
        .replace("on_line(k);", "k <= MAX;");
    let desk = Desk::new();
    desk.write("main.c", long)
        .run("grade 17071 main.c --time 5s")
        .exits(1)
        .says("250001 499994");
}

/// An exported package holds the reference, and other judges call `rustc` without an edition.
#[test]
fn every_reference_builds_under_the_oldest_edition() {
    if !have(&["rustc"]) {
        return;
    }
    let desk = Desk::new();
    for problem in std::fs::read_dir(format!("{REPOSITORY}/problems")).unwrap() {
        let id = problem.unwrap().file_name();
        let source = format!("{REPOSITORY}/reference/p{}.rs", id.display());
        Outcome::of(desk.program("rustc").args(["--emit=metadata", &source])).exits(0);
    }
}
