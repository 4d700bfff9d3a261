//! Takes tasks, has each finished exactly once, and finds them again.
//!
//! One thread, the keeper, does the writing. In each round it commits all that has happened since the last:
//! arrivals, results, renewed leases and new claims. So the busier the server is, the more one commit carries.
//! A token is given, and a result shown, only after its commit.

mod handle;
mod keeper;
mod message;
mod places;
mod setup;
mod shares;
mod sweeper;
mod threads;

pub use super::database::{Kind, State, Stored, Task, Token};
pub use handle::Queue;
pub use setup::{Setup, Work};
pub use shares::Client;
