//! Every report format as the binary writes it, and the generated completions and manual page.

use serde_json::{Value, json};

use crate::class::{adder, column, gradebook};
use crate::harness::{Desk, Outcome, have, have_isolation};

/// A formula, markup and a workflow command in one file name.
const HOSTILE_NAME: &str = "=1+1,\"학생01\" <img src=x>|`\n::notice::name.c";
const HOSTILE_OUTPUT: &str = r#"
    for (int fd = 1; fd <= 2; fd++)
        dprintf(fd, "]]></pre><script>document.title='ran'</script>\n::notice::output\n##[error]x\n```\n\033[2J\377%c\n", 0);
    if (a > 1) return 1;"#;

/// The tests `t`: a sample, and two secret ones that can be told by their numbers.
fn sums() -> Desk {
    let desk = Desk::new();
    for (name, a, b) in [
        ("1-sample", 1, 71_110_000),
        ("2", 2, 72_220_000),
        ("3", 3, 73_330_000),
    ] {
        desk.write(&format!("t/{name}.in"), format!("{a} {b}\n"));
        desk.write(&format!("t/{name}.out"), format!("{}\n", a + b));
    }
    desk
}

/// Grades a submission whose name and output try to be more than text.
fn hostile(flags: &str) -> (Desk, Outcome) {
    let desk = sums();
    desk.write(HOSTILE_NAME, adder(HOSTILE_OUTPUT));
    let mut command = desk.command(&format!("grade t --time 5s {flags}"));
    command
        .arg(HOSTILE_NAME)
        .env("GITHUB_STEP_SUMMARY", desk.path("summary.md"));
    let outcome = Outcome::of(&mut command).exits(1);
    (desk, outcome)
}

#[track_caller]
fn assert_has_fields(object: &Value, names: &str) {
    for name in names.split_whitespace() {
        assert!(object.get(name).is_some(), "no {name} in {object:#}");
    }
}

#[test]
fn json_has_the_promised_fields() {
    let desk = sums();
    desk.write("a.c", adder("if (a == 2) b++; if (a == 3) abort();"));
    let report = desk
        .run("grade t a.c --time 5s --format json")
        .exits(1)
        .verdicts("WA")
        .json();
    assert_eq!(
        (&report["schema"], &report["kind"]),
        (&json!(1), &json!("grade"))
    );
    assert_eq!(report["version"], env!("CARGO_PKG_VERSION"));
    let result = &report["results"][0];
    assert_has_fields(
        result,
        "problem submission language isolation suite_hash submission_hash message groups",
    );
    assert_has_fields(&result["limits"], "time_ms memory_kib");
    assert_eq!([&result["score"], &result["max_score"]], [0.0, 100.0]);
    let tests = &result["tests"];
    assert_has_fields(
        &tests[0],
        "name verdict cpu_ms wall_ms memory_kib exit_code signal message",
    );
    assert_eq!(column(tests, "verdict"), "AC WA RE");
    assert_eq!(
        (&tests[0]["exit_code"], &tests[0]["signal"]),
        (&json!(0), &Value::Null)
    );
    assert_eq!(
        (&tests[2]["exit_code"], &tests[2]["signal"]),
        (&Value::Null, &json!(6))
    );
}

#[test]
fn fail_fast_leaves_the_later_tests_without_a_verdict() {
    let desk = sums();
    desk.write("a.c", adder("if (a > 1) b++;"));
    let report = desk
        .run("grade t a.c --time 5s --fail-fast --format json")
        .exits(1)
        .verdicts("WA")
        .json();
    assert_eq!(column(&report["results"][0]["tests"], "verdict"), "AC WA -");
    assert!(report["results"][0]["tests"][2]["skipped"].is_string());
}

#[test]
fn exit_zero_forgives_only_a_rejection() {
    let desk = sums();
    desk.write("a.c", adder("b++;"))
        .write("broken.c", "int main(void) { return 99; }\n");
    desk.run("grade t a.c --time 5s --exit-zero --report r.json")
        .exits(0)
        .says("WA");
    desk.run("merge r.json").exits(1);
    desk.run("merge r.json --exit-zero").exits(0);
    desk.run("grade t absent.c --exit-zero").exits(2);
    desk.run("grade t a.c --time 5s --exit-zero --checker broken.c")
        .exits(3);
}

