//! Warm Python against fresh interpreters, and `bulk` on ever more lines.

use std::fs::File;
use std::process::Stdio;
use std::time::Instant;

use serde_json::json;

use crate::measure::{Bench, in_turns, on_cores, on_path, peak_memory, row, succeed};

const SUM: &str = "print(sum(map(int, input().split())))\n";
const TESTS: usize = 300;

pub fn trivial_tests(bench: &Bench) {
    bench.write("sum.py", SUM);
    for test in 0..TESTS {
        bench.write(&format!("sums300/{test}.in"), format!("{test} 1\n"));
        bench.write(&format!("sums300/{test}.out"), format!("{}\n", test + 1));
    }
    for (tool, target) in [
        (
            "python3",
            "at least 4× as fast as fresh, unconfined interpreters",
        ),
        ("pypy3", ""),
    ] {
        if !on_path(tool) {
            continue;
        }
        // A shim's start would flatter the ratio.
        let mut ask = bench.command(tool, "-c");
        let found = ask
            .arg("import sys; print(sys.executable)")
            .stdout(Stdio::piped())
            .output()
            .unwrap();
        let interpreter = String::from_utf8(found.stdout).unwrap();
        let mut fresh = || {
            for test in 0..TESTS {
                let input = File::open(bench.path(&format!("sums300/{test}.in"))).unwrap();
                succeed(bench.command(interpreter.trim(), "sum.py").stdin(input));
            }
        };
        let mut warm =
            || succeed(&mut bench.hideseek(&format!("grade sums300 sum.py --lang {tool}")));
        let [fresh, warm] = on_cores(1, || in_turns(3, [&mut fresh, &mut warm]));
        let each = |seconds: f64| seconds * 1000.0 / TESTS as f64;
        row(
            &format!("Whole `grade`, 300 trivial tests under `{tool}`, one core"),
            target,
            &format!(
                "{:.1}×: {:.1} ms a test against {:.1}",
                fresh / warm,
                each(warm),
                each(fresh)
            ),
        );
    }
}

/// One line in 20 brings a new source.
pub fn ten_times_the_lines(bench: &Bench) {
    let [(few, _), (many, memory)] = [10_000, 100_000].map(|count| {
        let line = |n: usize| {
            let tests = [json!({"input": format!("{n} 1"), "output": (n + 1).to_string()})];
            json!({"id": n, "language": "python", "source": format!("{SUM}# {}", n / 20), "tests": tests}).to_string() + "\n"
        };
        bench.write("requests.jsonl", String::from_iter((0..count).map(line)));
        let _ = std::fs::remove_dir_all(bench.path("cache"));
        let (results, started) = (File::create(bench.path("results.jsonl")).unwrap(), Instant::now());
        let memory = peak_memory(bench.hideseek("bulk requests.jsonl").stdout(results));
        let seconds = started.elapsed().as_secs_f64();
        let results = std::fs::read_to_string(bench.path("results.jsonl")).unwrap();
        assert_eq!(results.matches(r#""score":100,"#).count(), count);
        (seconds, memory)
    });
    row(
        "`bulk` on 100,000 lines of Python against 10,000",
        "at most 12× the time; below 200 MB",
        &format!("{:.1}× ({many:.0} s); {memory:.0} MB", many / few),
    );
}
