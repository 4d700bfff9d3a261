//! A run that has been made is not made again, and reuse never changes a verdict.

use std::os::unix::process::CommandExt;
use std::process::Child;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::harness::{Desk, Outcome, have_isolation};

const ECHO: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }\n";

/// A desk with a cache of its own, three tests and a class of two right programs.
struct Class(Desk);

impl Class {
    fn new() -> Self {
        let desk = Desk::new();
        for test in 1..=3 {
            desk.write(&format!("t/{test}.in"), test.to_string());
            desk.write(&format!("t/{test}.out"), test.to_string());
        }
        desk.write("class/a.c", ECHO)
            .write("class/b.c", format!("{ECHO}int b;"));
        Self(desk)
    }

    fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = self.0.command(arguments);
        command.env("HIDESEEK_CACHE", self.0.root().join("cache"));
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    fn grade(&self, flags: &str) -> Outcome {
        let sandbox = if flags.contains("--sandbox") {
            ""
        } else {
            "--sandbox auto"
        };
        let time = if flags.contains("--time") {
            ""
        } else {
            "--time 5s"
        };
        self.run(&format!(
            "grade t class --format json {sandbox} {time} {flags}"
        ))
    }

    /// The verdicts must be these both with what earlier gradings left and with `--fresh`.
    #[track_caller]
    fn gives(&self, flags: &str, verdicts: &str) {
        self.grade(flags).verdicts(verdicts);
        self.grade(&format!("{flags} --fresh"))
            .verdicts(verdicts)
            .never_says("reused");
    }

