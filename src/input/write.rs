//! Turns an input in memory into its bytes.

use std::ops::Range;

use super::data::{Data, Rows};
use super::eval::Cursor;
use super::expr::Expr;
use super::ids::VarId;
use super::model::{End, LONG_RUN, Model, Node};
use super::numeral::write_number;

pub fn write(model: &Model, data: &Data) -> Vec<u8> {
    let cells: usize = data.columns.iter().map(|column| column.len()).sum();
    let out = Vec::with_capacity(12 * cells + 16);
    let mut writer = Writer {
        model,
        data,
        rows: Rows::default(),
        out,
    };
    writer.nodes(&model.body);
    writer.out
}

/// Every item is written with a space after it, and the end of a line replaces the last one.
struct Writer<'a> {
    model: &'a Model,
    data: &'a Data,
    rows: Rows,
    out: Vec<u8>,
}

impl Writer<'_> {
    fn cursor(&self) -> Cursor<'_> {
        Cursor {
            model: self.model,
            data: self.data,
            rows: &self.rows,
        }
    }

    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Line(items) => {
                    let start = self.out.len();
                    self.nodes(items);
                    self.out
                        .truncate(start.max(self.out.len().saturating_sub(1)));
                    self.out.push(b'\n');
                }
                Node::Literal(text) => {
                    self.out.extend_from_slice(text);
                    self.out.push(b' ');
                }
                Node::Value(var) | Node::Known(Expr::Var(var)) => self.value(*var),
                Node::Known(index) => {
                    let position = self.cursor().value(index).unwrap_or(0);
                    write_number(&mut self.out, position, 0);
                    self.out.push(b' ');
                }
                Node::Loop(scope, body) => {
                    let rows = self.cursor().run(*scope);
                    if rows.len() < LONG_RUN || self.plain_rows(rows.clone(), body).is_none() {
                        for row in rows {
                            self.rows[*scope] = row as u32;
                            self.nodes(body);
                        }
                    }
                    if let End::Line(line) = &self.model.scopes[*scope].end {
                        self.out.extend_from_slice(line);
                        self.out.push(b'\n');
                    }
                }
                Node::OneOf(choice, branches) => {
                    let branch = self.cursor().value(&Expr::Var(*choice)).unwrap_or(0) as usize;
                    self.nodes(&branches[branch..=branch]);
                }
            }
        }
    }

    /// Writes rows of integers that fit 64 bits quickly. It returns `None`, having written nothing,
    /// for other rows.
    fn plain_rows(&mut self, rows: Range<usize>, body: &[Node]) -> Option<()> {
        let (vars, is_line) = self.model.plain_row(body)?;
        let columns: Vec<_> = vars
            .iter()
            .map(|&var| self.data.columns[var].plain(rows.clone()))
            .collect::<Option<_>>()?;
        let mut digits = itoa::Buffer::new();
        for row in 0..rows.len() {
            for (index, column) in columns.iter().enumerate() {
                self.out
                    .extend_from_slice(digits.format(column[row]).as_bytes());
                self.out.push(if is_line && index + 1 == columns.len() {
                    b'\n'
                } else {
                    b' '
                });
            }
        }
        Some(())
    }

    fn value(&mut self, id: VarId) {
        let (var, column) = (&self.model.vars[id], &self.data.columns[id]);
        let row = self.rows[var.scope] as usize;
        if var.is_text() {
            self.out
                .extend_from_slice(column.text(row).unwrap_or_default());
        } else {
            write_number(&mut self.out, column.get(row).unwrap_or(0), var.places());
        }
        self.out.push(b' ');
    }
}
