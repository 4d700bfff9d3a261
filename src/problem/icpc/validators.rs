//! Finds a package's output and input validators.

use std::path::{Path, PathBuf};

use super::super::label::entries;
use super::super::model::{Problem, ProgramFile};
use super::limits::{INI, ini_value};
use super::package::Package;
use crate::check::{Checker, Protocol};
use crate::error::{Error, Result};

fn program(path: PathBuf) -> ProgramFile {
    ProgramFile::new(path, Protocol::Kattis)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|it| extension == *it)) && !path.is_dir()
}

/// The programs in a folder of programs, less the headers and notes that lie beside them.
pub fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = entries(folder)?;
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        !name.starts_with('-') && name != "README" && !has_extension(path, &["h", "hpp", "md", "txt", "yaml"])
    });
    Ok(paths)
}

/// Sets the checker, or the interactor.
pub fn apply_output(package: &Package, problem: &mut Problem) -> Result<()> {
    let paths = output_validators(package)?;
    let fault = |message: &str| Error::usage(message).within(package.folder.display());
    for (key, usual, own) in
        [("special_compare", "compare", !paths.is_empty()), ("special_run", "run", package.interactive)]
    {
        if !own && ini_value(package, key)?.is_some_and(|name| name != usual) {
            return Err(fault(&format!(
                "`{key}` in {INI} names a program on a DOMjudge server, which is not supported; \
                 add it as an output validator and set `validation` in problem.yaml"
            )));
        }
    }
    let mut programs: Vec<ProgramFile> = paths.into_iter().map(program).collect();
    problem.checker = match programs.len() {
        0 if package.interactive || package.validation_has("custom") => {
            let place = if package.legacy { "output_validators" } else { "output_validator" };
            return Err(fault(&format!("the problem needs its own output validator; put it in {place}/")));
        }
        0 => Checker::IcpcDefault,
        2.. if package.interactive => {
            return Err(fault("an interactive problem has one output validator; remove the others"));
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
    let single = package.folder.join("output_validator");
    let (own, several) = (programs_in(&single)?, programs_in(&package.folder.join("output_validators"))?);
    let warn = |message: &str| package.events.warn(format!("{}: {message}", package.folder.display()));
    let declared = package.interactive || package.validation_has("custom");
    let by_default = package.validation_has("default") || (package.legacy && own.is_empty());
    if !declared && by_default {
        if !own.is_empty() || !several.is_empty() {
            warn("the output validator is not used, since problem.yaml does not say `validation: custom`");
        }
        return Ok(Vec::new());
    }
    if own.is_empty() || (package.legacy && !several.is_empty()) {
        if !package.legacy && !several.is_empty() {
            warn("output_validators/ belongs to the legacy format, and is read as it would be there");
        }
        return Ok(several);
    }
    Ok(match &own[..] {
        [nested] if nested.is_dir() => own,
        _ => vec![single],
    })
}

pub fn apply_input(package: &Package, problem: &mut Problem) -> Result<()> {
    for folder in ["input_validators", "input_format_validators"] {
        for path in programs_in(&package.folder.join(folder))? {
            let scripts = if path.is_dir() { programs_in(&path)? } else { vec![path.clone()] };
            let all_are =
                |extension| !scripts.is_empty() && scripts.iter().all(|it| has_extension(it, &[extension]));
            let foreign = [("ctd", "Checktestdata"), ("viva", "VIVA")];
            match foreign.into_iter().find(|(extension, _)| all_are(extension)) {
                Some((extension, name)) => {
                    let reason = format!("{name} (.{extension}) validators are not supported");
                    problem.unchecked.push((package.shown(&path), reason));
                }
                None => problem.validators.push(program(path)),
            }
        }
    }
    Ok(())
}
