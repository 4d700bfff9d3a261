//! Time, memory, crashes and streams.

use crate::harness::{Desk, Outcome, have_isolation};
use crate::rows::{LIMITS_C, check, check_limits, write_tests};

#[test]
fn cpu_time_decides_whether_or_not_the_program_was_killed() {
    let tle = |input| (input, "TLE", "0.25 s of CPU time");
    let tests = check_limits(
        "",
        &[
            ("burn 20", "AC", ""),
            tle("burn 255"),
            tle("burn 300"),
            tle("threads 300"),
            tle("burn 20000"),
        ],
    );
    assert!(
        tests[4]["cpu_ms"].as_f64().unwrap() < 10_000.0 && tests[4]["signal"] == 9,
        "an endless loop is stopped"
    );
}

#[test]
fn a_sleeper_is_stopped_by_the_wall_clock() {
    check_limits("", &[("sleep", "TLE", "wall clock")]);
}

#[test]
fn waiting_for_a_core_is_not_held_against_a_program() {
    check_limits("-j 16", &[("burn 175", "AC", ""); 16]);
}

#[test]
fn a_trivial_program_is_charged_only_its_own_memory() {
    // The grader holds this input, and the report, while the second test runs.
    let large = format!("nothing\n{}", "7 ".repeat(5 << 20));
    for test in check_limits(
        "--time 5s -j 1",
        &[(&large, "AC", ""), ("nothing", "AC", "")],
    ) {
        assert!(
            (300..3000).contains(&test["memory_kib"].as_u64().unwrap()),
            "{test}"
        );
    }
}

#[test]
fn too_much_memory_is_mle_wherever_it_is() {
    let inputs = [
        "heap 100",
        "static 100",
        "stack 100",
        "stack 2000",
        "spike 40",
        "endless",
        "orphan-thread 100",
    ];
    let mut rows: Vec<_> = inputs
        .iter()
        .map(|input| (*input, "MLE", "32 MB of memory"))
        .collect();
    rows.extend([("heap 20", "AC", ""), ("reserve", "AC", "")]);
    check_limits("--time 20s --memory 32MB", &rows);
}

#[test]
fn memory_cannot_be_parked_outside_the_resident_set() {
    if have_isolation() {
        let refused = |input| (input, "RE", "memory outside");
        let rows = [
            refused("memfd 100"),
            refused("segment 100"),
            ("pipes 100", "RE", ""),
            ("shared 4", "AC", ""),
        ];
        check_limits("--time 20s --memory 32MB", &rows);
        let desk = Desk::new();
        write_tests(desk.write("limits.c", LIMITS_C), [("shared 100", "ok")]);
        let outcome = desk
            .run("grade tests limits.c --time 20s --memory 32MB --format json")
            .exits(1);
        assert!(
            ["RE", "MLE"]
                .iter()
                .any(|verdict| outcome.json()["results"][0]["verdict"] == *verdict),
            "{outcome:?}"
        );
    }
    check_limits(
        "--time 20s --output-limit 4MB",
        &[("files 20", "OLE", "of files"), ("files 2", "AC", "")],
    );
}

#[test]
fn the_stack_is_as_large_as_the_memory_limit() {
    check_limits("--time 20s", &[("stack 200", "AC", "")]);
}

#[test]
fn a_lower_hard_limit_clamps_the_stack_with_a_warning() {
    let desk = Desk::new();
    write_tests(desk.write("limits.c", LIMITS_C), [("stack 4", "ok")]);
    let script = "ulimit -s 16384 && exec \"$0\" grade tests limits.c --time 20s";
    Outcome::of(
        desk.program("sh")
            .args(["-c", script, crate::harness::BINARY]),
    )
    .exits(0)
    .says("clamped to 16 MB");
}

#[test]
fn time_and_memory_are_added_up_over_processes() {
    check_limits(
        "--processes 4",
        &[
            ("children-burn 150", "TLE", "CPU"),
            ("children-burn 10", "AC", ""),
        ],
    );
    check_limits(
        "--processes 4 --time 20s --memory 48MB",
        &[("children-grow 24", "MLE", "")],
    );
}

#[test]
fn a_crash_is_told_in_plain_words_with_the_end_of_stderr() {
    let mut rows = vec![
        ("assert 0", "RE", "SIGABRT"),
        ("segfault 0", "RE", "segmentation fault"),
        ("exit 1", "RE", "code 1: last words"),
        ("exit 127", "RE", "code 127"),
        ("exit 137", "RE", "code 137"),
    ];
    rows.extend(cfg!(target_arch = "x86_64").then_some(("divide 0", "RE", "division by zero")));
    let tests = check_limits("--time 5s", &rows);
    assert!(tests[0]["stderr"].as_str().unwrap().contains("amount == 1"));
    assert_eq!(
        (&tests[4]["exit_code"], &tests[4]["signal"]),
        (&137.into(), &serde_json::Value::Null)
    );
}

#[test]
fn streams_never_deadlock_and_stdin_is_a_read_only_file() {
    let large = format!("write-first\n{}", "1 ".repeat(5 << 20));
    check_limits(
        "--time 20s",
        &[
            (&large, "AC", ""),
            ("file-like", "AC", ""),
            ("stderr 50", "AC", ""),
        ],
    );
}

