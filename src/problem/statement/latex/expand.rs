//! What TeX does before it sets anything, in text and formulas alike: it drops comments and expands macros.

use std::collections::HashMap;

use super::scan::Scanner;
use crate::sources::Constants;

/// A few macros can multiply each other without bound. Beyond this many bytes they stay as they are written.
const MOST_EXPANDED: usize = 1 << 20;

/// Macros with arguments stay as they are written.
pub fn expanded(latex: &str, constants: &Constants) -> String {
    let mut macros = HashMap::new();
    let (mut scanner, mut text) = (Scanner { rest: latex }, String::new());
    // The name of the macro that is being defined, where its text begins, and how much is left after it.
    let mut open: Option<(&str, usize, usize)> = None;
    let mut room = MOST_EXPANDED;
    loop {
        if let Some((name, start, _)) = open.take_if(|(.., after)| scanner.rest.len() <= *after) {
            let body = text.split_off(start);
            macros.insert(name, Scanner { rest: &body }.argument().to_owned());
        }
        let start = scanner.rest;
        let replacement = match scanner.character() {
            None => return text,
            Some('%') => {
                scanner.until("\n");
                // A blank line after a comment still ends the paragraph.
                Some(if scanner.rest.starts_with('\n') {
                    "\n"
                } else {
                    ""
                })
            }
            Some('\\') => match scanner.command() {
                "newcommand" | "renewcommand" | "providecommand" | "def" if open.is_none() => {
                    scanner.skip("*");
                    let name = scanner.argument().trim_start_matches('\\');
                    let has_arguments = !scanner.rest.trim_start().starts_with('{');
                    let mut ahead = Scanner { rest: scanner.rest };
                    ahead.until("{");
                    ahead.until_outer("}");
                    match has_arguments {
                        true => scanner = ahead,
                        false => open = Some((name, text.len(), ahead.rest.len())),
                    }
                    Some("")
                }
                "iffalse" => skipped(&mut scanner, r"\fi"),
                "begin" if scanner.skip("{comment}") => skipped(&mut scanner, r"\end{comment}"),
                "begin" if scanner.skip("{verbatim}") => kept(&mut scanner, r"\end{verbatim}"),
                "begin" if scanner.skip("{lstlisting}") => kept(&mut scanner, r"\end{lstlisting}"),
                "verb" => {
                    (scanner.character()).and_then(|end| kept(&mut scanner, &end.to_string()))
                }
                "url" | "href" => kept(&mut scanner, "}"),
                "constant" => constants.0.get(scanner.argument()).map(String::as_str),
                name => macros.get(name).map(String::as_str),
            },
            Some(_) => None,
        };
        match replacement.filter(|it| it.len() <= room) {
            Some(replacement) => {
                room -= replacement.len();
                text += replacement;
            }
            None => text += &start[..start.len() - scanner.rest.len()],
        }
    }
}

fn skipped(scanner: &mut Scanner, end: &str) -> Option<&'static str> {
    scanner.until(end);
    Some("")
}

fn kept(scanner: &mut Scanner, end: &str) -> Option<&'static str> {
    scanner.until(end);
    None
}
