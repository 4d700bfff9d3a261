//! Tests of what a package takes from the contest around it: linked files, and languages.

use std::os::unix::fs::symlink;
use std::sync::{Arc, Mutex};

use super::*;
use crate::engine::Languages;
use crate::event::Event;

/// Loads `contest/p` with one link, whose target is given from the folder above the contest.
fn linking(in_git: bool, name: &str, target: &str) -> Result<(Problem, String)> {
    let top = folder([
        ("private", ""),
        (
            if in_git {
                "contest/.git/config"
            } else {
                "contest/config"
            },
            "",
        ),
        ("contest/shared", ""),
        ("contest/p/problem.yaml", "validation: custom"),
        ("contest/p/data/secret/1.in", ""),
        ("contest/p/data/secret/1.ans", ""),
        ("contest/p/data/secret/2.ans", ""),
        ("contest/p/input_validators/v/v.c", ""),
        ("contest/p/output_validators/v.c", "#include \"used.h\""),
        ("contest/p/submissions/accepted/a.c", ""),
    ]);
    let package = top.path().join("contest/p");
    symlink(top.path().join(target), package.join(name)).unwrap();
    load_with(load, &package)
}

#[test]
fn links_stay_inside_the_repository_or_else_the_package() {
    let tests = |in_git, target| {
        linking(in_git, "data/secret/2.in", target).map(|it| names_of(&it.0).len())
    };
    assert_eq!(tests(false, "contest/p/data/secret/1.in").unwrap(), 2);
    assert_eq!(tests(true, "contest/shared").unwrap(), 2);
    assert_refused(
        tests(false, "contest/shared"),
        "2.in is a link that leaves the package",
    );
    assert_refused(
        tests(true, "private"),
        "2.in is a link that leaves the Git work tree",
    );
    assert_refused(
        tests(true, "contest/.git/config"),
        "leaves the Git work tree",
    );
    assert_refused(tests(true, "gone"), "2.in");
    assert_refused(
        linking(true, "data/secret/loop", "contest/p/data/secret"),
        "folders deep",
    );
}

#[test]
fn a_link_that_leaves_is_refused_only_where_it_is_needed() {
    for needed in [
        "output_validators/used.h",
        "output_validators/w.c",
        ".timelimit",
    ] {
        assert_refused(linking(true, needed, "private"), needed);
    }
    for unneeded in [
        "output_validators/unused.h",
        "data/secret/1.png",
        "logo.png",
    ] {
        assert!(
            linking(true, unneeded, "private")
                .unwrap()
                .0
                .unchecked
                .is_empty(),
            "{unneeded}"
        );
    }
    let (problem, warnings) = linking(true, "input_validators/v/v.h", "private").unwrap();
    assert!(
        problem.validators.is_empty() && warnings.contains("v.h is a link that leaves"),
        "{warnings}"
    );
    assert_eq!(unchecked(&problem), ["input_validators/v"]);
    let (problem, _) = linking(true, "submissions/accepted/b.c", "private").unwrap();
    assert_eq!(
        (problem.submissions.len(), unchecked(&problem)),
        (1, vec!["submissions/accepted/b.c"])
    );
}

/// The choices as `--use` would spell them, and the warnings.
fn chosen(yaml: &str, all_installed: bool) -> (String, String) {
    let contest = folder([("languages.yaml", yaml), ("none.toml", "")]);
    let warnings = Arc::new(Mutex::new(String::new()));
    let sink = Arc::clone(&warnings);
    let events = Events(Arc::new(move |event| {
        if let Event::Warning(warning) = event {
            sink.lock().unwrap().push_str(&warning);
        }
    }));
    let ours = Languages::load(Some(&contest.path().join("none.toml"))).unwrap();
    let file = contest.path().join("languages.yaml");
    let uses = languages::choices(&file, &ours, |_| all_installed, &events).unwrap();
    let uses: Vec<String> = uses
        .iter()
        .map(|(extension, id)| format!("{extension}={id}"))
        .collect();
    (uses.join(" "), warnings.lock().unwrap().clone())
}

#[test]
fn the_entry_of_highest_priority_chooses_the_python() {
    let yaml = |priority| {
        format!(
            "python2: {{priority: 999, files: '*.py', run: 'pypy {{mainfile}}'}}
python3: {{priority: {priority}, files: '*.py', run: 'pypy3 {{mainfile}}'}}
cpython3: {{priority: 800, files: '*.py *.cpy', run: '/usr/bin/python3 {{mainfile}}'}}"
        )
    };
    assert_eq!(
        chosen(&yaml(900), true),
        ("cpy=python py=pypy".into(), String::new())
    );
    assert_eq!(chosen(&yaml(700), true).0, "cpy=python");
    let (uses, warnings) = chosen(&yaml(900), false);
    assert!(
        uses == "cpy=python" && warnings.contains("PyPy 3, which is not installed"),
        "{warnings}"
    );
}

#[test]
fn what_no_language_of_ours_does_is_named() {
    let (uses, warnings) = chosen(
        "cpp: {files: '*.cpp', compile: 'g++ -O2 -std=gnu++98 -DEVAL -Wall {files} -lm', run: '{binary}'}
go: {files: '*.go', compile: 'gccgo {files}', run: '{binary}'}
cobol: {files: '*.cob', compile: 'cobc {files}', run: '{binary}'}",
        true,
    );
    assert_eq!(uses, "");
    assert!(
        ["-std=gnu++98", "-DEVAL", "gccgo"]
            .iter()
            .all(|it| warnings.contains(it)),
        "{warnings}"
    );
    assert!(
        !["-Wall", "-lm", "cobc"]
            .iter()
            .any(|it| warnings.contains(it)),
        "{warnings}"
    );
}

#[test]
fn a_compilers_flag_chooses_the_standard() {
    let yaml = "c: {files: '*.c', compile: 'gcc -std=gnu99 {files}', run: '{binary}'}
cpp: {files: '*.cc *.cpp', compile: 'g++ -std=c++2a {files}', run: '{binary}'}";
    assert_eq!(
        chosen(yaml, true),
        ("c=c99 cc=cpp20 cpp=cpp20".into(), String::new())
    );
    assert!(
        chosen("cpp: {compile: 'g++ -std=gnu++23 {files}'}", true)
            .0
            .contains("cxx=cpp23")
    );
}
