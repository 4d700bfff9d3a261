//! Reads what compilers, sanitizers and runtimes print about a fault: what went wrong, and on which of the user's lines.

use super::file_names::is_in_path;
use crate::text;

const TRACEBACK: &str = "Traceback (most recent call last):";
const UNDEFINED: &str = ": runtime error: ";
const ADDRESS: &str = "AddressSanitizer: ";
const THROWN: &str = "terminate called after throwing an instance of ";
const JAVA: &str = "Exception in thread \"";
const WARNING: &str = ": warning: ";
const PANIC: &str = " panicked at ";

/// What the failed checks of libstdc++ mean, by a part of their condition or message.
const ASSERTIONS: [(&str, &str); 6] = [
    ("out-of-bounds index", "index out of bounds"),
    ("an empty container", "the container is empty"),
    ("dereference a past-the-end", "read at a container's end()"),
    ("< this->size()", "index out of bounds"),
    ("<= size()", "index out of bounds"),
    ("empty()", "the container is empty"),
];

/// One line such as `a.cpp:14: signed overflow in 2147483647 + 1`. `files` are the user's own.
pub fn finding(stderr: &[u8], files: &[String]) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr);
    let lines: Vec<&str> = stderr.lines().collect();
    let found = match lines.iter().rposition(|line| line.contains(TRACEBACK)) {
        Some(start) => in_traceback(&lines[start..], files)?,
        None => {
            let start = (0..lines.len()).find(|&at| cause(&lines[at..]).is_some())?;
            in_report(&lines[start..], files)?
        }
    };
    Some(text::visible(found.as_bytes(), 300))
}

/// The lines of a compiler's warnings that hold one of `signs`.
pub fn telling_warnings(printed: &[u8], signs: &[String]) -> String {
    let tells =
        |line: &&str| line.contains(WARNING) && signs.iter().any(|sign| line.contains(sign));
    let printed = String::from_utf8_lossy(printed);
    printed.split_inclusive('\n').filter(tells).collect()
}

/// The first of such warnings that is about one of the user's own `files`.
pub fn first_warning(warnings: &[u8], files: &[String]) -> Option<String> {
    String::from_utf8_lossy(warnings).lines().find_map(|line| {
        let (head, said) = line.split_once(WARNING)?;
        let said = said.rsplit_once(" [-W").map_or(said, |(said, _)| said);
        let found = format!("{}: the compiler warns: {said}", place(head, files)?);
        Some(text::visible(found.as_bytes(), 300))
    })
}

/// The few lines of standard error that say most, with `…` wherever some are left out. A report that
/// names its cause first is shown from its head, and anything else by its tail.
pub fn stderr_excerpt(stderr: &[u8], count: usize, width: usize) -> String {
    let lines: Vec<&[u8]> = stderr
        .trim_ascii_end()
        .split(|&byte| byte == b'\n')
        .collect();
    let texts: Vec<_> = lines
        .iter()
        .map(|line| String::from_utf8_lossy(line))
        .collect();
    let texts: Vec<&str> = texts.iter().map(|line| &**line).collect();
    let tail = lines.len().saturating_sub(count);
    let head = (0..tail).find(|&at| cause(&texts[at..]).is_some());
    let start = head.unwrap_or(tail);
    let mark = if start > 0 { "…\n" } else { "" };
    mark.to_owned() + &text::visible_lines(&lines[start..].join(&b'\n'), count, width)
}

/// Python lists the innermost call last, and then the exception.
fn in_traceback(lines: &[&str], files: &[String]) -> Option<String> {
    let (at, place) = lines
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, line)| line.starts_with("  File "))
        .find_map(|(at, line)| Some((at, place(line, files)?)))?;
    let exception = lines[at..].iter().find(|line| !line.starts_with(' '))?;
    Some(format!("{place}: {exception}"))
}

/// Every other report names its cause, and then lists the calls from the innermost.
fn in_report(lines: &[&str], files: &[String]) -> Option<String> {
    let cause = cause(lines)?;
    match lines.iter().find_map(|line| place(line, files)) {
        Some(place) => Some(format!("{place}: {cause}")),
        // A sanitizer's word is worth having even where it could not name the line.
        None => lines
            .iter()
            .any(|line| line.contains("Sanitizer"))
            .then_some(cause),
    }
}

/// `FILE:LINE`, if the line names a place in one of `files`.
fn place(line: &str, files: &[String]) -> Option<String> {
    let in_file = |file: &String| {
        line.match_indices(file.as_str()).find_map(|(at, _)| {
            let after = &line[at + file.len()..];
            let after = after
                .strip_prefix(':')
                .or(after.strip_prefix("\", line "))?;
            let number = after.split(|c: char| !c.is_ascii_digit()).next()?;
            let is_whole = !line[..at].bytes().next_back().is_some_and(is_in_path);
            (is_whole && !number.is_empty()).then(|| format!("{file}:{number}"))
        })
    };
    files.iter().find_map(in_file)
}