#[test]
fn the_extension_or_a_prefix_picks_a_files_format() {
    let desk = sums();
    desk.write("a.c", adder(""));
    let files = [
        ("new/r.json", "{"),
        ("r.csv", "\u{feff}submission,"),
        ("r.xml", "<?xml"),
        ("r.html", "<!"),
    ];
    let flags = files.map(|(file, _)| format!("--report {file}")).join(" ");
    desk.run(&format!(
        "grade t a.c --time 5s {flags} --report junit=r.json"
    ))
    .exits(0)
    .says("AC");
    for (file, start) in files.into_iter().chain([("r.json", "<?xml")]) {
        assert!(desk.read(file).starts_with(start), "{file}");
    }
    desk.run("grade t a.c --report r.xlsx")
        .exits(2)
        .says("FORMAT=FILE");
}

#[test]
fn no_format_lets_control_characters_or_commands_into_a_log() {
    for format in [
        "human",
        "json",
        "csv",
        "junit",
        "github",
        "markdown",
        "gradescope",
        "html",
    ] {
        let (_, outcome) = hostile(&format!("--format {format} --verbose"));
        let outcome = outcome
            .says("학생01")
            .never_says("\x1b")
            .never_says("\0")
            .never_says("##[");
        let mut lines = outcome.stdout.lines().chain(outcome.stderr.lines());
        assert!(
            !lines.any(|line| line.trim_start().starts_with("::notice")),
            "{outcome:?}"
        );
    }
}

#[test]
fn json_keeps_a_hostile_name_exactly() {
    assert_eq!(
        hostile("--format json").1.json()["results"][0]["submission"],
        HOSTILE_NAME
    );
}

#[test]
fn a_gradebook_holds_no_formula() {
    let csv = hostile("--format csv").1.stdout;
    assert!(csv.starts_with('\u{feff}') && csv.ends_with("\r\n"));
    assert!(
        gradebook(&csv, "submission")[0].starts_with("'=1+1,\"학생01\""),
        "{csv}"
    );
    assert_eq!(gradebook(&csv, "verdict"), ["WA"]);
}

#[test]
fn junit_is_well_formed_and_counts_its_failures() {
    if !have(&["python3"]) {
        return;
    }
    let (desk, _) = hostile("--report r.xml");
    let script = "import xml.etree.ElementTree as tree; root = tree.parse('r.xml').getroot()\n\
                  print(root[0].get('failures'), len(root.findall('*/testcase/failure')), root.find('.//script'))";
    Outcome::of(desk.program("python3").args(["-c", script]))
        .exits(0)
        .says("3 3 None");
}

#[test]
fn github_gets_one_annotation_and_an_appended_summary() {
    let (desk, outcome) = hostile("--format github");
    let commands: Vec<_> = outcome
        .stdout
        .lines()
        .filter(|line| line.starts_with("::"))
        .collect();
    assert!(
        matches!(commands[..], [only] if only.starts_with("::error ")),
        "{commands:?}"
    );
    let first = desk.read("summary.md");
    assert!(first.contains("학생01") && first.contains("WA"), "{first}");

    desk.write("right.c", adder(""));
    let mut command = desk.command("grade t right.c --time 5s --format github");
    Outcome::of(command.env("GITHUB_STEP_SUMMARY", desk.path("summary.md")))
        .exits(0)
        .never_says("::error");
    assert!(
        desk.read("summary.md")
            .strip_prefix(&first)
            .unwrap()
            .contains("right.c")
    );
    assert!(!hostile("--format human").0.path("summary.md").exists());
}

#[test]
fn gradescope_gets_a_score_and_plain_text() {
    let report = hostile("--format gradescope").1.json();
    assert_eq!(report["score"], 0.0);
    assert_eq!(report["output_format"], "text");
    assert_eq!(column(&report["tests"], "status"), "failed failed failed");
    assert_eq!(column(&report["tests"], "output_format"), "text text text");
}

#[test]
fn gradescope_takes_an_upload_of_several_files_as_one_program() {
    if !have_isolation() {
        return;
    }
    let desk = sums();
    desk.write("upload/main.c", adder("int same(int); a = same(a);"));
    desk.write("upload/same.c", "int same(int a) { return a; }\n");
    assert_eq!(
        desk.run("grade t upload --whole --time 5s --format gradescope")
            .exits(0)
            .json()["score"],
        100.0
    );
}

