//! The problems that a command's operands stand for.

use std::path::PathBuf;

use super::assignment::Assignment;
use crate::engine::Request;
use crate::error::Result;
use crate::problem::{Problem, locate_all};

/// Each name is a problem, a folder of problems or an assignment, whose problems go by their names in it.
pub fn named_problems(request: &Request, names: &[PathBuf]) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for name in names {
        let Some(file) = Assignment::file_at(name) else {
            for location in locate_all(request, name)? {
                problems.push(location.load(request)?);
            }
            continue;
        };
        for exercise in Assignment::load(request, &file)?.exercises {
            problems.push(Problem {
                id: exercise.name.clone(),
                ..exercise.problem(request)?
            });
        }
    }
    Ok(problems)
}
