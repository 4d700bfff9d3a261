//! A problem as an ICPC package of version 2025-09.

mod data;
mod groups;
mod metadata;
mod names;
mod submissions;
mod validators;
mod yaml;

use self::validators::Validators;
use super::files::Files;
use super::record::Exported;
use crate::engine::Request;
use crate::error::Result;
use crate::judge::derive_time_limit;
use crate::problem::Problem;
use crate::suite::{ProblemTools, Suite};

pub fn package(request: &Request, mut problem: Problem) -> Result<(Files, Exported)> {
    let (mut files, mut notes) = (Files::default(), Vec::new());
    let tools = ProblemTools::new(request, &problem);
    let suite = Suite::open(&tools)?;
    let limits = derive_time_limit(&tools)?;
    let folders = groups::folders(&suite, &mut notes)?;
    let validators = Validators::add(&mut files, &tools, &mut notes)?;
    data::add(&mut files, &tools, &suite, &folders, &validators);
    let settings = metadata::settings(&problem, limits, &suite.scoring, &mut notes);
    files.add_text("problem.yaml", settings);
    notes.extend(super::exercise::losses(&problem, &suite));
    let candidates = submissions::candidates(&tools)?;
    drop(tools);

    // From here on the problem is what a package makes of it.
    if std::mem::take(&mut problem.allowances) {
        notes.push("the extra time and memory of slower languages".into());
    }
    if std::mem::take(&mut problem.io).has_files() {
        notes.push("the named input and output files: solutions use the standard streams".into());
    }
    let tools = ProblemTools::new(request, &problem);
    metadata::add_statement(&mut files, &tools, &suite, &mut notes)?;
    let candidates = submissions::keep_sound(candidates, &tools, &suite, limits, &mut notes)?;
    let submissions = submissions::add(&mut files, &candidates, &mut notes);
    let exported = Exported {
        tests: suite.tests.len(),
        submissions,
        not_carried: notes,
    };
    Ok((files, exported))
}
