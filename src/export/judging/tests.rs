//! Compares the exported programs with the code that they stand in for.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tempfile::TempDir;

use super::scripts::{self, Part};
use super::{File, comparison};
use crate::check::{Comparison, LineBreaks, Protocol};
use crate::engine::{Languages, Source};
use crate::reference;

fn have(tool: &str) -> bool {
    let found = Command::new(tool).arg("--version").output().is_ok();
    if !found {
        assert!(
            std::env::var_os("HIDESEEK_TEST_STRICT").is_none(),
            "{tool} is missing"
        );
        eprintln!("skipped, since {tool} is missing");
    }
    found
}

fn succeeds(command: &mut Command) {
    let ended = command.output().unwrap();
    let said = [ended.stdout, ended.stderr].concat();
    assert!(
        ended.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&said)
    );
}

/// A folder in which `run` is the program.
fn compiled(text: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.cpp"), text).unwrap();
    succeeds(
        Command::new("g++")
            .args(["-std=c++11", "-o", "run", "main.cpp"])
            .current_dir(&folder),
    );
    folder
}

fn written(files: &[File]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in files {
        let path = folder.path().join(&file.path);
        fs::write(&path, &file.bytes).unwrap();
        let mode = if file.executable { 0o755 } else { 0o644 };
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }
    folder
}

/// The exit code of `command` as an output validator, given the input, the answer and the output.
fn exit_code(folder: &Path, command: &mut Command, texts: [&str; 3], flags: &str) -> i32 {
    for (name, text) in ["in", "ans", "out"].into_iter().zip(texts) {
        fs::write(folder.join(name), text).unwrap();
    }
    command
        .args(["in", "ans", "."])
        .args(flags.split_whitespace())
        .current_dir(folder);
    let output = fs::File::open(folder.join("out")).unwrap();
    command
        .stdin(output)
        .stderr(Stdio::null())
        .status()
        .unwrap()
        .code()
        .unwrap()
}

#[test]
fn the_exported_comparisons_decide_as_the_built_in_ones() {
    if !have("g++") {
        return;
    }
    let icpc = |flags: &str| {
        Comparison::from_icpc_flags(&flags.split(' ').map(String::from).collect::<Vec<_>>())
            .unwrap()
    };
    let comparisons = [
        Comparison::Lines,
        Comparison::Exact,
        Comparison::TOKENS,
        Comparison::WORDS,
        Comparison::float(0.1),
        Comparison::TOKENS.with_line_breaks(LineBreaks::Same),
        Comparison::float(0.0).with_line_breaks(LineBreaks::SameButForBlankLines),
        icpc("space_change_sensitive float_relative_tolerance 0.1"),
    ];
    // One program holds them all, since compiling takes longer than all of the cases.
    let mut text: String = include_str!("compare.cpp")
        .lines()
        .filter(|line| line.starts_with("#include"))
        .flat_map(|line| [line, "\n"])
        .collect();
    let mut calls = String::new();
    for (index, comparison) in comparisons.into_iter().enumerate() {
        text += &format!(
            "namespace n{index} {{\n{}}}\n",
            comparison::validator(comparison)
        );
        calls += &format!("if (*v[4] == '{index}') return n{index}::main(c, v);\n");
    }
    let folder = compiled(&format!("{text}int main(int c, char **v) {{\n{calls}}}\n"));
    let kinds: [&[&str]; 6] = [
        &[
            "", " ", "  ", "\t", "\r", "\x0b", "\x0c", "\n", "\r\n", " \n", "\n\n", "\n ",
        ],
        &[
            "1", "1.0", "1.", "+1", "01", "1e0", "1.1", "0.9", "1.11", "0x1", "1e", "1\0",
        ],
        &["0", "-0", ".1", "-.1", "0.11", "1e-999", ".", "-", ""],
        &["100", "110", "90", "111", "1E2", "1e+2"],
        &["inf", "INF", "nan", "1e999", "2e999", "1e308", "-1e308"],
        &["yes", "Yes", "é", "É"],
    ];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (index, comparison) in comparisons.into_iter().enumerate() {
        let mut accepted = 0;
        for _ in 0..300 {
            let (mut answer, mut output) = (String::new(), String::new());
            for place in 0..random.random_range(1..8) {
                let kind = kinds[if place % 2 == 0 {
                    0
                } else {
                    random.random_range(1..kinds.len())
                }];
                let (piece, other) = (
                    kind.choose(&mut random).unwrap(),
                    kind.choose(&mut random).unwrap(),
                );
                answer += piece;
                output += if random.random_ratio(1, 3) {
                    other
                } else {
                    piece
                };
            }
            let mismatch =
                comparison.mismatch(&answer.as_bytes().into(), &output.as_bytes().into());
            let expected = if mismatch.unwrap().is_none() { 42 } else { 43 };
            let mut run = Command::new(folder.path().join("run"));
            let code = exit_code(
                folder.path(),
                &mut run,
                ["", &answer, &output],
                &index.to_string(),
            );
            assert_eq!(code, expected, "{comparison:?} {answer:?} {output:?}");
            accepted += usize::from(code == 42);
        }
        assert!(
            (50..250).contains(&accepted),
            "{comparison:?} accepted {accepted}"
        );
    }
}

