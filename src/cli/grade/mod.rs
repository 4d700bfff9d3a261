//! `hideseek grade`

mod arguments;
mod assignment;
mod prepared;

pub use self::arguments::Arguments;
pub use self::prepared::refuse_derived_limit;

use self::prepared::Prepared;
use super::class_reports::CheckedReports;
use super::flags::{Global, command_line, operand};
use super::output;
use crate::course::{Assignment, Class, Task};
use crate::engine::Request;
use crate::error::{Error, Exit, Result};
use crate::judge::SubmissionResult;
use crate::problem::{keep_own_tests, load_for_new_inputs};
use crate::report::Format;
use crate::results::Results;
use crate::suite::ProblemTools;

pub fn run(arguments: &Arguments, global: &Global, request: &Request) -> Result<Exit> {
    let is_shard = arguments.shard.is_some();
    let reports = arguments
        .reports
        .check(&arguments.submissions, is_shard, global.encoding())?;
    if is_shard && !arguments.reports.usual.has_json() {
        request
            .events
            .warn("`merge` reads JSON, and this shard writes none; add --report FILE.json");
    }
    if let Some(name) = &arguments.lang {
        request.engine.languages.named(name)?;
    }
    match Assignment::file_at(&arguments.problem) {
        Some(file) => {
            let assignment = Assignment::load(request, &file)?;
            if let Some(earlier) = &reports.earlier {
                let problems = assignment.exercises.iter().map(|it| it.name.as_str());
                earlier.check(Some(&assignment.title), problems.collect())?;
            }
            let grading = assignment::grade(arguments, &assignment, request)?;
            Ok(reports.emit(Results::Grade(grading)))
        }
        None => one_problem(arguments, global, request, reports),
    }
}

fn one_problem(
    arguments: &Arguments,
    global: &Global,
    request: &Request,
    reports: CheckedReports,
) -> Result<Exit> {
    let mut problem = match arguments.input {
        Some(_) => arguments
            .overrides
            .apply(load_for_new_inputs(request, &arguments.problem)?)?,
        None => arguments.overrides.load(request, &arguments.problem)?,
    };
    if arguments.input.is_none() && arguments.test.is_none() {
        keep_own_tests(request, &mut problem, &arguments.submissions)?;
    }
    if let Some(earlier) = &reports.earlier {
        earlier.check(None, vec![&problem.id])?;
    }
    super::stress::use_as_reference(&mut problem, arguments.against.as_deref());
    refuse_derived_limit(&problem, arguments.shard)?;
    let class = Class::read(
        request,
        &arguments.submissions,
        Task::Problem(&problem.id),
        arguments.whole,
    )?;
    let tools = ProblemTools::new(request, &problem);
    let prepared = Prepared::new(&tools, arguments, arguments.reports.are_kept())?;
    let mut grading = prepared.grade(arguments, &class, 0)?;
    if !class.is_plain() {
        let column = prepared.column(problem.id.clone(), None);
        grading.course = Some(class.course(None, vec![column]));
        grading.add_up_points();
    }
    let only = grading.results.first().filter(|_| arguments.is_single());
    if let Some(reason) = only
        .filter(|result| result.unrunnable)
        .and_then(|result| result.skipped.clone())
    {
        if !arguments.reports.are_kept() {
            return Err(Error::usage(reason));
        }
        output::complain(&Error::usage(reason));
    }
    let is_searchable =
        problem.format.is_some() && problem.reference.is_some() && arguments.input.is_none();
    let failed_a_test = |result: &SubmissionResult| {
        result.first_failure().is_some() && result.exit() == Exit::Rejected
    };
    let wants_hint = is_searchable && only.is_some_and(failed_a_test);
    let exit = reports.emit(Results::Grade(grading));
    if wants_hint && arguments.reports.usual.format == Format::Human {
        suggest_stress(arguments, global)?;
    }
    Ok(exit)
}

fn suggest_stress(arguments: &Arguments, global: &Global) -> Result<()> {
    let mut words = vec![
        "stress".into(),
        operand(&arguments.problem),
        operand(&arguments.submissions[0]),
    ];
    words.extend(arguments.overrides.as_flags());
    words.extend(global.as_flags());
    words.extend(arguments.debug.then(|| "--debug".into()));
    words.extend(arguments.lang.iter().map(|name| format!("--lang={name}")));
    let command = command_line(words.iter().map(String::as_str));
    output::print(&crate::report::defused(&format!(
        "Find the smallest failing input: {command}\n"
    )))
}
