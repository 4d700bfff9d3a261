//! An assignment for ten times as many students.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::measure::{Bench, in_turns, peak_memory, row};

const PROBLEMS: [&str; 3] = ["sum", "product", "difference"];
const TESTS: i64 = 10;

fn write_assignment(bench: &Bench) {
    let mut assignment = String::from("score = \"tests\"\n");
    for (index, name) in PROBLEMS.iter().enumerate() {
        assignment += &format!("[[problems]]\npath = \"{name}\"\n");
        for test in 0..TESTS {
            let (a, b) = (test * 1000, test + 3);
            let answer = [a + b, a * b, a - b][index];
            bench.write(&format!("hw/{name}/{test}.in"), format!("{a} {b}\n"));
            bench.write(&format!("hw/{name}/{test}.out"), format!("{answer}\n"));
        }
    }
    bench.write("hw/assignment.toml", assignment);
}

/// A download from Moodle. No two sources are the same, and every third is wrong on most tests.
fn write_download(bench: &Bench, students: usize) {
    let mut zip = ZipWriter::new(File::create(bench.path(&format!("{students}.zip"))).unwrap());
    for student in 0..students {
        for (index, name) in PROBLEMS.iter().enumerate() {
            let operator = ["+", "*", "-"][index];
            let bug = if (student + index) % 3 == 0 {
                "a %= 1500;"
            } else {
                ""
            };
            let path = format!("Student {student}_{student}_assignsubmission_file/{name}.c");
            zip.start_file(path, SimpleFileOptions::default()).unwrap();
            write!(
                zip,
                "int scanf(const char *, ...), printf(const char *, ...), student = {student};\n\
                 int main(void) {{ long a, b; scanf(\"%ld%ld\", &a, &b); {bug} printf(\"%ld\", a {operator} b); }}\n"
            )
            .unwrap();
        }
    }
    zip.finish().unwrap();
}

/// Grades from an empty cache, and returns the grader's peak memory.
fn grade(bench: &Bench, students: usize) -> f64 {
    let mut command = bench.hideseek(&format!(
        "grade hw {students}.zip --report grades.csv --report grades.json --report class.html --feedback pages-{students}"
    ));
    command.env("HIDESEEK_CACHE", bench.path(&format!("cache-{students}")));
    let peak = peak_memory(command.stderr(Stdio::null()));
    let gradebook = std::fs::read_to_string(bench.path("grades.csv")).unwrap();
    // Two problems are right, and the third passes two tests of ten.
    assert_eq!(gradebook.matches(",220,,").count(), students);
    peak
}

pub fn ten_times_the_students(bench: &Bench) {
    write_assignment(bench);
    write_download(bench, 300);
    write_download(bench, 3000);
    let mut peak = 0.0;
    let mut few = || _ = grade(bench, 300);
    let [few, many] = in_turns(1, [&mut few, &mut || peak = grade(bench, 3000)]);
    row(
        "An assignment of three problems for 3,000 students against 300",
        "at most 12× the time; grader below 200 MB",
        &format!("{:.1}× ({many:.0} s); {peak:.0} MB", many / few),
    );
}
