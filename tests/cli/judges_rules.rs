//! The finer rules of DMOJ, Hydro and CMS, on which a score or a verdict turns.

use crate::harness::{Desk, have};

const ECHO: &str =
    "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }";

#[track_caller]
fn score(desk: &Desk, submission: &str) -> f64 {
    let outcome = desk.run(&format!("grade p {submission} --time 5s --format json"));
    let score = outcome.json()["results"][0]["score"].as_f64();
    score.unwrap_or_else(|| panic!("{outcome:?}"))
}

#[test]
fn dmoj_unbuffers_interactors_of_either_type_and_solutions_on_request() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let asks = "#include <stdio.h>\nint main(int count, char **files) { int n, want, got;\n\
        fscanf(fopen(files[1], \"r\"), \"%d\", &n); fscanf(fopen(files[count - 1], \"r\"), \"%d\", &want);\n\
        printf(\"%d\\n\", n); return count != COUNT || scanf(\"%d\", &got) != 1 || got != want; }";
    desk.write("p/1.in", "21").write("p/1.out", "42");
    desk.write("p/plain.c", asks.replace("COUNT", "3"))
        .write("p/testlib.cpp", asks.replace("COUNT", "4"))
        .write("p/twice.py", "import os\nprint(21)\nos.read(0, 9)\nprint()")
        .write("a.py", "print(2 * int(input()), flush=True)")
        .write("lazy.c", "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); puts(\"42\"); getchar(); getchar(); }");
    for (settings, submission) in [
        ("interactive: {files: plain.c}", "a.py"),
        ("interactive: {files: testlib.cpp, type: testlib}", "a.py"),
        ("interactive: {files: twice.py}\nunbuffered: true", "lazy.c"),
    ] {
        desk.write(
            "p/init.yml",
            format!("{settings}\ntest_cases: [{{in: 1.in, out: 1.out, points: 10}}]"),
        );
        assert_eq!(score(&desk, submission), 10.0, "{settings}");
    }
    let buffered =
        "interactive: {files: plain.c, unbuffered: false}\ntest_cases: [{in: 1.in, out: 1.out}]";
    desk.write("p/init.yml", buffered)
        .run("grade p a.py --time 100ms --format json")
        .verdicts("TLE");
}

#[test]
fn dmoj_ends_each_line_and_links_named_files_to_the_streams() {
    let desk = Desk::new();
    desk.write("p/1.in", "a\rb")
        .write("p/1.out", "a\nb")
        .write("a.c", ECHO);
    let cases = "checker: identical\ntest_cases: [{in: 1.in, out: 1.out, points: 3}]";
    assert_eq!(score(desk.write("p/init.yml", cases), "a.c"), 3.0);
    desk.write(
        "p/init.yml",
        format!("{cases}\nsymlinks: {{x.in: /dev/stdin, x.out: /dev/stdout}}"),
    );
    let opens = "{ freopen(\"x.in\", \"r\", stdin); freopen(\"x.out\", \"w\", stdout); for";
    desk.write("b.c", ECHO.replace("{ for", opens));
    assert_eq!([score(&desk, "a.c"), score(&desk, "b.c")], [3.0; 2]);
}

#[test]
fn a_dmoj_batch_with_partial_points_has_passed() {
    let desk = Desk::new();
    let checker = "#include <stdio.h>\nint main(int count, char **files) { int code, points;\n\
        fscanf(fopen(files[1], \"r\"), \"%d %d\", &code, &points); puts(\"3 moves\");\n\
        fprintf(stderr, \"points %d\\n\", points); return code; }";
    let settings = "checker: {name: bridged, args: {files: c.c, lang: C, type: testlib}}\ntest_cases:\n\
        - {points: 10, batched: [{in: 1.in}]}\n- {points: 10, batched: [{in: 2.in}], dependencies: [1]}";
    desk.write("p/c.c", checker)
        .write("p/init.yml", settings)
        .write("p/2.in", "0 0")
        .write("a.c", ECHO);
    let scores = ["7 5", "7 0", "1 5"].map(|first| score(desk.write("p/1.in", first), "a.c"));
    assert_eq!(scores, [15.0, 10.0, 0.0]);
}

#[test]
fn hydro_takes_numbered_files_and_gives_points_out_of_each_cases_own() {
    let desk = Desk::new();
    let relays = "#include <stdio.h>\nint main(int count, char **files) { FILE *input = fopen(files[1], \"r\");\n\
        for (int c; (c = getc(input)) != EOF;) putc(c, stderr); return 7; }";
    desk.write(
        "p/config.yaml",
        "time: 5s\nchecker_type: testlib\nchecker: c.c",
    )
    .write("p/c.c", relays)
    .write("a.c", ECHO);
    for (input, answer, said) in [
        ("a1.in", "a1.ans", "points 100 all"),
        ("input2.txt", "output2.txt", "points 40 some"),
        ("3-small.in", "3-small.out", "wrong answer score(7)"),
        ("a.in4", "a.ou4", "points 0.5 half"),
        ("scratch.in", "scratch.out", "FAIL"),
        ("old/5.in", "old/5.out", "FAIL"),
    ] {
        desk.write(&format!("p/{input}"), said)
            .write(&format!("p/{answer}"), "");
    }
    assert_eq!(score(&desk, "a.c"), 25.0 + 10.0 + 7.0 + 12.0);
    desk.run("grade p a.c")
        .says("left out: scratch.in, scratch.out");
}

#[test]
fn cms_subtasks_may_be_maps_and_may_name_their_tests() {
    let desk = Desk::new();
    for (test, answer) in ["0", "wrong", "2"].iter().enumerate() {
        desk.write(&format!("p/input/input{test}.txt"), test.to_string())
            .write(&format!("p/output/output{test}.txt"), answer);
    }
    let task = |subtasks: &str| {
        let head =
            "time_limit: 5\nmemory_limit: 256\ninfile: ''\noutfile: ''\nscore_type: GroupMin";
        desk.write("a.c", ECHO).write(
            "p/task.yaml",
            format!("{head}\nscore_type_parameters: {subtasks}"),
        )
    };
    for subtasks in [
        "[{max_score: 40, testcases: ['000', '002'], always_show_testcases: false}, {max_score: 60, testcases: ['001']}]",
        "[{max_score: 40, testcases: 1}, {max_score: 60, testcases: 2}]",
        "[[40, [000]], [60, [001, 002]]]",
    ] {
        assert_eq!(score(task(subtasks), "a.c"), 40.0, "{subtasks}");
    }
    task("[{max_score: 1, testcases: ['007']}]")
        .run("grade p a.c")
        .exits(2)
        .says("no test `007`");
}

#[test]
fn a_terry_task_is_refused_by_name() {
    let desk = Desk::new();
    desk.write("p/task.yaml", "name: p\nmax_score: 10")
        .write("p/managers/generator.py", "")
        .write("p/statement/p_input_example.txt", "1")
        .write("p/statement/p_output_example.txt", "1")
        .write("a.c", ECHO);
    desk.run("grade p a.c").exits(2).says("Terry");
}
