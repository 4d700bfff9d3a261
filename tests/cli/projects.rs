//! Folders as students hand them in, and what the reports say of them.

use crate::harness::{Desk, have};

const SUM: &str = "#include <stdio.h>\nint main(void) { puts(\"7\"); }\n";
const OTHER: &str = "#include <stdio.h>\nint main(void) { puts(\"4\"); }\n";
const GRADE: &str = "grade sum class --time 5s --sandbox auto --format json";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("sum/1.in", "3 4").write("sum/1.out", "7");
    desk
}

#[test]
fn leftovers_generated_sources_and_unit_tests_are_no_part_of_a_program() {
    let desk = desk();
    let extras = [
        "tempCodeRunnerFile.c",
        "main.c~",
        "Debug/probe.c",
        "tests/check.c",
        "sum_test.c",
        "setup.py",
    ];
    for (student, extra) in extras.iter().enumerate() {
        desk.write(&format!("class/{student}/main.c"), SUM)
            .write(&format!("class/{student}/{extra}"), "main(");
    }
    desk.write("class/only/tests/test_sum.c", SUM);
    desk.run(GRADE).verdicts("AC AC AC AC AC AC AC");
}

#[test]
fn headers_are_found_where_a_makefile_would_look() {
    let desk = desk();
    desk.write(
        "class/a/src/main.c",
        "#include <stdio.h>\n#include <my/lib.h>\nint main(void) { puts(seven()); }",
    );
    desk.write(
        "class/a/src/lib.c",
        "#include \"my/lib.h\"\nconst char *seven(void) { return \"7\"; }",
    );
    desk.write(
        "class/a/include/my/lib.h",
        "#pragma once\nconst char *seven(void);",
    );
    desk.run(GRADE).verdicts("AC");
}

#[test]
fn of_several_programs_the_problems_namesake_runs_and_otherwise_none() {
    if !have(&["python3"]) {
        return;
    }
    let desk = desk();
    desk.write("class/a/Sum.c", SUM)
        .write("class/a/max.c", OTHER)
        .write("class/a/min.py", "print(3)");
    desk.write("class/b/sum/main.c", SUM)
        .write("class/b/max/main.c", OTHER);
    desk.write("class/c/solve.py", "print(7)")
        .write("class/c/unused.py", "def helper():\n    print(4)");
    desk.write("class/d/one.py", "print(7)")
        .write("class/d/two.py", "if __name__ == '__main__':\n    print(4)");
    let outcome = desk
        .run(&format!("{GRADE} --report g.csv --report g.txt"))
        .exits(2)
        .verdicts("AC AC AC -");
    let results = &outcome.says("(one.py, two.py)").json()["results"];
    assert_eq!(results[1]["file"], "class/b/sum/main.c");
    assert!(results[3]["score"].is_null());
    assert!(
        desk.read("g.csv").contains(",class/a/Sum.c\r\n")
            && desk.read("g.txt").contains("c (solve.py)")
    );
}

#[test]
fn no_entry_is_built_from_the_files_of_another() {
    let desk = desk();
    desk.write("class/a/main.c", "#include \"solve.h\"")
        .write("class/a/solve.h", SUM);
    desk.write("class/b.c", "#include \"a/solve.h\"");
    desk.write("class/c.c", "#include \"c.h\"")
        .write("class/c.h", SUM)
        .write("class/d.c", "#include \"c.h\"");
    desk.run(GRADE).verdicts("AC CE AC - CE");
    desk.run("grade sum class/a/main.c class/b.c --sandbox auto --format json")
        .verdicts("AC CE");
}

#[test]
fn a_header_needs_no_extension_but_an_answer_is_none() {
    let desk = desk();
    desk.write("lib/seven", "#pragma once\n#define SEVEN 7\n")
        .write("answer", "7");
    let printing = |value: &str| {
        format!("#include <stdio.h>\nint main(void) {{ printf(\"%d\",\n{value}\n); }}")
    };
    desk.write(
        "a.c",
        format!("#include <lib/seven>\n{}", printing("SEVEN")),
    );
    desk.write("b.c", printing("#include \"answer\""));
    desk.run("grade sum a.c b.c --sandbox auto --format json")
        .verdicts("AC CE");
}

#[test]
fn annotations_carry_the_path_of_the_file_that_ran() {
    let desk = desk();
    desk.write("class/a/src/main.c", OTHER)
        .write("class/b.c", OTHER);
    let outcome = desk.run(&format!(
        "grade sum {} --sandbox auto --format github",
        desk.path("class").display()
    ));
    outcome
        .says("::error file=class/a/src/main.c,")
        .says("::error file=class/b.c,");
}

#[test]
fn a_failed_sample_is_shown_after_a_hidden_failure() {
    let desk = desk();
    desk.write("sum/sample1.in", "5 6")
        .write("sum/sample1.out", "11")
        .write("a.c", OTHER);
    desk.run("grade sum a.c --reveal samples")
        .says("expected 11, got 4")
        .never_says("expected 7");
}

#[test]
fn verify_demands_that_a_wrong_solution_loses_points() {
    let desk = Desk::new();
    let capped = |cap: u32| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n); printf(\"%d\", n > {cap} ? 0 : n); }}"
        )
    };
    let spec = |bound: u32| {
        format!(
            "reference = \"right.c\"\n[input]\nlayout = \"n\"\nconstraints = [\"1 <= n <= 100\"]\n\
             [[groups]]\nname = \"all\"\npoints = 100\nconstraints = [\"n <= {bound}\"]\n"
        )
    };
    desk.write("right.c", capped(100))
        .write("submissions/wrong_answer/a.c", capped(50));
    desk.write("problem.toml", spec(10))
        .run("verify")
        .exits(1)
        .says("no group holds")
        .says("earns the full score");
    desk.write("problem.toml", spec(100))
        .run("verify")
        .exits(0)
        .never_says("no group holds");
}

#[test]
fn verify_leaves_a_group_that_breaks_at_its_first_failure() {
    let desk = Desk::new();
    desk.write("problem.yaml", "type: scoring")
        .write(".timelimit", "2");
    desk.write(
        "data/secret/testdata.yaml",
        "on_reject: continue\ngrader_flags: accept_if_any_accepted",
    );
    for (group, answer) in [("a", "7"), ("b", "4")] {
        desk.write(
            &format!("data/secret/{group}/testdata.yaml"),
            "on_reject: break\ngrader_flags: min",
        );
        for test in 1..=3 {
            desk.write(&format!("data/secret/{group}/{test}.in"), "")
                .write(&format!("data/secret/{group}/{test}.ans"), answer);
        }
    }
    desk.write("submissions/partially_accepted/a.c", OTHER);
    for (flags, failures) in [("", 1), ("--full", 3)] {
        let printed = desk
            .run(&format!("verify . --format json {flags}"))
            .exits(0)
            .stdout;
        assert_eq!(printed.matches("\"diff\"").count(), failures);
    }
}
