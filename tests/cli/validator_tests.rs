//! `invalid_input/`, `invalid_output/` and `valid_output/`.

use crate::harness::{Desk, have};

fn desk() -> Desk {
    let desk = Desk::new();
    let spec = "reference = 'r.sh'\nchecker = 'words'\n[limits]\ntime = '2s'\n\
        [input]\nlayout = 'n'\nconstraints = ['1 <= n <= 2']\n[tests]\ncandidates = 0\n";
    desk.write("p/problem.toml", spec)
        .write("p/r.sh", "echo yes\n")
        .write("p/invalid_input/large/three.in", "3\n")
        .write("p/invalid_output/no.in", "1\r\n")
        .write("p/invalid_output/no.ans", "yes\r\n")
        .write("p/invalid_output/no.out", "no\r\n")
        .write("p/valid_output/loud.in", "2")
        .write("p/valid_output/loud.out", "YES");
    desk
}

#[test]
fn they_hold_in_a_problem_and_in_both_of_its_packages() {
    if !have(&["g++"]) {
        return;
    }
    let desk = desk();
    desk.run("export p --to icpc --out modern").exits(0);
    desk.run("export p --to icpc-legacy --out legacy").exits(0);
    for problem in ["p", "modern", "legacy"] {
        desk.run(&format!("verify {problem} --strict"))
            .exits(0)
            .says("1 input, refused")
            .says("1 output, rejected")
            .says("1 output, accepted")
            .never_says("warning");
    }
    desk.write("modern/data/invalid_input/one.in", "1\n");
    desk.run("verify modern")
        .exits(1)
        .says("invalid_input/one: the input is taken as valid");
    desk.write("modern/input_validators/other.ctd", "");
    desk.run("verify modern")
        .exits(0)
        .says("only a validator that cannot be run");
}

#[test]
fn each_that_does_not_hold_is_named() {
    let desk = desk();
    desk.write("p/invalid_input/two.in", "2\n")
        .write("p/invalid_input/saved.in", "2\r\n")
        .write("p/invalid_input/zero.txt", "0\n")
        .write("p/invalid_output/no.out", "Yes\n")
        .write("p/invalid_output/half.in", "1\n")
        .write("p/data/invalid_outputs/marked.in", "1\n")
        .write("p/data/invalid_outputs/marked.out", "\u{feff}yes\n")
        .write("p/valid_output/loud.out", "NO\n")
        .write("p/valid_output/large.in", "9\n")
        .write("p/valid_output/large.out", "yes\n");
    desk.run("verify p")
        .exits(1)
        .says("invalid_input/two: the input is taken as valid")
        .says("invalid_input/saved is invalid only for how it was saved")
        .says("invalid_outputs/marked is invalid only for how it was saved")
        .says("skipped  invalid_input/zero.txt")
        .says("invalid_output/no: the checker accepts the output")
        .says("there is no invalid_output/half.out")
        .says("valid_output/loud: the checker rejects the output")
        .says("valid_output/large: its input must be valid");
    desk.run("grade p p/r.sh").exits(0).never_says("warning");
}
