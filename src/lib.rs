pub mod blob;
pub mod check;
pub mod error;
pub mod event;
pub mod program;
pub mod sandbox;
pub mod text;
pub mod units;