/// What went wrong, if a report begins with the first of these lines.
fn cause(lines: &[&str]) -> Option<String> {
    let (line, next) = (*lines.first()?, lines.get(1).copied().unwrap_or_default());
    let after = |sign: &str| line.split_once(sign).map(|(_, rest)| rest);
    if let Some(said) = after(UNDEFINED) {
        Some(undefined_behaviour(said))
    } else if let Some(said) = after(ADDRESS) {
        Some(bad_access(said, next))
    } else if let Some(condition) = after(": Assertion ").and_then(|it| it.strip_suffix(" failed."))
    {
        Some(failed_assertion(condition))
    } else if let Some(said) = line.strip_prefix("Error: attempt to ") {
        let known = ASSERTIONS.iter().find(|(part, _)| said.contains(part));
        Some(known.map_or_else(
            || format!("attempt to {said}"),
            |(_, meaning)| (*meaning).into(),
        ))
    } else if let Some(exception) = after(THROWN) {
        let said = next.trim().strip_prefix("what():").unwrap_or_default();
        let text = format!("uncaught {}: {}", exception.trim_matches('\''), said.trim());
        Some(text.trim_end_matches([':', ' ']).into())
    } else if let Some(said) = after(PANIC).filter(|_| line.contains("thread '")) {
        // Before Rust 1.73 the message came first, in quotes.
        let quoted = said.strip_prefix('\'').and_then(|it| it.rsplit_once("', "));
        Some(quoted.map_or(next, |(message, _)| message).into())
    } else if let Some((_thread, exception)) = after(JAVA).and_then(|it| it.split_once("\" ")) {
        Some(exception.trim_start_matches("java.lang.").into())
    } else if let Some(said) = line.strip_prefix("panic: ") {
        Some(said.into())
    } else {
        let names_error = line
            .split(':')
            .next()
            .is_some_and(|it| it.ends_with("Error"));
        (names_error && next.starts_with("    at ")).then(|| line.into())
    }
}

fn undefined_behaviour(said: &str) -> String {
    let sum = said
        .strip_prefix("signed integer overflow: ")
        .and_then(|rest| rest.split_once(" cannot be represented"));
    match sum {
        Some((sum, _)) => format!("signed overflow in {sum}"),
        None if said.contains("with insufficient space") => "access out of bounds".into(),
        None => said.into(),
    }
}

fn bad_access(said: &str, next: &str) -> String {
    let access = match next.split(' ').next() {
        Some("READ") => "read",
        Some("WRITE") => "write",
        _ => "access",
    };
    match said.split(' ').next().unwrap_or(said).trim_end_matches(':') {
        "SEGV" | "BUS" => "invalid memory access".into(),
        "ABRT" => "aborted".into(),
        "FPE" => "arithmetic error, such as division by zero".into(),
        "ILL" => "illegal instruction".into(),
        "heap-use-after-free" => format!("{access} of freed memory"),
        kind if kind.contains("buffer-") => format!("{access} out of bounds ({kind})"),
        // The addresses that follow differ from run to run.
        _ => {
            let words = said
                .split(' ')
                .take_while(|word| *word != "on" && !word.contains("0x"));
            words.collect::<Vec<_>>().join(" ")
        }
    }
}

/// libstdc++ puts the condition between two apostrophes, and C's `assert` begins it with a backtick.
fn failed_assertion(quoted: &str) -> String {
    let condition = quoted.strip_prefix(['\'', '`']).unwrap_or(quoted);
    let condition = condition.strip_suffix('\'').unwrap_or(condition);
    let is_librarys = quoted.starts_with('\'');
    match ASSERTIONS
        .iter()
        .find(|(sign, _)| is_librarys && condition.contains(sign))
    {
        Some((_, meaning)) => format!("{meaning} (the library asserts {condition})"),
        None => format!("failed assertion {condition}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_names_the_users_innermost_line() {
        let files = ["a.x".to_owned()];
        for (stderr, expected) in [
            (
                "a.x:1: my note\n/usr/n.h:9:2: runtime error: division by zero\n #0 /usr/data.x:9\n #1 a.x:7\n #2 a.x:8",
                Some("a.x:7: division by zero"),
            ),
            (
                "==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x1\nREAD of size 4\n #0 (main+0x1)",
                Some("read of freed memory"),
            ),
            (
                "terminate called after throwing an instance of 'std::out_of_range'\n  what():  stoi\n #5 a.x:3",
                Some("a.x:3: uncaught std::out_of_range: stoi"),
            ),
            (
                "main: a.x:5: main: Assertion `!q.empty()' failed.",
                Some("a.x:5: failed assertion !q.empty()"),
            ),
            ("thread 'main' panicked at 'no', a.x:2:5", Some("a.x:2: no")),
            ("panic: no\n\nmain.main()\n\ta.x:6 +0x1d", Some("a.x:6: no")),
            (
                "TypeError: no\n    at f (a.x:4:1)",
                Some("a.x:4: TypeError: no"),
            ),
            ("a.x:3: just a note", None),
            ("", None),
        ] {
            assert_eq!(finding(stderr.as_bytes(), &files).as_deref(), expected);
        }
    }

    #[test]
    fn stderr_is_cut_at_its_useful_end() {
        let cut = |stderr: &str| stderr_excerpt(stderr.as_bytes(), 2, 80);
        assert_eq!(cut("1\n2\n"), "1\n2");
        assert_eq!(cut("1\n2\n3\n"), "…\n2\n3");
        assert_eq!(
            cut("1\nException in thread \"main\" E\n2\n3\n"),
            "…\nException in thread \"main\" E\n2\n…"
        );
    }
}
