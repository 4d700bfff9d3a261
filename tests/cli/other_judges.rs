//! Polygon, CMS, DMOJ and Hydro folders.

use crate::harness::Desk;
use crate::zips::zipped;

/// Prints its input, except that it is wrong on 2.
const ECHO: &str = r#"#include <stdio.h>
int main(void) { int n; scanf("%d", &n); printf("%d\n", n == 2 ? 0 : n); }"#;

/// A checker that reads the output and the answer from these arguments, and then runs `ending`.
fn checker(output: u8, answer: u8, ending: &str) -> String {
    format!(
        r#"#include <stdio.h>
int main(int count, char **files) {{
    int got = -1, want;
    fscanf(fopen(files[{output}], "r"), "%d", &got);
    fscanf(fopen(files[{answer}], "r"), "%d", &want);
    {ending}
}}"#
    )
}

/// Four tests that hold 1 to 4, in files whose `#` counts from `first`.
fn problem(input: &str, answer: &str, first: usize) -> Desk {
    let desk = Desk::new();
    for index in 0..4 {
        for name in [input, answer] {
            desk.write(
                &name.replace('#', &(first + index).to_string()),
                format!("{}\n", index + 1),
            );
        }
    }
    desk.write("a.c", ECHO);
    desk
}

#[track_caller]
fn assert_scores(desk: &Desk, score: f64, most: f64) -> serde_json::Value {
    let result = desk.run("grade p a.c --format json").exits(1).json()["results"][0].clone();
    assert_eq!(
        (result["score"].as_f64(), result["max_score"].as_f64()),
        (Some(score), Some(most)),
        "{result:#}"
    );
    result
}

fn polygon(tests: &str, assets: &str) -> Desk {
    let desk = problem("p/tests/0#", "p/tests/0#.a", 1);
    desk.write(
        "p/problem.xml",
        format!(
            r#"<problem><judging input-file="" output-file=""><testset name="tests"><time-limit>4000</time-limit>
            <memory-limit>67108864</memory-limit><test-count>4</test-count>{tests}</testset></judging>
            <assets>{assets}</assets></problem>"#
        ),
    );
    desk
}

#[test]
fn polygon_limits_groups_and_partial_points_are_applied() {
    let desk = polygon(
        r#"<tests><test group="a" points="10"/><test group="a" points="20"/>
        <test group="b" points="30"/><test group="c" points="40"/></tests>
        <groups><group name="a" points-policy="each-test"/><group name="c" points-policy="complete-group"/>
        <group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group>
        </groups>"#,
        r#"<checker type="testlib"><source path="files/check.c" type="c.gcc"/></checker>"#,
    );
    let partial = "#include \"testlib.h\"\n".to_owned()
        + &checker(
            2,
            3,
            r#"if (got == want) return 0; fputs("points 5", stderr); return POINTS;"#,
        );
    desk.write("p/files/check.c", partial)
        .write("p/files/testlib.h", "#define POINTS 7\n");
    assert_eq!(assert_scores(&desk, 55.0, 100.0)["limits"]["time_ms"], 4000);
}

