//! `hideseek grade`

use std::path::PathBuf;

use super::flags::{Global, Overrides, command_line, operand};
use super::output::{self, Reports};
use super::solve::read_input;
use super::watch::Watched;
use crate::error::{Error, Exit, Result};
use crate::judge::{self, Grading, Judge, Shard, Submission};
use crate::name_filter::NameFilter;
use crate::problem::{Problem, Scoring, Test, Verdict};
use crate::program::Host;
use crate::report::{Format, Results};
use crate::sandbox::Isolation;
use crate::search;
use crate::suite::{ProblemTools, Suite};
use crate::verify;

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's id or folder, another judge's package, or a folder or zip of tests
    problem: PathBuf,
    /// Source files or executables; each entry of a folder is one submission
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// The language, where the extension does not tell
    #[arg(long)]
    lang: Option<String>,
    /// Take a folder as one program of several files, and not as a class
    #[arg(long)]
    whole: bool,
    /// Run only this test, or those that match a glob
    #[arg(long, value_name = "GLOB")]
    test: Option<NameFilter>,
    /// Run only this input; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "test")]
    input: Option<PathBuf>,
    /// The solution that answers --input, instead of the reference
    #[arg(long, value_name = "FILE", requires = "input")]
    against: Option<PathBuf>,
    /// Stop each submission at its first failing test
    #[arg(long)]
    fail_fast: bool,
    /// Build with sanitizers and line numbers; time and memory are not judged
    #[arg(long)]
    debug: bool,
    /// Do only part I of N; `merge` joins the parts' JSON
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run again on each save
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    reports: Reports,
}

impl Arguments {
    pub fn watched(&self, host: &Host) -> Result<Watched> {
        Ok(Watched {
            problems: vec![crate::problem::locate(host, &self.problem)?],
            programs: [
                &self.submissions,
                self.against.as_slice(),
                self.overrides.checker_file().as_slice(),
            ]
            .concat(),
            input: self.input.clone(),
            written: self.reports.files(),
        })
    }

    /// Whether there is one submission, and no class.
    pub fn is_single(&self) -> bool {
        matches!(&self.submissions[..], [only] if self.whole || !only.is_dir())
    }
}

pub fn run(arguments: &Arguments, global: &Global, host: &Host) -> Result<Exit> {
    arguments.reports.check_paths()?;
    let mut problem = arguments.overrides.load(host, &arguments.problem)?;
    super::stress::use_as_reference(&mut problem, arguments.against.as_deref());
    refuse_derived_limit(&problem, arguments.shard)?;
    if arguments.shard.is_some() && !arguments.reports.has_json() {
        host.events
            .warn("`merge` reads JSON, and this shard writes none; add --report FILE.json");
    }
    let language = arguments.lang.as_deref();
    language
        .map(|name| host.languages.named(name))
        .transpose()?;
    let mut submissions =
        judge::submissions(host, &arguments.submissions, language, arguments.whole)?;
    for submission in submissions.iter_mut().filter(|_| arguments.debug) {
        // A program that never ends would use up the long safety limit on every test.
        (submission.debug, submission.stop_at) = (true, vec![Verdict::Tle]);
    }
    if arguments.fail_fast {
        submissions.iter_mut().for_each(|submission| {
            submission.stop_at = [&Verdict::OF_A_RUN[1..], &[Verdict::Je]].concat()
        });
    }
    let tools = ProblemTools::new(host, &problem);
    let wants_report = arguments.reports.format != Format::Human || arguments.reports.has_files();
    let grading = match grade(&tools, arguments, &submissions) {
        // A pipeline that reads the report should find JE there, and not nothing.
        Err(error) if error.exit == Exit::Judge && wants_report => {
            output::complain(&error);
            judge::grade_nothing(
                &problem,
                host.sandbox.isolation().unwrap_or(Isolation::Partial),
                &submissions,
                &error,
            )
        }
        grading => grading?,
    };
    let only = grading.results.first().filter(|_| arguments.is_single());
    if let Some(reason) = only
        .filter(|result| result.unrunnable)
        .and_then(|result| result.skipped.clone())
    {
        if !wants_report {
            return Err(Error::usage(reason));
        }
        output::complain(&Error::usage(reason));
    }
    let searchable =
        problem.format.is_some() && problem.reference.is_some() && arguments.input.is_none();
    let hint = searchable
        && only.is_some_and(|result| {
            result.first_failure().is_some() && result.exit() == Exit::Rejected
        });
    let exit = arguments.reports.emit(&Results::Grade(grading));
    if hint && arguments.reports.format == Format::Human {
        let words = [
            "stress".into(),
            operand(&arguments.problem),
            operand(&arguments.submissions[0]),
        ];
        let words = [
            &words[..],
            &arguments.overrides.as_flags(),
            &global.as_flags(),
            &Vec::from_iter(arguments.debug.then(|| "--debug".into())),
            &Vec::from_iter(language.map(|name| format!("--lang={name}"))),
        ]
        .concat();
        let command = command_line(words.iter().map(String::as_str));
        output::print(&crate::report::defused(&format!(
            "Find the smallest failing input: {command}\n"
        )))?;
    }
    Ok(exit)
}

/// Each machine would derive a limit of its own.
pub fn refuse_derived_limit(problem: &Problem, shard: Option<Shard>) -> Result<()> {
    match problem.time_rule.and(shard) {
        Some(_) => Err(Error::usage(format!(
            "{} gives no time limit, so shards could disagree on it; pass --time",
            problem.id
        ))),
        None => Ok(()),
    }
}

fn grade(
    tools: &ProblemTools,
    arguments: &Arguments,
    submissions: &[Submission],
) -> Result<Grading> {
    let replayed = arguments
        .input
        .as_ref()
        .map(|file| read_input(tools, file))
        .transpose()?;
    tools.host.cancel_on_signals()?;
    tools.host.sandbox.isolation()?;
    let limits = judge::derive_time_limit(tools)?;
    let judge = Judge::new(tools, limits)?;
    let suite = match (replayed, &arguments.test) {
        (Some(input), _) => {
            let answer = tools
                .has_answers()?
                .then(|| tools.answer(&input))
                .transpose()?;
            let test = Test {
                name: "input".into(),
                sample: true,
                ..search::test_of(&judge, input, answer)
            };
            Suite::new(vec![test], Scoring::PassFail)?
        }
        (None, Some(name)) => Suite::open(tools)?.only(name)?,
        (None, None) => Suite::open(tools)?,
    };
    verify::warn_of_a_lax_checker(tools, &suite);
    if arguments.fail_fast && suite.scoring.credits_single_tests() {
        let warning = "--fail-fast skips no test that can still earn its share of the score";
        tools.host.events.warn(warning);
    }
    let mut grading = judge::grade(&judge, &suite, submissions, arguments.shard);
    // A crash or a timeout needs no answer, but without one nothing may be called accepted.
    let is_unanswered = suite.tests.iter().any(|test| test.is_unanswered);
    if is_unanswered
        && grading
            .results
            .iter()
            .any(|result| result.exit() == Exit::Success)
    {
        tools
            .reference()
            .map_err(|error| error.within("it runs to its end, but to judge its output"))?;
    }
    if let ([submission], [result]) = (submissions, &mut grading.results[..])
        && arguments.is_single()
        && arguments.shard.is_none()
    {
        judge::add_findings(&judge, &suite, submission, result);
    }
    Ok(grading)
}
