//! The embedded database.

use std::collections::HashMap;
use std::fs::{DirBuilder, File};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use rusqlite::types::{ToSql, ToSqlOutput, Value, ValueRef};
use rusqlite::{Connection, OpenFlags, params_from_iter};

use super::link::{Cell, Link, Parameter, Row};
use crate::error::{Context, Result};

const USING: &str = "use the database";
const REWORDINGS: [(&str, &str); 6] = [
    ("NOW", "CAST(unixepoch('subsec') * 1000 AS INTEGER)"),
    // Writers take turns, so there are no locked rows to skip.
    ("FOR UPDATE SKIP LOCKED", ""),
    ("= ANY(", "IN rarray("),
    ("$", "?"),
    ("BIGSERIAL", "INTEGER"),
    ("BYTEA", "BLOB"),
];

pub struct Sqlite {
    connection: Connection,
    reworded: HashMap<&'static str, String>,
}

impl Sqlite {
    pub fn open(file: &Path) -> Result<Self> {
        // It holds other people's sources. SQLite gives its side files the same mode.
        let folder = file.parent().unwrap_or(file);
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)
            .writing(folder)?;
        if !file.exists() {
            File::options()
                .append(true)
                .create(true)
                .mode(0o600)
                .open(file)
                .writing(file)?;
        }
        let open = || {
            let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            let connection = Connection::open_with_flags(file, flags)?;
            connection.busy_timeout(Duration::from_secs(10))?;
            connection.set_prepared_statement_cache_capacity(64);
            connection.execute_batch(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 67108864",
            )?;
            rusqlite::vtab::array::load_module(&connection).map(|()| connection)
        };
        let connection = open().doing(&format!("open the database {}", file.display()))?;
        Ok(Self {
            connection,
            reworded: HashMap::new(),
        })
    }
}

fn reword(statement: &str) -> String {
    REWORDINGS
        .iter()
        .fold(statement.into(), |text: String, (theirs, ours)| {
            text.replace(theirs, ours)
        })
}

impl Link for Sqlite {
    fn query(&mut self, statement: &'static str, parameters: &[Parameter]) -> Result<Vec<Row>> {
        let statement = self
            .reworded
            .entry(statement)
            .or_insert_with(|| reword(statement));
        let mut statement = self.connection.prepare_cached(statement).doing(USING)?;
        let columns = statement.column_count();
        let cell = |value| match value {
            Value::Integer(number) => Cell::Number(number),
            Value::Text(text) => Cell::Text(text),
            Value::Blob(bytes) => Cell::Bytes(bytes),
            Value::Null | Value::Real(_) => Cell::Null,
        };
        let row = |row: &rusqlite::Row| {
            let cells: rusqlite::Result<Vec<Cell>> =
                (0..columns).map(|at| row.get(at).map(cell)).collect();
            cells.map(|cells| Row(cells.into_iter()))
        };
        let bound = parameters.iter().map(|parameter| -> Box<dyn ToSql> {
            match *parameter {
                Parameter::Number(number) => Box::new(number),
                Parameter::Text(text) => Box::new(text),
                Parameter::Bytes(bytes) => Box::new(ToSqlOutput::Borrowed(ValueRef::Blob(bytes))),
                Parameter::List(texts) => Box::new(Rc::new(Vec::from_iter(
                    texts.iter().cloned().map(Value::Text),
                ))),
            }
        });
        statement
            .query_map(params_from_iter(bound), row)
            .and_then(Iterator::collect)
            .doing(USING)
    }

    fn script(&mut self, statements: &str) -> Result<()> {
        self.connection
            .execute_batch(&reword(statements))
            .doing(USING)
    }

    fn begin(&mut self) -> Result<()> {
        self.script("BEGIN IMMEDIATE")
    }

    fn lock_schema(&mut self) -> Result<()> {
        // The transaction holds the whole database.
        Ok(())
    }
}
