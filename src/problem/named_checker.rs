//! The checkers that are chosen by a word.

use super::model::ProgramFile;
use crate::check::{Checker, Comparison, Matcher, Tolerance};
use crate::reference;

/// A checker that has a name, in a spec or after `--checker`.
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
