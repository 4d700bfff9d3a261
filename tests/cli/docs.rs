//! Runs the commands that the README and the tutorials show, and compares what they print.
//!
//! In a `console` block, `sh` runs each line that starts with `$ `. In the output shown under it
//! a time, a size or a ratio stands for any other, a line of `...` for any lines, and spacing does
//! not count. A block marked `file=NAME` is written to that file.

use std::fs;
use std::path::Path;

use crate::harness::{BINARY, Desk, Outcome, REPOSITORY, have, have_isolation};
use crate::served::Served;

/// The info string and the lines of each fenced block.
pub fn blocks(page: &str) -> Vec<(&str, Vec<&str>)> {
    let (mut lines, mut blocks) = (page.lines(), Vec::new());
    while let Some(info) = lines.find_map(|line| line.strip_prefix("```")) {
        blocks.push((
            info,
            lines.by_ref().take_while(|line| *line != "```").collect(),
        ));
    }
    blocks
}

/// What a number followed by this word measures, if it differs from run to run.
fn measurement(unit: &str) -> Option<&'static str> {
    match unit.trim_end_matches([',', ')']) {
        "ms" | "s" => Some("<time>"),
        "B" | "KB" | "MB" | "GB" => Some("<size>"),
        _ => None,
    }
}

/// The lines that say something, without spaces and with a placeholder for each measurement.
fn outline<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let outline = |line: &str| {
        let mut text = String::new();
        let mut words = line.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let unit = words.peek().and_then(|next| measurement(next));
            match unit.filter(|_| word.parse::<f64>().is_ok()) {
                Some(placeholder) => {
                    words.next();
                    text += placeholder;
                }
                None if word.len() > '×'.len_utf8() && word.ends_with('×') => text += "<ratio>",
                None => text += word,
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
                let is_reuse_note = |line: &&str| line.starts_with("note: reused");
                let shows_reuse = step.iter().any(is_reuse_note);
                let compared = printed
                    .lines()
                    .filter(|line| shows_reuse || !is_reuse_note(line));
                assert!(
                    fits(&outline(step[1..].iter().copied()), &outline(compared)),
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
fn measurements_spacing_and_dots_are_the_only_wildcards() {
    let matches =
        |shown: &str, printed: &str| fits(&outline(shown.lines()), &outline(printed.lines()));
    assert!(matches(
        "AC  0.7 ms\n...\nend",
        "AC 12 ms\n\nmore\nlines\nend"
    ));
    assert!(matches("first\n...", "first"));
    assert!(matches("900 KB 12× under", "1.5 MB 3.1× under"));
    assert!(!matches("67 of 83 passed", "66 of 83 passed"));
    assert!(!matches("AC 1 ms", "WA 1 ms"));
    assert!(!matches("first", "first\nsecond"));
}

#[test]
fn the_page_on_guessing_is_true() {
    follow("docs/stress.md", &Desk::new());
}

#[test]
fn the_page_on_classes_is_true() {
    if have(&["python3"]) && have_isolation() {
        follow("docs/classes.md", &Desk::new());
    }
}

#[test]
fn the_page_on_exercises_is_true() {
    if have(&["python3"]) {
        follow("docs/exercises.md", &Desk::new());
    }
}

#[test]
fn the_page_on_data_sets_is_true() {
    if have(&["python3"]) {
        follow("docs/bulk.md", &Desk::new());
    }
}

#[test]
fn the_tutorial_is_true() {
    if !have(&["g++"]) || !have_isolation() {
        return;
    }
    let desk = Desk::new();
    follow("docs/tutorial.md", &desk);
    assert!(desk.read("booklet.html").contains("Best trade"));
    let page = fs::read_to_string(Path::new(REPOSITORY).join("docs/tutorial.md")).unwrap();
    let operands = page
        .lines()
        .find_map(|it| it.strip_prefix("hideseek serve "));
    let judge = Served::start(&desk, operands.unwrap());
    judge.get("/").says("Best trade").says("Sum of an array");
}

#[test]
fn the_first_five_minutes_are_true() {
    follow("docs/first-five-minutes.md", &Desk::new());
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
