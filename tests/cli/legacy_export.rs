//! `export --to icpc-legacy`: the scores and labels that it must keep with fewer means.

use serde_json::Value;

use crate::harness::{Desk, have};
use crate::tools::c;

const SPEC: &str = r#"
reference = "echo.sh"
checker = "words"
[limits]
time = "2s"
[input]
layout = "n"
constraints = ["1 <= n <= 6"]
validator = { program = "no_arguments.sh" }
[tests]
most = 0
random = 0
candidates = 0
"#;

const GROUPS: &str = r#"
[[groups]]
name = "low"
points = 20
constraints = ["n <= 2"]
score = "tests"
[[groups]]
name = "middle"
points = 30
constraints = ["3 <= n <= 4"]
depends = ["low"]
[[groups]]
name = "high"
points = 50
constraints = ["n >= 5"]
depends = ["middle"]
score = "tests"
"#;

fn desk(spec: &str) -> Desk {
    let desk = Desk::new();
    let cases = String::from_iter((1..=6).map(|n| format!("[[cases]]\ninput = '{n}'\n")));
    desk.write("p/problem.toml", format!("{spec}{cases}"))
        .write("p/echo.sh", "read n; echo $n\n")
        .write("p/no_arguments.sh", "[ $# = 0 ]\n");
    for n in [1, 3, 5] {
        desk.write(
            &format!("{n}.sh"),
            format!("read n; [ $n = {n} ] && n=0; echo $n\n"),
        );
    }
    desk
}

fn scores(desk: &Desk, problem: &str) -> Vec<Value> {
    let report = desk
        .run(&format!("grade {problem} 1.sh 3.sh 5.sh --format json"))
        .json();
    let results = report["results"].as_array().unwrap();
    results.iter().map(|it| it["score"].clone()).collect()
}

#[test]
fn groups_that_depend_on_each_other_and_share_out_points_score_the_same() {
    if !have(&["g++"]) {
        return;
    }
    let desk = desk(&format!("{SPEC}{GROUPS}"));
    desk.write("p/submissions/wrong_answer/some.sh", desk.read("3.sh"))
        .write("p/submissions/rejected/none.sh", "exit 1\n");
    desk.run("export p --to icpc-legacy --out package").exits(0);
    for problem in ["p", "package"] {
        assert_eq!(scores(&desk, problem), [10, 20, 75], "{problem}");
    }
    desk.run("verify package --strict").exits(0);
    assert_eq!(desk.read("package/.timelimit"), "2\n");
    for file in [
        "data/testdata.yaml",
        "data/secret/1-low/2-test/testdata.yaml",
        "data/secret/2-middle/1-required/1-case-1.in",
        "submissions/partially_accepted/some.sh",
        "submissions/run_time_error/none.sh",
        "problem_statement/problem.en.tex",
    ] {
        assert!(desk.path("package").join(file).is_file(), "{file}");
    }
    desk.run("export p --to icpc --out modern")
        .exits(0)
        .says("use `--to icpc-legacy`");
}

#[test]
fn a_checkers_partial_scores_become_points() {
    if !have(&["awk"]) {
        return;
    }
    let checker = "score = 'tests'\nchecker = { program = 'half.sh', protocol = 'cms' }";
    let desk = desk(&SPEC.replace("checker = \"words\"", checker));
    desk.write(
        "p/half.sh",
        "read a < \"$2\"; read b < \"$3\"; [ \"$a\" = \"$b\" ] && echo 1 || echo 0.4\n",
    );
    desk.run("export p --to icpc-legacy --out package").exits(0);
    assert!(
        desk.read("package/problem.yaml")
            .contains("validation: custom score\n")
    );
    for problem in ["p", "package"] {
        assert_eq!(scores(&desk, problem), [90, 90, 90], "{problem}");
    }
}

#[test]
fn a_test_with_arguments_is_sent_to_the_other_version() {
    let desk = desk(&format!("{SPEC}[[samples]]\ninput = '1'\nargs = '-v'\n"));
    desk.run("export p --to icpc-legacy --out package")
        .exits(2)
        .says("use `--to icpc`");
    assert!(!desk.path("package").exists());
}

#[test]
fn a_kattis_checkers_share_counts_only_where_it_did_before() {
    if !have(&["gcc", "awk"]) {
        return;
    }
    for (credit, score) in [("tests", 90), ("all", 100)] {
        let checker =
            format!("score = '{credit}'\nchecker = {{ program = 'check.c', protocol = 'kattis' }}");
        let desk = desk(
            &format!("{SPEC}[[groups]]\nname = 'all'\npoints = 100\n")
                .replace("checker = \"words\"", &checker),
        );
        let body = r#"scanf("%d", &n); chdir(argv[3]); if (!n) fputs("0.4", fopen(SHARE, "w")); return 42;"#;
        desk.write("p/share.h", "#define SHARE \"score_multiplier.txt\"\n")
            .write("p/check.c", format!("#include \"share.h\"\n{}", c(body)));
        desk.run("export p --to icpc-legacy --out legacy").exits(0);
        desk.run("export p --to icpc --out modern").exits(0);
        for problem in ["p", "legacy", "modern"] {
            assert_eq!(scores(&desk, problem), [score; 3], "{problem}");
        }
    }
}

#[test]
fn solutions_with_drivers_are_whole_programs_that_a_judge_can_start() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let desk = desk(&format!("drivers = ['tester.py', 'tester.c']\n{SPEC}"));
    desk.write(
        "p/tester.py",
        "import solution\nprint(solution.f(int(input())))\n",
    )
    .write(
        "p/tester.c",
        format!(
            "int f(int);\n{}",
            c(r#"scanf("%d", &n); printf("%d", f(n));"#)
        ),
    )
    .write(
        "p/submissions/accepted/a.py",
        "def f(n): return n\nprint(end='')\n",
    )
    .write(
        "p/submissions/accepted/b.c",
        "int f(int n) { return n; }\nint main(void) { return 1; }\n",
    );
    desk.run("export p --to icpc-legacy --out package")
        .exits(0)
        .says("3 submissions");
    assert!(
        desk.read("package/submissions/accepted/a/main.py")
            .contains("import solution")
    );
    desk.run("verify package --strict").exits(0);
}
