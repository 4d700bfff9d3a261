//! The tables, and their version.

use super::link::{Link, Parameter};
use crate::error::{Error, Result};

/// Each step leads from one version to the next. A released step never changes.
const STEPS: [&str; 1] = [include_str!("version-1.sql")];

pub fn prepare(link: &mut dyn Link) -> Result<()> {
    link.lock_schema()?;
    link.script("CREATE TABLE IF NOT EXISTS hideseek_version (number BIGINT NOT NULL)")?;
    let found = link
        .number("SELECT max(number) FROM hideseek_version", &[])?
        .unwrap_or(0);
    let missing = usize::try_from(found)
        .ok()
        .and_then(|found| STEPS.get(found..));
    let missing = missing.ok_or_else(|| {
        Error::usage(format!(
            "the database has version {found}, and this hideseek knows only up to {}; upgrade hideseek",
            STEPS.len()
        ))
    })?;
    for (step, version) in missing.iter().zip(found + 1..) {
        link.script(step)?;
        link.query(
            "INSERT INTO hideseek_version VALUES ($1)",
            &[Parameter::Number(version)],
        )?;
    }
    Ok(())
}
