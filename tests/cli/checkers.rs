//! Checkers that come from other judges, or that do not keep to their protocol.

use crate::harness::Desk;

fn desk_with(checker_body: &str) -> Desk {
    let desk = Desk::new();
    desk.write("t/1.in", "3 4").write("t/1.out", "7");
    for (name, printed) in [("right.c", 7), ("near.c", 8), ("wrong.c", 12)] {
        desk.write(
            name,
            format!("int puts(const char *); int main(void) {{ puts(\"{printed}\"); }}"),
        );
    }
    let reader =
        "long read(char *path) { long n = -1; fscanf(fopen(path, \"r\"), \"%ld\", &n); return n; }";
    desk.write(
        "check.c",
        format!("#include <stdio.h>\n{reader}\nint main(int n, char **v) {{ {checker_body} }}"),
    );
    desk
}

#[test]
fn a_cms_checker_is_obeyed_under_its_protocol_and_is_no_verdict_under_another() {
    let desk = desk_with(
        "long off = read(v[3]) - read(v[2]); puts(off == 0 ? \"1.0\" : off == 1 ? \"0.5\" : \"0.0\");",
    );
    let grade = "grade t right.c near.c wrong.c --sandbox auto --format json --checker check.c";
    let report = desk
        .run(&format!("{grade} --protocol cms"))
        .exits(1)
        .verdicts("AC WA WA")
        .json();
    assert_eq!(report["results"][1]["tests"][0]["award"]["share"], 0.5);
    desk.run(grade)
        .exits(3)
        .verdicts("JE JE JE")
        .says("--protocol cms");
}

#[test]
fn a_reason_on_standard_output_is_shown() {
    let desk = desk_with("puts(\"one too many\"); return 1;");
    desk.run("grade t near.c --checker check.c")
        .exits(1)
        .says("one too many");
}

#[test]
fn grade_warns_of_a_checker_that_accepts_anything() {
    desk_with("return 0;")
        .run("grade t wrong.c --checker check.c")
        .says("fails a sanity test");
    let strict = desk_with("return read(v[2]) != read(v[3]);");
    strict
        .run("grade t right.c --checker check.c")
        .exits(0)
        .never_says("warning");
}

#[test]
fn words_ignore_case() {
    let desk = desk_with("");
    desk.write("t/1.out", "YES\nno").write(
        "a.c",
        "int puts(const char *); int main(void) { puts(\"yes NO\"); }",
    );
    desk.run("grade t a.c --checker tokens").exits(1);
    desk.run("grade t a.c --checker words").exits(0);
}

#[test]
fn a_stated_comparison_judges_the_record_of_an_interactor() {
    let desk = desk_with("long x; scanf(\"%ld\", &x); fprintf(fopen(v[2], \"w\"), \"%ld\", x);");
    let spec =
        "interactor = { program = \"check.c\" }\n[[samples]]\ninput = \"3 4\"\noutput = \"7\"\n";
    let grade = "grade . right.c wrong.c --sandbox auto --format json";
    desk.write("problem.toml", spec)
        .run(grade)
        .verdicts("AC AC");
    for keys in [
        "checker = \"tokens\"",
        "checker = \"tokens\"\nreference = \"right.c\"",
    ] {
        desk.write("problem.toml", format!("{keys}\n{spec}"))
            .run(grade)
            .verdicts("AC WA");
    }
}

#[test]
fn a_judge_error_leaves_the_score_blank_in_every_report() {
    let desk = desk_with("return 99;");
    let reports = "--report g.csv --report gradescope=results.json --report g.md --report g.html";
    let report = desk
        .run(&format!(
            "grade t right.c --checker check.c --format json {reports}"
        ))
        .exits(3)
        .json();
    assert!(report["results"][0]["score"].is_null());
    assert!(desk.read("g.csv").contains(",JE,,100,"));
    assert!(!desk.read("results.json").contains("\"score\""));
    assert!(!desk.read("g.md").contains("0/100") && !desk.read("g.html").contains("0/100"));
}

#[test]
fn package_programs_find_their_files_arguments_and_whole_messages() {
    let desk = Desk::new();
    let reads = |name: &str| {
        format!(
            "char word[9] = \"\"; FILE *f = fopen(\"{name}\", \"r\"); if (f) fscanf(f, \"%8s\", word);"
        )
    };
    let program = |body: String| {
        format!("#include <stdio.h>\n#include <string.h>\nint main(int n, char **v) {{ {body} }}")
    };
    desk.write(
        "problem.yaml",
        "problem_format_version: 2025-09\nlimits: {time_limit: 2}\n",
    );
    desk.write("data/secret/1.in", "")
        .write("data/secret/1.ans", "")
        .write("data/secret/1.yaml", "args: [five]");
    desk.write("data/secret/1.files/extra.txt", "five")
        .write("include/default/words.txt", "key");
    desk.write(
        "input_validators/v.c",
        program(reads("extra.txt") + "return n == 2 && !strcmp(v[1], word) ? 42 : 43;"),
    );
    let judges = "char got[9] = \"\", path[999]; scanf(\"%8s\", got); sprintf(path, \"%sjudgemessage.txt\", v[3]);
        fputs(\"1\\n2\\n3\\n4\\nthe last line\", fopen(path, \"w\")); return *word && !strcmp(got, word) && fopen(\"a.c\", \"r\") ? 42 : 43;";
    desk.write("output_validator/v.c", program(reads("key.txt") + judges))
        .write("output_validator/key.txt", "key");
    desk.write(
        "submissions/accepted/a.c",
        program(reads("words.txt") + "puts(word);"),
    );
    desk.write("output_validator/v copy.c", "no C at all")
        .write("output_validator/more.c", "int more;");
    desk.write(
        "submissions/submissions.yaml",
        "accepted/a.c: {message: the last line}",
    );
    desk.run("verify --strict .").exits(0);
    desk.write(
        "submissions/submissions.yaml",
        "accepted/a.c: {message: another line}",
    );
    desk.run("verify .")
        .exits(1)
        .says("no test's message holds");
}
