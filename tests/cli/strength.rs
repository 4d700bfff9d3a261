//! Derived tests catch bugs that only some answers show, and say when they are weak.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::harness::Desk;

/// Writes the problem `p`, whose reference has this body of `main`.
fn problem(layout: &str, constraints: &str, more: &str, body: &str) -> Desk {
    let desk = Desk::new();
    let input = format!("layout = {layout:?}\nconstraints = [{constraints}]");
    desk.write(
        "p/problem.toml",
        format!("reference = 'ref.c'\n[input]\n{input}\n{more}"),
    );
    desk.write("p/ref.c", program(body));
    desk
}

fn program(body: &str) -> String {
    format!("#include <stdio.h>\n#include <string.h>\nint main(void) {{ {body} return 0; }}\n")
}

/// Returns the stored files with this extension, by the names of their tests.
fn stored(desk: &Desk, extension: &str) -> BTreeMap<String, String> {
    let paths = fs::read_dir(desk.path("p/testdata"))
        .unwrap()
        .map(|it| it.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == extension))
        .map(|path| {
            let name = path.file_stem().unwrap().to_string_lossy().into_owned();
            (name, fs::read_to_string(&path).unwrap())
        })
        .collect()
}

const THRESHOLD: &str =
    r#"long a, b; scanf("%ld %ld", &a, &b); puts(b >= 7 * a + 3 ? "far" : "near");"#;

#[test]
fn both_sides_of_a_threshold_are_tested_and_only_because_of_the_answers() {
    let off_by_one = program(&THRESHOLD.replace(">=", ">"));
    let desk = problem("a b", "'50 <= a, b <= 10^6'", "", THRESHOLD);
    desk.write("wrong.c", &off_by_one)
        .run("grade p wrong.c")
        .exits(1)
        .says("chosen-");
    let blind = problem(
        "a b",
        "'50 <= a, b <= 10^6'",
        "[tests]\ncandidates = 0",
        THRESHOLD,
    );
    blind
        .write("wrong.c", &off_by_one)
        .run("grade p wrong.c")
        .exits(0);
}

#[test]
fn chosen_tests_are_the_same_with_any_number_of_workers() {
    let desk = problem("a b", "'50 <= a, b <= 10^6'", "", THRESHOLD);
    desk.run("gen p -j 1").exits(0);
    assert!((150..=240).contains(&stored(&desk, "in").len()));
    desk.run("gen p -j 5 --check --fresh").exits(0);
}

#[test]
fn a_small_domain_is_tested_whole() {
    let desk = problem("a b", "'1 <= a < b <= 15'", "", THRESHOLD);
    desk.run("gen p").exits(0);
    assert_eq!(stored(&desk, "in").len(), 15 * 14 / 2);
}

#[test]
fn the_words_of_the_reference_occur_in_the_tests() {
    let body =
        r#"char s[99]; scanf("%s", s); char *at = strstr(s, "zebra"); puts(at ? "yes" : "no");"#;
    let desk = problem("s", r#"'chars(s, "a-z")', '1 <= len(s) <= 60'"#, "", body);
    desk.write(
        "wrong.c",
        program(&body.replace("strstr(s,", "strstr(s + 1,")),
    );
    desk.run("grade p wrong.c").exits(1);
}

#[test]
fn cases_are_packed_in_a_balanced_mix_and_a_rare_answer_comes_at_full_size() {
    let body = r#"int t; scanf("%d", &t); while (t--) { int n; long sum = 0, a; scanf("%d", &n);
        while (n--) { scanf("%ld", &a); sum += a; } puts(sum ? "NO" : "YES"); }"#;
    let constraints = "'1 <= t <= 5000', '1 <= n <= 20000', 'sum(n) <= 20000', 'abs(a) <= 10^9'";
    let desk = problem("t\nrepeat t {\nn\na[n]\n}", constraints, "", body);
    desk.run("gen p").exits(0).never_says("warning");
    let answers = stored(&desk, "ans");
    let [yes, no] = ["YES", "NO"].map(|word| answers["chosen-pack-1"].matches(word).count());
    assert!(yes > 300 && yes.abs_diff(no) < 5, "{yes} {no}");
    assert_eq!(answers["chosen-large-1"], "YES\n");
    assert!(stored(&desk, "in")["chosen-large-1"].len() > 30_000);
}