#[test]
fn reveal_sets_whose_data_is_shown() {
    let desk = sums();
    // It tries to carry the input out on both streams.
    desk.write(
        "a.c",
        adder("fprintf(stderr, \"%d\", b); b++; if (a == 3) return 1;"),
    );
    for format in [
        "human",
        "json",
        "junit",
        "github",
        "markdown",
        "gradescope",
        "html",
    ] {
        let by_default = [true, format != "gradescope"];
        for (flag, shown) in [
            ("", by_default),
            ("--reveal all", [true; 2]),
            ("--reveal samples", [true, false]),
            ("--reveal none", [false; 2]),
        ] {
            let text = desk
                .run(&format!(
                    "grade t a.c --time 5s -v --format {format} {flag}"
                ))
                .exits(1)
                .stdout;
            let secret = text.contains("7222000") || text.contains("7333000");
            // Some formats give only the first failure, which is the sample's.
            let may_omit = ["github", "markdown"].contains(&format) && shown[1];
            assert_eq!(
                [text.contains("7111000"), secret || may_omit],
                shown,
                "{format} {flag}\n{text}"
            );
        }
    }
    desk.run("grade t a.c --time 5s --format csv --reveal none")
        .never_says("7111000");
}

#[test]
fn verify_reports_a_broken_label_in_its_formats() {
    let desk = Desk::new();
    desk.write("p/data/secret/1.in", "1 2\n")
        .write("p/data/secret/1.ans", "3\n");
    desk.write("p/problem.yaml", "name: Sums\n")
        .write("p/submissions/accepted/wrong.c", adder("b++;"));
    desk.run("verify p --time 5s --format github --report r.json --report r.xml --report r.md")
        .exits(1)
        .says("::error file=p/submissions/accepted/wrong.c");
    let report: Value = serde_json::from_str(&desk.read("r.json")).unwrap();
    assert_eq!(report["kind"], "verify");
    assert!(column(&report["problems"][0]["checks"], "status").ends_with("failed"));
    assert!(desk.read("r.xml").contains("<failure") && desk.read("r.md").contains("wrong.c"));
    desk.run("verify p --report r.csv").exits(2).says("junit");
}

#[test]
fn a_browser_shows_the_grid_the_plot_and_hostile_text_as_text() {
    if !have(&["chromium"]) {
        return;
    }
    let (desk, _) = hostile("--report r.html");
    let mut browser = desk.program("chromium");
    browser.args(crate::browser::flags(&desk)).arg("--dump-dom");
    let page = Outcome::of(browser.arg(format!("file://{}", desk.path("r.html").display())))
        .exits(0)
        .stdout;
    for shown in [
        "<table",
        "<svg",
        "학생01",
        "&lt;img src=x&gt;",
        "&lt;script&gt;",
        "71110001",
    ] {
        assert!(page.contains(shown), "no {shown} in {page}");
    }
    for absent in ["<script", "<img", "<link", "<title>ran"] {
        assert!(!page.contains(absent), "{absent} in {page}");
    }
    for link in page
        .split("href=\"")
        .skip(1)
        .filter_map(|rest| rest.split('"').next())
    {
        assert!(
            link.strip_prefix('#')
                .is_some_and(|id| page.contains(&format!("id=\"{id}\""))),
            "{link}"
        );
    }
}

#[test]
fn completions_know_the_commands_and_flags() {
    let desk = Desk::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        desk.run(&format!("completions {shell}"))
            .exits(0)
            .says("merge")
            .says("shard");
    }
    if have(&["bash"]) {
        desk.write("script", desk.run("completions bash").stdout);
        let tab = ". ./script; COMP_WORDS=(hideseek grade --sha); COMP_CWORD=2\n\
                   _hideseek hideseek --sha grade; echo $COMPREPLY";
        Outcome::of(desk.program("bash").args(["-c", tab]))
            .exits(0)
            .says("--shard");
    }
}

#[test]
fn the_manual_page_covers_the_commands_and_their_flags() {
    Desk::new()
        .run("man")
        .exits(0)
        .says(".TH hideseek 1")
        .says("merge")
        .says(r"\-\-shard");
}

#[test]
fn a_refusal_of_merge_gives_a_runner_no_command() {
    Desk::new()
        .write("1.json", r#"{"schema":1,"version":"1","kind":"x ##[y]"}"#)
        .run("merge 1.json")
        .exits(2)
        .says(r"x ##\[y]");
}
