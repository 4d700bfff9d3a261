use std::fs;
use std::os::unix::fs::symlink;

use super::*;
use crate::problem::model::default_limits;
use crate::problem::scoring::{Scoring, Subtask};

/// A folder with a problem in `p/`, which has one sample and one hidden test.
struct Setter {
    root: tempfile::TempDir,
    problem: Problem,
    tests: Vec<Test>,
}

impl Setter {
    fn new(files: &[(&str, &str)]) -> Self {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let test = |name: &str, sample: bool| Test {
            name: name.into(),
            input: format!("input of {name}\n").into_bytes().into(),
            answer: format!("\n<b>answer of {name}\n").into_bytes().into(),
            sample,
            ..Test::default()
        };
        let tests = vec![test("sample/1", true), test("secret/huge", false)];
        let mut problem = Problem::in_memory(tests.clone());
        problem.folder = root.path().join("p");
        Self {
            root,
            problem,
            tests,
        }
    }

    fn link(&self, name: &str, target: &str) {
        symlink(target, self.root.path().join(name)).unwrap();
    }

    fn html(&self) -> Result<Html> {
        Statement::read(&self.problem, Encoding::default())?.html(&Judging {
            limits: default_limits(),
            tests: &self.tests,
            languages: &[],
        })
    }
}

fn rendered(markdown: &str) -> Html {
    Setter::new(&[("p/statement.md", markdown)]).html().unwrap()
}

#[track_caller]
fn assert_shows(html: &Html, present: &[&str], absent: &[&str]) {
    for text in present {
        assert!(html.body.contains(text), "no {text:?} in\n{}", html.body);
    }
    for text in absent {
        assert!(!html.body.contains(text), "{text:?} in\n{}", html.body);
    }
}

#[test]
fn markdown_formulas_limits_and_samples_are_shown() {
    let html =
        rendered("# Sum\n\n$a_i < 10^9$ and H<sub>2</sub><br>\n\n| n |\n|--:|\n| $\\|s\\|$ |\n");
    assert!(html.warnings.is_empty(), "{:?}", html.warnings);
    let shown = [
        "<msub><mi>a</mi><mi>i</mi></msub><mo>&lt;</mo>",
        "H<sub>2</sub><br>",
        "<td style=\"text-align:right\"><math>",
        "Time: 0.25 s",
        "<code>input of sample/1\n</code>",
        "<code>\n&lt;b&gt;answer of sample/1\n</code>",
    ];
    assert_shows(&html, &shown, &["Sum", "huge", "‖"]);
}

#[test]
fn a_formula_that_is_not_understood_is_shown_as_it_is_written() {
    let deep = format!("${}x{}$", "{".repeat(990), "}".repeat(990));
    let html = rendered(&format!("$\\nosuch{{<x>}}$ {deep}"));
    assert_shows(&html, &["<code>$\\nosuch{&lt;x&gt;}$</code>"], &[]);
    assert!(html.warnings[0].contains("nosuch"), "{:?}", html.warnings);
}

#[test]
fn nothing_runs_and_nothing_is_loaded() {
    let html = rendered(
        "<script>alert(1)</script>\n\n[a](javascript:alert(1)) <a href='data:text/html,alert(1)'>b</a> \
         [c](https://example.org/) <b onclick=alert(1) style='position:fixed'>d</b> vector<int> <!-- hint -->\n\n\
         <iframe src=x></iframe><form action=/><link href=x><style>p{}</style><meta http-equiv=refresh>\n\n\
         $\\text{<img src=x onerror=f()>}$ ![e](https://example.org/e.png)",
    );
    let absent = [
        "alert", "<script", "<iframe", "<form", "<link", "<style", "<meta", "fixed", "hint",
        "e.png",
    ];
    let shown = [
        "href=\"https://example.org/\"",
        "<b>d</b>",
        "vector&lt;int&gt;",
    ];
    assert_shows(&html, &shown, &absent);
    assert_eq!(html.body.matches("<img").count(), 1, "{}", html.body);
}

