//! Compares stored test data with what the problem gives today.

use std::collections::HashSet;
use std::path::Path;

use super::libraries::changed_library;
use super::manifest::{self, GeneratedTests, Manifest};
use super::store::has_data;
use super::tools::ProblemTools;
use crate::error::Result;
use crate::input::GENERATOR_VERSION;
use crate::parallel;
use crate::problem::Test;
use crate::text;
use crate::units::ByteSize;

/// Every way in which the data in `folder` is not current.
pub fn drift(tools: &ProblemTools, fresh: &GeneratedTests, folder: &Path) -> Result<Vec<String>> {
    if !has_data(folder) {
        return Ok(vec![format!("{} is missing", manifest::FILE)]);
    }
    let stored = match Manifest::read(folder) {
        Ok(stored) => stored,
        Err(cause) => return Ok(vec![cause]),
    };
    let mut faults = Vec::new();
    if stored.made_from != fresh.manifest.made_from {
        faults.push("it was made from another version of the problem".into());
    }
    faults.extend(changed_library(tools, &stored.libraries)?);
    if stored.generator < GENERATOR_VERSION {
        faults.extend(older(tools, stored, folder)?);
        return Ok(faults);
    }
    if stored.generator > fresh.manifest.generator {
        faults.push(format!(
            "it was made by generator {}, which needs a newer hideseek",
            stored.generator
        ));
    }
    let files = fresh.manifest.tests.iter().flat_map(|entry| entry.files());
    faults.extend(files.filter_map(|(name, hash)| manifest::open(folder, &name, hash).err()));
    let planned: HashSet<&String> = fresh.tests.iter().map(|test| &test.name).collect();
    let dropped = stored
        .tests
        .iter()
        .filter(|entry| !planned.contains(&entry.name));
    faults.extend(dropped.map(|entry| format!("{} is no longer a test", entry.name)));
    // Libraries that the tests did not need may come and go.
    let expected = Manifest {
        libraries: stored.libraries.clone(),
        ..fresh.manifest.clone()
    };
    if faults.is_empty()
        && text::read(&folder.join(manifest::FILE), ByteSize::mib(256))? != expected.text()
    {
        faults.push(format!("{} has changed", manifest::FILE));
    }
    Ok(faults)
}

/// An older generator's data cannot be made again, so it only has to be whole, valid and rightly answered.
fn older(tools: &ProblemTools, stored: Manifest, folder: &Path) -> Result<Vec<String>> {
    let made = match stored.load(folder) {
        Ok(made) => made,
        Err(cause) => return Ok(vec![cause]),
    };
    let fault = |test: &Test| -> Result<Option<String>> {
        if let Some(complaint) = tools.stored_complaint(&test.input)? {
            return Ok(Some(format!("{}.in is not valid: {complaint}", test.name)));
        }
        if tools.problem.interactor.is_some() {
            return Ok(None);
        }
        let decision = tools.check(&test.case(), &tools.answer_test(&test.name, &test.input)?)?;
        Ok(decision
            .complaint()
            .map(|message| format!("{}.ans is not the reference's answer: {message}", test.name)))
    };
    let faults = parallel::map(&made.tests, fault)?;
    Ok(faults.into_iter().flatten().collect())
}
