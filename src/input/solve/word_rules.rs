//! Adds the numeric rules that come with words such as `tree`.

use super::implied::add_rule;
use crate::input::model::Model;
use crate::input::words;

/// Validation checks these rules along with the written ones.
pub fn add(model: &mut Model) {
    for statement in model.statements.clone() {
        for expr in words::of(&statement).implied_rules(&statement, model) {
            add_rule(model, expr, statement.origin(), false);
        }
    }
}
