//! The queue and the results, in SQLite or in PostgreSQL.
//!
//! Each statement is written once, for PostgreSQL, and `sqlite.rs` rewords the little that differs. Times are
//! milliseconds on the database's clock, so the clocks of its servers need not agree.

mod connection;
pub mod leases;
mod link;
mod postgresql;
mod records;
mod schema;
mod sqlite;
pub mod submissions;

pub use connection::{Database, Place};
pub use link::Link;
pub use records::{Callback, Kind, State, Stored, Task, Token};
