//! Finds a package's output and input validators.

use std::path::PathBuf;

use super::super::model::{Problem, ProgramFile};
use super::limits::ini_value;
use super::package::{INI, Package};
use super::programs::{self, Program};
use crate::check::{Checker, Protocol};
use crate::error::{Error, Result};

pub const INPUT_FOLDERS: [&str; 2] = ["input_validators", "input_format_validators"];

fn validator(package: &Package, program: Program) -> ProgramFile {
    ProgramFile {
        language: program.language(package),
        ..ProgramFile::new(program.path, Protocol::Kattis)
    }
}

/// Sets the checker, or the interactor.
pub fn apply_output(package: &Package, problem: &mut Problem) -> Result<()> {
    let paths = output_validators(package)?;
    let fault = |message: &str| Error::usage(message).within(package.folder.display());
    for (key, usual, own) in [
        ("special_compare", "compare", !paths.is_empty()),
        ("special_run", "run", package.interactive),
    ] {
        if !own && ini_value(package, key)?.is_some_and(|name| name != usual) {
            return Err(fault(&format!(
                "`{key}` in {INI} names a program on a DOMjudge server, which is not supported; \
                 add it as an output validator and set `validation` in problem.yaml"
            )));
        }
    }
    let read = |path: &PathBuf| Ok(validator(package, Program::read(package, path)?));
    let mut programs: Vec<ProgramFile> = paths.iter().map(read).collect::<Result<_>>()?;
    problem.checker = match programs.len() {
        0 if package.interactive || package.validation_has("custom") => {
            let place = if package.legacy {
                "output_validators"
            } else {
                "output_validator"
            };
            return Err(fault(&format!(
                "the problem needs its own output validator; put it in {place}/"
            )));
        }
        0 => Checker::IcpcDefault,
        2.. if package.interactive => {
            return Err(fault(
                "an interactive problem has one output validator; remove the others",
            ));
        }
        _ => {
            // An interactor's word is final, so it leaves no checker to run.
            problem.interactor = programs.pop_if(|_| package.interactive);
            Checker::Programs(programs)
        }
    };
    Ok(())
}

fn output_validators(package: &Package) -> Result<Vec<PathBuf>> {
    let [single, several] =
        ["output_validator", "output_validators"].map(|name| package.folder.join(name));
    let own = programs::single_program(package, &single)?;
    let listed = programs::validators_in(package, &several)?;
    let warn = |message: &str| {
        package
            .events
            .warn(format!("{}: {message}", package.folder.display()))
    };
    let declared = package.interactive || package.validation_has("custom");
    let by_default = package.validation_has("default") || (package.legacy && own.is_none());
    if !declared && by_default {
        if own.is_some() || !listed.is_empty() {
            let folder = if own.is_some() {
                "output_validator"
            } else {
                "output_validators"
            };
            warn(&format!(
                "{folder}/ is not used, since problem.yaml does not say `validation: custom`"
            ));
        }
        return Ok(Vec::new());
    }
    if listed.is_empty() || (own.is_some() && !package.legacy) {
        if !listed.is_empty() {
            warn("output_validators/ is ignored, since there is an output_validator/");
        }
        package.links.check(&single)?;
        return Ok(own.into_iter().collect());
    }
    if own.is_some() {
        warn("output_validator/ is ignored, since this legacy package has output_validators/");
    } else if !package.legacy {
        warn("output_validators/ belongs to the legacy format, and is read as it would be there");
    }
    package.links.check(&several)?;
    Ok(listed)
}

pub fn apply_input(package: &Package, problem: &mut Problem) -> Result<()> {
    let unchecked_before = problem.unchecked.len();
    for folder in INPUT_FOLDERS.map(|name| package.folder.join(name)) {
        if let Err(error) = package.links.check(&folder) {
            package.leave_out(&folder, &error, problem);
            continue;
        }
        for path in programs::validators_in(package, &folder)? {
            let program = match Program::read(package, &path) {
                Ok(program) => program,
                Err(error) => {
                    package.leave_out(&path, &error, problem);
                    continue;
                }
            };
            let foreign = [("ctd", "Checktestdata"), ("viva", "VIVA")];
            match foreign
                .into_iter()
                .find(|(extension, _)| program.is_all(extension))
            {
                Some((extension, name)) => {
                    let reason = format!("{name} (.{extension}) validators are not supported");
                    problem.unchecked.push((package.shown(&path), reason));
                }
                None => problem.validators.push(validator(package, program)),
            }
        }
    }
    problem.has_unrun_validators = problem.unchecked.len() > unchecked_before;
    Ok(())
}
