//! The words that give a name its type: `chars`, `matches` and `decimals`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::clause::Clause;
use crate::input::error::FormatError;
use crate::input::model::Kind;
use crate::input::parse::lex::unquote;
use crate::input::parse::syntax::{Ast, Call, Form};
use crate::input::pattern::{Alphabet, Automaton, Language};

/// Returns the names that are not integers.
pub fn declared_kinds<'a>(
    clauses: &'a [Clause<'a>],
) -> Result<BTreeMap<&'a str, Kind>, FormatError> {
    const MAX_DECLARATIONS: usize = 200;
    let mut kinds = BTreeMap::new();
    let mut declarations = 0;
    for clause in clauses {
        let Form::Call(call) = &clause.ast.form else {
            continue;
        };
        let (names, automaton, places) = match call.name {
            "chars" | "matches" => clause
                .string_pattern(call)
                .map(|(names, a)| (names, Some(a), 0))?,
            "decimals" => clause
                .places(call)
                .map(|(names, places)| (names, None, places))?,
            _ => continue,
        };
        for ast in names {
            let Form::Name(name) = ast.form else {
                return Err(clause.error(&ast.span, "expected a name"));
            };
            declarations += 1;
            if declarations > MAX_DECLARATIONS {
                return Err(clause.error(
                    &ast.span,
                    format!("more than {MAX_DECLARATIONS} types are declared"),
                ));
            }
            let text = |automaton: Result<Automaton, String>| {
                let language = automaton.and_then(Language::new);
                language
                    .map(|l| Kind::Text(Box::new(l)))
                    .map_err(|why| clause.bad_text(&clause.ast.span, why))
            };
            let kind = match (kinds.get(name), &automaton) {
                (None, None) => Kind::Number(places),
                (None, Some(automaton)) => text(Ok(automaton.clone()))?,
                (Some(&Kind::Number(earlier)), None) => Kind::Number(places.min(earlier)),
                (Some(Kind::Text(earlier)), Some(automaton)) => {
                    text(earlier.automaton.intersect(automaton))?
                }
                _ => {
                    return Err(clause.error(
                        &ast.span,
                        format!("`{name}` is both a string and a decimal"),
                    ));
                }
            };
            kinds.insert(name, kind);
        }
    }
    Ok(kinds)
}

impl Clause<'_> {
    /// Returns the names that a `chars` or `matches` declares, and the automaton of their strings.
    pub(super) fn string_pattern<'c>(
        &self,
        call: &'c Call<'c>,
    ) -> Result<(&'c [Ast<'c>], Automaton), FormatError> {
        let (
            [
                names @ ..,
                Ast {
                    form: Form::Quoted(text),
                    span,
                },
            ],
            None,
            2..,
        ) = (&call.arguments[..], &call.per, call.arguments.len())
        else {
            return Err(self.misused(
                call,
                if call.name == "chars" {
                    "s, \"a-z\""
                } else {
                    "s, \"[a-z]+\""
                },
            ));
        };
        let automaton = match call.name {
            "chars" => Alphabet::parse(&unquote(text)).map(Automaton::over),
            _ => Automaton::matching(text),
        };
        automaton
            .map(|automaton| (names, automaton))
            .map_err(|why| self.bad_text(span, why))
    }

    fn bad_text(&self, span: &Range<usize>, why: String) -> FormatError {
        let complex = why.contains("complex");
        let error = self.error(span, why);
        if complex {
            error.help("bound the length with `len(s)` rather than with `{...}`")
        } else {
            error
        }
    }

    pub(super) fn places<'c>(
        &self,
        call: &'c Call<'c>,
    ) -> Result<(&'c [Ast<'c>], u32), FormatError> {
        match (&call.arguments[..], &call.per) {
            (
                [
                    names @ ..,
                    Ast {
                        form: Form::Number(places, 0),
                        span,
                    },
                ],
                None,
            ) if !names.is_empty() => {
                let places = u32::try_from(*places).ok().filter(|&places| places <= 18);
                places
                    .map(|places| (names, places))
                    .ok_or_else(|| self.error(span, "the limit is 18 places"))
            }
            _ => Err(self.misused(call, "x, 3")),
        }
    }
}
