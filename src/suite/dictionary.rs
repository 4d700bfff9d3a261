//! Gathers the numbers and words of a problem from its reference's source and its samples.

use super::tools::ProblemTools;
use crate::engine::Syntax;
use crate::engine::tokens::{Kind, Token, tokens};
use crate::input::Dictionary;
use crate::problem::Tests;

pub fn dictionary(tools: &ProblemTools) -> Dictionary {
    let mut dictionary = Dictionary::default();
    if let Some((source, syntax)) = tools.reference_text() {
        add_literals(&mut dictionary, &source, syntax);
    }
    if let Tests::Planned(plan) = &tools.problem.tests {
        for sample in plan.pinned.iter().filter(|case| case.sample) {
            dictionary.add_sample(&sample.input);
        }
    }
    dictionary
}

/// Adds the numbers and strings of a program. Characters that it compares one after another, as in
/// `s[i] == 'o' && s[i+1] == 'k'`, make a word. A language of unknown syntax is read like C.
pub fn add_literals(dictionary: &mut Dictionary, source: &str, syntax: Option<Syntax>) {
    let mut spelt = Vec::new();
    for token in tokens(source, syntax.unwrap_or(Syntax::C)) {
        let inside = token.text.trim_matches(['"', '\'', '`']);
        match (token.kind, inside.as_bytes()) {
            (Kind::Number, _) => number(&token)
                .into_iter()
                .for_each(|it| dictionary.add_number(it)),
            (Kind::Text, &[letter]) => spelt.push(letter),
            (Kind::Text, _) => {
                let words = inside.split("\\n").flat_map(str::split_whitespace);
                for word in words.filter(|word| !word.contains(['%', '{', '\\'])) {
                    dictionary.add_word(word.as_bytes());
                }
            }
            (_, b";" | b"{" | b":" | b"||" | b"or" | b",") => {
                dictionary.add_word(&std::mem::take(&mut spelt));
            }
            _ => {}
        }
    }
    dictionary.add_word(&spelt);
}

/// Reads a whole number as languages write it: `1_000`, `1'000LL`, `1e9` or `0x3f`.
fn number(token: &Token) -> Option<i128> {
    let text = token.text.replace(['_', '\''], "").to_lowercase();
    if let Some(digits) = text.strip_prefix("0x") {
        return i128::from_str_radix(digits.trim_end_matches(['u', 'l']), 16).ok();
    }
    let digits = text.split(['u', 'l', 'i', 'f', 'n']).next()?;
    let whole = |number: f64| (number.fract() == 0.0).then_some(number as i128);
    digits.parse().ok().or_else(|| whole(digits.parse().ok()?))
}
