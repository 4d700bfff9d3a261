//! What an assignment or the command line changes about a problem.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::model::{Problem, ProgramFile};
use crate::check::{Checker, Comparison, Matcher, Tolerance};
use crate::name_filter::NameFilter;
use crate::sources::Convention;
use crate::units::ByteSize;

#[derive(Default)]
pub struct Settings {
    pub time: Option<Duration>,
    pub memory: Option<ByteSize>,
    pub checker: Option<Checker<ProgramFile>>,
    /// With `function`, they replace all the drivers that the problem has.
    pub drivers: Vec<PathBuf>,
    pub function: Option<String>,
    pub flags: BTreeMap<String, Vec<String>>,
    pub samples: Option<Vec<NameFilter>>,
}

impl Settings {
    pub fn apply(&self, problem: &mut Problem) {
        if let Some(time) = self.time {
            (problem.limits, problem.time_rule) = (problem.limits.with_time(time), None);
            problem.allowances &= !std::mem::take(&mut problem.has_default_time);
        }
        problem.limits.memory = self.memory.unwrap_or(problem.limits.memory);
        if let Some(checker) = &self.checker {
            (problem.checker, problem.checker_stated) = (checker.clone(), true);
        }
        let harness = &mut problem.harness;
        if !self.drivers.is_empty() || self.function.is_some() {
            (harness.drivers, harness.function) = (self.drivers.clone(), self.function.clone());
            harness.convention = Convention::Exercise;
        }
        harness.flags.extend(self.flags.clone());
        if harness.function.is_some() {
            compare_as_json(problem);
        }
        if self.samples.is_some() {
            problem.samples.clone_from(&self.samples);
        }
    }

    /// Lets a problem whose format or folder states no time limit have the default one, with its allowances.
    pub fn use_default_time(problem: &mut Problem) {
        (problem.has_default_time, problem.allowances) = (true, true);
    }
}

/// A function's result is JSON, in which a tolerance applies to the numbers and not to the tokens.
fn compare_as_json(problem: &mut Problem) {
    let tolerance = match problem.checker {
        Checker::Compare(Comparison::Tokens(rules)) if rules.absolute.is_some() => {
            Tolerance::Within(rules.absolute.unwrap_or_default())
        }
        Checker::Compare(_) | Checker::IcpcDefault if !problem.checker_stated => {
            Tolerance::Rounding
        }
        _ => return,
    };
    problem.checker = Checker::Match(Matcher::Json(tolerance));
}
