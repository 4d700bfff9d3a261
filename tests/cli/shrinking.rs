//! What `stress` makes of a failure: invalid candidates, deadlines, timeouts and guessed layouts.

use serde_json::Value;

use crate::harness::Desk;
use crate::tools::c;

const ZERO: &str = r#"puts("0");"#;
const NUMBER: &str = "[input]\nlayout = 'n'\nconstraints = ['1 <= n <= 10^6']\n";

fn problem(tables: &str, files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write("problem.toml", format!("reference = 'right.c'\n{tables}"));
    for (name, body) in files {
        desk.write(name, c(body));
    }
    desk
}

#[track_caller]
fn counterexample(desk: &Desk, flags: &str) -> Value {
    let command = format!("stress . wrong.c --seed 1 --runs 500 --format json {flags}");
    desk.run(&command).exits(1).json()["counterexample"].take()
}

#[test]
fn a_validator_of_primes_leaves_the_least_prime_that_fails() {
    let gate = r#"scanf("%d", &n); for (m = 2; m * m <= n; m++) if (n % m == 0) return 3;"#;
    let desk = problem(
        &format!("{NUMBER}validator = {{ program = 'gate.c' }}\n"),
        &[
            ("right.c", ZERO),
            ("wrong.c", r#"scanf("%d", &n); printf("%d\n", n > 31400);"#),
            ("gate.c", gate),
        ],
    );
    let found = counterexample(&desk, "");
    assert_eq!(found["input"], "31469\n");
    assert_eq!(found["minimal"], true);
}

#[test]
fn a_crash_shrinks_to_where_the_reference_has_no_answer() {
    let right = r#"scanf("%d", &n); if (n == 54321) abort(); puts("0");"#;
    let wrong = r#"scanf("%d", &n); if (n >= 54321) abort(); puts("0");"#;
    let desk = problem(NUMBER, &[("right.c", right), ("wrong.c", wrong)]);
    let found = counterexample(&desk, "");
    assert_eq!(found["input"], "54321\n");
    assert_eq!(found["answered"], false);
    desk.write("right.c", c(ZERO));
    assert_eq!(counterexample(&desk, "")["expected"], "0\n");
}

#[test]
fn the_end_of_the_time_cuts_a_run_short() {
    // Without the cut, the first candidate's run would last until the harness gives up.
    let wrong = r#"scanf("%d", &n); if (n < 154) sleep(3000); printf("%d\n", n == 154);"#;
    let desk = problem(
        &format!("[limits]\ntime = '600s'\n{NUMBER}"),
        &[
            ("right.c", ZERO),
            ("wrong.c", wrong),
            ("make.c", r#"puts("154");"#),
        ],
    );
    let found = counterexample(&desk, "--gen make.c --shrink-for 1s");
    assert_eq!(found["input"], "154\n");
    assert_eq!(found["shrinking"], "stopped");
}

#[test]
fn a_hang_shrinks_to_the_least_input() {
    let wrong = r#"scanf("%d", &n); for (volatile int on = n >= 6; on;) {} puts("0");"#;
    let desk = problem(
        &format!("[limits]\ntime = '300ms'\n{NUMBER}"),
        &[("right.c", ZERO), ("wrong.c", wrong)],
    );
    let found = counterexample(&desk, "");
    assert_eq!(found["verdict"], "TLE");
    assert_eq!(found["input"], "6\n");
}

#[test]
fn a_generators_output_shrinks_within_what_it_shows() {
    let make = r#"m = atoi(argv[1]) & 1023; n = 40 + m % 7; printf("%d\n", n);
        while (n--) printf("%d ", 100 + (m + 7 * n) % 40);
        puts("");"#;
    let wrong = r#"scanf("%d", &n); while (scanf("%d", &n) == 1) m |= n > 130; printf("%d\n", m);"#;
    let desk = problem(
        "",
        &[("right.c", ZERO), ("wrong.c", wrong), ("make.c", make)],
    );
    let found = counterexample(&desk, "--gen make.c");
    assert_eq!(found["input"], "2\n100 131\n");
    assert_eq!(found["shrinking"], "guessed");
    assert_eq!(found["minimal"], false);
}
