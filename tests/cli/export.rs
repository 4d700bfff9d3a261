//! `export`: what it writes judges as the original does, and nothing else is overwritten.

use serde_json::Value;

use crate::harness::{Desk, have};

const SPEC: &str = r#"
title = "Twice: a \"test\""
reference = "twice.sh"
[limits]
time = "2s"
[input]
layout = "n"
constraints = ["1 <= n <= 99"]
[tests]
most = 0
random = 0
candidates = 0
[[samples]]
input = "1"
output = "2 "
[[cases]]
input = "2"
[[cases]]
input = "20"
[[cases]]
input = "99"
"#;

const GROUPS: &str = r#"
[[groups]]
name = "middle"
points = 50
constraints = ["10 <= n <= 50"]
depends = ["small"]
[[groups]]
name = "small"
points = 30
constraints = ["n <= 9"]
score = "tests"
"#;

fn desk(spec: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.toml", spec)
        .write("p/twice.sh", "read n; echo $((2 * n))\n");
    desk
}

fn wrong_on(n: u32) -> String {
    format!("read n; [ $n = {n} ] && n=0; echo $((2 * n))\n")
}

#[test]
fn a_package_gives_the_same_verdicts_and_scores() {
    if !have(&["g++"]) {
        return;
    }
    let desk = desk(&format!("{SPEC}{GROUPS}"));
    for n in [1, 20, 99] {
        desk.write(&format!("tries/{n}.sh"), wrong_on(n));
    }
    // The space is not legal in a package, and the crash comes only after the label is proved.
    let late_crash = "read n; [ $n = 99 ] && exit 1; echo 0\n";
    desk.write("p/submissions/wrong_answer/late crash.sh", late_crash)
        .write("p/submissions/partially_accepted/small.sh", wrong_on(20));
    desk.run("export p --to icpc --out p.zip")
        .exits(0)
        .says("4 tests and 3 submissions in p.zip")
        .says("the extra time and memory");
    for problem in ["p", "p.zip"] {
        let command = format!("grade {problem} tries/1.sh tries/20.sh tries/99.sh --format json");
        let report = desk.run(&command).exits(1).json();
        let outcome = |it: &Value| format!("{} {}/{}", it["verdict"], it["score"], it["max_score"]);
        let results = report["results"].as_array().unwrap();
        assert_eq!(
            Vec::from_iter(results.iter().map(outcome)),
            [r#""WA" 15/80"#, r#""WA" 30/80"#, r#""WA" 80/80"#],
            "{problem}"
        );
    }
    desk.run("verify p.zip --full --strict").exits(0);
}

#[test]
fn a_solution_that_needs_named_files_is_left_out_and_named() {
    let spec = "reference = 'twice.sh'\nio = { input = 'n.txt' }\nchecker = 'words'\n[[samples]]\ninput = '1'\n";
    let desk = desk(spec);
    desk.write(
        "p/submissions/accepted/file.sh",
        "read n < n.txt; echo $((2 * n))\n",
    );
    desk.run("export p --to icpc --out package")
        .exits(0)
        .says("the named input and output files")
        .says("accepted/file.sh, whose label does not hold");
    assert!(!desk.path("package/submissions/accepted/file.sh").exists());
    desk.run("export package --to icpc --out again")
        .exits(2)
        .says("is an ICPC package already");
}

#[test]
fn tests_are_numbered_and_a_sample_keeps_its_shown_answer() {
    let desk = desk(SPEC);
    let report = desk.run("export p --to tests --out t --format json");
    assert_eq!(report.exits(0).json()["tests"], 4);
    let files = ["t/1.in", "t/1.out", "t/4.in", "t/4.out"].map(|name| desk.read(name));
    assert_eq!(files, ["1\n", "2 \n", "99\n", "198\n"]);
}

#[test]
fn only_an_unchanged_export_is_replaced() {
    let desk = desk(SPEC);
    for (to, out, changed) in [
        ("tests", "edited", "edited/1.out"),
        ("tests", "added", "added/notes.txt"),
        ("tests", "t.zip", "t.zip"),
        ("validator", "v.cpp", "v.cpp"),
    ] {
        let command = format!("export p --to {to} --out {out}");
        desk.run(&command).exits(0);
        desk.run(&command).exits(0);
        desk.write(changed, "mine");
        desk.run(&command).exits(2).says("did not write");
        assert_eq!(desk.read(changed), "mine");
    }
    desk.run("export p --to icpc --out p").exits(2);
    desk.write("p/twice.sh", "exit 1\n");
    desk.run("export p --to tests --out never").exits(3);
    assert!(!desk.path("never").exists());
}
