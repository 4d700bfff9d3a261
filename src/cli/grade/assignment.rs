//! Grades the problems of an assignment, one after the other.

use super::arguments::Arguments;
use super::prepared::{Prepared, refuse_derived_limit};
use crate::course::{Assignment, Class, CourseProblem, Exercise, Task};
use crate::engine::Request;
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::results::Grading;
use crate::suite::ProblemTools;

pub fn grade(arguments: &Arguments, assignment: &Assignment, request: &Request) -> Result<Grading> {
    if arguments.input.is_some() || arguments.test.is_some() {
        return Err(Error::usage(
            "--test and --input are about one problem; name that problem in place of the assignment",
        ));
    }
    let exercises = &assignment.exercises;
    // Every problem is read before anything runs, so that a mistake in the last does not cost the rest.
    let problems = exercises.iter().map(|it| load(arguments, it, request));
    let problems = problems.collect::<Result<Vec<_>>>()?;
    let class = Class::read(
        request,
        &arguments.submissions,
        Task::Assignment(assignment),
        arguments.whole,
    )?;
    let tools: Vec<_> = problems
        .iter()
        .map(|it| ProblemTools::new(request, it))
        .collect();
    let prepared = tools.iter().map(|it| Prepared::new(it, arguments, true));
    let prepared = prepared.collect::<Result<Vec<_>>>()?;

    let (mut results, mut columns) = (Vec::new(), Vec::new());
    for (index, (exercise, prepared)) in exercises.iter().zip(&prepared).enumerate() {
        let grading = prepared.grade(arguments, &class, index)?;
        results.extend(grading.results);
        columns.push(CourseProblem {
            scoring: grading.scoring,
            ..prepared.column(exercise.name.clone(), exercise.points)
        });
    }
    let mut grading = Grading {
        incomplete: request.is_cancelled(),
        shard: arguments.shard,
        scoring: None,
        course: Some(class.course(Some(assignment.title.clone()), columns)),
        changes: None,
        results,
    };
    grading.add_up_points();
    Ok(grading)
}

fn load(arguments: &Arguments, exercise: &Exercise, request: &Request) -> Result<Problem> {
    let problem = arguments.overrides.apply(exercise.problem(request)?)?;
    refuse_derived_limit(&problem, arguments.shard)?;
    Ok(problem)
}