#[test]
fn only_images_in_the_statements_folder_are_embedded() {
    let refused = [
        "../../outside.png",
        "../data/secret/1.png",
        "link.png",
        "folder/outside.png",
        "notes.txt",
        "renamed.png",
        "copy.png",
        "missing.png",
    ];
    let text = refused.map(|name| format!("![]({name})")).concat();
    let setter = Setter::new(&[
        (
            "p/statement/problem.en.md",
            &format!("![](<a é.png>) <img src='in/b.svg' width=9> {text}"),
        ),
        ("p/statement/a é.png", "one"),
        ("p/statement/in/b.svg", "two"),
        ("p/statement/notes.txt", "secret"),
        ("p/statement/copy.png", "input of secret/huge\n"),
        ("p/data/secret/1.png", "secret"),
        ("outside.png", "secret"),
    ]);
    setter.link("p/statement/link.png", "../../outside.png");
    setter.link("p/statement/folder", "../..");
    setter.link("p/statement/renamed.png", "notes.txt");
    let html = setter.html().unwrap();
    let embedded = ["image/png;base64,b25l\"", "xml;base64,dHdv\" width=\"9\""];
    assert_shows(&html, &embedded, &["c2VjcmV0"]);
    assert_eq!(html.body.matches("image/png").count(), 1);
    assert_eq!(html.warnings.len(), refused.len(), "{:?}", html.warnings);
}

#[test]
fn the_images_are_bounded_together() {
    let setter = Setter::new(&[
        ("p/statement.md", "![](a.png) ![](a.png)"),
        ("p/a.png", &"x".repeat(9 << 20)),
    ]);
    let warnings = setter.html().unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("together exceed")));
}

#[test]
fn a_statement_that_is_a_link_to_elsewhere_is_refused() {
    let setter = Setter::new(&[("p/1.in", ""), ("private/problem.md", "secret")]);
    setter.link("p/statement", "../private");
    let error = setter.html().err().unwrap();
    assert!(error.message.contains("is a link that leaves"), "{error}");
}

#[test]
fn english_comes_first_and_then_markdown() {
    let mut files = vec![
        ("p/statements/russian/problem.tex", "polygon"),
        ("p/problem_statement/problem.sv.md", "swedish"),
        ("p/problem_statement/problem.tex", "latex"),
        ("p/statement/problem.en.md", "markdown"),
    ];
    while let Some((_, best)) = files.last() {
        assert_shows(&Setter::new(&files).html().unwrap(), &[best], &[]);
        files.pop();
    }
}

#[test]
fn a_package_may_show_other_samples_than_it_judges_with() {
    let icpc = Setter::new(&[("p/data/sample/1.out", "a right output")]);
    let shown = ["input of sample", "a right output"];
    assert_shows(&icpc.html().unwrap(), &shown, &["answer of"]);
    let polygon = Setter::new(&[
        ("p/statements/english/problem.tex", "Add."),
        ("p/statements/english/example.01", "asked"),
        ("p/statements/english/example.01.a", "told"),
    ]);
    assert_shows(&polygon.html().unwrap(), &["asked", "told"], &["input of"]);
}

#[test]
fn an_interactive_sample_is_its_dialogue_or_nothing() {
    for (file, shown) in [("1.interaction", &["&gt;5\n&lt;lower"][..]), ("1.in", &[])] {
        let mut setter = Setter::new(&[(&format!("p/data/sample/{file}"), ">5\n<lower\n")]);
        let protocol = crate::check::Protocol::Kattis;
        setter.problem.interactor = Some(crate::problem::ProgramFile::new("i.c".into(), protocol));
        let html = setter.html().unwrap();
        assert_shows(&html, shown, &["input of", "answer of"]);
        assert_eq!(html.body.contains("Samples"), !shown.is_empty());
    }
}

#[test]
fn imported_groups_show_their_points_but_no_hidden_name() {
    let mut setter = Setter::new(&[("p/1.in", "")]);
    let groups = [("small", 30.0), ("secret/huge", 70.0)]
        .map(|(name, points)| Subtask::new(name.into(), points, vec![1]));
    setter.problem.tests = Tests::Given {
        tests: setter.tests.clone(),
        scoring: Scoring::Subtasks(groups.into()),
    };
    let shown = ["<code>small</code>: 30 points", "<code>2</code>: 70 points"];
    assert_shows(&setter.html().unwrap(), &shown, &["huge"]);
}
