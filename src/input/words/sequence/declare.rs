//! Reads the arguments of a word about a sequence, and tells the generator what to arrange.

use crate::input::error::FormatError;
use crate::input::model::{Arrangement, Statement};
use crate::input::resolve::Arguments;

/// Reads names that stand side by side in a loop, and so make a tuple.
pub fn parse(arguments: &Arguments) -> Result<Statement, FormatError> {
    let vars = arguments.values(0..arguments.call.count())?;
    let scope = arguments.common_loop(&vars)?;
    Ok(arguments.statement(vars, scope, arguments.per(scope)?))
}

/// Returns an arrangement of the statement's tuples that asks for nothing yet.
pub fn arrangement(statement: &Statement) -> Arrangement {
    Arrangement {
        vars: statement.vars.clone(),
        scope: statement.scope,
        per: statement.per,
        distinct: false,
        direction: None,
        origin: statement.origin(),
    }
}
