//! What an export holds.

use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Exported {
    pub tests: usize,
    pub submissions: usize,
    /// What it lacks, or what another judge will treat differently.
    pub not_carried: Vec<String>,
}
