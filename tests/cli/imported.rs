//! ICPC packages, judged where they lie.

use serde_json::Value;

use crate::class::{adder, column};
use crate::harness::{Desk, have};

pub const MODERN: &str = "problem_format_version: 2025-09\n";

/// A Kattis validator that accepts a number within its first flag of the answer; a second flag asks for a score.
const NEAR: &str = r#"#include <stdio.h>
#include <stdlib.h>
void note(char *folder, char *name, char *format, int value) {
    char path[4096];
    sprintf(path, "%s%s", folder, name);
    fprintf(fopen(path, "w"), format, value);
}
int main(int count, char **words) {
    int answer, output;
    if (count < 5 || fscanf(fopen(words[2], "r"), "%d", &answer) != 1) return 0;
    if (scanf("%d", &output) != 1) return 43;
    if (abs(output - answer) > atoi(words[4])) {
        note(words[3], "judgemessage.txt", "off by %d", output - answer);
        return 43;
    }
    if (count > 5) note(words[3], "score.txt", "%d", 10 - abs(output - answer));
    return 42;
}
"#;

/// A Kattis interactor that tells the two numbers and wants their sum.
const ASKER: &str = r#"#include <stdio.h>
int main(int count, char **words) {
    int a, b, sum;
    fscanf(fopen(words[1], "r"), "%d %d", &a, &b);
    printf("%d %d\n", a, b);
    fflush(stdout);
    return scanf("%d", &sum) == 1 && sum == a + b ? 42 : 43;
}
"#;

/// The package `p`, whose `n`th test has `a = n`.
pub fn package(yaml: &str, tests: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", yaml);
    for (n, name) in (1..).zip(tests) {
        desk.write(&format!("p/data/{name}.in"), format!("{n} 10\n"));
        desk.write(&format!("p/data/{name}.ans"), format!("1{n}\n"));
    }
    desk
}

/// The result of an adder with this fault, on the problem and with the flags in `arguments`.
#[track_caller]
pub fn graded(desk: &Desk, arguments: &str, fault: &str) -> Value {
    desk.write("a.c", adder(fault));
    desk.run(&format!("grade {arguments} a.c --time 5s --format json"))
        .json()["results"][0]
        .take()
}

#[test]
fn the_default_validator_obeys_its_flags() {
    let says_yes = "printf(\"yes  \");";
    for (flags, answer, verdict) in [
        ("", "YES\n11", "AC"),
        ("", "yes 11.0", "WA"),
        ("case_sensitive", "YES 11", "WA"),
        ("space_change_sensitive", "yes 11\n", "WA"),
        ("float_tolerance 1e-2", "yes 11.1", "AC"),
        ("float_absolute_tolerance 1e-2", "yes 11.1", "WA"),
    ] {
        let desk = package(&format!("validator_flags: '{flags}'\n"), &["secret/1"]);
        desk.write("p/data/secret/1.ans", answer);
        assert_eq!(graded(&desk, "p", says_yes)["verdict"], verdict, "{flags}");
    }
}

#[test]
fn a_test_has_its_groups_flags_unless_it_has_its_own() {
    let desk = package(MODERN, &["sample/1", "secret/10", "secret/2"]);
    desk.write(
        "p/data/secret/test_group.yaml",
        "output_validator_args: [float_absolute_tolerance, '1']\n",
    );
    desk.write(
        "p/data/secret/2.yaml",
        "output_validator_args: [case_sensitive]\n",
    );
    let result = graded(&desk, "p", "b++;");
    assert_eq!(
        column(&result["tests"], "name"),
        "sample/1 secret/10 secret/2"
    );
    assert_eq!(column(&result["tests"], "verdict"), "WA AC WA");
}