#[test]
fn polygon_solutions_are_held_to_their_tags_and_validators_get_the_group() {
    let assets = |tag| {
        format!(
            r#"<validators><validator><source path="v.c"/></validator></validators><solutions>
            <solution tag="{tag}"><source path="a.c"/></solution>
            <solution tag="main"><source path="main.c"/></solution></solutions>"#
        )
    };
    for (tag, group, code) in [
        ("wrong-answer", "g", 0),
        ("accepted", "g", 1),
        ("rejected", "h", 1),
    ] {
        let tests = format!(r#"<test group="{group}"/>"#).repeat(4);
        let desk = polygon(&format!("<tests>{tests}</tests>"), &assets(tag));
        desk.write("p/a.c", ECHO)
            .write("p/main.c", ECHO.replace("n == 2", "0"));
        desk.write(
            "p/v.c",
            "int main(int count, char **words) { return count != 5 || *words[4] != 'g'; }",
        );
        desk.run("verify p").exits(code);
    }
}

#[test]
fn what_a_polygon_package_lacks_or_needs_is_named() {
    let desk = polygon("", "");
    let xml = desk.read("p/problem.xml");
    let grader = r#"<files><resources><file path="g.cpp"><assets><asset name="solution"/></assets></file>
        </resources></files></problem>"#;
    for (old, new, said) in [
        (
            r#"input-file="""#,
            r#"input-file="../a.in""#,
            "cannot name this file",
        ),
        (r#"input-file="""#, r#"run-count="2""#, "run-count"),
        ("</problem>", grader, "grader"),
        ("<assets>", "<assets><scorer/>", "<scorer>"),
        (
            "count>4",
            "count>5",
            "lacks tests/05, tests/05.a; download the full package",
        ),
        ("count>4", "count>3", "not among the tests"),
        (
            "</testset>",
            "<input-path-pattern>../%d</input-path-pattern></testset>",
            "leads out",
        ),
        ("</problem>", "", "not valid XML"),
    ] {
        desk.write("p/problem.xml", xml.replace(old, new))
            .run("grade p a.c")
            .exits(2)
            .says(said);
    }
}

#[test]
fn tests_inside_or_above_a_description_are_not_judged_in_silence() {
    let desk = polygon("", "");
    desk.run("grade p/tests a.c --time 5s")
        .exits(1)
        .says("inside a Polygon package");
    desk.run("grade . a.c").exits(2).says("folder of problems");
}

#[test]
fn another_programs_settings_describe_no_problem() {
    let desk = problem("p/#.in", "p/#.out", 1);
    desk.write("p/config.yaml", "port: 80\n")
        .write("p/init.yml", "- name: a list\n");
    desk.run("grade p a.c --time 5s").exits(1).says("3 of 4");
    desk.write("p/config.yaml", "time: [1s\n")
        .run("grade p a.c")
        .exits(2)
        .says("not valid YAML");
}

const TASK: &str = "name: p\ntime_limit: 4\nmemory_limit: 64\ninfile: ''\noutfile: ''\n";

fn cms() -> Desk {
    let desk = problem("p/input/input#.txt", "p/output/output#.txt", 0);
    desk.write("p/task.yaml", TASK);
    desk
}

#[test]
fn cms_limits_checker_and_subtasks_are_applied() {
    let desk = cms();
    assert_eq!(assert_scores(&desk, 75.0, 100.0)["limits"]["time_ms"], 4000);
    desk.write(
        "p/gen/GEN",
        "# A comment\n#ST: 40\n#COPY: a\n2 # two\n\n#ST: 60\n3\n4\n",
    );
    assert_scores(&desk, 60.0, 100.0);
    desk.write(
        "p/check/checker.c",
        checker(3, 2, r#"puts(got == want ? "1.0" : "0.5");"#),
    );
    assert_scores(&desk, 80.0, 100.0);
    let listed = "score_type: GroupMul\nscore_type_parameters: [[10, '000|001'], [30, '003']]\n";
    desk.write("p/task.yaml", format!("{TASK}{listed}"));
    assert_scores(&desk, 35.0, 40.0);
    desk.write("p/task.yaml", TASK);
    desk.write(
        "p/gen/cases.gen",
        ": SUBTASK 40 a\n1\n: RUN g 2\n: SUBTASK 60\n: STDEP a\n3\n4\n",
    );
    assert_scores(&desk, 50.0, 100.0);
    desk.write(
        "p/gen/cases.gen",
        ": SUBTASK 40\n: STDEP *\n1\n: SUBTASK 60\n2\n3\n4\n",
    );
    assert_scores(&desk, 50.0, 100.0);
}

#[test]
fn other_kinds_of_cms_tasks_are_refused_by_name() {
    for (file, text, said) in [
        ("check/grader.c", String::new(), "belongs in sol/"),
        ("check/manager.cpp", String::new(), "communication"),
        (
            "task.yaml",
            format!("{TASK}output_only: True"),
            "output-only",
        ),
        (
            "task.yaml",
            format!("{TASK}score_type: GroupThreshold"),
            "GroupThreshold",
        ),
        ("task.yaml", format!("{TASK}novelty: 1"), "`novelty`"),
        ("task.yaml", format!("{TASK}n_input: 3"), "input3.txt"),
    ] {
        cms()
            .write(&format!("p/{file}"), text)
            .run("grade p a.c")
            .exits(2)
            .says(said);
    }
}

#[test]
fn dmoj_batches_are_read_from_the_list_or_the_archive() {
    let desk = Desk::new();
    let archive = zipped(&[
        ("t.1.1.in", b"1\n"),
        ("t.1.1.out", b"1\n"),
        ("t.1.2.in", b"2\n"),
        ("t.1.2.out", b"2\n"),
        ("t.2.1.in", b"3\n"),
        ("t.2.1.out", b"3\n"),
    ]);
    desk.write("p/t.zip", archive).write("a.c", ECHO);
    let scores = |settings: &str, score| {
        desk.write("p/init.yml", format!("archive: t.zip\n{settings}"));
        let outcome = desk
            .run("grade p a.c --time 5s --format json")
            .says("limits on its site");
        assert_eq!(outcome.json()["results"][0]["score"], score, "{settings}");
    };
    scores("test_cases: {case_points: [30, 70]}", 70);
    let (right, wrong) = (
        "in: t.1.1.in, out: t.1.1.out",
        "in: t.1.2.in, out: t.1.2.out",
    );
    let first = format!("{{points: 1, batched: [{{{wrong}}}]}}");
    let second = format!("{{points: 2, dependencies: [1], batched: [{{{right}}}]}}");
    scores(
        &format!("test_cases: [{first}, {second}, {{points: 4, {right}}}]"),
        4,
    );
    scores(
        &format!("test_cases: [{{points: 0, {wrong}}}, {{points: 4, {right}}}]"),
        0,
    );
    desk.write("p/c.c", checker(2, 3, "return got > want;"));
    scores(
        "checker: {name: bridged, args: {files: c.c, lang: C, type: testlib}}",
        2,
    );
    for (settings, said) in [
        ("checker: c.py", "`c.py`"),
        ("signature_grader: {entry: g.c}", "grader"),
    ] {
        desk.write("p/init.yml", format!("archive: t.zip\n{settings}"))
            .run("grade p a.c")
            .exits(2)
            .says(said);
    }
}

#[test]
fn hydro_limits_checker_and_subtasks_are_applied_or_refused() {
    let desk = problem("p/testdata/#.in", "p/testdata/#.out", 1);
    desk.write("p/problem.yaml", "title: Echo\npid: P1\n");
    let configure = |settings: &str| {
        desk.write(
            "p/testdata/config.yaml",
            format!("time: 4s\nmemory: 64m\n{settings}"),
        )
    };
    assert_eq!(
        assert_scores(configure(""), 75.0, 100.0)["limits"]["time_ms"],
        4000
    );
    let case = |number| format!("{{input: {number}.in, output: {number}.out}}");
    let [one, two, three] = [1, 2, 3].map(case);
    let subtasks = format!(
        "subtasks: [{{score: 20, type: sum, cases: [{one}, {two}]}}, {{if: [1], cases: [{three}]}}, {{cases: [{one}]}}]"
    );
    assert_scores(configure(&subtasks), 50.0, 100.0);
    desk.write("p/testdata/c.c", checker(2, 3, "return got > want;"));
    configure("checker_type: testlib\nchecker: c.c")
        .run("grade p a.c")
        .exits(0);
    for (settings, said) in [
        ("checker_type: lemon\nchecker: c.c", "`lemon`"),
        ("filename: a/b", "cannot name this file"),
        ("type: submit_answer", "`submit_answer`"),
        (
            &format!("subtasks: [{{time: 2s, cases: [{one}]}}, {{cases: [{two}]}}]"),
            "differs between cases",
        ),
    ] {
        configure(settings).run("grade p a.c").exits(2).says(said);
    }
}

#[test]
fn each_judges_named_files_are_applied() {
    let polygon = polygon("", "");
    let named = r#"input-file="a.in" output-file="a.out""#;
    let xml = polygon.read("p/problem.xml");
    polygon.write(
        "p/problem.xml",
        xml.replace(r#"input-file="" output-file="""#, named),
    );
    let cms = cms();
    cms.write("p/task.yaml", "time_limit: 4");
    let dmoj = problem("p/#.in", "p/#.out", 1);
    dmoj.write(
        "p/init.yml",
        "file_io: {input: a.in, output: a.out}\ntest_cases: [{points: 1, in: 1.in, out: 1.out}]",
    );
    let hydro = problem("p/testdata/#.in", "p/testdata/#.out", 1);
    hydro.write("p/testdata/config.yaml", "filename: a");
    for (desk, input, output) in [
        (polygon, "a.in", "a.out"),
        (cms, "input.txt", "output.txt"),
        (dmoj, "a.in", "a.out"),
        (hydro, "a.in", "a.out"),
    ] {
        let program = format!(
            r#"#include <stdio.h>
int main(void) {{ int n; fscanf(fopen("{input}", "r"), "%d", &n); fprintf(fopen("{output}", "w"), "%d\n", n); }}"#
        );
        desk.write("files.c", program)
            .run("grade p files.c --time 5s")
            .exits(0);
        desk.run("grade p a.c --time 5s")
            .exits(1)
            .says(&format!("did not write the file {output}"));
    }
}
