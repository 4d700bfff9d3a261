//! A problem's own programs in both protocols: their verdicts count, and their faults are the judge's.

use crate::harness::{Desk, Outcome, have};

/// A protocol's name, and its exit codes for accepting and rejecting.
const PROTOCOLS: [(&str, i32, i32); 2] = [("testlib", 0, 1), ("kattis", 42, 43)];

const HANG: &str = "for (;;);";
/// Statements that end a program in no orderly way, and what the report says of each. Either clock may
/// stop a hang, so its wording is left open.
const FAULTS: [(&str, &str); 3] = [
    ("abort();", "SIGABRT"),
    (HANG, ""),
    ("return 99;", "code 99"),
];

pub const DOUBLE: &str = r#"scanf("%d", &n); printf("%d\n", 2 * n);"#;
const SAMPLE: &str = "[[samples]]\ninput = '4'\noutput = '8'\n";

/// A C program around these statements, which may use the integers `n` and `m`.
pub fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\
         int main(int argc, char **argv) {{\nint n = 0, m = 0;\n{body}\n}}\n"
    )
}

/// A problem of doubling a number, with these keys at the top of its spec and these tables at the end.
fn doubling(keys: &str, tables: &str) -> Desk {
    let desk = Desk::new();
    let limits = "[limits]\ntime = '1s'\njudge_time = '1s'";
    desk.write(
        "problem.toml",
        format!("reference = 'right.c'\n{keys}\n{limits}\n{tables}"),
    );
    desk.write("right.c", c(DOUBLE))
        .write("wrong.c", c(r#"puts("7");"#));
    desk
}

fn with_tool(key: &str, protocol: &str, body: &str) -> Desk {
    let desk = doubling(
        &format!("{key} = {{ program = 'tool.c', protocol = '{protocol}' }}"),
        SAMPLE,
    );
    desk.write("tool.c", c(body));
    desk
}

fn grade(desk: &Desk, submission: &str) -> Outcome {
    desk.run(&format!("grade . {submission} --format json"))
}

#[test]
fn a_checker_gets_its_protocols_files_and_its_reason_is_shown() {
    let testlib =
        r#"FILE *output = fopen(argv[2], "r"), *answer = fopen(argv[3], "r"), *log = stderr;"#;
    let kattis = r#"FILE *output = stdin, *answer = fopen(argv[2], "r");
        chdir(argv[3]); FILE *log = fopen("judgemessage.txt", "w");"#;
    for ((protocol, accept, reject), files) in PROTOCOLS.into_iter().zip([testlib, kattis]) {
        let checker = format!(
            r#"{files} int input; fscanf(fopen(argv[1], "r"), "%d", &input);
            fscanf(output, "%d", &n); fscanf(answer, "%d", &m);
            if (abs(n) == m) return {accept};
            fprintf(log, "%d is not twice %d", n, input); return {reject};"#
        );
        let desk = with_tool("checker", protocol, &checker);
        desk.write("other.c", c(r#"puts("-8");"#));
        grade(&desk, "other.c").exits(0).verdicts("AC");
        grade(&desk, "wrong.c")
            .exits(1)
            .verdicts("WA")
            .says("7 is not twice 4");
        desk.run("verify").exits(0);
    }
}

#[test]
fn a_failing_checker_or_interactor_is_a_judge_error() {
    for key in ["checker", "interactor"] {
        for (protocol, ..) in PROTOCOLS {
            for (fault, cause) in FAULTS {
                let desk = with_tool(key, protocol, fault);
                // Without an `output` to compare, the first call of the checker is on the submission's.
                desk.write(
                    "problem.toml",
                    desk.read("problem.toml").replace("output = '8'", ""),
                );
                grade(&desk, "wrong.c")
                    .exits(3)
                    .verdicts("JE")
                    .says("tool.c")
                    .says(cause);
            }
        }
    }
}

#[test]
fn the_other_protocols_acceptance_is_a_judge_error() {
    for (protocol, body) in [("testlib", "return 42;"), ("kattis", "return 0;")] {
        let desk = with_tool("checker", protocol, body);
        desk.run("grade . right.c --exit-zero")
            .exits(3)
            .says("protocol");
        desk.run("verify").exits(3);
    }
}

#[test]
fn a_python_checkers_exception_is_not_a_rejection() {
    if have(&["python3"]) {
        let desk = doubling(
            "checker = { program = 'check.py' }",
            "[[samples]]\ninput = '4'",
        );
        desk.write("check.py", "print(1 // 0)\n");
        grade(&desk, "right.c")
            .exits(3)
            .verdicts("JE")
            .says("ZeroDivisionError");
    }
}

#[test]
fn a_checker_that_does_not_compile_is_not_the_contestants_fault() {
    with_tool("checker", "testlib", "oops")
        .run("grade . right.c")
        .exits(3)
        .says("tool.c")
        .never_says("CE ");
}

#[test]
fn a_lax_checker_fails_verify() {
    for (protocol, accept, _) in PROTOCOLS {
        let desk = with_tool("checker", protocol, &format!("return {accept};"));
        desk.run("verify")
            .exits(1)
            .says("accepts empty output")
            .says("accepts garbled text");
    }
}

#[test]
fn the_float_checker_takes_near_numbers_and_nothing_else() {
    let desk = Desk::new();
    desk.write("echo.c", c("while ((n = getchar()) != EOF) putchar(n);"));
    for (output, answer, verdict) in [
        ("8.0000001", "8", "AC"),
        ("1000000.5", "1000000", "AC"),
        ("0.000001", "0", "AC"),
        ("-0.0", "0", "AC"),
        ("8.001", "8", "WA"),
        ("nan", "8", "WA"),
        ("inf", "8", "WA"),
        ("1e999", "8", "WA"),
    ] {
        let sample = format!("[[samples]]\ninput = '{output}'\noutput = '{answer}'");
        desk.write(
            "problem.toml",
            format!("checker = {{ float = 1e-6 }}\n{sample}"),
        );
        grade(&desk, "echo.c").verdicts(verdict);
    }
}

/// An interactor that says the input's number and wants its double.
fn asks_for_the_double(accept: i32, reject: i32) -> String {
    format!(
        r#"fscanf(fopen(argv[1], "r"), "%d", &n); printf("%d\n", n); fflush(stdout);
        scanf("%d", &m); return m == 2 * n ? {accept} : {reject};"#
    )
}

#[test]
fn an_interactors_rejection_outranks_what_the_program_does_next() {
    for (protocol, accept, reject) in PROTOCOLS {
        let desk = with_tool("interactor", protocol, &asks_for_the_double(accept, reject));
        let cases: String = (5..15)
            .map(|n| format!("[[cases]]\ninput = '{n}'\n"))
            .collect();
        desk.write("problem.toml", desk.read("problem.toml") + &cases);
        grade(&desk, "right.c").exits(0).verdicts("AC");
        for then in ["abort();", HANG, "pause();", r#"for (;;) puts("7");"#] {
            let wrong_then =
                format!(r#"puts("7"); fflush(stdout); while (getchar() != EOF); {then}"#);
            desk.write("bad.c", c(&wrong_then));
            let report = grade(&desk, "bad.c").exits(1).json();
            let tests = report["results"][0]["tests"].as_array().unwrap();
            assert!(
                tests.iter().all(|test| test["verdict"] == "WA"),
                "{protocol} {then} {report:#}"
            );
        }
    }
}

#[test]
fn a_programs_own_fault_counts_where_the_interactor_had_no_complaint() {
    for (protocol, accept, reject) in PROTOCOLS {
        let desk = with_tool("interactor", protocol, &asks_for_the_double(accept, reject));
        desk.write("early.c", c("abort();"))
            .write("late.c", c(&format!("{DOUBLE} return 5;")));
        grade(&desk, "early.c").exits(1).verdicts("RE");
        grade(&desk, "late.c").exits(1).verdicts("RE");
    }
}

#[test]
fn a_failing_reference_or_generator_is_a_judge_error_and_writes_nothing() {
    for file in ["right.c", "make.c"] {
        for (fault, cause) in FAULTS {
            let desk = doubling("", "[[generators]]\nprogram = 'make.c'");
            desk.write("make.c", c(r#"puts("4");"#))
                .write(file, c(fault));
            desk.run("gen").exits(3).says(file).says(cause);
            assert!(!desk.path("testdata").exists());
            if fault != HANG {
                desk.run("grade . wrong.c").exits(3).says(file);
                desk.run("verify").exits(3).says(file);
            }
        }
    }
}

#[test]
fn a_generator_gets_its_arguments_and_is_held_to_the_constraints() {
    let spec = |count: u32| {
        "[input]\nlayout = 'n m'\nconstraints = ['1 <= n <= 2', '0 <= m < 2^31']\n".to_owned()
            + &format!(
                "[[generators]]\nprogram = 'make.c'\nargs = '{{index}} {{seed}}'\ncount = {count}"
            )
    };
    let generator = c(r#"printf("%s %s\n", argv[1], argv[2]);"#);
    let desk = doubling("", &spec(2));
    desk.write("make.c", &generator).run("gen").exits(0);
    let [first, second] = [1, 2].map(|index| desk.read(&format!("testdata/gen-make-{index}.in")));
    assert!(first.starts_with("1 ") && second.starts_with("2 ") && first[2..] != second[2..]);
    doubling("", &spec(3))
        .write("make.c", &generator)
        .run("gen")
        .exits(3)
        .says("n = 3 breaks");
}

#[test]
fn a_validator_narrows_what_is_valid_and_what_is_generated() {
    // A testlib validator refuses with 3.
    for (protocol, valid, invalid) in [("testlib", 0, 3), ("kattis", 42, 43)] {
        let validator = format!("validator = {{ program = 'odd.c', protocol = '{protocol}' }}");
        let desk = doubling(
            "",
            &format!("[input]\nlayout = 'n'\nconstraints = ['1 <= n <= 9']\n{validator}"),
        );
        let odd = format!(
            r#"scanf("%d", &n); if (n % 2) return {valid}; puts("even"); return {invalid};"#
        );
        desk.write("odd.c", c(&odd));
        desk.run_with_input("validate .", "3\n").exits(0);
        desk.run_with_input("validate .", "4\n")
            .exits(1)
            .says("even");
        desk.run_with_input("validate .", "11\n")
            .exits(1)
            .says("1 <= n <= 9");
        desk.write(
            "by_odd.c",
            c(r#"scanf("%d", &n); printf("%d\n", 2 * (n | 1));"#),
        );
        grade(&desk, "by_odd.c").exits(0);

        desk.write(
            "problem.toml",
            desk.read("problem.toml") + "\n[[cases]]\ninput = '4'",
        );
        desk.run("verify").exits(1).says("case-1").says("even");
        desk.write("odd.c", c("abort();"))
            .run_with_input("validate .", "3\n")
            .exits(1);
        desk.write("odd.c", c(HANG))
            .run_with_input("validate .", "3\n")
            .exits(3)
            .says("odd.c");
    }
}

const IN_A_THREAD: &str = "import threading\nthreading.Thread(target=lambda: int('x')).start()";

#[test]
fn a_crash_in_a_thread_is_a_judge_error_although_the_exit_code_is_0() {
    if have(&["python3"]) {
        let desk = doubling(
            "checker = { program = 'tool.py' }",
            "[[samples]]\ninput = '4'",
        );
        grade(desk.write("tool.py", IN_A_THREAD), "wrong.c")
            .exits(3)
            .verdicts("JE")
            .says("ValueError");
        desk.write(
            "problem.toml",
            "reference = 'tool.py'\n[[samples]]\ninput = '4'",
        );
        grade(&desk, "right.c")
            .exits(3)
            .verdicts("JE")
            .says("ValueError");
    }
}

#[test]
fn a_checker_may_quote_a_contestants_traceback() {
    let desk = with_tool(
        "checker",
        "testlib",
        r#"long got = -1, due = -1;
        fscanf(fopen(argv[2], "r"), "%ld", &got);
        fscanf(fopen(argv[3], "r"), "%ld", &due);
        if (got != due) fputs("Traceback (most recent call last):", stderr);
        return got != due;"#,
    );
    desk.write(
        "problem.toml",
        desk.read("problem.toml").replace("output = '8'", ""),
    );
    grade(&desk, "wrong.c").exits(1).verdicts("WA");
}

#[test]
fn an_interactor_may_close_its_output_and_need_not_survive_a_crashed_program() {
    let desk = with_tool(
        "interactor",
        "testlib",
        r#"puts("4"); fclose(stdout); if (scanf("%d", &n) != 1) abort(); return n != 8;"#,
    );
    desk.write(
        "to_the_end.c",
        c(r#"while (scanf("%d", &m) == 1) n += m; printf("%d\n", 2 * n);"#),
    );
    grade(&desk, "to_the_end.c").exits(0).verdicts("AC");
    grade(desk.write("crash.c", c("return 5;")), "crash.c")
        .exits(1)
        .verdicts("RE");
}

#[test]
fn a_testlib_interactors_record_goes_to_the_checker() {
    let desk = doubling(
        "interactor = { program = 'talk.c' }\nchecker = { program = 'check.c' }",
        "[[samples]]\ninput = '4'",
    );
    desk.write(
        "talk.c",
        c(r#"puts("4"); fflush(stdout); scanf("%d", &n); fprintf(fopen(argv[2], "w"), "%d", n);"#),
    );
    desk.write(
        "check.c",
        c(r#"fscanf(fopen(argv[2], "r"), "%d", &n); fscanf(fopen(argv[3], "r"), "%d", &m); return n != m;"#),
    );
    grade(&desk, "right.c").exits(0).verdicts("AC");
    grade(&desk, "wrong.c").exits(1).verdicts("WA");
}

#[test]
fn a_validator_that_crashes_on_large_inputs_does_not_drop_them_quietly() {
    let desk = doubling(
        "",
        "[input]\nlayout = 'n'\nconstraints = ['1 <= n <= 99']\nvalidator = { program = 'tool.c' }",
    );
    desk.write(
        "tool.c",
        c(r#"scanf("%d", &n); if (n > 50) *(volatile int *)0 = 0;"#),
    );
    desk.run("gen").exits(3).says("tool.c crashed");
}

#[test]
fn a_case_saved_without_a_reference_keeps_its_output_and_the_comments_around_it() {
    let desk = doubling("", "");
    desk.write(
        "problem.toml",
        "cases = [ # mine\n]\n[input]\nlayout = 'n'\nconstraints = ['1 <= n <= 99']",
    );
    desk.run("stress . wrong.c --against right.c --runs 50 --time 5s --save")
        .exits(1);
    assert!(desk.read("problem.toml").contains("# mine"));
    desk.run("grade . wrong.c --time 5s")
        .exits(1)
        .says("expected 2, got 7");
}

#[test]
fn gen_mends_its_data_after_a_merge_conflict_in_the_manifest() {
    let desk = doubling("", SAMPLE);
    desk.run("gen").exits(0);
    desk.write(
        "testdata/manifest.toml",
        desk.read("testdata/manifest.toml") + "<<<<<<< HEAD\n",
    )
    .write("testdata/sample-1.ans", "9\n");
    desk.run("gen").exits(0);
    assert_eq!(desk.read("testdata/sample-1.ans"), "8\n");
}
