//! ICPC packages as contests publish them: shared files, chosen languages and old Python.

use crate::class::adder;
use crate::harness::have;
use crate::imported::{MODERN, package};

#[test]
fn a_contests_shared_header_is_followed_inside_its_repository() {
    let desk = package("validation: custom\n", &["secret/1"]);
    desk.write("shared.h", "#define YES 42\n")
        .write("p/submissions/accepted/right.c", adder(""));
    for folder in ["p/input_validators/v", "p/output_validators/v"] {
        let verdict = adder("return a > 0 && a < 12 ? YES : 43;");
        desk.write(
            &format!("{folder}/v.c"),
            format!("#include \"shared.h\"\n{verdict}"),
        );
        std::os::unix::fs::symlink(
            "../../../shared.h",
            desk.path(&format!("{folder}/shared.h")),
        )
        .unwrap();
    }
    desk.run("grade p p/submissions/accepted/right.c --time 5s")
        .exits(2)
        .says("shared.h is a link");
    desk.write(".git/HEAD", "ref: refs/heads/main\n");
    desk.run("grade p p/submissions/accepted/right.c --time 5s")
        .exits(0)
        .never_says("is a link");
}

#[test]
fn a_submission_bounds_the_time_limit_only_where_it_may_not_time_out() {
    let desk = package(
        &format!("{MODERN}limits: {{time_resolution: 0.5}}\n"),
        &["secret/easy", "secret/hard"],
    );
    let spins = "long clock(void); while (clock() < (a == 1 ? 300000 : 9000000));";
    desk.write("p/submissions/time_limit_exceeded/slow.c", adder(spins))
        .write("a.c", adder(""));
    desk.write(
        "p/submissions/submissions.yaml",
        "'*/slow.c': {secret/easy: {permitted: [AC]}}\n",
    );
    let report = desk.run("grade p a.c --format json").json();
    let limit = report["results"][0]["limits"]["time_ms"].as_u64().unwrap();
    assert!((1000..18_000).contains(&limit), "{limit}");
}

#[test]
fn python_2_in_a_legacy_package_is_run_or_skipped() {
    if !have(&["python3"]) {
        return;
    }
    let desk = package("name: Sums\n", &["secret/1"]);
    desk.write(
        "p/submissions/accepted/old.py",
        "print sum(map(int, raw_input().split()))\n",
    );
    desk.write(
        "p/submissions/accepted/new.py",
        "print(sum(map(int, input().split())))\n",
    );
    desk.run("verify p --time 5s")
        .exits(0)
        .says("old.py")
        .says("new.py");
}

#[test]
fn the_contests_languages_are_used_unless_the_user_chooses() {
    if !have(&["pypy3", "python3"]) {
        return;
    }
    let desk = package(MODERN, &["secret/1"]);
    desk.write(
        "languages.yaml",
        "python3: {priority: 9, files: '*.py', run: 'pypy3 {mainfile}'}\n",
    );
    desk.write("a.py", "print(11)\n");
    for (flags, language) in [("", "pypy"), ("--use py=python", "python")] {
        let report = desk
            .run(&format!("grade p a.py --time 5s --format json {flags}"))
            .json();
        assert_eq!(report["results"][0]["language"], language);
    }
}