#[test]
fn a_custom_validator_decides_and_explains() {
    let legacy = package("validation: custom\nvalidator_flags: '1'\n", &["secret/1"]);
    legacy.write("p/output_validators/near/near.c", NEAR);
    let modern = package(MODERN, &["secret/1"]);
    modern.write("p/output_validator/near.c", NEAR);
    modern.write(
        "p/data/secret/test_group.yaml",
        "output_validator_args: ['1']\n",
    );
    for desk in [&legacy, &modern] {
        assert_eq!(graded(desk, "p", "b++;")["verdict"], "AC");
        desk.write("a.c", adder("b += 2;"))
            .run("grade p a.c --time 5s")
            .exits(1)
            .says("off by 2");
    }
    // Without its flag it exits with 0, which this protocol does not take for acceptance.
    legacy.write("p/problem.yaml", "validation: custom\n");
    legacy
        .run("grade p a.c --time 5s --format json")
        .exits(3)
        .verdicts("JE");
}

#[test]
fn a_validator_may_have_build_and_run_scripts() {
    if !have(&["bash"]) {
        return;
    }
    let desk = package(MODERN, &["secret/1"]);
    desk.write(
        "p/output_validator/text",
        "#!/bin/sh\nread sum\n[ \"$sum\" = 12 ] && exit 42\nexit 43\n",
    );
    desk.write_executable(
        "p/output_validator/build",
        "#!/bin/sh\ncp text run && chmod +x run\n",
    );
    assert_eq!(graded(&desk, "p", "b++;")["verdict"], "AC");
    assert_eq!(graded(&desk, "p", "")["verdict"], "WA");
    assert!(!desk.path("p/output_validator/run").exists());
}

#[test]
fn an_interactive_package_talks_to_the_submission() {
    for (yaml, folder) in [
        (
            "validation: custom interactive\n",
            "output_validators/asker",
        ),
        (&format!("{MODERN}type: interactive\n"), "output_validator"),
    ] {
        let desk = package(yaml, &["secret/1"]);
        desk.write(&format!("p/{folder}/asker.c"), ASKER);
        assert_eq!(graded(&desk, "p", "")["verdict"], "AC");
        assert_eq!(
            graded(
                &desk,
                "p",
                "puts(\"0\"); fflush(stdout); while (getchar() != EOF); abort();"
            )["verdict"],
            "WA"
        );
        assert_eq!(
            graded(&desk, "p", "printf(\"%d\\n\", a + b); return 1;")["verdict"],
            "RE"
        );
    }
}

#[test]
fn subtasks_earn_their_points() {
    let tests = [
        "sample/1",
        "secret/easy/1",
        "secret/hard/1",
        "secret/hard/2",
    ];
    let legacy = package("type: scoring\n", &tests);
    legacy.write(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample\n",
    );
    legacy.write(
        "p/data/secret/testdata.yaml",
        "grader_flags: first_error accept_if_any_accepted\n",
    );
    let modern = package(&format!("{MODERN}type: scoring\n"), &tests);
    for (group, points) in [("easy", 30), ("hard", 70)] {
        let settings = format!("on_reject: break\ngrader_flags: min\naccept_score: {points}\n");
        legacy.write(&format!("p/data/secret/{group}/testdata.yaml"), settings);
        modern.write(
            &format!("p/data/secret/{group}/test_group.yaml"),
            format!("max_score: {points}\n"),
        );
    }
    for desk in [&legacy, &modern] {
        for (fault, score) in [
            ("", 100.0),
            ("if (a == 4) b++;", 30.0),
            ("if (a == 2) b++;", 70.0),
        ] {
            let result = graded(desk, "p", fault);
            assert_eq!([&result["score"], &result["max_score"]], [score, 100.0]);
        }
    }
    legacy.write("p/submissions/accepted/all.c", adder(""));
    legacy.write(
        "p/submissions/partially_accepted/easy.c",
        adder("if (a == 4) b++;"),
    );
    legacy.run("verify p --time 5s").exits(0);
    modern.write(
        "p/data/secret/hard/test_group.yaml",
        "max_score: 70\nrequire_pass: secret/easy\n",
    );
    assert_eq!(graded(&modern, "p", "if (a == 2) b++;")["score"], 0.0);
}

