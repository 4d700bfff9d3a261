//! Names the parts of an exercise for which no export has a place.

use crate::problem::Problem;
use crate::suite::Suite;

pub fn losses(problem: &Problem, suite: &Suite) -> Vec<String> {
    let harness = &problem.harness;
    let mut notes = Vec::new();
    for driver in &harness.drivers {
        let name = driver.file_name().unwrap_or_default().display();
        notes.push(format!(
            "the driver {name}: a solution must be a whole program"
        ));
    }
    if let Some(name) = &harness.function {
        notes.push(format!(
            "the call of the function {name}: a solution must be a whole program"
        ));
    }
    for (extension, words) in &harness.flags {
        notes.push(format!(
            "the compiler flags for {extension}: {}",
            words.join(" ")
        ));
    }
    for test in suite.tests.iter().filter(|test| test.exit != 0) {
        notes.push(format!(
            "the exit code {} that test {} expects",
            test.exit, test.name
        ));
    }
    notes
}
