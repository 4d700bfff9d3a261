//! Tests of reading packages, on small ones written here.

mod contest;
mod labels;
mod limits;
mod strays;

use tempfile::TempDir;

use super::*;
use crate::check::Checker;
use crate::problem::data::tests::{assert_refused, folder, load_with, names_of, tests_of};
use crate::problem::label::{Labelled, ScoreRule};
use crate::problem::verdict::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};

const MODERN: &str = "problem_format_version: 2025-09\n";

/// `tests` are names under `data/`, each of which gets an input and an answer.
fn package(settings: &str, tests: &str, files: &[(&str, &str)]) -> TempDir {
    let data: Vec<String> = tests
        .split_whitespace()
        .flat_map(|test| ["in", "ans"].map(|end| format!("data/{test}.{end}")))
        .collect();
    let data = data.iter().map(|name| (name.as_str(), "1\n"));
    folder(
        data.chain([("problem.yaml", settings)])
            .chain(files.iter().copied()),
    )
}

fn loaded(settings: &str, tests: &str, files: &[(&str, &str)]) -> Result<(Problem, String)> {
    let folder = package(settings, tests, files);
    assert!(holds(folder.path()));
    load_with(load, folder.path())
}

fn simple(settings: &str, files: &[(&str, &str)]) -> Result<Problem> {
    Ok(loaded(settings, "secret/1", files)?.0)
}

fn score(problem: &Problem, verdicts: &[Verdict]) -> (f64, f64) {
    let Tests::Given { scoring, .. } = &problem.tests else {
        panic!("the tests are not given")
    };
    let tally = scoring
        .tally(
            &verdicts
                .iter()
                .map(|verdict| Some((*verdict, None)))
                .collect::<Vec<_>>(),
        )
        .unwrap();
    (tally.score, tally.max_score)
}

fn submission<'a>(problem: &'a Problem, name: &str) -> &'a Labelled {
    problem
        .submissions
        .iter()
        .find(|submission| submission.name == name)
        .unwrap()
}

fn unchecked(problem: &Problem) -> Vec<&str> {
    problem
        .unchecked
        .iter()
        .map(|(file, _)| file.as_str())
        .collect()
}

#[test]
fn tests_are_named_by_path_in_lexicographic_order() {
    let (problem, warnings) = loaded(
        "name: Sum\nnmae: x",
        "secret/2 secret/10 secret/1g/a sample/1 secret/a+b",
        &[],
    )
    .unwrap();
    assert_eq!(
        names_of(&problem),
        ["sample/1", "secret/10", "secret/1g/a", "secret/2"]
    );
    assert!(tests_of(&problem)[0].sample && !tests_of(&problem)[1].sample);
    assert_eq!(problem.title, "Sum");
    assert!(
        warnings.contains("problem.yaml:2: the unknown key `nmae`") && warnings.contains("a+b"),
        "{warnings}"
    );
    assert_refused(loaded("", "", &[]), "there are no tests");
    let problem = simple("", &[("data/secret/2.in", "")]).unwrap();
    let lacking = tests_of(&problem)
        .iter()
        .find_map(|it| it.lacks_answer.as_deref());
    assert_eq!(lacking, Some("data/secret/2.in"));
}

#[test]
fn arguments_are_inherited_and_checked() {
    let files = [
        ("input_validators/a.py", ""),
        ("input_validators/b.ctd", ""),
        ("input_validators/c/main.cpp", ""),
        (
            "data/secret/test_group.yaml",
            "output_validator_args: [float_tolerance, {{eps}}]\ninput_validator_args: {c: [007]}",
        ),
        (
            "data/secret/g/2.yaml",
            "args: [a b]\ninput_validator_args: [x]",
        ),
        ("data/secret/g/2.files/extra.in", ""),
    ];
    let (problem, warnings) = loaded(
        &format!("{MODERN}constants: {{eps: 1e-6}}"),
        "secret/g/1 secret/g/2",
        &files,
    )
    .unwrap();
    let [first, second] = tests_of(&problem) else {
        panic!("expected two tests")
    };
    assert_eq!(*second.checker_flags, ["float_tolerance", "1e-6"]);
    assert_eq!(*first.validator_flags, [vec![], vec!["007"]]);
    assert_eq!(*second.validator_flags, [["x"], ["x"]]);
    assert_eq!(*second.arguments, ["a b"]);
    assert!(
        first.files.is_none() && second.files.is_some() && warnings.is_empty(),
        "{warnings}"
    );
    assert_eq!(unchecked(&problem), ["input_validators/b.ctd"]);

    let group = [(
        "data/testdata.yaml",
        "output_validator_flags: space_change_sensitive",
    )];
    let problem = simple("validator_flags: case_sensitive", &group).unwrap();
    assert_eq!(
        *tests_of(&problem)[0].checker_flags,
        ["case_sensitive", "space_change_sensitive"]
    );
    assert_refused(
        simple("validator_flags: float_tolerance", &[]),
        "needs a number",
    );
}