    /// Waits until the command has stored this many outcomes.
    fn wait_for_outcomes(&self, child: &mut Child, count: usize) {
        let store = self.0.root().join("cache/entries/outcomes/new");
        while store.read_dir().map_or(0, Iterator::count) <= count {
            assert!(child.try_wait().unwrap().is_none(), "it ended too early");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

fn test_verdicts(report: &Value) -> Vec<&Value> {
    let results = report["results"].as_array().unwrap().iter();
    results
        .flat_map(|result| result["tests"].as_array().unwrap())
        .map(|test| &test["verdict"])
        .collect()
}

#[test]
fn only_what_changed_runs_again() {
    let class = Class::new();
    class.grade("").verdicts("AC AC").never_says("reused");
    class.grade("").verdicts("AC AC").says("reused 6 of 6 runs");
    class.0.write("t/2.in", "9");
    class.grade("").verdicts("WA WA").says("reused 4 of 6 runs");
    class
        .0
        .write("t/2.out", "9")
        .write("class/b.c", "int main(void) { return 1; }");
    class.grade("").verdicts("AC RE").says("reused 3 of");
    class
        .run("grade t class/a.c --time 5s")
        .exits(0)
        .never_says("reused");
}

#[test]
fn a_change_of_flags_or_limits_is_never_missed() {
    let class = Class::new();
    let greedy = "#include <stdio.h>\n#include <string.h>\n#include <time.h>\n#include <unistd.h>\n\
        char heap[30 << 20], *volatile at = heap;\n\
        int main(void) { int n; scanf(\"%d\", &n); if (n == 1) memset(at, 1, sizeof heap);\n\
        while (n == 2 && clock() < CLOCKS_PER_SEC / 10);\n\
        if (n == 3 && fork() == 0) _exit(0); printf(\"%d.0 \\n\", n); }";
    class.0.write("class/b.c", greedy);
    class.gives("--checker float", "AC AC");
    class.gives("", "AC WA");
    class.gives("--checker float --memory 16MB", "AC MLE");
    class.gives("--checker float --time 40ms --test 2", "AC TLE");
    class.gives("--checker float --output-limit 3B", "AC OLE");
    class.0.write("class/b.c", "int fork(void), puts(const char *); int main(void) { int p = fork(); if (p) puts(p > 0 ? \"1\" : \"no\"); }");
    class.gives("--test 1 --processes 2", "AC AC");
    if crate::harness::have_isolation() {
        class.gives("--test 1", "AC WA");
        class.gives("--test 1 --sandbox off", "AC AC");
    }
}

#[test]
fn a_change_of_checker_toolchain_or_library_is_never_missed() {
    let class = Class::new();
    for (code, verdicts) in [(0, "AC AC"), (1, "WA WA"), (9, "JE JE")] {
        class
            .0
            .write("check.c", format!("int main(void) {{ return {code}; }}"));
        class.gives("--checker check.c", verdicts);
    }
    class.0.write(
        "class/b.c",
        format!("#include <off.h>\n{}", ECHO.replace(", n)", ", n + OFF)")),
    );
    for (off, verdicts) in [(0, "AC AC"), (1, "AC WA")] {
        class.0.write("lib/off.h", format!("#define OFF {off}"));
        class.gives("--include lib", verdicts);
    }
    std::fs::remove_file(class.0.path("class/b.c")).unwrap();
    let shell = class.0.path("bin/interpreter").display().to_string();
    class.0.write("class/b.own", "unused");
    class.0.write(
        "own.toml",
        format!("[own]\nextensions = ['own']\ntool = '{shell}'\nrun = ['{{tool}}']"),
    );
    for (printed, verdicts) in [(", n)", "AC AC"), (", 0)", "AC WA")] {
        class
            .0
            .write("bin/interpreter.c", ECHO.replace(", n)", printed));
        Outcome::of(
            class
                .0
                .program("gcc")
                .args(["-static", "-o", &shell, "bin/interpreter.c"]),
        )
        .exits(0);
        class.gives("--languages own.toml", verdicts);
    }
}

#[test]
fn a_change_of_a_tests_arguments_files_or_flags_is_never_missed() {
    let class = Class::new();
    let desk = &class.0;
    desk.write("t/problem.yaml", "problem_format_version: 2025-09");
    desk.write("t/data/secret/1.in", "1")
        .write("t/data/secret/1.ans", "1");
    let adding = "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v) { double x = 0;\n\
        fscanf(fopen(\"x\", \"r\"), \"%lf\", &x); printf(\"%g\", x + atof(v[1])); }";
    desk.write("class/b.c", adding);
    let rows = [
        ("1", "0", "", "AC"),
        ("1", "0.1", "", "WA"),
        ("0.9", "0.1", "", "AC"),
        ("1", "0.1", "float_tolerance, 0.5", "AC"),
    ];
    for (file, argument, flags, verdict) in rows {
        desk.write("t/data/secret/1.files/x", file);
        desk.write(
            "t/data/secret/1.yaml",
            format!("args: [{argument}]\noutput_validator_args: [{flags}]"),
        );
        class.gives("", &format!("AC {verdict}"));
    }
}

#[test]
fn a_judge_error_and_a_timeout_on_the_wall_clock_are_not_reused() {
    let class = Class::new();
    class
        .0
        .write("class/b.c", "int pause(void); int main(void) { pause(); }");
    class.grade("--time 10ms --test 1");
    let again = class.grade("--time 10ms --test 1").says("wall clock");
    assert!(
        !again.stderr.contains("reused 2") && !again.stderr.contains("reused 3"),
        "{}",
        again.stderr
    );

    let class = Class::new();
    class.0.write("check.c", "int main(void) { return 9; }");
    class.grade("--checker check.c").verdicts("JE JE");
    class
        .grade("--checker check.c")
        .verdicts("JE JE")
        .never_says("reused");
}

#[test]
fn a_class_that_was_killed_resumes() {
    let class = Class::new();
    let slow = ECHO.replace("int n;", "int n, usleep(int); usleep(n = 150000);");
    class
        .0
        .write("class/c.c", slow.replace(", n)", ", n % 3)"))
        .write("class/d.c", &slow);
    let grade = "grade t class -j 1 --time 5s --sandbox auto --format json";
    let mut child = class.command(grade).spawn().unwrap();
    class.wait_for_outcomes(&mut child, 7);
    child.kill().unwrap();
    child.wait().unwrap();
    let resumed = class
        .run(grade)
        .says("of 12 runs")
        .verdicts("AC AC WA AC")
        .json();
    assert_eq!(
        test_verdicts(&resumed),
        test_verdicts(&class.grade("--fresh").json())
    );
}

#[test]
fn two_graders_share_a_store_that_survives_damage() {
    let class = Class::new();
    let grade = "grade t class --time 5s --sandbox auto --format json";
    for child in [(); 2].map(|()| class.command(grade).spawn().unwrap()) {
        Outcome::from(child.wait_with_output().unwrap()).verdicts("AC AC");
    }
    for file in class
        .0
        .root()
        .join("cache/entries/outcomes/new")
        .read_dir()
        .unwrap()
    {
        std::fs::write(file.unwrap().path(), "damaged").unwrap();
    }
    class.run(grade).verdicts("AC AC").never_says("reused");
    class.run(grade).says("reused 6 of 6");
}

fn problem() -> Class {
    let class = Class::new();
    let spec = "reference = 'class/a.c'\n[limits]\ntime = '5s'\n[input]\nlayout = 'n'\nconstraints = ['1 <= n <= 5']";
    class
        .0
        .write("problem.toml", spec)
        .write("submissions/accepted/same.c", format!("{ECHO}int same;"));
    class.0.write(
        "submissions/wrong_answer/zero.c",
        ECHO.replace(", n)", ", 0)"),
    );
    class
}

#[test]
fn gen_verify_and_audit_say_what_they_reused() {
    let class = problem();
    for command in ["gen", "verify", "audit --mutants 1"] {
        class.run(command).exits(0);
        class.run(command).exits(0).says("note: reused");
        class
            .run(&format!("{command} --fresh"))
            .exits(0)
            .never_says("reused");
    }
    class.0.write("class/a.c", ECHO.replace(", n)", ", n + 1)"));
    class.run("gen --check").exits(1);
    class
        .run("verify")
        .exits(1)
        .says("FAILED work accepted/same.c");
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

#[test]
fn a_test_that_changes_during_a_grade_changes_nothing_or_is_a_judge_error() {
    let class = Class::new();
    let padded = |digit: u32| format!("{digit:<5000}");
    class.0.write("t/3.in", padded(3));
    class.0.write(
        "class/b.c",
        ECHO.replace("int n;", "int n, usleep(int); usleep(200000);"),
    );
    let mut child = class
        .command("grade t class -j 1 --time 5s --sandbox auto --format json")
        .spawn()
        .unwrap();
    class.wait_for_outcomes(&mut child, 3);
    class.0.write("t/3.in", padded(4));
    let report = Outcome::from(child.wait_with_output().unwrap()).json();
    assert!(
        ["AC", "JE"].contains(&report["results"][1]["verdict"].as_str().unwrap()),
        "{report}"
    );
}

#[test]
fn a_hang_up_leaves_the_report_of_what_had_finished() {
    let class = Class::new();
    class
        .0
        .write("class/b.c", "int pause(void); int main(void) { pause(); }");
    let mut command = class.command("grade t class -j 1 --time 60s --sandbox auto --report g.csv");
    // The tests themselves may run under `nohup`, which hideseek would inherit and obey.
    // SAFETY: `signal` is async-signal-safe, and the closure touches nothing else.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
    let mut child = command.spawn().unwrap();
    class.wait_for_outcomes(&mut child, 3);
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(
        class.0.read("g.csv").contains("a.c,t,c,AC,100")
            && class.0.read("g.csv").contains("incomplete")
    );
}

#[test]
fn a_toolchain_that_hangs_can_be_interrupted() {
    let class = Class::new();
    let started = class.0.path("started");
    class.0.write_executable(
        "bin/node",
        format!("#!/bin/sh\n: > '{}'\nexec sleep 60", started.display()),
    );
    let search = format!(
        "{}:{}",
        class.0.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    class.0.write("a.js", "");
    let mut child = class
        .command("grade t a.js")
        .env("PATH", search)
        .spawn()
        .unwrap();
    while !started.exists() {
        assert!(child.try_wait().unwrap().is_none(), "it ended too early");
        std::thread::sleep(Duration::from_millis(5));
    }
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn descriptors_do_not_grow_with_submissions_or_tests() {
    let class = Class::new();
    for test in 0..80 {
        class.0.write(
            &format!("many/{test}.in"),
            format!("1{}", "\r\n".repeat(40_000)),
        );
        class.0.write(&format!("many/{test}.out"), "1");
    }
    Outcome::of(
        class
            .0
            .program("gcc")
            .args(["-s", "-o", "echo", "class/a.c"]),
    )
    .exits(0);
    let binary = std::fs::read(class.0.path("echo")).unwrap();
    for student in 0..80 {
        class.0.write_executable(
            &format!("binaries/{student}"),
            [&binary[..], &[student]].concat(),
        );
    }
    let script = "ulimit -n 64; hideseek grade many echo -j 2 --time 5s && hideseek grade t binaries -j 2 --time 5s --sandbox auto";
    crate::docs::shell(&class.0, script)
        .exits(0)
        .says("80 of 80 passed")
        .says("80 AC");
}

#[test]
fn a_prepared_run_waits_for_the_one_before_it() {
    let class = Class::new();
    for test in 0..60 {
        class
            .0
            .write(&format!("many/{test}.in"), "")
            .write(&format!("many/{test}.out"), "");
    }
    let clock = "#include <stdio.h>\n#include <time.h>\n#include <unistd.h>\n\
        void now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t);\n\
        fprintf(stderr, \"%ld%09ld \", t.tv_sec, t.tv_nsec); }\n\
        int main(void) { now(); usleep(3000); now(); return 1; }";
    class.0.write("clock.c", clock);
    let report = class
        .run("grade many clock.c -j 1 --time 5s --format json")
        .json();
    let span = |test: &Value| -> Vec<u64> {
        test["stderr"]
            .as_str()
            .unwrap()
            .split(' ')
            .map(|time| time.parse().unwrap())
            .collect()
    };
    let mut spans: Vec<_> = report["results"][0]["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(span)
        .collect();
    spans.sort();
    assert!(
        spans.len() == 60 && spans.is_sorted_by(|a, b| a[1] < b[0]),
        "{spans:?}"
    );
}

#[test]
fn the_note_on_reuse_stays_out_of_a_piped_gradebook() {
    if !have_isolation() {
        return;
    }
    let desk = Desk::new();
    desk.write("tests/1.in", "\n")
        .write("tests/1.out", "")
        .write("class/a.c", "int main(void) {}");
    desk.run("grade tests class --time 5s").exits(0);
    desk.run("grade tests class --time 5s")
        .says("reused 1 of 1");
    desk.run("grade tests class --time 5s --format csv")
        .says(",AC,")
        .never_says("reused");
}
