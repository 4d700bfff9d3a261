//! The data that `gen` stores: repeatable, checked, and mended after damage.

use std::fs;
use std::path::Path;

use crate::docs::shell;
use crate::echo_class::{ECHO, problem};
use crate::harness::{Desk, REPOSITORY};
use crate::setter::{SPEC, doubling, edit, files, generated};
use crate::tools::c;

#[test]
fn gen_restores_the_committed_data_byte_for_byte_at_any_number_of_jobs() {
    let desk = Desk::new();
    let built_in = Path::new(REPOSITORY).join("problems").read_dir().unwrap();
    let ids =
        Vec::from_iter(built_in.map(|it| it.unwrap().file_name().into_string().unwrap())).join(" ");
    for jobs in [1, 8] {
        desk.run(&format!("gen {ids} -j {jobs} --out {jobs}"))
            .exits(0);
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
fn gen_warns_before_it_replaces_an_edited_file() {
    let class = problem();
    class.run("gen").exits(0);
    class.0.write("class/a.c", ECHO.replace(", n)", ", n + 1)"));
    class.run("gen").exits(0).never_says("edited");
    class.0.write("testdata/edge-n-min.ans", "by hand");
    class
        .run("gen")
        .exits(0)
        .says("replacing edge-n-min.ans, edited");
}
