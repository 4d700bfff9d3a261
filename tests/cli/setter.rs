//! What a problem setter does: start a problem, look at it and verify it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::echo_class::problem;
use crate::harness::{Desk, Outcome, REPOSITORY, have};
use crate::tools::{DOUBLE, c};

pub const SPEC: &str = "\
title = '두 배'
reference = 'right.c'
[limits]
time = '2s'
[input]
layout = 'n'
constraints = ['1 <= n <= 1000']
[tests]
random = 3
[[samples]]
input = '44'
output = '88'
";

/// A desk that is itself a problem: doubling a number.
pub fn doubling() -> Desk {
    let desk = Desk::new();
    desk.write("problem.toml", SPEC).write("right.c", c(DOUBLE));
    desk
}

pub fn generated() -> Desk {
    let desk = doubling();
    desk.run("gen").exits(0);
    desk
}

pub fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = folder.read_dir().unwrap().map(Result::unwrap);
    entries
        .map(|it| {
            (
                it.file_name().into_string().unwrap(),
                fs::read(it.path()).unwrap(),
            )
        })
        .collect()
}

#[track_caller]
pub fn edit(desk: &Desk, name: &str, old: &str, new: &str) {
    let text = desk.read(name);
    assert!(text.contains(old), "no {old:?} in {text}");
    desk.write(name, text.replace(old, new));
}

#[test]
fn a_new_problem_verifies_as_it_is_and_is_never_overwritten() {
    let desk = Desk::new();
    desk.run("new sum").exits(0).says("hideseek verify sum");
    if have(&["g++"]) {
        desk.run("verify sum --strict").exits(0);
    }
    desk.write("sum/problem.toml", "# mine")
        .run("new sum")
        .exits(2)
        .says("exists already");
    assert_eq!(desk.read("sum/problem.toml"), "# mine");

    let schema = desk.run("schema").exits(0);
    assert_eq!(desk.read("sum/problem.schema.json"), schema.stdout);
    assert!(schema.json()["properties"]["checker"].is_object());
}

#[test]
fn a_copy_of_a_built_in_problem_keeps_its_data_to_itself() {
    let desk = Desk::new();
    desk.run("new mine --from 1697").exits(0);
    desk.run("gen mine").exits(0);
    assert!(
        files(&desk.path("mine/testdata")) == files(&Path::new(REPOSITORY).join("testdata/1697"))
    );
    assert!(desk.path("mine/submissions/accepted").is_dir());
    desk.run("new other --from 1").exits(2).says("17071");
}

#[test]
fn list_show_solve_and_validate_work_in_an_empty_folder() {
    let desk = Desk::new();
    desk.run("list")
        .exits(0)
        .says("17071")
        .says("Hide and Seek 5");
    desk.run("show 1697")
        .exits(0)
        .says("0.25 s, 512 MB")
        .says("5 17");
    assert_eq!(
        desk.run_with_input("solve 1697", "5 17\n").exits(0).stdout,
        "4\n"
    );
    desk.run_with_input("solve 1697", "5 -1\n")
        .exits(2)
        .says("K = -1");
    desk.run_with_input("validate 1697", "5 17\n").exits(0);
    desk.write("good.in", "5 17\n")
        .write("big.in", "5 100001\n")
        .write("spaced.in", "5  17\n");
    desk.run("validate 1697 big.in good.in spaced.in")
        .exits(1)
        .says("K = 100001")
        .says("spaced.in");
    desk.run("show 17017").exits(2).says("did you mean `17071`");
}

#[test]
fn a_path_comes_before_the_problems_folder_and_that_before_a_built_in_id() {
    let desk = Desk::new();
    desk.write("1697/main.c", c(""))
        .run("show 1697")
        .says("Hide and Seek");
    desk.write("problems/1697/problem.toml", "title = 'Listed'")
        .run("show 1697")
        .says("Listed");
    Outcome::of(desk.command("show 1697").current_dir(desk.path("1697"))).says("Listed");
    desk.write("1697/problem.toml", "title = 'Beside'")
        .run("show 1697")
        .says("Beside");
}

#[test]
fn a_group_scores_only_if_all_its_tests_pass() {
    let desk = doubling();
    let groups = "[[groups]]\nname = 'small'\npoints = 30\nconstraints = ['n <= 10']\n\
                  [[groups]]\nname = 'full'\npoints = 70\n";
    desk.write("problem.toml", SPEC.to_owned() + groups);
    for (right_if, code, score) in [("1", 0, 100.0), ("n < 1000", 1, 30.0), ("n != 10", 1, 0.0)] {
        desk.write(
            "try.c",
            c(&format!(
                r#"scanf("%d", &n); printf("%d\n", {right_if} ? 2 * n : 0);"#
            )),
        );
        let result = &desk.run("grade . try.c --format json").exits(code).json()["results"][0];
        assert_eq!(
            (result["score"].as_f64(), result["max_score"].as_f64()),
            (Some(score), Some(100.0))
        );
        assert_eq!(result["groups"][0]["name"], "small");
    }
}

