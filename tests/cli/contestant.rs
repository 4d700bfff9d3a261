//! The folders that contestants really have.

use crate::harness::Desk;
use crate::unchecked::c;

/// `ok.c` echoes a number, and `bad.c` crashes from 700 on.
fn desk() -> Desk {
    let desk = Desk::new();
    let echo = |guard: &str| {
        c(&format!(
            r#"int n; scanf("%d", &n); {guard} printf("%d\n", n);"#
        ))
    };
    desk.write("ok.c", echo(""))
        .write("bad.c", echo("if (n >= 700) abort();"));
    desk
}

#[test]
fn three_programs_are_enough_for_stress() {
    let desk = desk();
    desk.write(
        "gen.c",
        c(r#"printf("%d\n", atoi(argv[1]) % atoi(argv[2]));"#),
    );
    let stress = "bad.c --against ok.c --time 5s --runs 20 --seed 1 --shrink-for 1s --gen";
    desk.run(&format!("stress . {stress} 'gen.c {{seed}} 5000'"))
        .exits(1)
        .says("grade . bad.c");
    desk.run(&format!("stress {stress} 'gen.c {{seed}} 600'"))
        .exits(0);
    desk.run(&format!("stress {stress} 'gen.c 7 600'"))
        .exits(2)
        .says("ignores its seed");
    desk.run_with_input("grade . ok.c --input - --against ok.c --time 5s", "5")
        .exits(0);
}

#[test]
fn an_input_without_an_answer_stops_only_what_needs_it() {
    let desk = desk();
    desk.write("t/sample-1.in", "1")
        .write("t/sample-1.out", "1")
        .write("t/random-0.in", "2");
    for command in [
        "grade t ok.c --time 5s --test 'sample*'",
        "stress t ok.c --time 5s --runs 2",
        "infer t",
    ] {
        desk.run(command).exits(0);
    }
    desk.run("grade t ok.c")
        .exits(2)
        .says("no answer for random-0.in");
}

#[test]
fn tests_named_after_another_source_are_not_run() {
    let desk = desk();
    desk.write("ok_1.in", "1")
        .write("ok_1.ans", "1")
        .write("bad_1.in", "2")
        .write("bad_1.ans", "x");
    desk.run("grade . ok.c --time 5s")
        .exits(0)
        .says("1 of 1")
        .says("bad_1");
    desk.write("ok_slow.c", desk.read("ok.c"))
        .run("grade . ok_slow.c --time 5s")
        .exits(0);
    desk.run("grade . ok.c --time 5s --test '*'").exits(1);
    desk.run("grade . ok.c bad.c")
        .exits(2)
        .says("different sources");
}

#[test]
fn a_rule_replaces_a_guessed_bound_and_narrows_a_stated_one() {
    let desk = desk();
    desk.write("t/1.in", "3").write("t/1.out", "3");
    let stress = "bad.c --time 5s --runs 50 --seed 1";
    desk.run(&format!("stress t {stress}"))
        .exits(0)
        .says("beyond the guessed a <= 10");
    for rule in ["a <= 1000", "500 <= a <= 10^9", "1000 >= |a|"] {
        desk.run(&format!("stress t {stress} --where '{rule}'"))
            .exits(1)
            .says("700");
    }
    desk.run(&format!("stress t {stress} --where 'z <= 5'"))
        .exits(2)
        .says("z <= 5");
    desk.write(
        "p/problem.toml",
        "[input]\nlayout = 'n'\nconstraints = ['1 <= n <= 1000']",
    );
    desk.run(&format!("stress p {stress} --where 'n < 700'"))
        .exits(0);
}

#[test]
fn a_guess_takes_no_chance_for_a_rule() {
    for (samples, valid) in [
        (&["2\n5 1\nxyzxx\n4 2\nxyxx\n"][..], "1\n4 2\nxyxx\n"),
        (
            &["4 5\n1 2 3\n2 3 4\n1 3 9\n3 4 1\n2 4 8\n", "3 1\n1 2 5\n"],
            "10 1\n9 10 1\n",
        ),
        (&["4 3\n1 2 7\n2 3 9\n1 3 8\n"], "4 1\n1 2 7\n"),
        (
            &[
                "3\nadd 1\n''' 2 3\nadd 4\n",
                "4\n''' 2 3\nadd 1\n''' 2 3\nadd 4\n",
            ],
            "3\nadd 1\n''' 2 3\nadd 4\n",
        ),
    ] {
        let desk = Desk::new();
        for (number, sample) in samples.iter().enumerate() {
            desk.write(&format!("{number}.in"), sample);
        }
        let guess = desk.run("infer").exits(0).stdout;
        let outcome = desk
            .write("problem.toml", &guess)
            .run_with_input("validate .", valid);
        assert_eq!(outcome.code, Some(0), "{guess}{outcome:?}");
    }
}
