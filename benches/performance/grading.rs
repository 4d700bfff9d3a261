//! The binary against a bare loop, other graders, `g++` and `cmp`.

use std::fs::File;
use std::process::{Command, Stdio};

use hideseek::blob::Blob;
use hideseek::check::Comparison;

use crate::measure::{Bench, in_turns, on_cores, on_path, peak_memory, row, succeed};

const SUM: &str = r#"#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) == 2) printf("%ld\n", a + b); }"#;

fn write_tests(bench: &Bench, count: usize) -> String {
    bench.program("sum", SUM);
    bench.program("bare", include_str!("bare.c"));
    for test in 0..count {
        bench.write(&format!("tests{count}/{test}.in"), format!("{test} 1\n"));
        bench.write(
            &format!("tests{count}/{test}.out"),
            format!("{}\n", test + 1),
        );
    }
    format!("grade tests{count} sum")
}

/// Starts another sandbox on each input and waits.
fn on_each_input(bench: &Bench, command: &mut Command, runs: usize) {
    for test in 0..runs {
        succeed(
            command
                .stdin(File::open(bench.path(&format!("tests1000/{}.in", test % 1000))).unwrap()),
        );
    }
}

/// Shares the runs among `loops` copies of `bare.c`.
fn bare_loops(bench: &Bench, program: &str, runs: usize, loops: usize) {
    let start = |share: usize| {
        let (first, last) = (runs * share / loops, runs * (share + 1) / loops);
        let arguments = format!("./{program} tests1000 {first} {last} 1000");
        bench
            .command(bench.path("bare"), &arguments)
            .spawn()
            .unwrap()
    };
    for mut child in (0..loops).map(start).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
}

