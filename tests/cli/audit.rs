//! `audit` finds and closes holes in the tests.

use serde_json::Value;

use crate::search::{COLLIDING, COUNT, SHORT_ARRAY, problem};
use crate::tools::c;

#[test]
fn audit_finds_holes_in_a_suite_of_samples_and_none_after_hardening() {
    let fee = "scanf(\"%d\", &n);\nif (n > 100) m = n - 100;\nif (m > 50) m = 50;\nprintf(\"%d\\n\", m + 3);";
    // A generator with a count of 0 adds no test, and still gives the audit its fresh inputs.
    let tables = "[[samples]]\ninput = '7'\n[[generators]]\nprogram = 'make.c'\nargs = '{seed}'\ncount = 0\n";
    let desk = problem(tables, fee, "");
    desk.write("make.c", c(r#"printf("%d\n", atoi(argv[1]) % 200);"#));
    let audit = |flags: &str| desk.run(&format!("audit --mutants 15 --runs 200 {flags}"));
    audit("")
        .exits(1)
        .says("1 test")
        .says("Hole: ")
        .says("--harden");
    audit("--harden").exits(0).says("Pinned");
    assert_eq!(
        audit("--format json").exits(0).json()["holes"],
        Value::Array(Vec::new())
    );
    desk.run("gen --check").exits(0);
}

#[test]
fn hardening_pins_a_file_on_which_a_slow_solution_times_out() {
    let desk = problem(
        &format!("{SHORT_ARRAY}[tests]\ncandidates = 0"),
        COUNT,
        COUNT,
    );
    desk.write("submissions/time_limit_exceeded/table.c", c(COLLIDING));
    desk.run("audit --harden --runs 1 --mutants 0 --time 0.2s")
        .exits(0)
        .says("Pinned case-audit-1");
    assert!(desk.read("cases/audit-1.in").len() > 4000);
    desk.run("grade . submissions/time_limit_exceeded/table.c --time 0.2s --test audit-1")
        .exits(1)
        .says("TLE");
}

#[test]
fn a_wrong_submission_that_nothing_breaks_fails_the_audit() {
    let desk = problem(
        &format!("{SHORT_ARRAY}[tests]\ncandidates = 0\nmost = 4"),
        COUNT,
        COUNT,
    );
    let audit = |flags: &str| desk.run(&format!("audit --runs 5 --mutants 0 {flags}"));
    audit("").exits(0).says("0 holes");
    // The second has the reference's own source, so it is not tried by itself.
    desk.write("submissions/wrong_answer/rare.c", c(&format!("{COUNT};")));
    desk.write("submissions/wrong_answer/same.c", c(COUNT));
    for flags in ["", "--harden"] {
        audit(flags)
            .exits(1)
            .says("2 wrong submissions passing")
            .never_says("0 holes");
    }
}
