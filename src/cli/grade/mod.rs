//! `hideseek grade`

mod arguments;
mod assignment;
mod prepared;

pub use self::arguments::Arguments;
pub use self::prepared::refuse_derived_limit;

use self::prepared::Prepared;
use super::flags::{Global, command_line, operand};
use super::{output, since};
use crate::course::{Assignment, Class, Task};
use crate::error::{Error, Exit, Result};
use crate::judge::{Grading, SubmissionResult};
use crate::program::Host;
use crate::report::{Earlier, Format, Results, Roster};
use crate::suite::ProblemTools;

pub fn run(arguments: &Arguments, global: &Global, host: &Host) -> Result<Exit> {
    arguments.reports.check_paths()?;
    let is_shard = arguments.shard.is_some();
    arguments.feedback.check(&arguments.submissions, is_shard)?;
    if is_shard && !arguments.reports.has_json() {
        host.events
            .warn("`merge` reads JSON, and this shard writes none; add --report FILE.json");
    }
    if let Some(name) = &arguments.lang {
        host.languages.named(name)?;
    }
    let roster = (arguments.roster).read(&arguments.reports, global.encoding())?;
    let earlier = arguments.since.read()?;
    match Assignment::file_at(&arguments.problem) {
        Some(file) => {
            let assignment = Assignment::load(host, &file)?;
            if let Some(earlier) = &earlier {
                let problems = assignment.exercises.iter().map(|it| it.name.as_str());
                earlier.check(Some(&assignment.title), problems.collect())?;
            }
            let grading = assignment::grade(arguments, &assignment, host)?;
            Ok(emit(arguments, grading, earlier, roster.as_ref()))
        }
        None => one_problem(arguments, global, host, earlier, roster.as_ref()),
    }
}

fn one_problem(
    arguments: &Arguments,
    global: &Global,
    host: &Host,
    earlier: Option<Earlier>,
    roster: Option<&Roster>,
) -> Result<Exit> {
    let mut problem = arguments.overrides.load(host, &arguments.problem)?;
    if let Some(earlier) = &earlier {
        earlier.check(None, vec![&problem.id])?;
    }
    super::stress::use_as_reference(&mut problem, arguments.against.as_deref());
    refuse_derived_limit(&problem, arguments.shard)?;
    let class = Class::read(
        host,
        &arguments.submissions,
        Task::Problem(&problem.id),
        arguments.whole,
    )?;
    let tools = ProblemTools::new(host, &problem);
    let prepared = Prepared::new(&tools, arguments, arguments.wants_report())?;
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
        if !arguments.wants_report() {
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
    let exit = emit(arguments, grading, earlier, roster);
    if wants_hint && arguments.reports.format == Format::Human {
        suggest_stress(arguments, global)?;
    }
    Ok(exit)
}

fn emit(
    arguments: &Arguments,
    grading: Grading,
    earlier: Option<Earlier>,
    roster: Option<&Roster>,
) -> Exit {
    let mut results = Results::Grade(grading);
    let exit = since::emit(&arguments.reports, &mut results, earlier, roster);
    exit.max(arguments.feedback.write(&results, arguments.reports.reveal))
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