#[test]
fn output_validators_are_found_in_each_layout() {
    for (settings, file, program) in [
        (
            "validation: custom",
            "output_validators/v/v.cpp",
            "output_validators/v",
        ),
        (MODERN, "output_validator/v.cpp", "output_validator"),
        (MODERN, "output_validator/v/v.cpp", "output_validator/v"),
        (MODERN, "output_validators/v.py", "output_validators/v.py"),
    ] {
        let checker = simple(settings, &[(file, "")]).unwrap().checker;
        assert!(
            matches!(&checker, Checker::Programs(all) if all.len() == 1 && all[0].path.ends_with(program)),
            "{file}"
        );
    }
    let files = [("output_validators/v.py", "")];
    assert!(matches!(
        simple("", &files).unwrap().checker,
        Checker::IcpcDefault
    ));
    assert!(
        simple("validation: custom interactive", &files)
            .unwrap()
            .interactor
            .is_some()
    );
    assert_refused(
        simple("validation: custom", &[]),
        "needs its own output validator",
    );
}

#[test]
fn both_versions_of_groups_are_scored() {
    let tests = "sample/1 secret/a/1 secret/b/1";
    let old = [
        (
            "data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample",
        ),
        (
            "data/secret/testdata.yaml",
            "grader_flags: accept_if_any_accepted",
        ),
        (
            "data/secret/a/testdata.yaml",
            "accept_score: 40\ngrader_flags: min",
        ),
        (
            "data/secret/b/testdata.yaml",
            "accept_score: 60\ngrader_flags: min",
        ),
        ("submissions/partially_accepted/a.py", ""),
    ];
    let scoring = format!("{MODERN}type: [scoring]");
    for settings in ["type: scoring", &scoring] {
        let (problem, warnings) = loaded(settings, tests, &old).unwrap();
        assert_eq!(score(&problem, &[Wa, Tle, Ac]), (60.0, 100.0));
        assert_eq!(problem.submissions[0].score, Some(ScoreRule::Partial));
        assert_eq!(warnings.is_empty(), settings == "type: scoring");
    }
    let new = |second| {
        let files = [
            (
                "data/secret/a/test_group.yaml",
                "max_score: 40\nrequire_pass: sample",
            ),
            ("data/secret/b/test_group.yaml", second),
        ];
        loaded(&scoring, tests, &files)
    };
    let (problem, _) = new("max_score: 60\nrequire_pass: [secret/a]").unwrap();
    assert_eq!(score(&problem, &[Ac, Ac, Wa]), (40.0, 100.0));
    assert_eq!(score(&problem, &[Wa, Ac, Ac]), (0.0, 100.0));
    assert_refused(new(""), "add `max_score`");
    assert_refused(
        new("max_score: 1\nrequire_pass: secret/c"),
        "not an earlier pass-fail group",
    );
}

#[test]
fn languages_and_included_files_are_passed_on() {
    let problem = simple("languages: [cpp, python3]", &[("include/cpp/a.h", "")]).unwrap();
    assert_eq!(problem.languages.unwrap(), ["cpp", "python", "pypy"]);
    assert!(problem.harness.include.is_some());
    assert_eq!(simple("languages: all", &[]).unwrap().languages, None);
}

#[test]
fn unsupported_features_are_named() {
    for (settings, file, text, words) in [
        (
            "type: [pass-fail, multi-pass]",
            "x",
            "",
            "multi-pass problems",
        ),
        (
            "validation: custom multi-pass",
            "x",
            "",
            "multi-pass problems",
        ),
        ("type: submit-answer", "x", "", "submit-answer problems"),
        (
            "problem_format_version: 2031-01",
            "x",
            "",
            "`2031-01` is not known",
        ),
        (
            "",
            "data/secret/testdata.yaml",
            "grading: custom",
            "custom graders",
        ),
        (
            "",
            "data/testdata.yaml",
            "grader_flags: always_accept",
            "`always_accept`",
        ),
        (
            "",
            "data/secret/test_group.yaml",
            "static_validation_score: 5",
            "static validation",
        ),
        (
            "type: [pass-fail, scoring]",
            "x",
            "",
            "either pass-fail or scoring",
        ),
        ("", "static_validator/v.py", "", "static validators"),
        (
            "",
            package::INI,
            "special_compare = float",
            "special_compare",
        ),
    ] {
        assert_refused(simple(settings, &[(file, text)]), words);
    }
}

#[test]
fn yaml_has_limits() {
    let bomb: String = (1..40)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))
        .collect();
    assert_refused(
        simple(&format!("a0: &a0 x\n{bomb}"), &[]),
        "aliases included",
    );
    assert_refused(
        simple(&format!("a:\n  {}x", "- ".repeat(100_000)), &[]),
        "levels deep",
    );
    assert_refused(
        simple(&format!("a: {}", "[".repeat(100_000)), &[]),
        "problem.yaml:1",
    );
    assert_refused(simple(&"#".repeat(2 << 20), &[]), "larger than");
    assert_refused(simple("a: &a [*a]", &[]), "refers to itself");
    assert_refused(simple("name: a\nname: b", &[]), "given twice");
    assert_eq!(
        simple("\u{feff}source: &s {en: A}\r\nname: {<<: *s}\r\n", &[])
            .unwrap()
            .title,
        "A"
    );
}
