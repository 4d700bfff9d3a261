//! A command that has little or nothing new to do, against its first time.

use std::fmt::Write;
use std::process::Stdio;

use crate::measure::{Bench, in_turns, peak_memory, row, succeed};

fn quietly(bench: &Bench, arguments: &str) {
    succeed(bench.hideseek(arguments).stderr(Stdio::null()));
}

fn empty_cache(bench: &Bench) {
    let _ = std::fs::remove_dir_all(bench.path("cache"));
}

pub fn unchanged_verify(bench: &Bench) {
    let verify = format!("verify {}/examples/range-sums", env!("CARGO_MANIFEST_DIR"));
    let mut first = || {
        empty_cache(bench);
        quietly(bench, &verify);
    };
    let [first, again] = in_turns(3, [&mut first, &mut || quietly(bench, &verify)]);
    row(
        "Unchanged `verify` of `examples/range-sums`",
        "at least 20× as fast as the first",
        &format!("{:.0}×", first / again),
    );
}

pub fn class_after_a_change(bench: &Bench) {
    for student in 0..200 {
        let source = format!(
            "#include <stdio.h>\nint student = {student};\n\
             int main(void) {{ long x, sum = 0; while (scanf(\"%ld\", &x) == 1) sum += x; printf(\"%ld\", sum); }}"
        );
        bench.write(&format!("class/{student}.c"), source);
    }
    let write_test = |test: usize, value: usize| {
        bench.write(
            &format!("sums/{test}.in"),
            format!("{value}\n").repeat(1000),
        );
        bench.write(&format!("sums/{test}.out"), (value * 1000).to_string());
    };
    (0..20).for_each(|test| write_test(test, test));
    let mut first = || {
        empty_cache(bench);
        quietly(bench, "grade sums class");
    };
    let mut value = 20;
    let mut changed = || {
        value += 1;
        write_test(7, value);
        quietly(bench, "grade sums class");
    };
    let [first, again] = in_turns(3, [&mut first, &mut changed]);
    row(
        "A class of 200 in C after one of its 20 tests changed",
        "at least 8× as fast as the first",
        &format!("{:.0}×", first / again),
    );
}

pub fn large_crlf_input(bench: &Bench) {
    let mut block = String::new();
    (0..100_000).for_each(|line| _ = write!(block, "{line:08}\r\n"));
    bench.write("crlf/1.in", block.repeat(200));
    bench.write("crlf/1.out", "");
    bench.program("idle", "int main(void) {}");
    let peak = peak_memory(&mut bench.hideseek("grade crlf idle"));
    row(
        "A 200 MB input with CRLF",
        "grader below 64 MB",
        &format!("{peak:.0} MB"),
    );
}
