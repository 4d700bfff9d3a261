//! Hands a problem to another judge: as an ICPC package, as plain tests, or as a validator.

mod answers;
mod destination;
mod files;
mod judging;
mod numbered;

use std::path::Path;

use serde::Serialize;

use self::destination::Destination;
use crate::error::Result;
use crate::problem::Problem;
use crate::program::Host;
use crate::suite::{ProblemTools, Suite};

#[derive(Default, Serialize)]
pub struct Exported {
    pub tests: usize,
    pub submissions: usize,
    pub files: usize,
    /// What the export lacks, or what another judge will treat differently.
    pub not_carried: Vec<String>,
}

pub fn tests(host: &Host, problem: &Problem, out: &Path) -> Result<Exported> {
    let destination = Destination::for_files(out)?;
    let tools = ProblemTools::new(host, problem);
    let suite = Suite::open(&tools)?;
    let mut not_carried = Vec::new();
    let files = numbered::files(&tools, &suite, &mut not_carried);
    destination.write(&files, &|| host.is_cancelled())?;
    Ok(Exported {
        tests: suite.tests.len(),
        submissions: 0,
        files: files.0.len(),
        not_carried,
    })
}
