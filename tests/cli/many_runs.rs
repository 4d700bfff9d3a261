//! Many runs in one command neither overlap at `-j 1` nor use up descriptors.

use serde_json::Value;

use crate::echo_class::Class;
use crate::harness::Outcome;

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
fn one_worker_runs_one_program_at_a_time() {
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
