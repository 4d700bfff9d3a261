//! A problem as an ICPC package, of version 2025-09 or of the legacy one.

mod data;
mod folder;
mod groups;
mod labels;
mod legacy_groups;
mod legacy_labels;
mod metadata;
mod names;
mod package;
mod submissions;
mod validators;
mod version;
mod yaml;

pub use package::package;
pub use version::Version;