#[test]
fn the_largest_answer_is_reached_where_no_shape_has_it() {
    let body = r#"int n; long a, b, c, sum = 0; scanf("%d", &n);
        while (n--) { scanf("%ld %ld %ld", &a, &b, &c); sum += a * (1000 - b) * c; } printf("%ld\n", sum);"#;
    let desk = problem(
        "n\nrepeat n {\na b c\n}",
        "'1 <= n <= 2000', '0 <= a, b, c <= 1000'",
        "",
        body,
    );
    desk.run("gen p").exits(0);
    let largest = stored(&desk, "ans")
        .into_values()
        .map(|it| it.trim().parse::<u64>().unwrap())
        .max();
    assert_eq!(largest, Some(2000 * 1000 * 1000 * 1000));
}

#[test]
fn most_and_size_limit_the_derived_tests_but_keep_a_mix() {
    let body = r#"int n; long a, sum = 0; scanf("%d", &n); while (n--) { scanf("%ld", &a); sum += a; } printf("%ld\n", sum);"#;
    let limits = "[tests]\nmost = 25\nsize = '100KB'";
    let desk = problem(
        "n\na[n]",
        "'1 <= n <= 5000', '1 <= a <= 10^6'",
        limits,
        body,
    );
    desk.run("gen p")
        .exits(0)
        .says("the limits under [tests] leave out");
    let (inputs, answers) = (stored(&desk, "in"), stored(&desk, "ans"));
    assert_eq!(inputs.len(), 25);
    let bytes: usize = inputs
        .values()
        .chain(answers.values())
        .map(String::len)
        .sum();
    assert!((30_000..=100 << 10).contains(&bytes), "{bytes}");
    for kind in ["edge-", "random-", "chosen-"] {
        assert!(inputs.keys().any(|name| name.starts_with(kind)), "{kind}");
    }
}

