//! The fixtures that the loaders' tests share.

use std::fs;
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use super::*;
use crate::event::{Event, Events};
use crate::problem::model::{Problem, Test, Tests};

/// A folder with these files.
pub fn folder<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// What a loader makes of a folder, and its warnings, one to a line.
pub fn load_with(
    load: fn(&Path, String, &Events) -> Result<Problem>,
    folder: &Path,
) -> Result<(Problem, String)> {
    let warnings = Arc::new(Mutex::new(String::new()));
    let sink = Arc::clone(&warnings);
    let events = Events(Arc::new(move |event| {
        if let Event::Warning(warning) = event {
            sink.lock().unwrap().push_str(&(warning + "\n"));
        }
    }));
    let problem = load(folder, "id".into(), &events)?;
    Ok((problem, warnings.lock().unwrap().clone()))
}

pub fn tests_of(problem: &Problem) -> &[Test] {
    let Tests::Given { tests, .. } = &problem.tests else {
        panic!("the tests are not given")
    };
    tests
}

pub fn names_of(problem: &Problem) -> Vec<&str> {
    tests_of(problem)
        .iter()
        .map(|test| test.name.as_str())
        .collect()
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, words: &str) {
    let error = result
        .err()
        .unwrap_or_else(|| panic!("expected a refusal with `{words}`"));
    assert!(
        error.message.contains(words),
        "`{words}` is not in: {error}"
    );
    assert_eq!(error.exit, crate::error::Exit::Usage, "{error}");
}