pub fn trivial_tests(bench: &Bench) {
    let grade = write_tests(bench, 1000);
    let works = [
        "Whole `grade`, 1,000 trivial tests, full sandbox, one core",
        "The same with two workers, against two bare loops, on two cores",
    ];
    for (cores, work) in (1..).zip(works) {
        let mut bare = || bare_loops(bench, "sum", 1000, cores);
        let mut ours = || succeed(&mut bench.hideseek(&format!("{grade} -j {cores}")));
        let [base, ours] = on_cores(cores, || in_turns(21, [&mut bare, &mut ours]));
        let measured = format!("{:.2}× (bare: {base:.2} ms a run)", ours / base);
        row(work, "at most 1.2× the bare loop", &measured);
    }

    let mut plain = || bare_loops(bench, "sum", 1000, 1);
    let mut rival = |name: &str, work: &mut dyn FnMut()| {
        if on_path(name) {
            let [base, theirs] = on_cores(1, || in_turns(3, [&mut plain, work]));
            row(
                &format!("The same tests under `{name}`"),
                "",
                &format!("{:.1}× the bare loop", theirs / base),
            );
        }
    };
    // With a fresh answer in its cache, oj does not look for updates.
    let now = std::time::SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap()
        .as_secs();
    let known = format!(r#"{{"time": {now}, "version": "0"}}"#);
    bench.write(
        "xdg/online-judge-tools/pypi.json",
        format!(r#"{{"online-judge-tools": {known}, "online-judge-api-client": {known}}}"#),
    );
    rival("oj", &mut || {
        succeed(
            bench
                .command("oj", "test -c ./sum -d tests1000")
                .env("XDG_CACHE_HOME", bench.path("xdg"))
                .stderr(Stdio::null()),
        )
    });
    rival("bwrap", &mut || {
        on_each_input(
            bench,
            &mut bench.command("bwrap", "--unshare-all --ro-bind sum /sum /sum"),
            1000,
        )
    });
    rival("isolate", &mut || {
        succeed(&mut bench.command("isolate", "--box-id=97 --init"));
        let run = format!(
            "--box-id=97 --silent --time=1 --dir=/bench={} --run /bench/sum",
            bench.path("").display()
        );
        succeed(&mut bench.command("chmod", "a+rx ."));
        on_each_input(bench, &mut bench.command("isolate", &run), 1000);
        succeed(&mut bench.command("isolate", "--box-id=97 --cleanup"));
    });
}

pub fn many_tests(bench: &Bench) {
    let (few, many) = (write_tests(bench, 1000), write_tests(bench, 10_000));
    let [short, long] = in_turns(
        5,
        [&mut || succeed(&mut bench.hideseek(&few)), &mut || {
            succeed(&mut bench.hideseek(&many))
        }],
    );
    let measured = format!(
        "{:.1}×; {:.0} MB",
        long / short,
        peak_memory(&mut bench.hideseek(&many))
    );
    row(
        "10,000 tests against 1,000",
        "at most 11× the time; grader below 64 MB",
        &measured,
    );
}

pub fn stress(bench: &Bench) {
    write_tests(bench, 1000);
    let builtin = hideseek::reference::ALL.last().unwrap();
    // It must be right to be run 3,000 times, so it is the reference itself, linked statically.
    bench.write("right.rs", builtin.source);
    succeed(&mut bench.command(
        "rustc",
        "-O --edition 2021 -C target-feature=+crt-static -C relocation-model=static right.rs",
    ));
    let search = format!("stress {} right --runs 3000 --seed 1 -j 1", builtin.id);
    let [base, ours] = on_cores(1, || {
        in_turns(
            5,
            [&mut || bare_loops(bench, "right", 3000, 1), &mut || {
                succeed(&mut bench.hideseek(&search))
            }],
        )
    });
    row(
        "`stress` on one core, built-in reference, trivial program",
        "at least 70% of the bare loop's runs per second",
        &format!("{:.0}%", 100.0 * base / ours),
    );
}

pub fn precompiled_header(bench: &Bench) {
    bench.write("one/1.in", "1 2\n");
    bench.write("one/1.out", "3\n");
    let mut edition = 0;
    let mut first_grade = || {
        edition += 1;
        let body = "vector<long long> v(2); cin >> v[0] >> v[1]; sort(v.begin(), v.end()); cout << v[0] + v[1] << endl;";
        bench.write(
            "new.cpp",
            format!("#include <bits/stdc++.h>\nusing namespace std;\nint main() {{ {body} }} // {edition}\n"),
        );
        succeed(&mut bench.hideseek("grade one new.cpp"));
    };
    // The header is precompiled once two sources have gone without it.
    (0..3).for_each(|_| first_grade());
    let [ours, plain] = in_turns(
        5,
        [&mut first_grade, &mut || {
            succeed(&mut bench.command("g++", "-std=gnu++17 -O2 -static new.cpp"))
        }],
    );
    row(
        "First grade of a C++ file with `bits/stdc++.h`, header cached",
        "at least 2.5× as fast as plain `g++`",
        &format!("{:.1}×", plain / ours),
    );
}

pub fn large_output(bench: &Bench) {
    let lines: String = (0..7_000_000u64)
        .map(|line| format!("{:09} {:04}\n", line * 131 % 999_999_937, line % 9973))
        .collect();
    ["large/1.out", "copy"]
        .iter()
        .for_each(|name| bench.write(name, &lines));
    bench.write("large/1.in", "\n");
    let [answer, output] =
        ["large/1.out", "copy"].map(|name| Blob::open(&bench.path(name)).unwrap());
    let compare =
        |comparison: Comparison| assert!(comparison.mismatch(&answer, &output).unwrap().is_none());
    let mut cmp = || succeed(&mut bench.command("cmp", "large/1.out copy"));
    let [base, by_lines, by_tokens] = in_turns(
        9,
        [&mut cmp, &mut || compare(Comparison::Lines), &mut || {
            compare(Comparison::TOKENS)
        }],
    );
    bench.program("print", r#"#include <stdio.h>
int main(void) { for (long i = 0; i < 7000000; i++) printf("%09ld %04ld\n", i * 131 % 999999937, i % 9973); }"#);
    let mut grade = bench.hideseek("grade large print --time 20s --output-limit 128MB");
    succeed(&mut grade);
    let measured = format!(
        "{:.2}× and {:.2}×; {:.0} MB",
        by_lines / base,
        by_tokens / base,
        peak_memory(&mut grade)
    );
    row(
        "Comparing 100 MB of matching output under `lines` and `tokens`",
        "within 2× of `cmp`; grader below 64 MB",
        &measured,
    );
}