#[test]
fn a_broken_reference_fails_verify() {
    let desk = generated();
    edit(&desk, "right.c", "2 * n", "2 * n + (n == 1000)");
    desk.run("verify").exits(1).says(".ans has changed");
    edit(&desk, "right.c", "2 * n", "3 * n");
    desk.run("verify").exits(1).says("the reference disagrees");
}

#[test]
fn verify_lists_every_failure() {
    let desk = generated();
    desk.write("testdata/sample-1.in", "45\n");
    desk.write("submissions/accepted/zero.c", c(r#"puts("0");"#));
    desk.write("submissions/accepted/typo.c", c("oops"));
    desk.write("submissions/wrong_answer/fine.c", c(DOUBLE));
    desk.write("submissions/wrong_answer/crash.c", c("abort();"));
    let said = desk
        .run("verify")
        .exits(1)
        .says("5 failed")
        .says("sample-1.in has changed");
    said.says("got WA on sample-1")
        .says("does not compile")
        .says("no test gives WA")
        .says("got RE");
}

#[test]
fn a_wrong_sample_does_not_hide_the_other_failures() {
    let desk = doubling();
    edit(&desk, "problem.toml", "'88'", "'89'");
    desk.write("submissions/wrong_answer/fine.c", c(DOUBLE));
    desk.run("verify")
        .exits(1)
        .says("the reference disagrees")
        .says("wrong_answer/fine.c");
}

#[test]
fn a_missing_toolchain_is_skipped_unless_strict() {
    let desk = doubling();
    desk.write("absent.toml", "[python]\ntool = 'no-such-python'\n");
    desk.write(
        "submissions/accepted/double.py",
        "print(2 * int(input()))\n",
    );
    desk.run("verify --languages absent.toml")
        .exits(0)
        .says("1 skipped");
    desk.run("verify --languages absent.toml --strict")
        .exits(1)
        .says("no-such-python");
}

#[test]
fn a_spec_with_a_bom_or_in_cp949_means_the_same() {
    let desk = generated();
    let (before, after) = SPEC.split_once("두 배").unwrap();
    let cp949 = [before.as_bytes(), b"\xb5\xce \xb9\xe8", after.as_bytes()].concat();
    for spec in [
        format!("\u{feff}{}", SPEC.replace('\n', "\r\n")).into_bytes(),
        cp949,
    ] {
        desk.write("problem.toml", spec).run("gen --check").exits(0);
        desk.run("show .").exits(0).says("두 배");
    }
}

#[test]
fn a_fault_in_the_spec_is_pointed_at() {
    let desk = doubling();
    for (old, new, line, cure) in [
        ("reference", "referense", 2, "did you mean `reference`"),
        ("right.c", "rihgt.c", 2, "does not exist"),
        ("'2s'", "2", 4, "unit"),
        ("1000", "10**3", 7, "10^9"),
        ("1 <= n", "1 <= m", 7, "`m`"),
        ("'44'", "'4444'", 11, "n = 4444"),
    ] {
        desk.write("problem.toml", SPEC.replace(old, new));
        desk.run("gen")
            .exits(2)
            .says(&format!("problem.toml:{line}:"))
            .says(cure);
    }
}

#[test]
fn a_problem_without_tests_accepts_nothing() {
    let desk = doubling();
    for spec in ["", "reference = 'right.c'"] {
        desk.write("problem.toml", spec);
        desk.run("grade . right.c").exits(2).says("no tests");
        desk.run("verify").exits(2).says("no tests");
    }
}

#[test]
fn a_closed_stdout_is_no_error() {
    let desk = doubling();
    for arguments in [
        "list",
        "show .",
        "schema",
        "gen --fresh",
        "verify --fresh",
        "grade . right.c --verbose",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Outcome::of(desk.command(arguments).stdout(writer))
                .exits(0)
                .stderr,
            "",
            "{arguments}"
        );
    }
}

#[test]
fn globs_choose_tests_and_submissions() {
    let class = problem();
    class
        .run("verify --only 'wrong*'")
        .exits(0)
        .says("zero.c")
        .never_says("same.c");
    class
        .run("verify --only same.c --only 'submissions/wrong_answer/*'")
        .says("zero.c")
        .says("same.c");
    class
        .run("verify --only '*.py'")
        .exits(2)
        .says("no submission matches");
    class
        .run("grade t class/a.c --time 5s --test '[12]'")
        .says("2 of 2 passed");
    class
        .run("grade t class/a.c --test 'x*'")
        .exits(2)
        .says("there is no test");
}
