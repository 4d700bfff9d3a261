//! Grading a folder of submissions, whole or in shards.

use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use crate::harness::{BINARY, Desk, Outcome, REPOSITORY, have, have_isolation};

/// A C program that reads `a` and `b`, does `fault`, and prints their sum.
pub fn adder(fault: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n\
         int main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); {fault} printf(\"%d\\n\", a + b); }}\n"
    )
}

/// One field of each item in a JSON list, separated by spaces; `-` is none.
#[track_caller]
pub fn column(list: &Value, field: &str) -> String {
    let cells = list
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].as_str().unwrap_or("-"));
    cells.collect::<Vec<_>>().join(" ")
}

/// One column of a CSV gradebook.
#[track_caller]
pub fn gradebook(text: &str, heading: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let at = reader
        .headers()
        .unwrap()
        .iter()
        .position(|it| it == heading)
        .unwrap();
    reader
        .records()
        .map(|row| row.unwrap()[at].to_owned())
        .collect()
}

/// `problem`, with three tests, the `n`th of which has `a = n`.
fn sums() -> Desk {
    let desk = Desk::new();
    desk.write(
        "problem/problem.yaml",
        "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n",
    );
    for n in 1..=3 {
        desk.write(&format!("problem/data/secret/{n}.in"), format!("{n} 10\n"));
        desk.write(&format!("problem/data/secret/{n}.ans"), format!("1{n}\n"));
    }
    desk
}

/// `class`, whose verdicts go AC, WA, RE, CE and round again, and a stray file.
fn class_of(size: usize) -> Desk {
    let desk = sums();
    let faults = [
        "",
        "if (a == 2) b++; if (a == 3) abort();",
        "if (a == 3) abort();",
        "oops",
    ];
    for (n, fault) in (1..=size).zip(faults.iter().cycle()) {
        desk.write(&format!("class/student-{n:02}.c"), adder(fault));
    }
    desk.write("class/timetable.txt", "Mondays\n");
    desk
}

