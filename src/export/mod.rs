//! Hands problems over: as a booklet, an ICPC package, plain tests or a validator.

mod answers;
mod booklet;
mod destination;
mod exercise;
mod files;
mod icpc;
mod judging;
mod numbered;
mod places;
mod record;
mod validator;

use std::path::Path;

use self::booklet::Chapter;
use self::destination::{Destination, Syntax};
pub use self::icpc::Version;
pub use self::places::{has_placeholder, places};
pub use self::record::Exported;
use crate::engine::Request;
use crate::error::{Error, Result};
use crate::input::ValidatorProtocol;
use crate::judge::derive_time_limit;
use crate::problem::Problem;
use crate::problem::statement::stated_tests;
use crate::suite::{ProblemTools, Suite};

/// Returns what each problem's statement lacks.
pub fn booklet(
    request: &Request,
    title: &str,
    problems: &[Problem],
    out: &Path,
) -> Result<Vec<Exported>> {
    let destination = Destination::for_text(out, Syntax::Html)?;
    let chapter = |problem: &Problem| {
        let (tools, mut exported) = (ProblemTools::new(request, problem), Exported::default());
        // An assignment may choose any tests as the samples.
        let tests = match problem.samples {
            Some(_) => Suite::open(&tools)?.tests,
            None => stated_tests(problem, |name, input| {
                tools.answer_test(name, input).map(Some)
            })?,
        };
        let limits = derive_time_limit(&tools)?;
        Ok((
            Chapter::new(&tools, &tests, limits, &mut exported.not_carried)?,
            exported,
        ))
    };
    let named =
        |problem: &Problem| chapter(problem).map_err(|error: Error| error.within(&problem.id));
    let (chapters, exported): (Vec<_>, _) = problems.iter().map(named).collect::<Result<_>>()?;
    destination.write_text(&booklet::page(title, &chapters)?)?;
    Ok(exported)
}

pub fn icpc(request: &Request, problem: Problem, version: Version, out: &Path) -> Result<Exported> {
    // Only that format has rules for the names of files.
    if problem.is_legal.is_some() {
        return Err(Error::usage(format!(
            "{} is an ICPC package already; hand it over as it is",
            problem.id
        )));
    }
    let destination = Destination::for_files(out)?;
    if let Some(fault) = places::fault_in_name(out) {
        request.events.warn(fault);
    }
    let (files, exported) = icpc::package(request, problem, version)?;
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
    Destination::for_text(out, Syntax::Cpp)?.write_text(&source)?;
    let lacking = problem
        .validators
        .iter()
        .map(|program| format!("the rules that {} checks", program.path.display()));
    Ok(Exported {
        not_carried: lacking.collect(),
        ..Exported::default()
    })
}
