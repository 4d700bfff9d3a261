//! Prints the tables of `docs/performance.md`: `cargo bench`, or `cargo bench -- PART...` for some of them.
//!
//! Every figure is a ratio of things that were timed in turns, in one run.

mod batches;
mod cold_verify;
mod course;
mod endurance;
mod generation;
mod grading;
mod measure;
mod python;
mod references;
mod reuse;
mod serving;
mod shrinking;
mod steadiness;

use measure::Bench;

/// A part's name, whether it runs unasked, and its code.
type Part = (&'static str, bool, fn(&Bench));

const PARTS: &[Part] = &[
    ("grade", true, grading::trivial_tests),
    ("scale", true, grading::many_tests),
    ("stress", true, grading::stress),
    ("python", true, python::trivial_tests),
    ("batches", true, batches::java),
    ("shrink", true, shrinking::huge_input),
    ("header", true, grading::precompiled_header),
    ("cold-verify", true, cold_verify::against_problemtools),
    ("compare", true, grading::large_output),
    ("crlf", true, reuse::large_crlf_input),
    ("reuse", true, reuse::unchanged_verify),
    ("reuse", true, reuse::class_after_a_change),
    ("references", true, references::against_plain_search),
    ("generate", true, generation::against_plain_loops),
    ("growth", true, generation::growth),
    ("serve", true, serving::batch_routes),
    ("clients", false, serving::many_clients),
    ("bulk", false, python::ten_times_the_lines),
    ("endurance", false, endurance::many_requests),
    ("course", false, course::ten_times_the_students),
    ("steadiness", false, steadiness::under_load),
];

fn main() {
    let asked: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    println!("| Work | Target | Measured |\n|---|---|---|");
    for (name, usual, run) in PARTS {
        if asked.iter().any(|asked| asked == name) || (asked.is_empty() && *usual) {
            run(&Bench::new());
        }
    }
}
