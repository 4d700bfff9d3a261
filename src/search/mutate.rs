//! Small changes to a source that resemble real mistakes. They work on tokens, so some will not compile.

use std::ops::Range;

use crate::engine::Syntax;
use crate::engine::tokens::{Kind, Token, tokens};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mutation {
    pub span: Range<usize>,
    pub replacement: String,
}

impl Mutation {
    pub fn apply(&self, source: &str) -> String {
        [
            &source[..self.span.start],
            &self.replacement,
            &source[self.span.end..],
        ]
        .concat()
    }
}

/// Each is tried in both directions.
const SWAPS: &[(&str, &str)] = &[
    ("<", "<="),
    (">", ">="),
    ("==", "!="),
    ("===", "!=="),
    ("+", "-"),
    ("+=", "-="),
    ("++", "--"),
    ("&&", "||"),
    ("and", "or"),
    ("..", "..="),
    ("min", "max"),
    ("true", "false"),
    ("True", "False"),
    ("break", "continue"),
    ("push_front", "push_back"),
    ("appendleft", "append"),
];

const ONE_WAY: &[(&str, &str)] = &[
    ("*", "+"),
    ("/", "*"),
    ("//", "*"),
    ("%", "/"),
    ("+=", "="),
    ("int64_t", "int32_t"),
    ("uint64_t", "uint32_t"),
    ("double", "float"),
    ("i64", "i32"),
    ("u64", "u32"),
    ("i32", "i16"),
    ("u32", "u16"),
    ("f64", "f32"),
];

pub fn mutations(source: &str, syntax: Syntax) -> Vec<Mutation> {
    let tokens = tokens(source, syntax);
    let brackets = type_brackets(&tokens, syntax);
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
        let mut replace = |through: usize, replacement: &str| {
            found.push(Mutation {
                span: token.start..tokens[through].end(),
                replacement: replacement.into(),
            });
        };
        let after_value =
            at > 0 && (tokens[at - 1].kind != Kind::Symbol || [")", "]"].contains(&text(at - 1)));
        // Otherwise these are a sign, a pointer or a closure.
        if brackets.contains(&at)
            || (!after_value && ["*", "+", "-", "||", "&&"].contains(&token.text))
        {
            continue;
        }
        let swapped = SWAPS
            .iter()
            .flat_map(|&(a, b)| [(a, b), (b, a)])
            .chain(ONE_WAY.iter().copied());
        swapped
            .filter(|(from, _)| *from == token.text)
            .for_each(|(_, to)| replace(at, to));
        match (syntax, token.text, text(at + 1)) {
            (Syntax::C, "long", "long") => replace(at + 1, "int"),
            (Syntax::Java, "long", _) => replace(at, "int"),
            // Not a function's type, and not a local counter's: a narrow array is the usual mistake.
            (Syntax::C | Syntax::Java, "int", _) if text(at + 2) == "[" || text(at + 1) == ">" => {
                replace(at, "short")
            }
            _ => {}
        }
        if let (Kind::Number, Ok(value)) = (
            token.kind,
            token.text.replace(['_', '\''], "").parse::<u64>(),
        ) {
            let neighbours = [
                value.checked_add(1),
                value.checked_sub(1),
                (value >= 100).then_some(value / 2),
            ];
            neighbours
                .into_iter()
                .flatten()
                .for_each(|other| replace(at, &other.to_string()));
        }
        found.extend(dropped_conditions(source, &tokens, at, syntax));
    }
    found
}

/// The positions of `<` and `>` that enclose types.
fn type_brackets(tokens: &[Token], syntax: Syntax) -> Vec<usize> {
    let mut brackets = Vec::new();
    let in_type = |token: &Token| {
        token.kind != Kind::Symbol
            || ["<", ">", ">>", ",", "::", "(", ")", "&", "*", "[", "]"].contains(&token.text)
    };
    for open in (0..tokens.len()).filter(|&at| {
        tokens[at].text == "<" && !matches!(syntax, Syntax::Python | Syntax::JavaScript)
    }) {
        let close = (open + 1..tokens.len())
            .take(24)
            .take_while(|&at| in_type(&tokens[at]))
            .find(|&at| tokens[at].text.starts_with('>'));
        let balanced = |close: &usize| {
            tokens[open..*close].iter().try_fold(0, |depth, token| {
                Some(depth + nesting(token)).filter(|&it| it >= 0)
            }) == Some(0)
        };
        brackets.extend(
            close
                .filter(balanced)
                .into_iter()
                .flat_map(|close| [open, close]),
        );
    }
    brackets
}

