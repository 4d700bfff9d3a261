//! `stress` finds and shrinks counterexamples.

use serde_json::Value;

use crate::docs::shell;
use crate::harness::{Desk, Outcome, REPOSITORY, have};
use crate::tools::{DOUBLE, c};

const NUMBER: &str = "[input]\nlayout = 'n'\nconstraints = ['1 <= n <= 10^6']\n";
const WRONG_FROM_700: &str = r#"scanf("%d", &n); printf("%d\n", n < 700 ? 2 * n : 0);"#;

/// A desk that is a problem with these tables, the reference `right.c` and a submission `wrong.c`.
pub fn problem(tables: &str, right: &str, wrong: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "problem.toml",
        format!("reference = 'right.c'\n[limits]\ntime = '2s'\n{tables}"),
    );
    desk.write("right.c", c(right)).write("wrong.c", c(wrong));
    desk
}

#[track_caller]
fn counterexample(desk: &Desk, arguments: &str) -> Value {
    desk.run(&format!("stress {arguments} --runs 2000 --format json"))
        .exits(1)
        .json()["counterexample"]
        .take()
}

fn numbers(counterexample: &Value) -> Vec<i64> {
    counterexample["input"]
        .as_str()
        .unwrap()
        .split_whitespace()
        .map(|it| it.parse().unwrap())
        .collect()
}

/// A file or folder of the repository, quoted as an argument.
fn shipped(path: &str) -> String {
    shlex::try_quote(&format!("{REPOSITORY}/{path}"))
        .unwrap()
        .into()
}

#[test]
fn a_right_submission_has_no_counterexample() {
    let desk = problem(NUMBER, DOUBLE, DOUBLE);
    let report = desk
        .run("stress . right.c --runs 100 --seed 7 --format json")
        .exits(0)
        .json();
    assert_eq!((&report["runs"], &report["seed"]), (&100.into(), &7.into()));
    assert!(report["counterexample"].is_null());
}