#[test]
fn endless_output_is_ole_and_the_report_stays_small() {
    let tests = check_limits(
        "--time 20s",
        &[
            ("flood 100", "OLE", "64 MB"),
            ("flood 4000", "OLE", ""),
            ("flood 8", "WA", ""),
        ],
    );
    assert!(tests.iter().all(|test| test.to_string().len() < 1500));
}

#[test]
fn output_is_compared_by_lines_and_shown_harmlessly() {
    let desk = Desk::new();
    let hangul = format!("echo {}", "숨바꼭질".repeat(500));
    let rows = [
        ("echo 1 2  \n3", "AC", ""),
        ("echo 1\n2 3\n", "WA", "only whitespace differs"),
        ("echo \x1b[2J\0", "WA", "\\x1b[2J\\x00"),
        (&hangul, "WA", "숨바꼭질…"),
    ];
    write_tests(
        desk.write("limits.c", LIMITS_C),
        rows.iter().map(|row| (row.0, "1 2\n3\n")),
    );
    check(&mut desk.command("grade tests limits.c --time 5s"), &rows);
    desk.write(
        "crlf.c",
        r#"int main() { __builtin_printf("1 2\r\n3\r\n\r\n"); }"#,
    )
    .run("grade tests crlf.c --time 5s")
    .exits(0);
    desk.write(
        "junk.c",
        r#"int main() { __builtin_printf("\xff\x1b]0;x\a"); }"#,
    );
    desk.run("grade tests junk.c --time 5s")
        .exits(1)
        .says("\\xff\\x1b]0;x\\x07")
        .never_says("\x1b");
}

#[test]
fn the_limits_hold_without_the_sandbox() {
    let rows = [
        ("burn 20000", "TLE", ""),
        ("heap 40", "MLE", ""),
        ("flood 9", "OLE", ""),
        ("nothing", "AC", ""),
    ];
    check_limits(
        "--sandbox off --time 1s --memory 16MB --output-limit 1MB",
        &rows,
    );
}

#[test]
fn shared_mappings_and_pipes_are_charged_until_they_are_gone() {
    if have_isolation() {
        let rows = [
            ("unmapped 40", "AC", ""),
            ("closed-pipes 1000", "AC", ""),
            ("open-pipes 240", "MLE", ""),
        ];
        check_limits("--time 20s --memory 12MB", &rows);
        let desk = Desk::new();
        write_tests(desk.write("limits.c", LIMITS_C), [("trimmed 40", "ok")]);
        desk.run("grade tests limits.c --time 20s --memory 12MB")
            .exits(1)
            .says("memory");
    }
}

#[test]
fn threads_start_under_any_memory_limit() {
    for memory in ["256MB", "1000GB"] {
        check_limits(
            &format!("--time 20s --memory {memory}"),
            &[("idle-threads 100", "AC", "")],
        );
    }
}

#[test]
fn a_shared_output_limit_adds_up_both_streams_and_the_files() {
    check_limits(
        "--time 20s --output-limit 5MB",
        &[("everywhere 2", "AC", "")],
    );
    let desk = Desk::new();
    desk.write("limits.c", LIMITS_C).write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nname: t\nlimits: {time_limit: 20, output: 5}\n",
    );
    let rows = [
        ("everywhere 1", "AC", ""),
        ("everywhere 2", "OLE", "together"),
        ("stderr 9", "OLE", "together"),
    ];
    for (index, (input, ..)) in rows.iter().enumerate() {
        desk.write(&format!("p/data/secret/{index}.in"), input);
        desk.write(&format!("p/data/secret/{index}.ans"), "ok\n");
    }
    check(&mut desk.command("grade p limits.c"), &rows);
}

#[test]
fn one_job_runs_one_program_at_a_time_and_waiting_is_not_charged() {
    let desk = Desk::new();
    desk.write("turns.c", include_str!("../programs/turns.c"));
    // More runs than share one Landlock ruleset, each of which must still read its own `/proc`.
    let mut pauses = vec!["5"; 20];
    pauses[1] = "1000";
    write_tests(&desk, pauses.iter().map(|&pause| (pause, "ok")));
    let rows: Vec<_> = pauses
        .iter()
        .map(|&pause| (pause, "RE", "code 1"))
        .collect();
    let tests = check(
        &mut desk.command("grade tests turns.c --time 10s -j 1"),
        &rows,
    );
    let mut spans = Vec::new();
    for test in &tests {
        let text = test.to_string();
        let (_, times) = text.split_once("ran ").unwrap();
        let mut numbers = times
            .split(|it: char| !it.is_ascii_digit())
            .map(|it| it.parse::<u64>().unwrap());
        spans.push((numbers.next().unwrap(), numbers.next().unwrap()));
    }
    let charged: f64 = tests
        .iter()
        .map(|test| test["wall_ms"].as_f64().unwrap())
        .sum();
    spans.sort_unstable();
    assert!(
        spans.windows(2).all(|pair| pair[0].1 <= pair[1].0),
        "{spans:?}"
    );
    // If the wait behind the long run were charged, its second would be counted twice.
    let elapsed = (spans[spans.len() - 1].1 - spans[0].0) as f64 / 1000.0;
    assert!(charged < elapsed + 900.0, "{charged} ms of {elapsed} ms");
}
