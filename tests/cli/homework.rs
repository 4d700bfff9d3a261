//! A small assignment, solutions to it, and ways to read its gradebook.

use serde_json::Value;

use crate::harness::Desk;

/// It solves every problem of [`homework`], so that few programs have to be built.
pub const RIGHT: &[u8] = b"int puts(const char *); int main(void) { puts(\"1\"); }\n";
pub const WRONG: &[u8] = b"int puts(const char *); int main(void) { puts(\"2\"); }\n";
/// With these two, it is right as well.
pub const NEEDS_HELP: &[u8] = b"#include \"help.h\"\nint main(void) { help(); }\n";
pub const HEADER: &[u8] = b"void help(void);\n";
pub const HELPER: &[u8] = b"int puts(const char *); void help(void) { puts(\"1\"); }\n";

/// The assignment `hw`: `sum` for 1 point, `max` for 2 and `sort` for 4.
pub fn homework(settings: &str) -> Desk {
    let desk = Desk::new();
    let mut assignment = format!("{settings}\n");
    for (name, points) in [("sum", 1), ("max", 2), ("sort", 4)] {
        desk.write(&format!("hw/{name}/1.in"), "\n")
            .write(&format!("hw/{name}/1.out"), "1\n");
        assignment += &format!("[[problems]]\npath = \"{name}\"\npoints = {points}\n");
    }
    desk.write("hw/assignment.toml", assignment);
    desk
}

pub fn write_all(desk: &Desk, folder: &str, files: &[(&str, &[u8])]) {
    for (name, contents) in files {
        desk.write(&format!("{folder}/{name}"), contents);
    }
}

/// The JSON report, which must name no temporary path and leave no temporary file.
#[track_caller]
pub fn grade(desk: &Desk, operands: &str, exit: i32) -> Value {
    let outcome = desk
        .run(&format!("grade {operands} --time 5s --format json"))
        .exits(exit);
    assert_eq!(desk.temporary().read_dir().unwrap().count(), 0);
    outcome
        .never_says(&desk.temporary().to_string_lossy())
        .json()
}

/// Each student's name, id and points, in which `?` is a blank, and `late` if so.
pub fn rows(report: &Value) -> Vec<String> {
    let row = |student: &Value| {
        let mut row = student["name"].as_str().unwrap().to_owned();
        row.extend(student["id"].as_str().map(|id| format!(" #{id}")));
        for work in student["work"].as_array().unwrap() {
            row += &format!(" {}", work["points"]).replace("null", "?");
        }
        row + if student["late"] == true { " late" } else { "" }
    };
    report["course"]["students"]
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect()
}

/// Checks the ends of the unassigned files' names, and a part of each reason.
#[track_caller]
pub fn assert_unassigned(report: &Value, expected: &[(&str, &str)]) {
    let listed = &report["course"]["unassigned"];
    assert_eq!(
        listed.as_array().unwrap().len(),
        expected.len(),
        "{listed:#}"
    );
    for (found, (file, reason)) in listed.as_array().unwrap().iter().zip(expected) {
        assert!(found["file"].as_str().unwrap().ends_with(file), "{found}");
        assert!(
            found["reason"].as_str().unwrap().contains(reason),
            "{found}"
        );
    }
}
