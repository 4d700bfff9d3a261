//! What either database can do.

use crate::error::Result;

pub enum Parameter<'a> {
    Number(i64),
    Text(&'a str),
    Bytes(&'a [u8]),
    /// For `= ANY($1)`.
    List(&'a [String]),
}

#[derive(Default)]
pub enum Cell {
    #[default]
    Null,
    Number(i64),
    Text(String),
    Bytes(Vec<u8>),
}

/// Each call takes the next cell, and gives `None` for a null.
pub struct Row(pub std::vec::IntoIter<Cell>);

impl Row {
    pub fn number(&mut self) -> Option<i64> {
        match self.0.next()? {
            Cell::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn text(&mut self) -> Option<String> {
        match self.0.next()? {
            Cell::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn bytes(&mut self) -> Option<Vec<u8>> {
        match self.0.next()? {
            Cell::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }
}

/// One connection. Every error of it is the machine's.
pub trait Link: Send {
    /// In the statement, `NOW` is the time and `$1` the first parameter.
    fn query(&mut self, statement: &'static str, parameters: &[Parameter]) -> Result<Vec<Row>>;

    /// Statements without parameters or results.
    fn script(&mut self, statements: &str) -> Result<()>;

    /// Begins a transaction that will write.
    fn begin(&mut self) -> Result<()>;

    /// Within a transaction, waits until no other server is making the tables.
    fn lock_schema(&mut self) -> Result<()>;

    /// The first cell of the first row.
    fn number(&mut self, statement: &'static str, parameters: &[Parameter]) -> Result<Option<i64>> {
        Ok(self
            .query(statement, parameters)?
            .first_mut()
            .and_then(Row::number))
    }

    /// The first cell of each row.
    fn texts(&mut self, statement: &'static str, parameters: &[Parameter]) -> Result<Vec<String>> {
        Ok(self
            .query(statement, parameters)?
            .iter_mut()
            .filter_map(Row::text)
            .collect())
    }
}
