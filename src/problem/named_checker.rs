//! The checkers that are chosen by a word.

use super::model::ProgramFile;
use crate::check::{Checker, Comparison, Matcher, Tolerance};
use crate::reference;

/// A named checker or `float=1e-6`, as a flag or a request spells it.
pub fn checker_by_word(word: &str) -> Option<Checker<ProgramFile>> {
    let tolerance = match word.strip_prefix("float") {
        Some("") => Some(1e-6),
        rest => rest.and_then(|rest| rest.strip_prefix(['=', ':'])?.parse().ok()),
    };
    let float = tolerance.filter(|tolerance| (0.0..f64::INFINITY).contains(tolerance));
    named_checker(word).or(float.map(|it| Checker::Compare(Comparison::float(it))))
}

/// A checker that has a name.
pub fn named_checker(name: &str) -> Option<Checker<ProgramFile>> {
    Some(match name {
        "lines" => Checker::Compare(Comparison::Lines),
        "tokens" => Checker::Compare(Comparison::TOKENS),
        "words" => Checker::Compare(Comparison::WORDS),
        "exact" => Checker::Compare(Comparison::Exact),
        "contains" => Checker::Match(Matcher::Contains),
        "regex" => Checker::Match(Matcher::Regex),
        "json" => Checker::Match(Matcher::Json(Tolerance::None)),
        _ => {
            let builtin = reference::find(name.strip_prefix("builtin:")?)?;
            match builtin.check {
                Some(check) => Checker::Builtin(check, builtin.standalone_check),
                None => Checker::Compare(Comparison::Lines),
            }
        }
    })
}
