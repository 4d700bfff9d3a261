//! Hands a problem to another judge: as an ICPC package, as plain tests, or as a validator.

mod answers;
mod destination;
mod exercise;
mod files;
mod icpc;
mod judging;
mod numbered;
mod record;
mod validator;

use std::path::Path;

use self::destination::Destination;
pub use self::record::Exported;
use crate::engine::Request;
use crate::error::{Error, Result};
use crate::input::ValidatorProtocol;
use crate::problem::Problem;
use crate::suite::{ProblemTools, Suite};

pub fn icpc(request: &Request, problem: Problem, out: &Path) -> Result<Exported> {
    // Only that format has rules for the names of files.
    if problem.is_legal.is_some() {
        return Err(Error::usage(format!(
            "{} is an ICPC package already; hand it over as it is",
            problem.id
        )));
    }
    let destination = Destination::for_files(out)?;
    let (files, exported) = icpc::package(request, problem)?;
    destination.write(&files, &|| request.is_cancelled())?;
    Ok(exported)
}

pub fn tests(request: &Request, problem: &Problem, out: &Path) -> Result<Exported> {
    let destination = Destination::for_files(out)?;
    let tools = ProblemTools::new(request, problem);
    let suite = Suite::open(&tools)?;
    let mut not_carried = Vec::new();
    let files = numbered::files(&tools, &suite, &mut not_carried);
    destination.write(&files, &|| request.is_cancelled())?;
    Ok(Exported {
        tests: suite.tests.len(),
        submissions: 0,
        not_carried,
    })
}

pub fn validator(problem: &Problem, protocol: ValidatorProtocol, out: &Path) -> Result<Exported> {
    let source = validator::source(problem, protocol).ok_or_else(|| {
        Error::usage(format!(
            "{} has no [input] `layout` to write a validator from",
            problem.id
        ))
    })?;
    Destination::for_source(out)?.write_source(&source)?;
    let lacking = problem
        .validators
        .iter()
        .map(|program| format!("the rules that {} checks", program.path.display()));
    Ok(Exported {
        not_carried: lacking.collect(),
        ..Exported::default()
    })
}