#[test]
fn a_refused_edge_case_moves_to_the_nearest_valid_input() {
    let echo = r#"long n; scanf("%ld", &n); printf("%ld\n", n);"#;
    let desk = problem(
        "n",
        "'1 <= n <= 10^6'",
        "validator = { program = 'val.c' }",
        echo,
    );
    desk.write(
        "p/val.c",
        program(r#"long n; scanf("%ld", &n); if (n % 11 != 5) return 3;"#),
    );
    desk.run("gen p").exits(0).never_says("warning");
    let inputs = stored(&desk, "in");
    let has_edge = |input| {
        inputs
            .iter()
            .any(|it| it.0.starts_with("edge-") && it.1 == input)
    };
    assert!(has_edge("5\n") && has_edge("999993\n"));
}

#[test]
fn weak_tests_are_warned_of_by_gen_and_verify() {
    let desk = problem(
        "n\na[n]",
        "'1 <= n <= 3000', '1 <= a <= 10^6'",
        "validator = { program = 'val.c' }\n[tests]\ncandidates = 100",
        r#"puts("same");"#,
    );
    desk.write(
        "p/val.c",
        program(r#"int n; scanf("%d", &n); if (n > 900) { puts("too long"); return 3; }"#),
    );
    for command in ["gen p", "verify p"] {
        desk.run(command)
            .exits(0)
            .says("nothing near them is valid (the validator val.c: too long)")
            .says("has even half of n = 3000")
            .says("100% of the answers are `same`");
    }
    desk.run("audit p --runs 5 --mutants 1")
        .says("Answers: 1 different line")
        .says("100%");
}

#[test]
fn a_generator_that_repeats_itself_or_prints_nothing_is_warned_of() {
    let desk = Desk::new();
    let generators =
        "[[generators]]\nprogram = 'same.c'\ncount = 4\n[[generators]]\nprogram = 'mute.c'";
    desk.write(
        "p/problem.toml",
        format!("reference = 'same.c'\n{generators}"),
    )
    .write("p/same.c", program(r#"puts("1");"#))
    .write("p/mute.c", program(""));
    desk.run("gen p")
        .exits(0)
        .says("3 tests of the generator `same`, which repeated an earlier input")
        .says("1 test of the generator `mute`, which printed nothing");
    assert_eq!(stored(&desk, "in").len(), 1);
}

#[test]
fn a_reference_that_fails_on_a_candidate_is_named_with_the_input() {
    let body = r#"long n; scanf("%ld", &n); if (n == 7321) return 1; printf("%ld\n", n);"#;
    let desk = problem("n", "'1 <= n <= 10^6'", "", body);
    desk.run("gen p")
        .exits(0)
        .says("7321")
        .says("the reference ref.c exited with code 1");
}

#[test]
fn a_validator_that_crashes_on_a_candidate_drops_no_test() {
    // The number is in the reference, so it is a candidate and no edge case.
    let body = r#"long n; scanf("%ld", &n); printf("%d\n", n == 7321);"#;
    let validator = "validator = { program = 'val.c' }";
    let desk = problem("n", "'1 <= n <= 10^6'", validator, body);
    let crash = r#"long n; scanf("%ld", &n); if (n == 7321) *(volatile int *)8 = 1;"#;
    desk.write("p/val.c", program(crash))
        .run("gen p")
        .exits(3)
        .says("the validator val.c crashed");
}

const COUNT: &str = r#"int n; scanf("%d", &n); printf("%d\n", n);"#;

fn groups(constraints: &[&str]) -> String {
    let group = |(index, rule)| {
        format!("[[groups]]\nname = 'g{index}'\npoints = 10\nconstraints = ['{rule}']\n")
    };
    constraints.iter().enumerate().map(group).collect()
}

#[test]
fn groups_cost_the_problem_no_killer_and_share_its_tests() {
    let inputs = |more: &str| {
        let desk = problem("n\na[n]", "'1 <= n <= 3000', '1 <= a <= 10^9'", more, COUNT);
        desk.run("gen p").exits(0);
        stored(&desk, "in")
    };
    let subtasks = groups(&["n <= 10", "n <= 1500", "a <= 2", "n <= 3000"]);
    let usual = "[tests]\ncandidates = 0\n";
    let (alone, grouped) = (inputs(usual), inputs(&format!("{usual}{subtasks}")));
    let kept: BTreeSet<_> = grouped.values().collect();
    assert!(alone.values().all(|input| kept.contains(input)));
    assert!(grouped["group-g1-edge-collide-cpp"].starts_with("1500\n"));
    assert!(!grouped.keys().any(|name| name.starts_with("group-g3-edge")));

    let limited = format!("{usual}most = 30\n");
    let (alone, grouped) = (inputs(&limited), inputs(&format!("{limited}{subtasks}")));
    assert_eq!(grouped.len(), 30);
    assert_eq!(alone["edge-collide-cpp"], grouped["edge-collide-cpp"]);
    assert!(grouped.contains_key("group-g1-edge-max-random"));
}

#[test]
fn shapes_that_others_stand_in_for_are_left_out_in_silence() {
    let more = "validator = { program = 'val.c' }\n[tests]\ncandidates = 0";
    let desk = problem("n\na[n]", "'1 <= n <= 1500', '1 <= a <= 10^6'", more, COUNT);
    let no_long_descent = r#"int n, a, last = 0, falls = 0; scanf("%d", &n);
        while (n--) { scanf("%d", &a); falls += a < last; last = a; } if (falls > 1400) return 3;"#;
    desk.write("p/val.c", program(no_long_descent));
    desk.run("gen p").exits(0).never_says("warning");
    let inputs = stored(&desk, "in");
    assert!(inputs.contains_key("edge-max-sorted") && !inputs.contains_key("edge-max-reversed"));
}

#[test]
fn a_subtask_of_paths_has_full_size_and_no_warning() {
    let more = format!(
        "[tests]\ncandidates = 0\n{}",
        groups(&["v == u + 1", "n >= 2"])
    );
    let desk = problem(
        "n\nrepeat n-1 { u v }",
        "'2 <= n <= 900', 'tree(n, u, v)'",
        &more,
        COUNT,
    );
    desk.run("gen p").exits(0).never_says("warning");
    assert!(stored(&desk, "in")["group-g0-edge-max-random"].starts_with("900\n1 2\n2 3\n"));
}

#[test]
fn a_reference_that_is_slow_on_tiny_inputs_is_asked_for_a_number_of_candidates() {
    // It spins on its own CPU clock, so it is as slow on any machine.
    let body =
        r#"long clock(void), n; while (clock() < 150000); scanf("%ld", &n); printf("%ld\n", n);"#;
    let spec = |more: &str| format!("[tests]\nrandom = 0\n{more}");
    let desk = problem("n", "'1 <= n <= 10^6'", &spec(""), body);
    desk.run("gen p").exits(2).says("set `candidates = ");
    assert!(!desk.path("p/testdata/manifest.toml").exists());
    let stated = desk.read("p/problem.toml") + "candidates = 4";
    desk.write("p/problem.toml", stated).run("gen p").exits(0);
}

#[test]
fn a_reference_that_fails_on_rounds_that_nothing_bounds_is_told_to_bound_them() {
    let body = r#"int n, rounds = 0; while (scanf("%d", &n) == 1) if (++rounds > 30) return 1;"#;
    let layout = "repeat t until eof { n }";
    let gen_with = |rules| problem(layout, rules, "[tests]\ncandidates = 0", body).run("gen p");
    gen_with("'1 <= n <= 9'").exits(3).says("bound them");
    gen_with("'1 <= n <= 9', 't <= 40'")
        .exits(3)
        .never_says("bound them");
}
