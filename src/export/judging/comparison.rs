//! A built-in comparison as a program of its own.

use crate::check::{Comparison, LineBreaks};

/// The text of a C++ output validator that decides as `comparison` does.
pub fn validator(comparison: Comparison) -> String {
    let tolerance = |value: Option<f64>| match value {
        None => "NONE".into(),
        Some(f64::INFINITY) => "INFINITY".into(),
        Some(value) => format!("{value:e}"),
    };
    let settings = match comparison {
        Comparison::Lines | Comparison::ExactLines => vec![("Unit UNIT", "LINES".into())],
        Comparison::Exact => vec![("Unit UNIT", "BYTES".into())],
        Comparison::Tokens(rules) => {
            let spacing = match rules.line_breaks {
                _ if rules.exact_spacing => "IDENTICAL",
                LineBreaks::Ignored => "ANY",
                LineBreaks::Same => "LINE_BREAKS",
                LineBreaks::SameButForBlankLines => "LINE_STARTS",
            };
            vec![
                ("Unit UNIT", "TOKENS".into()),
                ("Spacing SPACING", spacing.into()),
                ("bool IGNORE_CASE", rules.ignore_case.to_string()),
                ("double ABSOLUTE_TOLERANCE", tolerance(rules.absolute)),
                ("double RELATIVE_TOLERANCE", tolerance(rules.relative)),
            ]
        }
    };
    let with_setting = |line: &str| {
        let declared = |(name, _): &&(&str, String)| line.starts_with(&format!("const {name} = "));
        match settings.iter().find(declared) {
            Some((name, value)) => format!("const {name} = {value};\n"),
            None => format!("{line}\n"),
        }
    };
    include_str!("compare.cpp")
        .lines()
        .map(with_setting)
        .collect()
}
