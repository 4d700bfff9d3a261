//! Verdicts near the time limit, on a machine whose cores are all busy.

use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::measure::{Bench, row};

const GRADINGS: usize = 200;
const TESTS: usize = 8;
const LIMIT_MS: f64 = 100.0;

/// A fixed amount of work, so that its CPU time varies with the machine as a real solution's does.
const WORK: &str = r#"#include <stdio.h>
int main(void) {
    unsigned long steps, x = 1;
    if (scanf("%lu", &steps) != 1) return 1;
    while (steps--) x = x * 6364136223846793005 + (x >> 29) + 1;
    puts(x == 0 ? "unlucky" : "ok");
}"#;

pub fn under_load(bench: &Bench) {
    bench.program("work", WORK);
    let set_steps = |steps: f64| {
        for test in 0..TESTS {
            bench.write(&format!("steady/{test}.in"), format!("{steps:.0}\n"));
            bench.write(&format!("steady/{test}.out"), "ok\n");
        }
    };
    set_steps(5e7);
    let report = bench
        .hideseek("grade steady work --time 10s -j 1 --format json")
        .stdout(Stdio::piped())
        .output()
        .unwrap();
    let report: serde_json::Value = serde_json::from_slice(&report.stdout).unwrap();
    let mut times: Vec<f64> = (0..TESTS)
        .map(|test| {
            report["results"][0]["tests"][test]["cpu_ms"]
                .as_f64()
                .unwrap()
        })
        .collect();
    times.sort_by(f64::total_cmp);
    let steps_per_ms = 5e7 / times[TESTS / 2];

    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(Relaxed) {
                    std::hint::black_box(());
                }
            });
        }
        for (percent, target) in [(70.0, "always accepted"), (130.0, "never accepted")] {
            set_steps(steps_per_ms * LIMIT_MS * percent / 100.0);
            let grade = format!("grade steady work --time {LIMIT_MS}ms -j 8 --fail-fast");
            let codes: Vec<_> = (0..GRADINGS)
                .map(|_| {
                    bench
                        .hideseek(&grade)
                        .status()
                        .ok()
                        .and_then(|it| it.code())
                })
                .collect();
            let count = |code| codes.iter().filter(|&&it| it == Some(code)).count();
            let work =
                format!("A solution that uses {percent}% of its limit, at `-j 8` on busy cores");
            row(
                &work,
                target,
                &format!(
                    "{} accepted and {} rejected of {GRADINGS}",
                    count(0),
                    count(1)
                ),
            );
        }
        done.store(true, Relaxed);
    });
}
