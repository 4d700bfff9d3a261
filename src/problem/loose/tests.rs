//! Tests of finding and pairing loose files.

use std::os::unix::fs::symlink;

use tempfile::TempDir;

use super::*;
use crate::problem::data::tests::{assert_refused, folder, load_with, names_of, tests_of};

/// Each file holds its own name.
fn files(names: &str) -> TempDir {
    folder(names.split_whitespace().map(|name| (name, name)))
}

fn loaded(names: &str) -> Result<(Problem, String)> {
    load_with(load, files(names).path())
}

fn unanswered(names: &str) -> Vec<String> {
    let (problem, _) = loaded(names).unwrap();
    tests_of(&problem)
        .iter()
        .filter_map(|test| test.lacks_answer.clone())
        .collect()
}

#[test]
fn the_name_of_an_exercise_makes_no_sample() {
    for (tests, samples) in [
        ("sample_sum_1 sample_sum_2 big", 0),
        ("sum_example_1 sum_example_2", 0),
        ("sample_sum/1 sample_sum/2", 0),
        ("sample_sum_sample_1 sample_sum_2", 1),
        ("sum/sample-1 sum/sample-2", 2),
    ] {
        let names: String = tests
            .split(' ')
            .map(|it| [it, ".in ", it, ".out "].concat())
            .collect();
        let (problem, _) = loaded(&names).unwrap();
        assert_eq!(
            tests_of(&problem).iter().filter(|it| it.sample).count(),
            samples,
            "{tests}"
        );
    }
}

#[test]
fn every_usual_naming_pairs_up() {
    for (input, answer, name) in [
        ("1.in", "1.out", "1"),
        ("big.in", "big.ans", "big"),
        ("TASK1.IN", "TASK1.SOL", "TASK1"),
        ("input/input01.txt", "output/output01.txt", "01"),
        ("in/b.txt", "out/b.txt", "b"),
        ("input/1.in", "output/1.out", "1"),
        ("input1.in", "output1.out", "1"),
        ("001.dat", "001.ans", "001"),
        ("001.dat", "001.res", "001"),
        ("t1.txt", "t1.ans", "t1"),
        ("7", "7.ans", "7"),
        ("I.7", "O.7", "7"),
        ("tests/01", "tests/01.a", "01"),
        ("task.in.2b", "task.out.2b", "task.2b"),
        ("test/random-000.in", "test/random-000.out", "random-000"),
        ("3/input.txt", "3/output.txt", "3"),
        ("case_3_in.txt", "case_3_out.txt", "case_3"),
        ("1.in.txt", "1.ans.txt", "1"),
        ("예제.in", "예제.out", "예제"),
    ] {
        let folder = files(&format!(
            "{input} {answer} main.cpp sol.py README.md a.out .DS_Store"
        ));
        assert!(holds(folder.path()), "{input}");
        let (problem, warnings) = load_with(load, folder.path()).unwrap();
        assert_eq!((names_of(&problem), &*warnings), (vec![name], ""));
        let test = &tests_of(&problem)[0];
        assert_eq!(&*test.input.bytes().unwrap(), input.as_bytes());
        assert_eq!(&*test.answer.bytes().unwrap(), answer.as_bytes());
    }
}

#[test]
fn tests_run_in_natural_order_and_samples_are_marked() {
    let (problem, _) =
        loaded("g/10.in g/10.out g/2.in g/2.out samples/1.in samples/1.out").unwrap();
    assert_eq!(names_of(&problem), ["g/2", "g/10", "samples/1"]);
    assert_eq!(
        tests_of(&problem)
            .iter()
            .map(|test| test.sample)
            .collect::<Vec<_>>(),
        [false, false, true]
    );
    assert!(problem.allowances);
}

#[test]
fn nothing_is_dropped_silently() {
    assert_eq!(
        unanswered("1.in 1.out 10.in 2.in big.in"),
        ["2.in", "10.in", "big.in"]
    );
    assert_eq!(unanswered("01 01.a 02"), ["02"]);
    assert_refused(
        loaded("1.in 1.ok 1.ans"),
        "cannot tell which of 1.ans, 1.in, 1.ok",
    );
    assert_eq!(unanswered("001.dat 001.ans 002.dat"), ["002.dat"]);
    assert_refused(loaded("main.cpp"), "there are no tests");
    let (problem, warnings) = loaded("1.in 1.out 2.out input.txt check.cpp").unwrap();
    assert!(
        warnings.contains("2.out, input.txt") && problem.unnamed_checker.is_some(),
        "{warnings}"
    );
}

#[test]
fn a_solutions_folder_is_not_a_problem() {
    for names in [
        "",
        "main.cpp a.out 1000",
        "main.py input.txt",
        "main.py input.txt output.txt",
        "main.c Makefile.in config.h.in",
        "a/problem.yaml a/data/secret/1.in a/data/secret/1.ans",
    ] {
        assert!(!holds(files(names).path()), "{names}");
    }
    assert!(holds(files("1.in 2.in").path()));
}

#[test]
fn a_broken_link_is_named_and_a_loop_is_harmless() {
    let folder = files("1.in 1.out 2.out");
    symlink(".", folder.path().join("again")).unwrap();
    assert_eq!(names_of(&load_with(load, folder.path()).unwrap().0), ["1"]);
    symlink("gone", folder.path().join("2.in")).unwrap();
    assert_refused(load_with(load, folder.path()), "2.in");
}

#[test]
fn an_interactor_is_refused() {
    assert_refused(loaded("1.in 1.out interactor.cpp"), "interactor");
}

#[test]
fn an_output_beside_an_answer_is_the_programs_own() {
    for (names, answer) in [
        ("0.in 0.out 0.ans", "0.ans"),
        ("in/0.txt out/0.txt expected/0.out", "expected/0.out"),
    ] {
        let (problem, warnings) = loaded(names).unwrap();
        assert_eq!(
            &*tests_of(&problem)[0].answer.bytes().unwrap(),
            answer.as_bytes()
        );
        assert!(warnings.contains("own output"), "{warnings}");
    }
    assert_eq!(unanswered("0.in 0.out 0.ans 1.in 1.out"), ["1.in"]);
}

#[test]
fn only_a_whole_word_makes_a_sample() {
    for name in [
        "sample1.in",
        "00_Sample_01.in",
        "examples/1.in",
        "a.example.in",
    ] {
        assert!(naming::is_sample(name), "{name}");
    }
    for name in [
        "counterexample.in",
        "counter-example.in",
        "resampled.in",
        "not_sample/1.in",
        "sampler.in",
    ] {
        assert!(!naming::is_sample(name), "{name}");
    }
}