#[test]
fn a_standalone_checker_decides_as_the_built_in_one() {
    if !have("g++") {
        return;
    }
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for builtin in reference::ALL {
        let Some(check) = builtin.check else { continue };
        let folder = compiled(builtin.standalone_check.unwrap());
        let mut accepted = 0;
        for _ in 0..400 {
            let most = *[3, 40, 100_000].choose(&mut random).unwrap();
            let (n, k) = (
                random.random_range(0..=most.min(300)),
                random.random_range(0..=most),
            );
            let input = format!("{n} {k}\n");
            let mut output = String::from_utf8((builtin.plain)(input.as_bytes()).unwrap()).unwrap();
            let at = random.random_range(0..output.len());
            match random.random_range(0..4) {
                0 => _ = output.remove(at),
                1 => output.insert(
                    at,
                    *[' ', '\n', '\r', '\x0b', '0', '1', '+']
                        .choose(&mut random)
                        .unwrap(),
                ),
                2 if n <= k && k < 50 => {
                    let walk: Vec<String> = (n..=k).map(|it: u32| it.to_string()).collect();
                    output = format!("{}\n{}", k - n, walk.join(" "));
                }
                _ => output += ["", "\n \n", "0"].choose(&mut random).unwrap(),
            }
            let is_right = check(input.as_bytes(), output.as_bytes()).unwrap().is_ok();
            let mut run = Command::new(folder.path().join("run"));
            let code = exit_code(folder.path(), &mut run, [&input, "", &output], "");
            assert_eq!(code, if is_right { 42 } else { 43 }, "{input:?} {output:?}");
            accepted += usize::from(is_right);
        }
        assert!((50..350).contains(&accepted), "accepted {accepted}");
    }
}

fn part(language: &str, text: &str, protocol: Protocol) -> Part {
    let languages = Languages::load(Some(Path::new("/dev/null"))).unwrap();
    Part {
        dialect: None,
        name: "checker".into(),
        source: Source::from_text(languages.named(language).unwrap(), "check", text),
        protocol,
        is_interactor: false,
    }
}

#[test]
fn the_adapter_keeps_verdicts_scores_and_faults_apart() {
    // The checker obeys the output that it is given.
    let adapted = |protocol, text| {
        let mut part = part("scripts", "", protocol);
        part.source.files = [("run".into(), format!("#!/bin/sh\n{text}").into())].into();
        let folder = written(&scripts::output_validator(&[part], None));
        succeeds(Command::new("bash").arg(folder.path().join("build")));
        folder
    };
    let testlib = adapted(Protocol::Testlib, ". \"$2\"");
    let cms = adapted(Protocol::Cms, ". \"$3\"");
    let scored = "full_points 4 partial_scores";
    for (folder, output, flags, expected, share) in [
        (&testlib, "echo ok 3 numbers >&2", "", 42, None),
        (&testlib, "echo 123456; echo 'wrong: 0' >&2", "", 42, None),
        (&testlib, "exit 1", "", 43, None),
        (&testlib, "exit 2", "", 43, None),
        (&testlib, "exit 3", "", 1, None),
        (&testlib, "exit 42", "", 1, None),
        (&testlib, "exit 43", "", 1, None),
        (&testlib, "kill -s KILL $$", "", 1, None),
        (
            &testlib,
            "echo 'Traceback (most recent call last):' >&2; exit 1",
            "",
            1,
            None,
        ),
        (&testlib, "echo 0.0", "", 1, None),
        (&testlib, "echo NO", "", 1, None),
        (&testlib, "echo ok; echo Case 2: Wrong Answer", "", 1, None),
        (&testlib, "echo points 1 >&2; exit 7", "", 1, None),
        (
            &testlib,
            "echo points 1 >&2; exit 7",
            "full_points 4",
            43,
            None,
        ),
        (
            &testlib,
            "echo points 1 >&2; exit 7",
            scored,
            42,
            Some("0.25\n"),
        ),
        (&testlib, "echo points 4.0 >&2; exit 7", scored, 42, None),
        (&testlib, "echo points 5 >&2; exit 7", scored, 1, None),
        (
            &testlib,
            "echo 'partially correct (50) half' >&2; exit 50",
            scored,
            42,
            Some("0.5\n"),
        ),
        (
            &testlib,
            "echo 'partially correct (0)' >&2",
            scored,
            43,
            None,
        ),
        (&cms, "echo 1.0", "", 42, None),
        (&cms, "echo 0", scored, 43, None),
        (&cms, "echo 0.5", "", 43, None),
        (&cms, "echo 0.5", scored, 42, Some("0.5\n")),
        (&cms, "echo nan", "", 1, None),
        (&cms, "echo 1.0; exit 1", "", 1, None),
    ] {
        let (folder, mut run) = (folder.path(), Command::new("bash"));
        assert_eq!(
            exit_code(folder, run.arg("run"), ["", "", output], flags),
            expected,
            "{output}"
        );
        let multiplier = folder.join("score_multiplier.txt");
        assert_eq!(
            fs::read_to_string(&multiplier).ok().as_deref(),
            share,
            "{output}"
        );
        _ = fs::remove_file(multiplier);
    }
}

#[test]
fn the_scripts_of_every_language_are_portable_and_pass_shellcheck() {
    if !have("shellcheck") {
        return;
    }
    let mut files = Vec::new();
    for language in Languages::load(Some(Path::new("/dev/null"))).unwrap().all() {
        let part = part(&language.id, "", Protocol::Testlib);
        assert_eq!(
            super::commands::unportable_name(&part.source),
            None,
            "{}",
            language.id
        );
        let all = [
            scripts::input_validator(&part, false),
            scripts::input_validator(&part, true),
            scripts::output_validator(&[part], Some(1.0)),
        ];
        for file in all.into_iter().flatten().filter(|file| file.executable) {
            files.push(File::plain(
                format!("{}-{}", language.id, files.len()),
                file.bytes,
            ));
        }
    }
    let folder = written(&files);
    let paths = files.iter().map(|file| &file.path);
    succeeds(Command::new("shellcheck").args(paths).current_dir(&folder));
}
