//! A run that has been made is not made again, and reuse never changes a verdict.

use serde_json::Value;

use crate::echo_class::{Class, ECHO, problem};
use crate::harness::{Desk, Outcome, have_isolation};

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
