//! What a problem setter does: start a problem, look at it, write its data and verify it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::docs::shell;
use crate::harness::{Desk, Outcome, REPOSITORY, have};
use crate::tools::{DOUBLE, c};

const SPEC: &str = "\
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
fn doubling() -> Desk {
    let desk = Desk::new();
    desk.write("problem.toml", SPEC).write("right.c", c(DOUBLE));
    desk
}

fn generated() -> Desk {
    let desk = doubling();
    desk.run("gen").exits(0);
    desk
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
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
fn edit(desk: &Desk, name: &str, old: &str, new: &str) {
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
fn gen_restores_the_committed_data_byte_for_byte_at_any_number_of_jobs() {
    let desk = Desk::new();
    for jobs in [1, 8] {
        desk.run(&format!("gen -j {jobs} --out {jobs}")).exits(0);
        for committed in Path::new(REPOSITORY)
            .join("testdata")
            .read_dir()
            .unwrap()
            .map(Result::unwrap)
        {
            let made = desk.path(&jobs.to_string()).join(committed.file_name());
            assert!(
                files(&made) == files(&committed.path()),
                "{}",
                made.display()
            );
        }
    }
}

#[test]
fn one_changed_byte_is_reported_not_used_and_mended() {
    let desk = generated();
    desk.run("gen --check").exits(0);
    desk.write("testdata/sample-1.ans", "89\n");
    desk.run("gen --check")
        .exits(1)
        .says("sample-1.ans has changed");
    desk.run("verify").exits(1).says("sample-1.ans has changed");
    desk.run("grade . right.c")
        .exits(0)
        .says("not using the test data");
    assert_eq!(desk.read("testdata/sample-1.ans"), "89\n");
    desk.run("gen").exits(0).says("1 file written");
    desk.run("verify").exits(0);
}

#[test]
fn data_of_an_earlier_spec_is_reported_and_not_used() {
    let desk = generated();
    desk.write(
        "small.c",
        c(r#"scanf("%d", &n); printf("%d\n", n <= 1000 ? 2 * n : 0);"#),
    );
    desk.run("grade . small.c").exits(0).never_says("not using");
    edit(&desk, "problem.toml", "1000", "2000");
    desk.run("grade . small.c")
        .exits(1)
        .says("another version of the problem");
    desk.run("gen --check").exits(1);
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
fn adding_or_dropping_a_case_leaves_the_other_files_alone() {
    let desk = generated();
    let before = files(&desk.path("testdata"));
    desk.write(
        "problem.toml",
        SPEC.to_owned() + "[[cases]]\nname = 'extra'\ninput = '777'",
    );
    desk.run("gen").exits(0).says("3 files written, 0 removed");
    assert_eq!(desk.read("testdata/case-extra.ans"), "1554\n");
    desk.write("problem.toml", SPEC)
        .run("gen")
        .exits(0)
        .says("2 removed");
    assert!(files(&desk.path("testdata")) == before);
}

#[test]
fn gen_never_touches_a_file_that_it_did_not_write() {
    for name in ["testdata/sample-1.in", "testdata/manifest.toml"] {
        let desk = doubling();
        desk.write(name, "mine")
            .run("gen")
            .exits(2)
            .says("was not written by `gen`");
        assert_eq!(desk.read(name), "mine");
    }
    let desk = doubling();
    desk.write("testdata/extra.in", "mine").run("gen").exits(0);
    desk.write("testdata/sample-1.ans", "edited");
    edit(&desk, "problem.toml", "[[samples]]", "[[cases]]");
    desk.run("gen")
        .exits(0)
        .says("sample-1.ans is no longer a test");
    assert_eq!(
        [
            desk.read("testdata/extra.in"),
            desk.read("testdata/sample-1.ans")
        ],
        ["mine", "edited"]
    );
    assert!(!desk.path("testdata/sample-1.in").exists());
}

/// Every test file in `cut` is whole, and after `gen` it holds the same as `whole`.
#[track_caller]
fn gen_mends(desk: &Desk, problem: &str) {
    let whole = files(&desk.path("whole"));
    for (name, bytes) in files(&desk.path("cut")) {
        assert!(
            name.starts_with('.') || whole[&name] == bytes,
            "{name} is half-written"
        );
    }
    desk.run(&format!("gen {problem} --out cut")).exits(0);
    assert!(files(&desk.path("cut")) == whole);
}

#[test]
fn gen_recovers_from_being_killed() {
    let desk = Desk::new();
    desk.run("new many --from 1697").exits(0);
    edit(&desk, "many/problem.toml", "random = 20", "random = 500");
    desk.run("gen many --out whole").exits(0);
    let mut child = desk.command("gen many --out cut").spawn().unwrap();
    while !desk.path("cut/sample-1.ans").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    gen_mends(&desk, "many");
}

#[test]
fn gen_recovers_from_a_failed_write() {
    let desk = Desk::new();
    desk.run("gen 1697 --out whole").exits(0);
    // All is there but the manifest, which is too long for the limit.
    desk.run("gen 1697 --out cut").exits(0);
    for name in ["cut/manifest.toml", "cut/sample-1.in"] {
        fs::remove_file(desk.path(name)).unwrap();
    }
    let failed = shell(
        &desk,
        "trap '' XFSZ; ulimit -f 4; hideseek gen 1697 --out cut",
    );
    assert!(matches!(failed.code, Some(2 | 3)), "{failed:?}");
    failed.says("manifest.toml");
    gen_mends(&desk, "1697");
}

#[test]
fn an_older_generators_data_only_has_to_be_whole_valid_and_rightly_answered() {
    let desk = generated();
    let manifest = desk.read("testdata/manifest.toml");
    let version = manifest
        .lines()
        .find(|line| line.starts_with("generator = "))
        .unwrap();
    let fewer_tests = &manifest[..manifest.rfind("[[tests]]").unwrap()];
    desk.write("testdata/manifest.toml", fewer_tests)
        .run("gen --check")
        .exits(1);
    edit(&desk, "testdata/manifest.toml", version, "generator = 0");
    desk.run("gen --check").exits(0);
    desk.run("verify").exits(0);
    desk.write("testdata/sample-1.ans", "89\n")
        .run("gen --check")
        .exits(1)
        .says("sample-1.ans");
}

#[test]
fn a_checkout_with_crlf_is_named_as_the_cause() {
    let desk = generated();
    for name in ["problem.toml", "right.c"] {
        edit(&desk, name, "\n", "\r\n");
    }
    desk.run("gen --check").exits(0);
    for name in files(&desk.path("testdata")).keys() {
        edit(&desk, &format!("testdata/{name}"), "\n", "\r\n");
    }
    desk.run("gen --check")
        .exits(1)
        .says("CRLF")
        .says(".gitattributes");
    desk.run("grade . right.c").exits(0);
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
