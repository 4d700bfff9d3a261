//! Names cells and shows their values in messages about an invalid input.

use super::data::{Cell, Data};
use super::error::excerpt;
use super::eval::Cursor;
use super::expr::Expr;
use super::model::Model;
use super::numeral::show_number;

/// Returns a cell's name with its position in each loop around it, such as `a[2][5]`.
pub fn cell_name(model: &Model, data: &Data, (var, row): Cell) -> String {
    let var = &model.vars[var];
    let rows = data.rows_at(model, var.scope, row);
    let cursor = Cursor {
        model,
        data,
        rows: &rows,
    };
    let position = |&scope| format!("[{}]", cursor.value(&Expr::Index(scope)).unwrap_or(0));
    let name = if var.name.is_empty() {
        "the number of rounds"
    } else {
        &var.name
    };
    name.to_owned()
        + &model.scopes[var.scope]
            .path
            .iter()
            .map(position)
            .collect::<String>()
}

pub fn show_cell(model: &Model, data: &Data, cell @ (var, row): Cell) -> String {
    let value = match data.columns[var].text(row) {
        Some(text) => format!("{} (length {})", excerpt(text), text.len()),
        None => show_number(data.get(cell).unwrap_or(0), model.vars[var].places()),
    };
    format!("{} = {value}", cell_name(model, data, cell))
}
