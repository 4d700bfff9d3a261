//! Signals, shared memory and process pools in the sandbox.

use crate::harness::{Desk, have, have_isolation};
use crate::rows::{check, check_limits, write_tests};

/// Grades a program that must print `ok` for each input.
#[track_caller]
fn passes(name: &str, source: &str, flags: &str, inputs: &[&str]) {
    let desk = Desk::new();
    write_tests(
        desk.write(name, source),
        inputs.iter().map(|input| (*input, "ok\n")),
    );
    let rows: Vec<_> = inputs.iter().map(|input| (*input, "AC", "")).collect();
    check(
        &mut desk.command(&format!("grade tests {name} --time 30s {flags}")),
        &rows,
    );
}

#[test]
fn a_storm_of_signals_interrupts_only_the_calls_that_it_would_outside() {
    let inputs = [
        "fork",
        "stop",
        "pipe",
        "kill",
        "thread",
        "map",
        "files",
        "limit",
        "interruptible",
    ];
    passes(
        "signals.c",
        include_str!("../programs/signals.c"),
        "--processes 2",
        &inputs,
    );
}

#[test]
fn a_program_with_a_handler_is_charged_its_time_once() {
    let tests = check_limits(
        "--time 20s --processes 4",
        &[("handled-children-burn 200", "AC", "")],
    );
    assert!(
        (600.0..1100.0).contains(&tests[0]["cpu_ms"].as_f64().unwrap()),
        "{}",
        tests[0]
    );
}

#[test]
fn python_can_use_process_pools_and_asyncio() {
    let source = include_str!("../programs/pools.py");
    for (program, language) in [("python3", "python"), ("pypy3", "pypy")] {
        if have(&[program]) {
            passes(
                "pools.py",
                source,
                &format!("--lang {language} --processes 4"),
                &["pool", "queue", "futures"],
            );
            passes(
                "pools.py",
                source,
                &format!("--lang {language}"),
                &["asyncio"],
            );
        }
    }
}

#[test]
fn each_run_has_a_dev_shm_of_its_own() {
    if have_isolation() && have(&["python3"]) {
        let taken = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
        let path = taken.path().to_str().unwrap();
        passes(
            "pools.py",
            include_str!("../programs/pools.py"),
            "-j 1",
            &[path; 3],
        );
    }
}

#[test]
fn what_python_is_refused_is_named() {
    if have_isolation() && have(&["python3"]) {
        let desk = Desk::new();
        desk.write("pools.py", include_str!("../programs/pools.py"));
        for (input, processes, message) in [
            ("pool", 1, "--processes N"),
            ("manager", 4, "named Unix socket"),
        ] {
            write_tests(&desk, [(input, "ok\n")]);
            let arguments = format!("grade tests pools.py --time 30s --processes {processes}");
            check(&mut desk.command(&arguments), &[(input, "RE", message)]);
        }
    }
}
