//! Takes out of a guess the bounds that the user's own rules state.

use std::collections::HashSet;

use crate::input::arithmetic::Op;
use crate::input::error::FormatPart;
use crate::input::syntax::{self, Ast, Form, MAX_CONSTRAINT_TOKENS, Tokens};

/// What a rule says of a term such as `n` or `len(s)`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Aspect {
    Lower,
    Upper,
    Letters,
    Decimals,
}

type Stated = HashSet<(String, Aspect)>;

/// Returns what is left of the `guessed` constraints beside `rules`.
pub fn unreplaced(guessed: &[String], rules: &[String]) -> Vec<String> {
    let given: Stated = rules.iter().flat_map(|rule| stated_by(rule)).collect();
    let has = |term: &str, aspect| given.contains(&(term.to_owned(), aspect));
    let is_number = |word: &str| word.parse::<u64>().is_ok();
    let rest = |rule: &String| match rule.split(' ').collect::<Vec<_>>()[..] {
        [low, above @ ("<" | "<="), term, below, high] => {
            match (has(term, Aspect::Lower), has(term, Aspect::Upper)) {
                (false, false) => Some(rule.clone()),
                (false, true) => Some(format!("{low} {above} {term}")),
                (true, false) => Some(format!("{term} {below} {high}")),
                (true, true) => None,
            }
        }
        [term, "==", length] if is_number(length) && has(term, Aspect::Upper) => {
            (!has(term, Aspect::Lower)).then(|| format!("1 <= {term}"))
        }
        [total, "<=", most] if is_number(most) && has(total, Aspect::Upper) => None,
        [_, "<" | "<=" | "==" | "!=", _] => Some(rule.clone()),
        _ => stated_by(rule).is_disjoint(&given).then(|| rule.clone()),
    };
    guessed.iter().filter_map(rest).collect()
}

/// Returns the upper half of a guessed constraint, if that is a number.
pub fn ceiling(guessed: &str) -> Option<String> {
    match guessed.split(' ').collect::<Vec<_>>()[..] {
        [.., term, "<=", high] if high.starts_with(|it: char| it.is_ascii_digit()) => {
            Some(format!("{term} <= {high}"))
        }
        _ => None,
    }
}

/// A rule that does not parse states nothing here, and is refused with the whole format.
fn stated_by(rule: &str) -> Stated {
    let mut stated = Stated::new();
    if let Ok(mut tokens) = Tokens::new(FormatPart::Constraint(0), rule, MAX_CONSTRAINT_TOKENS)
        && let Ok(tree) = syntax::constraint(&mut tokens)
    {
        collect(&tree, &mut stated);
    }
    stated
}

fn collect(tree: &Ast, stated: &mut Stated) {
    match &tree.form {
        Form::Where(rule, _) => collect(rule, stated),
        Form::Bin(Op::And, left, right) => {
            collect(left, stated);
            collect(right, stated);
        }
        Form::Call(call) => {
            let aspect = match call.name {
                "chars" | "matches" => Aspect::Letters,
                "decimals" => Aspect::Decimals,
                _ => return,
            };
            stated.extend(call.arguments.first().and_then(term).map(|it| (it, aspect)));
        }
        Form::Chain(lists, signs) => {
            for (pair, sign) in lists.windows(2).zip(signs) {
                let mut below = |small: &[Ast], large: &[Ast]| {
                    small.iter().for_each(|it| bound_above(it, stated));
                    // `k <= n` is about `k`, and leaves the least `n` as it is.
                    if small.iter().all(|it| is_constant(&mut it.clone())) {
                        stated.extend(large.iter().filter_map(term).map(|it| (it, Aspect::Lower)));
                    }
                };
                if matches!(*sign, "<" | "<=" | "==") {
                    below(&pair[0], &pair[1]);
                }
                if matches!(*sign, ">" | ">=")
                    || (*sign == "==" && pair[1].iter().all(|it| is_constant(&mut it.clone())))
                {
                    below(&pair[1], &pair[0]);
                }
            }
        }
        _ => {}
    }
}

fn bound_above(tree: &Ast, stated: &mut Stated) {
    stated.extend(term(tree).map(|it| (it, Aspect::Upper)));
    let magnitude = match &tree.form {
        Form::Bars(inner) => term(inner),
        Form::Call(call) if call.name == "abs" => call.arguments.first().and_then(term),
        _ => None,
    };
    if let Some(name) = magnitude {
        stated.extend([(name.clone(), Aspect::Lower), (name, Aspect::Upper)]);
    }
}

/// Spells a term as a guess does.
fn term(tree: &Ast) -> Option<String> {
    match &tree.form {
        Form::Name(name) | Form::Lowered(name, _) => Some(name.split('_').next()?.into()),
        Form::Subscript(base, _) => term(base),
        Form::Bars(inner) => Some(format!("len({})", term(inner)?)),
        Form::Call(call) => Some(format!("{}({})", call.name, term(call.arguments.first()?)?)),
        _ => None,
    }
}

fn is_constant(tree: &mut Ast) -> bool {
    !matches!(tree.form, Form::Name(_) | Form::Lowered(..))
        && tree.children().into_iter().all(is_constant)
}
