//! Tests of what a package holds beside its tests and programs.

use super::*;

fn checkers(problem: &Problem) -> Vec<String> {
    let Checker::Programs(programs) = &problem.checker else {
        return Vec::new();
    };
    programs
        .iter()
        .map(|it| {
            it.path
                .strip_prefix(&problem.folder)
                .unwrap()
                .display()
                .to_string()
        })
        .collect()
}

#[test]
fn what_is_no_program_is_named_and_passed_over() {
    let strays = [
        "v.ctd.template",
        "v.py.bak",
        "v (old).py",
        "-v.py",
        "v.py~",
        "Makefile",
        "empty/.gitkeep",
    ];
    for stray in strays {
        let folders = [
            "output_validators",
            "input_validators",
            "submissions/accepted",
        ];
        let names = folders.map(|folder| [format!("{folder}/v.py"), format!("{folder}/{stray}")]);
        let files: Vec<_> = names
            .iter()
            .flatten()
            .map(|name| (name.as_str(), ""))
            .collect();
        let (problem, warnings) = loaded("validation: custom", "secret/1", &files).unwrap();
        assert_eq!(checkers(&problem), ["output_validators/v.py"], "{stray}");
        assert_eq!(
            (problem.validators.len(), problem.submissions.len()),
            (1, 1),
            "{stray}"
        );
        assert_eq!(
            warnings
                .matches(stray.trim_end_matches("/.gitkeep"))
                .count(),
            3,
            "{warnings}"
        );
    }
}

#[test]
fn a_validator_in_a_language_that_we_lack_is_never_dropped() {
    let files = [
        ("output_validators/a.py", ""),
        ("output_validators/b.hs", ""),
    ];
    assert_eq!(
        checkers(&simple("validation: custom", &files).unwrap()).len(),
        2
    );
    assert_eq!(
        checkers(&simple(MODERN, &[("output_validator/v.own", "")]).unwrap()),
        ["output_validator"]
    );
}

#[test]
fn a_copy_with_an_illegal_name_is_no_part_of_a_program() {
    let files = [
        ("output_validator/v.c", ""),
        ("output_validator/v copy.c", ""),
    ];
    let problem = simple(MODERN, &files).unwrap();
    assert_eq!(checkers(&problem), ["output_validator"]);
    assert!(!problem.is_legal.unwrap()("v copy.c".as_ref()));
    assert!(matches!(
        simple(MODERN, &files[1..]).unwrap().checker,
        Checker::IcpcDefault
    ));
}

#[test]
fn whatever_is_ignored_is_named() {
    for (file, named) in [
        ("answer_validators/v.py", "answer_validators is ignored"),
        ("input_validator/v.py", "did you mean `input_validators`"),
        ("output_validators/v.py", "output_validators/ is not used"),
        ("submissions/accepted copy/a.py", "accepted copy is ignored"),
        ("data/extra/1.in", "extra is left out"),
        ("data/secret/empty/testdata.yaml", "empty is ignored"),
        ("data/secret/lost.ans", "lost.ans"),
        ("include/a.h", "include/default"),
    ] {
        let (problem, warnings) = loaded("", "secret/1", &[(file, "")]).unwrap();
        assert!(
            warnings.contains(named) && problem.submissions.is_empty(),
            "{file}: {warnings}"
        );
    }
    let expected = [
        ("statement/problem.en.md", ""),
        ("static_validator/.gitkeep", ""),
        ("submissions/rejected/.gitkeep", ""),
    ];
    assert_eq!(loaded("", "secret/1", &expected).unwrap().1, "");
}

#[test]
fn a_legacy_package_may_hold_python_2() {
    let files = [
        ("output_validators/v/v.py", "print 'ok'"),
        ("input_validators/v.py", "n = raw_input()"),
        ("submissions/accepted/old.py", "print 0"),
        ("submissions/accepted/new.py", "print(0)"),
    ];
    for (settings, language) in [("validation: custom", Some("python2")), (MODERN, None)] {
        let problem = simple(settings, &files).unwrap();
        let Checker::Programs(checkers) = &problem.checker else {
            panic!("expected a validator")
        };
        assert_eq!(checkers[0].language.as_deref(), language);
        assert_eq!(problem.validators[0].language.as_deref(), language);
        assert_eq!(
            submission(&problem, "accepted/old.py").language.as_deref(),
            language
        );
        assert_eq!(submission(&problem, "accepted/new.py").language, None);
    }
}
