//! Runs the commands that the README and the tutorial show, and compares what they print.
//!
//! In a `console` block, `sh` runs each line that starts with `$ `. In the output shown under it any number
//! stands for any other, a line of `...` for any lines, and spacing does not count. A block marked
//! `file=NAME` is written to that file.

use std::fs;
use std::path::Path;

use crate::harness::{BINARY, Desk, Outcome, REPOSITORY, have};

/// The info string and the lines of each fenced block.
fn blocks(page: &str) -> Vec<(&str, Vec<&str>)> {
    let (mut lines, mut blocks) = (page.lines(), Vec::new());
    while let Some(info) = lines.find_map(|line| line.strip_prefix("```")) {
        blocks.push((
            info,
            lines.by_ref().take_while(|line| *line != "```").collect(),
        ));
    }
    blocks
}

/// The lines that say something, without spaces and with `#` for each number.
fn outline<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let outline = |line: &str| {
        let mut text = String::new();
        for word in line.split_whitespace() {
            let mut characters = word.chars().peekable();
            while let Some(character) = characters.next() {
                if character.is_ascii_digit() {
                    while characters
                        .next_if(|next| next.is_ascii_digit() || *next == '.')
                        .is_some()
                    {}
                    text.push('#');
                } else {
                    text.push(character);
                }
            }
        }
        text
    };
    lines
        .into_iter()
        .map(outline)
        .filter(|line| !line.is_empty())
        .collect()
}

fn fits(shown: &[String], printed: &[String]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line == "..." => {
            (0..=printed.len()).any(|skip| fits(rest, &printed[skip..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

/// Runs a script with `hideseek` on its `PATH`.
pub fn shell(desk: &Desk, script: &str) -> Outcome {
    let folder = Path::new(BINARY).parent().unwrap().display();
    let search = format!("{folder}:{}", std::env::var("PATH").unwrap());
    Outcome::of(desk.program("sh").args(["-c", script]).env("PATH", search))
}

fn follow(page: &str, desk: &Desk) {
    let text = fs::read_to_string(Path::new(REPOSITORY).join(page)).unwrap();
    let mut commands = 0;
    for (info, lines) in blocks(&text) {
        if let Some(name) = info
            .split_whitespace()
            .find_map(|word| word.strip_prefix("file="))
        {
            desk.write(name, lines.join("\n") + "\n");
        } else if info == "console" {
            for step in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
                let command = step[0]
                    .strip_prefix("$ ")
                    .expect("a console block starts with a command");
                let printed = shell(desk, &format!("exec 2>&1\n{command}")).stdout;
                assert!(
                    fits(
                        &outline(step[1..].iter().copied()),
                        &outline(printed.lines())
                    ),
                    "{page} shows\n{}\n\nbut it prints\n{printed}",
                    step.join("\n")
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 0, "{page} shows no command");
}

#[test]
fn numbers_spacing_and_dots_are_the_only_wildcards() {
    let matches =
        |shown: &str, printed: &str| fits(&outline(shown.lines()), &outline(printed.lines()));
    assert!(matches(
        "AC  0.7 ms\n...\nend",
        "AC 12 ms\n\nmore\nlines\nend"
    ));
    assert!(matches("first\n...", "first"));
    assert!(!matches("AC 1 ms", "WA 1 ms"));
    assert!(!matches("first", "first\nsecond"));
}

#[test]
fn the_tutorial_is_true() {
    follow("docs/tutorial.md", &Desk::new());
}

#[test]
fn the_readme_is_true() {
    if have(&["g++", "python3", "rustc"]) {
        let desk = Desk::new();
        let folders = ["problems", "examples"].map(|name| Path::new(REPOSITORY).join(name));
        Outcome::of(desk.program("cp").arg("-R").args(folders).arg(".")).exits(0);
        follow("README.md", &desk);
    }
}