/// A report without what differs from run to run.
fn unmeasured(mut report: Value) -> Value {
    match &mut report {
        Value::Object(fields) => {
            fields.retain(|name, _| !["cpu_ms", "wall_ms", "memory_kib"].contains(&name.as_str()));
            fields
                .values_mut()
                .for_each(|it| *it = unmeasured(it.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|it| *it = unmeasured(it.take())),
        _ => {}
    }
    report
}

/// Writes `1.json` and so on, and returns them.
fn shards(desk: &Desk, command: &str, count: usize) -> Vec<Value> {
    let run =
        |i| format!("{command} --exit-zero --shard {i}/{count} --report {i}.json --format json");
    (1..=count)
        .map(|index| desk.run(&run(index)).exits(0).json())
        .collect()
}

#[test]
fn each_file_and_each_folder_is_a_submission() {
    if !have_isolation() {
        return;
    }
    let desk = sums();
    desk.write("class/student-2.c", adder(""))
        .write("class/학생 01.c", adder(""));
    desk.write(
        "class/student-10/main.c",
        adder("int same(int); a = same(a);"),
    );
    desk.write("class/student-10/same.c", "int same(int a) { return a; }\n");
    desk.write("class/student-10/notes.txt", "Two files.\n");
    let report = desk
        .run("grade problem class --format json")
        .exits(0)
        .verdicts("AC AC AC")
        .json();
    assert_eq!(
        column(&report["results"], "submission"),
        "student-2.c student-10 학생 01.c"
    );
    assert_eq!(column(&report["results"], "isolation"), "full full full");
}

#[test]
fn broken_submissions_do_not_stop_the_rest() {
    if !have_isolation() {
        return;
    }
    let desk = sums();
    for (n, fault) in [
        "abort();",
        "for (;;);",
        "oops",
        "for (;;) puts(\"more\");",
        "",
    ]
    .iter()
    .enumerate()
    {
        desk.write(&format!("class/{n}.c"), adder(fault));
    }
    desk.run("grade problem class --test secret/1 --time 0.5s --output-limit 64KB --format json")
        .exits(1)
        .verdicts("RE TLE CE OLE AC");
}

#[test]
fn a_submission_that_cannot_run_gets_a_reason_and_no_score() {
    if !have_isolation() {
        return;
    }
    let desk = sums();
    desk.write("class/a.exe", [&b"MZ\x90\0"[..], &[0; 200]].concat())
        .write("class/b.c", adder(""));
    let outcome = desk
        .run("grade problem class --format csv")
        .exits(2)
        .says("Windows");
    assert_eq!(gradebook(&outcome.stdout, "score"), ["", "100"]);
}

#[test]
fn other_files_are_listed_as_skipped() {
    if !have_isolation() {
        return;
    }
    let desk = sums();
    desk.write("class/a.c", adder(""))
        .write("class/b/essay.txt", "Words.\n")
        .write("class/roster.csv", "id\n");
    desk.write("class/.DS_Store", "\0");
    desk.run("grade problem class")
        .exits(0)
        .says("roster.csv")
        .says("skipped")
        .never_says(".DS_Store");
    let outcome = desk.run("grade problem class --format csv").exits(0);
    assert_eq!(
        gradebook(&outcome.stdout, "submission"),
        ["a.c", "b", "roster.csv"]
    );
    assert_eq!(gradebook(&outcome.stdout, "score"), ["100", "", ""]);
    desk.run("grade problem class/b")
        .exits(2)
        .says("holds no submissions");
}

#[test]
fn links_do_not_lead_to_a_classmates_work() {
    if !have_isolation() {
        return;
    }
    let desk = sums();
    desk.write("class/a/main.c", adder(""))
        .write("class/d/notes.txt", "A link.\n");
    for (target, link) in [
        ("a/main.c", "b.c"),
        ("a", "c"),
        ("../a/main.c", "d/main.c"),
        ("gone.c", "e.c"),
    ] {
        symlink(target, desk.path("class").join(link)).unwrap();
    }
    desk.run("grade problem class --format json")
        .verdicts("AC - - - -")
        .says("symbolic link");
}

#[test]
fn ctrl_c_still_writes_what_has_finished() {
    if !have_isolation() {
        return;
    }
    let desk = sums();
    // The second submission takes a name to show that it has started, and so that the first is done.
    let name = format!("waits-{}", std::process::id());
    let waits = adder(&format!("prctl(PR_SET_NAME, \"{name}\"); sleep(120);"));
    desk.write("class/a.c", adder(""))
        .write("class/c.c", adder(""));
    desk.write(
        "class/b.c",
        format!("#include <sys/prctl.h>\n#include <unistd.h>\n{waits}"),
    );
    let reports = "--report r.csv --report r.xml --report r.html --format json";
    let mut command = desk.command(&format!(
        "grade problem class -j 1 --test secret/1 --time 60s {reports}"
    ));
    let mut grader = command.process_group(0).spawn().unwrap();
    let is_named = |process: std::fs::DirEntry| {
        std::fs::read_to_string(process.path().join("comm")).is_ok_and(|it| it.trim() == name)
    };
    while !std::fs::read_dir("/proc").unwrap().flatten().any(is_named)
        && grader.try_wait().unwrap().is_none()
    {
        std::thread::sleep(Duration::from_millis(20));
    }
    // To the whole group, as a terminal sends it.
    Outcome::of(
        desk.program("sh")
            .args(["-c", &format!("kill -s INT -- -{}", grader.id())]),
    )
    .exits(0);

    let outcome = Outcome::from(grader.wait_with_output().unwrap())
        .exits(130)
        .verdicts("AC - -");
    assert_eq!(outcome.json()["incomplete"], true);
    assert_eq!(gradebook(&desk.read("r.csv"), "score"), ["100", "", ""]);
    for report in ["r.csv", "r.xml", "r.html"] {
        assert!(
            desk.read(report).to_lowercase().contains("incomplete"),
            "{report}"
        );
    }
}

#[test]
fn merged_shards_equal_the_whole_run() {
    if !have_isolation() {
        return;
    }
    // The small class is split by test, and the large one by submission.
    for size in [4, 16] {
        let desk = class_of(size);
        let whole = desk
            .run("grade problem class --format json")
            .exits(1)
            .json();
        let runs = |shard: &Value| {
            let tests = shard["results"]
                .as_array()
                .unwrap()
                .iter()
                .flat_map(|it| it["tests"].as_array().unwrap());
            tests.filter(|test| !test["verdict"].is_null()).count()
        };
        let shares: Vec<_> = shards(&desk, "grade problem class", 2)
            .iter()
            .map(runs)
            .collect();
        assert!(
            !shares.contains(&0) && shares.iter().sum::<usize>() == runs(&whole),
            "{shares:?}"
        );
        let merged = desk
            .run("merge 2.json 1.json --format json")
            .exits(1)
            .json();
        assert_eq!(unmeasured(merged), unmeasured(whole));
    }
}

#[test]
fn shards_may_outnumber_the_tests() {
    let desk = sums();
    desk.write("a.c", adder("if (a == 3) b++;"));
    shards(&desk, "grade problem a.c", 4);
    desk.run("merge 1.json 2.json 3.json 4.json --format json")
        .exits(1)
        .verdicts("WA");
}

#[test]
fn verify_is_sharded_and_merged_too() {
    let desk = sums();
    desk.write("problem/submissions/accepted/right.c", adder(""));
    desk.write("problem/submissions/accepted/wrong.c", adder("b++;"));
    desk.write(
        "problem/submissions/run_time_error/aborts.c",
        adder("abort();"),
    );
    let statuses =
        |report: Value| ["name", "status"].map(|it| column(&report["problems"][0]["checks"], it));
    let whole = desk.run("verify problem --format json").exits(1).json();
    shards(&desk, "verify problem", 2);
    assert_eq!(
        statuses(
            desk.run("merge 1.json 2.json --format json")
                .exits(1)
                .json()
        ),
        statuses(whole)
    );
    let range = |command| desk.run(command).json()["problems"][0]["time_limit"].take();
    let merged = range("merge 1.json 2.json --format json");
    assert_eq!([&merged["counted"], &merged["left_out"]], [2, 1]);
    assert!(merged["lower"]["time_ms"].as_u64() > Some(0) && merged["upper"].is_null());
    assert!(range("verify problem --shard 1/2 --format json").is_null());
    desk.run("merge 1.json 2.json").says("the labels hold from");
    desk.run("merge 1.json").exits(2).says("missing: shard 2/2");
    desk.run("merge 1.json 2.json --format csv")
        .exits(2)
        .says("verify");
}

#[test]
fn merge_refuses_anything_but_each_shard_of_one_run() {
    let desk = sums();
    desk.write("a.c", adder(""));
    shards(&desk, "grade problem a.c", 2);
    desk.run("merge 1.json").exits(2).says("missing: shard 2/2");
    desk.run("merge 1.json 2.json 2.json")
        .exits(2)
        .says("repeats shard 2/2");
    desk.run("merge 1.json a.c")
        .exits(2)
        .says("a.c is not a JSON report");
    desk.run("merge 1.json absent.json")
        .exits(2)
        .says("absent.json");

    let refused = |flags: &str, reason: &str| {
        desk.run(&format!(
            "grade problem a.c {flags} --exit-zero --report other.json"
        ))
        .exits(0);
        desk.run("merge 1.json other.json")
            .exits(2)
            .says("other.json")
            .says(reason);
    };
    refused("", "not a shard");
    refused("--shard 2/3", "number of shards");
    refused("--shard 2/2 --time 6s", "limits");
    refused("--shard 2/2 --checker exact", "differ");
    desk.write("a.c", adder("b++;"));
    refused("--shard 2/2", "a.c");
    desk.write("a.c", adder(""))
        .write("problem/data/secret/1.ans", "0\n");
    refused("--shard 2/2", "tests");
}

#[test]
fn a_shard_needs_a_valid_number_and_a_fixed_time_limit() {
    let desk = sums();
    desk.write("problem/problem.yaml", "name: Sums\n")
        .write("problem/submissions/accepted/a.c", adder(""));
    for command in [
        "verify problem",
        "grade problem problem/submissions/accepted/a.c",
    ] {
        desk.run(&format!("{command} --shard 0/2"))
            .exits(2)
            .says("I/N");
        desk.run(&format!("{command} --shard 1/2"))
            .exits(2)
            .says("--time");
        desk.run(&format!("{command} --shard 1/2 --time 5s"))
            .exits(0);
    }
}

#[test]
fn the_manuals_recipe_for_gnu_parallel_works() {
    if !have(&["parallel"]) || !have_isolation() {
        return;
    }
    let manual = std::fs::read_to_string(Path::new(REPOSITORY).join("docs/shards.md")).unwrap();
    let recipe = manual
        .split("```")
        .filter_map(|it| it.strip_prefix("sh\n"))
        .find(|it| it.starts_with("parallel"));
    let search = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let desk = class_of(4);
    let mut shell = desk.program("sh");
    shell
        .args(["-ec", recipe.unwrap()])
        .env("PATH", search)
        .env("PARALLEL_HOME", desk.temporary());
    Outcome::of(&mut shell).exits(1);
    assert_eq!(
        gradebook(&desk.read("grades.csv"), "verdict"),
        ["AC", "WA", "RE", "CE", ""]
    );
    assert_eq!(
        gradebook(&desk.read("grades.csv"), "report"),
        ["complete"; 5]
    );
}
