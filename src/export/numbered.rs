//! The tests alone, as `1.in`, `1.out` and so on.

use super::answers::shown_answer;
use super::files::Files;
use crate::check::{Checker, Comparison};
use crate::problem::Scoring;
use crate::suite::{ProblemTools, Suite};

pub fn files(tools: &ProblemTools, suite: &Suite, notes: &mut Vec<String>) -> Files {
    let mut files = Files::default();
    for (number, test) in (1..).zip(&suite.tests) {
        files.add(format!("{number}.in"), test.input.clone());
        files.add(format!("{number}.out"), shown_answer(tools, test));
        if !test.arguments.is_empty() {
            let words = shlex::try_join(test.arguments.iter().map(String::as_str));
            files.add_text(format!("{number}.args"), words.unwrap_or_default() + "\n");
        }
        for (name, contents) in &test.working_files {
            files.add(
                format!("{number}.files/{}", name.display()),
                contents.clone(),
            );
        }
    }
    let problem = tools.problem;
    if problem.interactor.is_some() {
        notes.push("the interactor: the inputs are its own, and no solution may read them".into());
    } else if !matches!(problem.checker, Checker::Compare(Comparison::Lines)) {
        notes.push("the checker: a judge that compares lines may give other verdicts".into());
    }
    if suite.scoring != Scoring::PassFail {
        notes.push("the groups and their points".into());
    }
    if problem.io.has_files() {
        notes.push("the names of the input and output files".into());
    }
    let has_more =
        |test: &crate::problem::Test| !test.arguments.is_empty() || !test.working_files.is_empty();
    if suite.tests.iter().any(has_more) {
        notes.push("the arguments and files that tests give to a solution, unless the judge reads N.args and N.files/".into());
    }
    notes.extend(super::exercise::losses(problem, suite));
    files
}