#[test]
fn a_validator_may_give_the_score() {
    let yaml = "type: scoring\nvalidation: custom score\nvalidator_flags: 1 score\n";
    let desk = package(yaml, &["secret/1", "secret/2"]);
    desk.write("p/output_validators/near/near.c", NEAR)
        .write("p/data/testdata.yaml", "range: 0 20\n");
    assert_eq!(graded(&desk, "p", "if (a == 2) b++;")["score"], 19.0);
}

#[test]
fn included_files_join_a_submission_of_one_file_or_several() {
    let desk = package(MODERN, &["secret/1"]);
    desk.write("p/include/c/main.c", adder("int same(int); a = same(a);"));
    desk.write(
        "p/submissions/accepted/one.c",
        "int same(int a) { return a; }\n",
    );
    desk.write(
        "p/submissions/accepted/two/same.c",
        "#include \"zero.h\"\nint same(int a) { return a + ZERO; }\n",
    );
    desk.write("p/submissions/accepted/two/zero.h", "#define ZERO 0\n");
    desk.write(
        "p/submissions/accepted/two/main.c",
        "#error the included file wins\n",
    );
    desk.run("verify p --time 5s").exits(0).says("accepted/two");
    desk.run("grade p p/submissions/accepted/one.c --time 5s")
        .exits(0);
}

#[test]
fn the_solution_that_answers_an_input_gets_the_included_files_too() {
    let desk = package(MODERN, &["secret/1"]);
    desk.write("p/include/c/main.c", adder("int same(int); a = same(a);"))
        .write("input", "30 4\n");
    desk.write(
        "p/submissions/accepted/one.c",
        "int same(int a) { return a; }\n",
    );
    desk.write("off.c", "int same(int a) { return a + 1; }\n");
    let grade = "grade p off.c --time 5s --input input";
    desk.run(grade).exits(1).says("34");
    desk.run(&format!("{grade} --against off.c")).exits(0);
}

#[test]
fn constants_are_filled_into_the_packages_own_programs_only() {
    let constants = "constants: {yes: 42, zero: {value: 0, sum: 1 - 1}, a: 9}";
    let desk = package(&format!("{MODERN}{constants}\n"), &["secret/1"]);
    desk.write("p/input_validators/any.c", adder("return {{yes}};"));
    desk.write(
        "p/output_validator/v.c",
        adder("return a == 11 ? {{yes.value}} : 43;"),
    );
    desk.write("p/include/c/zero.h", "#define ZERO ({{zero.sum}})\n");
    desk.write("p/submissions/accepted/own.c", adder("a += {{zero}};"));
    desk.run("verify p --time 5s --strict").exits(0);
    desk.run("grade p p/submissions/accepted/own.c --time 5s")
        .exits(0);
    let braces = adder("int m[1][1] = {{a}}; a = m[0][0] + ZERO;");
    desk.write(
        "p/class/student.c",
        format!("#include \"zero.h\"\n{braces}"),
    );
    desk.run("grade p p/class/student.c --time 5s").exits(0);
}

#[test]
fn labels_follow_the_rules_of_the_packages_version() {
    for (yaml, code) in [("name: Sums\n", 0), (MODERN, 1)] {
        let desk = package(yaml, &["secret/1", "secret/2"]);
        desk.write("p/submissions/accepted/right.c", adder(""));
        desk.write("p/submissions/wrong_answer/wrong.c", adder("b++;"));
        desk.write("p/submissions/run_time_error/aborts.c", adder("abort();"));
        desk.run("verify p --time 5s").exits(0);
        desk.write(
            "p/submissions/run_time_error/mixed.c",
            adder("if (a == 2) abort(); b++;"),
        );
        desk.run("verify p --time 5s").exits(code).says("mixed.c");
        desk.write("p/submissions/wrong_answer/wrong.c", adder(""));
        desk.run("verify p --time 5s")
            .exits(1)
            .says("no test gives WA");
    }
}

