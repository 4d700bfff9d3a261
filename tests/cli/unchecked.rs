//! Checks that must not pass without checking.

use crate::harness::{Desk, have};
use crate::zips::zipped;

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 2500000\n";
const ONE: &str =
    "reference = 'one.c'\n[limits]\ntime = '5s'\n[[samples]]\ninput = '1'\noutput = '1'\n";

pub fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main(int argc, char **argv) {{ {body} }}"
    )
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("one.c", c(r#"puts("1");"#));
    desk
}

#[test]
fn without_a_name_the_problems_here_are_checked_or_none() {
    let desk = desk();
    for command in ["verify", "gen", "gen --check"] {
        desk.run(command).exits(2).says("no problem in this folder");
    }
    desk.write("A/problem.toml", ONE)
        .write("A/one.c", desk.read("one.c"));
    desk.write("A/submissions/wrong_answer/one.c", desk.read("one.c"));
    desk.write("day2/B/problem.toml", ONE);
    desk.run("verify")
        .exits(1)
        .says("no test gives WA")
        .says("day2");
}

#[test]
fn compressed_tests_are_run_in_every_format() {
    if !have(&["gzip", "bzip2", "xz"]) {
        return;
    }
    for (settings, text, input, answer, packer) in [
        ("notes.md", "", "#.in", "#.out", "gzip"),
        ("problem.toml", "", "#.in", "#.out", "bzip2"),
        (
            "problem.yaml",
            "name: p",
            "data/secret/#.in",
            "data/secret/#.ans",
            "xz",
        ),
        (
            "task.yaml",
            "time_limit: 5\nmemory_limit: 256\ninfile: ''\noutfile: ''",
            "input/input#.txt",
            "output/output#.txt",
            "gzip",
        ),
        (
            "config.yaml",
            "time: 5s\nchecker_type: default",
            "#.in",
            "#.out",
            "gzip",
        ),
    ] {
        let desk = desk();
        desk.write(&format!("p/{settings}"), text);
        for file in [input, answer] {
            let [plain, packed] = ["0", "1"].map(|it| format!("p/{}", file.replace('#', it)));
            desk.write(&plain, "1\n").write(&packed, "2\n");
            assert!(desk.program(packer).arg(packed).status().unwrap().success());
        }
        let report = desk
            .run("grade p one.c --time 5s --format json")
            .verdicts("WA")
            .json();
        assert_eq!(
            report["results"][0]["tests"].as_array().unwrap().len(),
            2,
            "{settings}"
        );
    }
}

#[test]
fn what_cannot_be_unpacked_is_named() {
    let desk = desk();
    // Two frames of Zstandard, each with one raw block of one byte.
    let frames = b"\x28\xb5\x2f\xfd\x20\x01\x09\x00\x001\x28\xb5\x2f\xfd\x20\x01\x09\x00\x00\n";
    desk.write("t/1.in", "1\n").write("t/1.out.zst", frames);
    desk.write("t/more.zip", zipped(&[("2.in", b"2"), ("2.out", b"2")]));
    desk.run("grade t one.c --time 5s --checker exact")
        .exits(0)
        .says("more.zip");
    desk.write("t/3.in.7z", "").write("t/3.out", "3");
    desk.run("grade t one.c").exits(2).says("3.in.7z");
}

#[test]
fn a_git_lfs_pointer_is_never_taken_for_its_file() {
    for file in ["t/1.in", "t/1.out", "t/1.files/data", "check.c"] {
        let desk = desk();
        desk.write("t/1.in", "1")
            .write("t/1.out", "1")
            .write("check.c", c(""));
        desk.write(file, POINTER)
            .run("grade t one.c --checker check.c")
            .exits(2)
            .says("git lfs pull");
    }
    let desk = desk();
    desk.write("problem.toml", ONE).run("gen").exits(0);
    desk.write("testdata/sample-1.in", POINTER)
        .run("gen --check")
        .exits(1)
        .says("git lfs pull");
}

#[test]
fn a_generator_must_follow_its_seed() {
    let spec = format!("{ONE}[[generators]]\nprogram = 'make.c'\nargs = '{{seed}}'\ncount = 2");
    for (body, fault) in [
        (r#"printf("%ld\n", (long)time(0));"#, "on each run"),
        (r#"puts("7");"#, "for every seed"),
    ] {
        let desk = desk();
        desk.write("problem.toml", &spec).write("make.c", c(body));
        desk.run("gen").exits(0).says(fault);
        desk.run("gen --check").exits(1).says(fault);
        desk.run("verify").exits(1).says(fault);
    }
}

#[test]
fn a_checker_that_rejects_the_answer_is_at_fault() {
    let desk = desk();
    desk.write("t/1.in", "1")
        .write("t/1.out", "1\n")
        .write("t/chk.c", c("return 2;"));
    desk.run("grade t one.c --time 5s --checker t/chk.c")
        .exits(3)
        .says("rejects the answer itself")
        .never_says("used only if");
    desk.run("grade t one.c --time 5s")
        .exits(0)
        .says("used only if");
}

#[test]
fn stress_reports_a_checker_that_crashes() {
    let desk = desk();
    desk.write(
        "problem.toml",
        "[input]\nlayout = 'n'\nconstraints = ['1 <= n <= 50']",
    );
    let stress = "stress . one.c --time 5s --checker judge.c --runs 3";
    desk.write("judge.c", c("abort();"))
        .run(stress)
        .exits(3)
        .says("judge.c");
    desk.write("judge.c", c(""))
        .run(stress)
        .exits(0)
        .never_says("wrong answers, since");
}

#[test]
fn no_limit_is_suggested_from_some_of_the_solutions() {
    let desk = desk();
    desk.write("problem.toml", ONE)
        .write("submissions/wrong_answer/two.c", c(r#"puts("2");"#));
    desk.run("verify").exits(0).says("suggested");
    desk.run("verify --only wrong_answer")
        .exits(0)
        .never_says("suggested");
}

#[test]
fn loose_tests_that_a_spec_leaves_out_are_named() {
    let desk = desk();
    desk.write("problem.toml", ONE)
        .write("big.in", "2")
        .write("big.out", "2");
    desk.run("grade . one.c").says("big.in");
    desk.write("problem.toml", "").write("lone.in", "3");
    desk.run("grade . one.c")
        .exits(1)
        .says("no answer: lone.in");
}

#[test]
fn tests_beside_a_spec_are_as_clear_as_those_of_a_plain_folder() {
    let desk = desk();
    desk.write("problem.toml", "")
        .write("1.in", "1")
        .write("1.ans", "1")
        .write("more.7z", "7z");
    desk.run("grade . one.c --time 5s")
        .exits(0)
        .says("any tests in more.7z are left out");
    desk.write("1.a", "2");
    desk.run("grade . one.c")
        .exits(2)
        .says("cannot tell which of 1.a, 1.ans");
}
