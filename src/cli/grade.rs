//! `hideseek grade`

use std::path::PathBuf;

use super::flags::{Global, Overrides, command_line, operand};
use super::output::{self, Reports};
use super::solve::read_input;
use crate::error::{Error, Exit, Result};
use crate::judge::{self, Entrant, Grading, Judge, Shard};
use crate::problem::{Problem, Scoring, Test, Tests, Verdict};
use crate::report::{Format, Results};
use crate::sandbox::{self, Isolation, Mode};
use crate::suite::{Jury, Suite};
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
    /// Run only this test
    #[arg(long, value_name = "NAME")]
    test: Option<String>,
    /// Run only this input; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "test")]
    input: Option<PathBuf>,
    /// The solution that answers --input, instead of the reference
    #[arg(long, value_name = "FILE", requires = "input")]
    against: Option<PathBuf>,
    /// Stop each submission at its first failing test
    #[arg(long)]
    fail_fast: bool,
    /// Do only part I of N; `merge` joins the parts' JSON
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    reports: Reports,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<Exit> {
    let single = matches!(&arguments.submissions[..], [only] if arguments.whole || !only.is_dir());
    let host = global.host_defaulting_to(if single { Mode::Auto } else { Mode::Strict })?;
    let mut problem = arguments.overrides.load(&host, &arguments.problem)?;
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
    let mut entrants = judge::entrants(&host, &arguments.submissions, language, arguments.whole)?;
    if arguments.fail_fast {
        entrants.iter_mut().for_each(|entrant| {
            entrant.stop_at = [&Verdict::OF_A_RUN[1..], &[Verdict::Je]].concat()
        });
    }
    let jury = Jury::new(&host, &problem);
    let wants_report = arguments.reports.format != Format::Human || arguments.reports.has_files();
    let grading = match grade(&jury, &arguments, &entrants) {
        // A pipeline that reads the report should find JE there, and not nothing.
        Err(error) if error.exit == Exit::Judge && wants_report => {
            output::complain(&error);
            judge::grade_nothing(
                &problem,
                host.sandbox.isolation().unwrap_or(Isolation::Partial),
                &entrants,
                &error,
            )
        }
        grading => grading?,
    };
    let only = grading.results.first().filter(|_| single);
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

fn grade(jury: &Jury, arguments: &Arguments, entrants: &[Entrant]) -> Result<Grading> {
    let replayed = arguments
        .input
        .as_ref()
        .map(|file| read_input(jury, file))
        .transpose()?;
    sandbox::catch_interrupts();
    jury.host.sandbox.isolation()?;
    let limits = judge::derive_time_limit(jury)?;
    let suite = match (replayed, &arguments.test) {
        (Some(input), _) => {
            // An imported problem's checker flags come with its tests.
            let like = if let Tests::Given { tests, .. } = &jury.problem.tests {
                tests.last()
            } else {
                None
            };
            let checker_flags = like
                .map(|test| test.checker_flags.clone())
                .unwrap_or_default();
            let test = Test {
                name: "input".into(),
                answer: jury.answer(&input)?,
                input,
                sample: true,
                checker_flags,
                ..Test::default()
            };
            Suite::new(vec![test], Scoring::PassFail)?
        }
        (None, Some(name)) => Suite::open(jury)?.only(name)?,
        (None, None) => Suite::open(jury)?,
    };
    let judge = Judge::new(jury, limits)?;
    verify::warn_of_a_lax_checker(jury, &suite);
    Ok(judge::grade(&judge, &suite, entrants, arguments.shard))
}
