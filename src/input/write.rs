//! Turns an input in memory into its bytes.

use super::data::{Data, Rows};
use super::eval::Place;
use super::expr::{Expr, Value};
use super::model::{End, Model, Node, VarId};

pub fn write(model: &Model, data: &Data) -> Vec<u8> {
    let cells: usize = data.columns.iter().map(|column| column.len()).sum();
    let out = Vec::with_capacity(8 * cells + 16);
    let mut writer = Writer { model, data, rows: Rows::default(), out };
    writer.nodes(&model.body);
    writer.out
}

#[inline]
pub fn write_number(out: &mut Vec<u8>, value: Value, places: u32) {
    match i64::try_from(value) {
        Ok(small) if places == 0 => out.extend_from_slice(itoa::Buffer::new().format(small).as_bytes()),
        _ => out.extend_from_slice(show_number(value, places).as_bytes()),
    }
}

pub fn show_number(value: Value, places: u32) -> String {
    if places == 0 {
        return value.to_string();
    }
    let (sign, size, unit) = (if value < 0 { "-" } else { "" }, value.unsigned_abs(), 10u128.pow(places));
    format!("{sign}{}.{:0width$}", size / unit, size % unit, width = places as usize)
}

/// Every item is written with a space after it, and the end of a line replaces the last one.
struct Writer<'a> {
    model: &'a Model,
    data: &'a Data,
    rows: Rows,
    out: Vec<u8>,
}

impl Writer<'_> {
    fn place(&self) -> Place<'_> {
        Place { model: self.model, data: self.data, rows: &self.rows }
    }

    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Line(items) => {
                    let start = self.out.len();
                    self.nodes(items);
                    self.out.truncate(start.max(self.out.len().saturating_sub(1)));
                    self.out.push(b'\n');
                }
                Node::Literal(text) => {
                    self.out.extend_from_slice(text);
                    self.out.push(b' ');
                }
                Node::Value(var) | Node::Echo(Expr::Var(var)) => self.value(*var),
                Node::Echo(index) => {
                    let position = self.place().value(index).unwrap_or(0);
                    write_number(&mut self.out, position, 0);
                    self.out.push(b' ');
                }
                Node::Loop(scope, body) => {
                    for row in self.place().run(*scope) {
                        self.rows[*scope] = row as u32;
                        match body[..] {
                            [Node::Value(var)] => self.value(var),
                            _ => self.nodes(body),
                        }
                    }
                    if let End::Line(line) = &self.model.scopes[*scope].end {
                        self.out.extend_from_slice(line);
                        self.out.push(b'\n');
                    }
                }
                Node::OneOf(choice, branches) => {
                    let branch = self.place().value(&Expr::Var(*choice)).unwrap_or(0) as usize;
                    self.nodes(&branches[branch..=branch]);
                }
            }
        }
    }

    #[inline]
    fn value(&mut self, id: VarId) {
        let (var, column) = (&self.model.vars[id], &self.data.columns[id]);
        let row = self.rows[var.scope] as usize;
        if var.is_text() {
            self.out.extend_from_slice(column.text(row).unwrap_or_default());
        } else {
            write_number(&mut self.out, column.get(row).unwrap_or(0), var.places());
        }
        self.out.push(b' ');
    }
}
