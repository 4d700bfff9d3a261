//! Writes a model's totals, rules and statements as C++ that runs once the input has been read.

use super::reader::column;
use crate::input::cpp_code::{Code, string};
use crate::input::error::FormatPart;
use crate::input::ids::ROOT;
use crate::input::model::{Rule, Total};
use crate::input::words;

/// A step is one piece of the function that checks an input.
#[derive(PartialEq)]
pub struct Step {
    /// This declares the column that the step fills, if it fills one.
    pub declaration: Option<String>,
    /// The step checks the constraint that this literal quotes.
    pub quote: Option<String>,
    pub statements: String,
}

/// Returns the steps in order, and the definitions that their words need. Words come last, since
/// they rely on the rules that they imply.
pub fn steps(code: Code) -> (Vec<Step>, Vec<&'static str>) {
    let model = code.model;
    let rules = || model.rules.iter().take_while(|rule| !rule.derived);
    let is_used = |total: &&Total| {
        total.consumes.is_none() || rules().any(|rule: &Rule| rule.involves(total.var))
    };
    let totals = model.totals.iter().filter(is_used);
    let mut steps: Vec<_> = totals.map(|total| add_up(code, total)).collect();
    let mut check = |origin, scope, body: &str| {
        let quote = match origin {
            FormatPart::Constraint(index) => model.sources[index].trim(),
            FormatPart::Layout => "the layout",
        };
        steps.push(Step {
            declaration: None,
            quote: Some(string(quote)),
            statements: code.each_row(ROOT, scope, body),
        });
    };
    for rule in rules() {
        let body = format!("Require({});", code.expr(&rule.expr));
        check(rule.origin, rule.scope, &body);
    }
    let mut definitions = Vec::new();
    for (word, statement) in words::stated(model) {
        let written = word.cpp(statement, code);
        definitions.extend(written.definitions);
        if !written.check.is_empty() {
            check(statement.origin(), statement.per, &written.check);
        }
    }
    (steps, definitions)
}

fn add_up(code: Code, total: &Total) -> Step {
    let (name, per) = (code.var(total.var), code.model.vars[total.var].scope);
    let add = format!("{name}.Add({});", code.expr(&total.term));
    let body = format!("{name}.Set(0);\n{}", code.each_row(per, total.scope, &add));
    Step {
        declaration: Some(column(code, total.var)),
        quote: None,
        statements: code.each_row(ROOT, per, &body),
    }
}
