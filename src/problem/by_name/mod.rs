//! Tells tests by the names of their files.

pub mod find;
pub mod naming;
pub mod pairing;