#[test]
fn two_equal_elements_among_200_000_shrink_to_two() {
    // Only the generator's array can fail first, since the validator lets no other value repeat.
    let tables = r#"
        [input]
        layout = "n\na[n]"
        constraints = ["1 <= n <= 200_000", "1 <= a <= 10^6"]
        validator = { program = "gate.c" }
        [[generators]]
        program = "make.c"
    "#;
    let count = r#"static char seen[1000001]; scanf("%d", &n);
        for (int a; scanf("%d", &a) == 1; seen[a] = 1) m += !seen[a];
        printf("%d\n", m);"#;
    let desk = problem(tables, count, r#"scanf("%d", &n); printf("%d\n", n);"#);
    let make = r#"printf("200000\n1"); for (n = 2; n <= 200000; n++) printf(" %d", n == 150000 ? 54321 : n);
        puts("");"#;
    let gate = r#"static char seen[1000001]; scanf("%d", &n);
        for (int a; scanf("%d", &a) == 1; seen[a] = 1) if (seen[a] && a != 54321) return 3;"#;
    desk.write("make.c", c(make)).write("gate.c", c(gate));
    let found = counterexample(&desk, ". wrong.c --seed 1 --shrink-for 600s");
    assert!(
        found["found_bytes"].as_u64().unwrap() > 1_000_000,
        "{found}"
    );
    assert_eq!(numbers(&found), [2, 54321, 54321]);
}

#[test]
fn a_vertex_of_degree_three_shrinks_to_a_tree_of_four() {
    let tables = r#"
        [input]
        layout = "n\nrepeat n-1 {\nu v\n}"
        constraints = ["2 <= n <= 1000", "tree(n, u, v)"]
    "#;
    let wrong = r#"static int degree[1001]; scanf("%d", &n);
        for (int u; scanf("%d", &u) == 1;) m |= ++degree[u] == 3;
        printf("%d\n", m);"#;
    let desk = problem(tables, r#"puts("0");"#, wrong);
    for seed in 1..=3 {
        let tree = numbers(&counterexample(&desk, &format!(". wrong.c --seed {seed}")));
        assert_eq!((tree[0], tree.len()), (4, 7));
    }
}

#[test]
fn the_move_order_bugs_of_13549_shrink_below_ten() {
    for (toolchain, file) in [
        ("g++", "move_order_walk_first.cpp"),
        ("python3", "move_order_up_before_down.py"),
    ] {
        if have(&[toolchain]) {
            let submission = shipped(&format!("problems/13549/submissions/wrong_answer/{file}"));
            let found = counterexample(&Desk::new(), &format!("13549 {submission} --seed 1"));
            assert!(numbers(&found).iter().all(|&value| value < 10), "{found}");
        }
    }
}

#[test]
fn a_seed_gives_the_same_report_at_any_number_of_jobs() {
    let desk = problem(
        NUMBER,
        DOUBLE,
        r#"scanf("%d", &n); printf("%d\n", n % 97 == 61 ? 0 : 2 * n);"#,
    );
    let report = |jobs| {
        desk.run(&format!("stress . wrong.c --seed 5 --runs 2000 -j {jobs}"))
            .exits(1)
            .stdout
    };
    assert_eq!(report(1), report(8));
}

#[test]
fn shrinking_keeps_the_verdict() {
    let wrong =
        r#"scanf("%d", &n); if (n == 1000000) abort(); printf("%d\n", n == 654321 ? 0 : 2 * n);"#;
    let found = counterexample(&problem(NUMBER, DOUBLE, wrong), ". wrong.c --seed 1");
    assert_eq!(
        (numbers(&found), &found["verdict"]),
        (vec![1_000_000], &"RE".into())
    );
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky() {
    // Without the sandbox a file can remember the first run.
    let desk = problem(NUMBER, DOUBLE, "");
    let once = format!(
        r#"if (fopen({:?}, "wx")) return 1; {DOUBLE}"#,
        desk.path("ran")
    );
    desk.write("wrong.c", c(&once))
        .run("stress . wrong.c --runs 50 --sandbox off")
        .exits(1)
        .says("flaky");
}

#[test]
fn save_pins_the_input_and_keeps_the_comments() {
    let desk = problem(
        &format!("# Why.\n{NUMBER}[tests]\nrandom = 0  # None.\n"),
        DOUBLE,
        WRONG_FROM_700,
    );
    let before = desk.read("problem.toml");
    desk.run("stress . wrong.c --seed 1 --runs 2000 --save")
        .exits(1)
        .says("case-stress-1");
    assert!(desk.read("problem.toml").starts_with(&before));
    desk.run("grade . wrong.c --test case-stress-1")
        .exits(1)
        .says("expected 1400");
    desk.run("stress 1697 wrong.c --save")
        .exits(2)
        .says("--from 1697");
}

#[test]
fn a_brute_force_can_stand_in_for_the_reference_and_the_replay_works() {
    let desk = Desk::new();
    let brute = r#"scanf("%d", &n); while (n--) m += 2; printf("%d\n", m);"#;
    desk.write("problem.toml", NUMBER)
        .write("my brute.c", c(brute))
        .write("wrong.c", c(WRONG_FROM_700));
    desk.run("stress . wrong.c --runs 50")
        .exits(0)
        .says("wrong answers, since there is no reference");
    let found = desk
        .run("stress . wrong.c --against 'my brute.c' --seed 1 --runs 2000")
        .exits(1);
    replay(&desk, &found).exits(1).says("expected 1400, got 0");
}

fn replay(desk: &Desk, found: &Outcome) -> Outcome {
    let command = found
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("Replay: "))
        .unwrap();
    shell(desk, command)
}

#[test]
fn a_long_counterexample_is_replayed_from_a_file() {
    let tables = "[input]\nlayout = 'n a[n]'\nconstraints = ['1 <= n <= 300', '0 <= a <= 9']";
    let desk = problem(
        tables,
        r#"puts("0");"#,
        r#"scanf("%d", &n); printf("%d\n", n > 200);"#,
    );
    let found = desk.run("stress . wrong.c --seed 1 --runs 2000").exits(1);
    replay(&desk, &found).exits(1).says("expected 0, got 1");
}

#[test]
fn with_generators_alone_a_failure_is_shrunk_within_what_they_print() {
    let desk = problem(
        "[[generators]]\nprogram = 'make.c'\nargs = '{seed}'",
        DOUBLE,
        WRONG_FROM_700,
    );
    let make =
        r#"int values[] = {5, 800, 80000, 8000000}; printf("%d\n", values[atoi(argv[1]) % 4]);"#;
    desk.write("make.c", c(make));
    for seed in 1..=3 {
        assert_eq!(
            numbers(&counterexample(&desk, &format!(". wrong.c --seed {seed}"))),
            [700]
        );
    }
    desk.write("make.c", c(r#"printf("%d\n", atoi(argv[1]) % 1000000);"#));
    let report = desk
        .run("stress . wrong.c --seed 1 --runs 50 --format json")
        .exits(1)
        .json();
    assert!(report["runs"].as_u64().unwrap() <= 50, "{report}");
}

#[test]
fn an_interactive_problem_is_searched_too() {
    let problem = shipped("examples/guess-number");
    let arguments =
        format!("{problem} {problem}/submissions/wrong_answer/never_the_top.c --seed 1");
    assert_eq!(numbers(&counterexample(&Desk::new(), &arguments)), [2, 2]);
}

/// Sends SIGINT to a search once its submission, which runs unconfined, has made the file `ready`.
fn interrupted(wrong: &str) -> Outcome {
    let desk = problem(NUMBER, DOUBLE, "");
    let file = |name: &str| format!("{:?}", desk.path(name));
    desk.write(
        "wrong.c",
        c(&wrong
            .replace("READY", &file("ready"))
            .replace("FAILED", &file("failed"))),
    );
    let arguments =
        "stress . wrong.c -j 1 --seed 1 --for 600s --time 600s --sandbox off --format json";
    let mut child = desk.command(arguments).spawn().unwrap();
    while !desk.path("ready").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    shell(&desk, &format!("kill -INT {}", child.id())).exits(0);
    child.wait_with_output().unwrap().into()
}

#[test]
fn ctrl_c_ends_the_search_with_a_report() {
    let report = interrupted(&format!(r#"fopen(READY, "w"); {DOUBLE}"#))
        .exits(130)
        .json();
    assert!(
        report["incomplete"] == true && report["counterexample"].is_null(),
        "{report}"
    );
}

#[test]
fn ctrl_c_while_shrinking_prints_the_best_so_far() {
    // It stalls on the first input that passes after one has failed, which only shrinking tries.
    let stalls = r#"scanf("%d", &n);
        if (n >= 700) fopen(FAILED, "w"), puts("0");
        else if (access(FAILED, F_OK) == 0) fopen(READY, "w"), sleep(600);
        else printf("%d\n", 2 * n);"#;
    let found = interrupted(stalls).exits(1).json()["counterexample"].take();
    assert!(
        numbers(&found)[0] >= 700 && found["minimal"] == false,
        "{found}"
    );
}

const ARRAY: &str =
    "[input]\nlayout = \"n\\na[n]\"\nconstraints = ['1 <= n <= 50000', '1 <= a <= 10^9']\n";
pub const COUNT: &str = r#"scanf("%d", &n); printf("%d\n", n);"#;

/// A desk that is a problem with no reference.
fn unanswered(tables: &str, wrong: &str) -> Desk {
    let desk = Desk::new();
    desk.write("problem.toml", format!("{tables}\n[limits]\ntime = '2s'"))
        .write("wrong.c", c(wrong));
    desk
}

#[test]
fn a_crash_is_found_and_replayed_without_a_reference() {
    let desk = unanswered(NUMBER, r#"scanf("%d", &n); if (n >= 700) abort();"#);
    let found = desk
        .run("stress . wrong.c --seed 1 --runs 500")
        .exits(1)
        .says("input     700");
    replay(&desk, &found).exits(1).says("RE");
    desk.run_with_input("grade . wrong.c --input -", "5\n")
        .exits(2)
        .says("needs a reference");
}

#[test]
fn a_checker_that_needs_no_answer_rejects_without_a_reference_and_one_that_does_never() {
    let tables = format!("checker = {{ program = 'check.c' }}\n{NUMBER}");
    let desk = unanswered(&tables, WRONG_FROM_700);
    let read =
        |file: u8, name: &str| format!(r#"fscanf(fopen(argv[{file}], "r"), "%d", &{name});"#);
    desk.write(
        "check.c",
        c(&format!(
            "{} {} return m != 2 * n;",
            read(1, "n"),
            read(2, "m")
        )),
    );
    assert_eq!(numbers(&counterexample(&desk, ". wrong.c --seed 1")), [700]);
    desk.write(
        "check.c",
        c(&format!("{} {} return m != n;", read(3, "n"), read(2, "m"))),
    );
    desk.run("stress . wrong.c --seed 1 --runs 60").exits(0);
}

#[test]
fn inputs_that_the_brute_force_cannot_answer_still_run() {
    let desk = unanswered(ARRAY, &format!("{COUNT} if (n > 30000) abort();"));
    desk.write("brute.c", c(&format!("{COUNT} if (n > 2000) abort();")));
    let found = counterexample(
        &desk,
        ". wrong.c --against brute.c --seed 1 --shrink-for 1ms",
    );
    assert_eq!(
        (&found["verdict"], &found["answered"]),
        (&"RE".into(), &false.into())
    );
}

#[test]
fn overflow_at_full_size_is_found_among_the_first_runs() {
    let sum = |kind: &str| {
        format!(
            r#"{kind} sum = 0; scanf("%d", &n); while (n--) {{ scanf("%d", &m); sum += m / 20000; }} printf("%ld\n", (long)sum);"#
        )
    };
    let desk = problem(ARRAY, &sum("long"), &sum("int"));
    desk.run("stress . wrong.c --seed 1 --runs 40 --shrink-for 1ms")
        .exits(1);
}

#[test]
fn a_constant_of_the_submission_is_tried() {
    let desk = problem(
        NUMBER,
        DOUBLE,
        &WRONG_FROM_700.replace("n < 700", "n != 48611"),
    );
    assert_eq!(
        numbers(&counterexample(&desk, ". wrong.c --seed 1")),
        [48611]
    );
}

#[test]
fn a_generator_of_ones_own_gets_the_seed_and_may_space_loosely() {
    let desk = problem(NUMBER, DOUBLE, WRONG_FROM_700);
    desk.write("make.c", c(r#"printf(" %d \n", 1 + atoi(argv[1]) % 699);"#));
    desk.run("stress . wrong.c --gen make.c --runs 100")
        .exits(0);
    desk.write("make.c", c(r#"printf("%d", 1 + atoi(argv[1]) % 5000);"#));
    assert_eq!(
        numbers(&counterexample(&desk, ". wrong.c --gen make.c --seed 1")),
        [700]
    );
    desk.write("make.c", c(r#"puts("0");"#));
    desk.run("stress . wrong.c --gen make.c")
        .exits(2)
        .says("printed an invalid input");
}

#[test]
fn no_counterexample_says_what_was_tried() {
    let desk = problem(ARRAY, COUNT, COUNT);
    desk.run("stress . wrong.c --seed 1 --runs 40")
        .exits(0)
        .says("over 4 KB; the largest has")
        .says("positive (40)")
        .says("that a longer search would reach");
}

/// It never ends if many different values share a bucket of a table with 1009 of them.
pub const COLLIDING: &str = r#"static int last[1009], chain[1009]; int longest = 0; scanf("%d", &n);
    for (int i = 0; i < n; i++) { scanf("%d", &m); chain[m % 1009] += last[m % 1009] != m; last[m % 1009] = m;
        if (chain[m % 1009] > longest) longest = chain[m % 1009]; }
    if (longest > 1500) for (volatile int spin = 0;; spin = 1);
    printf("%d\n", n);"#;
pub const SHORT_ARRAY: &str =
    "[input]\nlayout = \"n\\na[n]\"\nconstraints = ['1 <= n <= 2000', '1 <= a <= 10^9']\n";

#[test]
fn slowest_reports_the_slowest_input_or_ends_at_a_timeout() {
    let desk = problem(SHORT_ARRAY, COUNT, COLLIDING);
    let report = desk
        .run("stress . right.c --slowest --runs 12")
        .exits(0)
        .says("% of the limit");
    replay(&desk, &report).exits(0);
    let found = counterexample(&desk, ". wrong.c --slowest --seed 1 --time 0.2s");
    assert_eq!(found["verdict"], "TLE");
}

#[test]
fn an_output_that_looks_like_another_right_answer_gets_a_hint() {
    let desk = problem(NUMBER, r#"puts("YES");"#, r#"puts("Yes");"#);
    desk.run("stress . wrong.c --seed 1")
        .exits(1)
        .says("--checker words");
}