fn nesting(token: &Token) -> i32 {
    match token.text {
        "(" | "[" => 1,
        ")" | "]" => -1,
        _ => 0,
    }
}

/// At `&&` or `||`, each operand dropped; at `if`, the whole condition.
fn dropped_conditions(source: &str, tokens: &[Token], at: usize, syntax: Syntax) -> Vec<Mutation> {
    let joins = |text: &str| ["&&", "||", "and", "or"].contains(&text);
    let ends = |text: &str| {
        [
            "if", "elif", "else", "while", "return", "=", ",", ";", ":", "?", "{", "}", "=>",
        ]
        .contains(&text)
    };
    // The furthest token that belongs to the operand beside `at`, walking one way.
    let extent = |forwards: bool, whole: bool| {
        let order: Vec<usize> = if forwards {
            (at + 1..tokens.len()).take(200).collect()
        } else {
            (0..at).rev().take(200).collect()
        };
        let mut depth = 0;
        let within = |&index: &usize| {
            let token = &tokens[index];
            let gap = if forwards {
                tokens[index - 1].end()..token.start
            } else {
                token.end()..tokens[index + 1].start
            };
            let outside = depth == 0
                && (ends(token.text)
                    || (joins(token.text) && !whole)
                    || (syntax == Syntax::Python && source[gap].contains('\n')));
            depth += if forwards {
                nesting(token)
            } else {
                -nesting(token)
            };
            !outside && depth >= 0
        };
        order.into_iter().take_while(within).last()
    };
    let token = &tokens[at];
    let cut = |span: Range<usize>, replacement: &str| Mutation {
        span,
        replacement: replacement.into(),
    };
    if joins(token.text) {
        let left = extent(false, false).map(|first| cut(tokens[first].start..token.end(), ""));
        return left
            .into_iter()
            .chain(extent(true, false).map(|last| cut(token.start..tokens[last].end(), "")))
            .collect();
    }
    let Some(next) = tokens
        .get(at + 1)
        .filter(|_| ["if", "elif"].contains(&token.text))
    else {
        return Vec::new();
    };
    let (last, constants) = match syntax {
        Syntax::Python => (extent(true, true), ["True", "False"]),
        Syntax::Rust => (extent(true, true), ["true", "false"]),
        _ => {
            let mut depth = 0;
            let closes = |index: &usize| {
                depth += nesting(&tokens[*index]);
                depth == 0
            };
            (
                (at + 1..tokens.len()).find(closes),
                if syntax == Syntax::C {
                    ["(1)", "(0)"]
                } else {
                    ["(true)", "(false)"]
                },
            )
        }
    };
    last.into_iter()
        .flat_map(|last| constants.map(|constant| cut(next.start..tokens[last].end(), constant)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mutants(source: &str, syntax: Syntax) -> Vec<String> {
        mutations(source, syntax)
            .iter()
            .map(|mutation| mutation.apply(source))
            .collect()
    }

    #[test]
    fn a_condition_is_bent_and_dropped() {
        let made = mutants("if (x < n && ok(x)) y = 0;", Syntax::C);
        for mutant in [
            "if (1) y = 0;",
            "if (x <= n && ok(x)) y = 0;",
            "if ( ok(x)) y = 0;",
            "if (x < n ) y = 0;",
            "if (x < n && ok(x)) y = 1;",
        ] {
            assert!(
                made.iter().any(|made| made == mutant),
                "{mutant} is not among {made:?}"
            );
        }
        let made = mutants("ok = a or b\nif c:\n  pass", Syntax::Python);
        assert!(
            made.contains(&"ok = a \nif c:\n  pass".into())
                && made.contains(&"ok = a or b\nif False:\n  pass".into()),
            "{made:?}"
        );
    }

    #[test]
    fn types_are_narrowed_and_their_brackets_left_alone() {
        assert_eq!(
            mutants("vector<long long> v; // a < b", Syntax::C),
            ["vector<int> v; // a < b"]
        );
        assert_eq!(
            mutants("let v: Vec<i64> = \"1 < 2\";", Syntax::Rust),
            ["let v: Vec<i32> = \"1 < 2\";"]
        );
    }
}