#[test]
fn submissions_yaml_changes_a_label() {
    let desk = package(MODERN, &["secret/1", "secret/2"]);
    desk.write("p/submissions/accepted/right.c", adder(""));
    desk.write("p/submissions/rejected/wrong.c", adder("b++;"));
    desk.run("verify p --time 5s").exits(0);
    desk.write(
        "p/submissions/submissions.yaml",
        "rejected/*.c:\n  required: [RTE]\n",
    );
    desk.run("verify p --time 5s")
        .exits(1)
        .says("rejected/wrong.c");
}

#[test]
fn verify_runs_the_input_validators_and_names_those_it_cannot() {
    let desk = package(MODERN, &["secret/1"]);
    desk.write("p/submissions/accepted/right.c", adder(""))
        .write("p/input_validators/shape.ctd", "EOF\n");
    desk.write(
        "p/input_validators/small.c",
        adder("return a < 5 ? 42 : 43;"),
    );
    desk.run("verify p --time 5s").exits(0).says("shape.ctd");
    desk.run("verify p --time 5s --strict").exits(1);
    desk.write("p/data/secret/big.in", "5 5\n")
        .write("p/data/secret/big.ans", "10\n");
    desk.run("verify p --time 5s").exits(1).says("secret/big");
}

#[test]
fn the_time_limit_is_given_or_derived() {
    let desk = package(
        &format!("{MODERN}limits: {{time_resolution: 7}}\n"),
        &["secret/1"],
    );
    desk.write("a.c", adder(""))
        .run("grade p a.c")
        .exits(2)
        .says("--time");
    let limit =
        || desk.run("grade p a.c --format json").json()["results"][0]["limits"]["time_ms"].as_f64();
    desk.write("p/submissions/accepted/right.c", adder(""));
    assert_eq!(limit(), Some(7000.0));
    desk.write("p/problem.yaml", "limits: {time_multiplier: 1.1}\n");
    assert_eq!(limit(), Some(1000.0));
    desk.write("p/.timelimit", "2.5\n");
    assert_eq!(limit(), Some(2500.0));
}

#[test]
fn unsupported_features_are_named_and_get_no_verdict() {
    for (file, text, feature) in [
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: multi-pass\n",
            "multi-pass",
        ),
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: submit-answer\n",
            "submit-answer",
        ),
        (
            "problem.yaml",
            "validation: custom multi-pass\n",
            "multi-pass",
        ),
        (
            "problem.yaml",
            "problem_format_version: 2099-01\n",
            "2099-01",
        ),
        ("problem.yaml", "validation: custom\n", "output_validators"),
        ("data/testdata.yaml", "grading: custom\n", "grader"),
    ] {
        let desk = package("type: scoring\n", &["secret/1"]);
        desk.write(&format!("p/{file}"), text)
            .write("a.c", adder(""));
        desk.run("grade p a.c --time 5s")
            .exits(2)
            .says(feature)
            .never_says("passed");
    }
    let desk = Desk::new();
    desk.write("t/1.in", "1 2\n")
        .write("t/1.out", "3\n")
        .write("t/task.yaml", "infile: input.txt\n");
    desk.write("a.c", adder(""))
        .run("grade t a.c")
        .exits(2)
        .says("lacks tests");
}

#[test]
fn a_time_limit_derived_under_less_memory_is_not_reused() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "name: p\n")
        .write("p/data/secret/1.in", "\n")
        .write("p/data/secret/1.ans", "");
    let slow = "#include <time.h>\nvolatile char a[64 << 20];\n\
        int main() { for (int i = 0; i < sizeof a; i += 4096) a[i] = 1; while (clock() < CLOCKS_PER_SEC / 2); }";
    desk.write("p/submissions/accepted/slow.c", slow)
        .write("a.c", "int main() {}");
    desk.run("grade p a.c --memory 8MB")
        .exits(2)
        .says("without accepted/slow.c, so it may be too low: it gets MLE");
    let report = desk.run("grade p a.c --format json").json();
    let limit = report["results"][0]["limits"]["time_ms"].as_u64().unwrap();
    assert!(limit >= 3000, "five times half a second, rounded up");
}
