//! A run that has been made is not made again, and reuse never changes a verdict.

use serde_json::Value;

use crate::echo_class::{Class, ECHO, problem};
use crate::harness::{Outcome, have};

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
    for (code, verdicts) in [(0, "AC AC"), (1, "JE JE"), (0, "AC AC"), (9, "JE JE")] {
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
fn no_worker_overtakes_a_stored_failure() {
    let class = Class::new();
    for test in 1..=40 {
        let answer = if test == 20 { 0 } else { test };
        (class.0)
            .write(&format!("many/{test}.in"), test.to_string())
            .write(&format!("many/{test}.out"), answer.to_string());
    }
    let grade = |jobs| class.run(&format!("grade many class --time 5s --fail-fast -j {jobs}"));
    grade(1).exits(1);
    for _ in 0..5 {
        grade(8).exits(1).says("reused 40 of 40 runs");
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
fn a_change_deep_in_a_library_or_behind_a_link_is_never_missed() {
    if !have(&["python3"]) {
        return;
    }
    let class = Class::new();
    let desk = &class.0;
    desk.write(
        "class/b.py",
        "from course.deep import off\nprint(int(input()) + off.BY)",
    );
    desk.write("lib/zero.py", "BY = 0")
        .write("lib/one.py", "BY = 1");
    std::fs::create_dir_all(desk.path("lib/course/deep")).unwrap();
    for (target, verdicts) in [("zero", "AC AC AC"), ("one", "AC AC WA")] {
        let link = desk.path("lib/course/deep/off.py");
        let _ = std::fs::remove_file(&link);
        std::os::unix::fs::symlink(format!("../../{target}.py"), link).unwrap();
        class.gives("--include lib", verdicts);
    }

    Outcome::of(
        desk.program("python3")
            .args(["-m", "venv", "--without-pip", "venv"]),
    )
    .exits(0);
    let version = desk
        .path("venv/lib")
        .read_dir()
        .unwrap()
        .flatten()
        .next()
        .unwrap();
    let module = version.path().join("site-packages/course/deep/off.py");
    let search = format!(
        "{}:{}",
        desk.path("venv/bin").display(),
        std::env::var("PATH").unwrap()
    );
    for (by, verdicts) in [(1, "AC AC WA"), (0, "AC AC AC")] {
        desk.write(module.to_str().unwrap(), format!("BY = {by}"));
        let mut command = class.command("grade t class --time 5s --format json");
        Outcome::of(command.env("PATH", &search)).verdicts(verdicts);
    }
}

#[test]
fn stored_answers_follow_the_references_library() {
    let class = Class::new();
    let desk = &class.0;
    let spec = "reference = 'own.c'\n[limits]\ntime = '5s'\n[[cases]]\ninput = '3'";
    desk.write("p/problem.toml", spec)
        .write("lib/off.h", "#define OFF 1")
        .write("other/more.h", "");
    desk.write(
        "p/own.c",
        format!("#include <off.h>\n{}", ECHO.replace(", n)", ", n + OFF)")),
    );
    class.run("gen ./p --include lib").exits(0);
    for flags in ["", "--include other", "--include lib --include other"] {
        class
            .run(&format!("grade ./p class/a.c {flags}"))
            .exits(1)
            .never_says("not using");
    }
    desk.write("lib/off.h", "#define OFF 0");
    class
        .run("grade ./p class/a.c --include lib")
        .exits(0)
        .says("off.h");
    class.run("gen --check ./p --include lib").exits(1);
}

#[test]
fn a_limit_is_derived_from_accepted_runs_with_their_libraries() {
    let class = Class::new();
    let desk = &class.0;
    desk.write("p/problem.yaml", "name: p")
        .write("p/data/secret/1.in", "1")
        .write("p/data/secret/1.ans", "1");
    desk.write(
        "p/submissions/accepted/a.c",
        "#include <work.h>\n#include <time.h>\nint main(void) { WORK; }",
    );
    desk.write("lib/work.h", "#define WORK return 1");
    class
        .run("grade ./p class/a.c --include lib")
        .exits(2)
        .says("no accepted submission");
    for (ticks, limit) in [(0, "using 1 s"), (250_000, "using 2 s")] {
        desk.write(
            "lib/work.h",
            format!("#include <stdio.h>\n#define WORK while (clock() < {ticks}); puts(\"1\")"),
        );
        class
            .run("grade ./p class/a.c --include lib")
            .exits(0)
            .says(limit);
    }
}

#[test]
fn a_generator_whose_output_varies_is_run_anew() {
    let class = Class::new();
    let spec = "reference = 'class/a.c'\n[[generators]]\nprogram = 'clock.c'";
    let clock = "#include <stdio.h>\n#include <time.h>\n\
        int main(void) { struct timespec t; clock_gettime(CLOCK_REALTIME, &t); printf(\"%ld\\n\", t.tv_nsec); }";
    class.0.write("problem.toml", spec).write("clock.c", clock);
    class.run("gen").exits(0);
    class.run("gen --check").exits(1);
}
