//! Shares for single tests, dependencies between groups, and expected scores.

use crate::harness::{Desk, Outcome};

/// A program that prints the number that it reads, unless this condition holds.
fn wrong_if(condition: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int n; if (scanf(\"%d\", &n) == 1) printf(\"%d\\n\", ({condition}) ? 0 : n); }}\n"
    )
}

/// A problem whose tests are the numbers 1 to 4, and whose group `small` holds the first two.
fn grouped(top: &str, rest: &str) -> Desk {
    let cases = (1..=4).map(|n| format!("[[cases]]\ninput = '{n}'\noutput = '{n}'\n"));
    let spec = format!(
        "{top}\n[limits]\ntime = '5s'\n[input]\nlayout = 'n'\nconstraints = ['1 <= n <= 4']\n{}\
         [[groups]]\nname = 'small'\npoints = 40\nconstraints = ['n <= 2']\n\
         [[groups]]\nname = 'large'\npoints = 60\nconstraints = ['n >= 3']\n{rest}\n",
        cases.collect::<String>()
    );
    let desk = Desk::new();
    desk.write("p/problem.toml", spec)
        .write("first.c", wrong_if("n == 1"))
        .write("third.c", wrong_if("n == 3"));
    desk
}

#[track_caller]
fn score(outcome: Outcome) -> f64 {
    let report = outcome.json();
    report["results"][0]["score"].as_f64().unwrap()
}

#[test]
fn loose_tests_earn_their_share_in_reports_and_shards() {
    let desk = Desk::new();
    for n in 1..=4 {
        for extension in ["in", "out"] {
            desk.write(&format!("t/{n}.{extension}"), format!("{n}\n"));
        }
    }
    desk.write("a.c", wrong_if("n == 1"));
    let grade = |flags: &str| desk.run(&format!("grade t a.c --time 5s {flags}"));
    assert_eq!(score(grade("--format json")), 0.0);
    grade("--score tests").exits(1).says("score 75/100");
    grade("--score tests --format csv").says(",WA,75,");
    assert_eq!(
        grade("--score tests --format gradescope").json()["score"],
        75
    );
    assert_eq!(
        score(grade("--score tests --fail-fast --format json")),
        75.0
    );
    assert_eq!(
        score(grade("--score tests --test '[12]' --format json")),
        50.0
    );

    grade("--score tests --shard 1/2 --report 1.json");
    grade("--score tests --shard 2/2 --report 2.json");
    assert_eq!(score(desk.run("merge 1.json 2.json --format json")), 75.0);
    grade("--shard 2/2 --report 2.json");
    desk.run("merge 1.json 2.json").exits(2).says("the scoring");
}

#[test]
fn groups_follow_their_score_and_their_dependencies() {
    let (tests, depends) = ("score = 'tests'", "depends = ['small']");
    for (top, large, arguments, earned) in [
        ("", "", "first.c", 60.0),
        ("", depends, "first.c", 0.0),
        ("", depends, "third.c --score tests", 70.0),
        ("", tests, "third.c", 70.0),
        (tests, "", "first.c", 80.0),
        (tests, depends, "first.c", 20.0),
        (tests, "score = 'all'", "third.c", 40.0),
    ] {
        let outcome = grouped(top, large).run(&format!("grade p {arguments} --format json"));
        assert_eq!(score(outcome), earned, "{top}, {large}, {arguments}");
    }
}

#[test]
fn a_generator_is_held_to_its_group() {
    let generate = |group: &str| {
        let generator = format!("[[generators]]\nprogram = 'three.c'\ngroup = '{group}'");
        grouped("reference = 'right.c'", &generator)
            .write("p/right.c", wrong_if("0"))
            .write(
                "p/three.c",
                "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n",
            )
            .run("gen p")
    };
    generate("large").exits(0);
    generate("smal").exits(2).says("did you mean `small`?");
    generate("small")
        .exits(3)
        .says("gen-three-1")
        .says("generator `three`")
        .says("n <= 2");
}

#[test]
fn verify_holds_solutions_to_their_scores_and_shows_each_group() {
    const PARTIAL: &str = "submissions/partially_accepted/a.c";
    let problem = |condition: &str, score: &str| {
        let stated = format!("[[submissions]]\nfile = '{PARTIAL}'\nscore = {score}");
        let desk = grouped("", if score.is_empty() { "" } else { &stated });
        desk.write(&format!("p/{PARTIAL}"), wrong_if(condition))
            .write("p/submissions/wrong_answer/b.c", wrong_if("n == 1"));
        desk
    };
    for (condition, score, code, said) in [
        ("n == 3", "", 0, "AC 40/40"),
        ("n == 3", "40", 0, "WA 0/60"),
        ("n == 3", "[30, 50.5]", 0, "not run"),
        ("n == 3", "60", 1, "scores 40, not 60"),
        ("1", "", 1, "not a partial success"),
        ("0", "[0, 100]", 1, "not a partial success"),
        ("0", "[50, 30]", 2, "the least and then the most"),
    ] {
        problem(condition, score)
            .run("verify p")
            .exits(code)
            .says(said);
    }
    let desk = problem("n == 3", "40");
    desk.run("verify p --full").exits(0).never_says("not run");
    let report = desk.run("verify p --format json").json();
    let checks = report["problems"][0]["checks"].as_array().unwrap();
    let stopped = checks.iter().find(|it| it["name"] == "wrong_answer/b.c");
    let groups = &stopped.unwrap()["result"]["groups"];
    assert!(groups[0]["verdict"] == "WA" && groups[1]["verdict"].is_null());

    grouped("", "[[submissions]]\nfile = '../first.c'\nscore = 1")
        .run("verify p")
        .exits(2)
        .says("not a labelled submission");
}
