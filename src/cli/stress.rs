//! `hideseek stress`

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::flags::{Global, Overrides, command_line, operand};
use super::infer::{WithGuess, supply_format};
use super::output::Plain;
use crate::engine::Request;
use crate::error::{Context, Error, Exit, Result};
use crate::judge::{Judge, Submission, hint_about_checker, hint_about_files};
use crate::problem::{
    Generator, Problem, Reference, Tests, edit, keep_own_tests, load_for_new_inputs,
};
use crate::report;
use crate::search::{self, Counterexample, InputOptions, StressOptions};
use crate::suite::ProblemTools;
use crate::units::parse_duration;

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's id, folder or problem.toml; with --gen, it may be left out
    problem: PathBuf,
    /// A source file or executable
    #[arg(required_unless_present = "generator")]
    submission: Option<PathBuf>,
    /// The language, where the extension does not tell
    #[arg(long)]
    lang: Option<String>,
    /// How long to search [default: 10s, 30s with --slowest, or no limit with --runs]
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// The most inputs to try
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Repeats a search [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The most time to spend on shrinking
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    shrink_for: Duration,
    /// Compare with this solution instead of the reference; a brute force will do
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Draw the inputs from this generator, such as 'gen.py {seed} 5' [default arguments: the seed]
    #[arg(long = "gen", value_name = "COMMAND")]
    generator: Option<PathBuf>,
    /// A constraint, such as 'n <= 1000', which replaces a guessed bound and narrows a stated one (repeatable)
    #[arg(
        long = "where",
        value_name = "RULE",
        conflicts_with = "generator",
        allow_hyphen_values = true
    )]
    rules: Vec<String>,
    /// Search for the input that takes the submission longest
    #[arg(long)]
    slowest: bool,
    /// Build with sanitizers and line numbers; time and memory are not judged
    #[arg(long, conflicts_with = "slowest")]
    debug: bool,
    /// Pin the counterexample in the problem's spec
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    output: Plain,
    #[command(flatten)]
    overrides: Overrides,
}

impl Arguments {
    /// The problem and the submission.
    fn operands(&self) -> (&Path, &Path) {
        match &self.submission {
            Some(submission) => (&self.problem, submission),
            None => (Path::new("."), &self.problem),
        }
    }
}

/// `command` is a file, or a file and its arguments as a shell would split them.
fn own_generator(command: &Path) -> Result<Generator> {
    let mut words = Vec::new();
    let mut program = command.to_owned();
    if !command.exists() {
        words = command
            .to_str()
            .and_then(shlex::split)
            .filter(|it| !it.is_empty())
            .ok_or_else(|| {
                Error::usage("--gen is empty or has an open quote; write it like 'gen.py {seed} 5'")
            })?;
        program = words.remove(0).into();
    }
    if words.is_empty() {
        words.push("{seed}".into());
    }
    Ok(Generator {
        group: None,
        name: "own".into(),
        program,
        arguments: words,
        count: u32::MAX,
    })
}

pub fn use_as_reference(problem: &mut Problem, solution: Option<&Path>) {
    if let Some(solution) = solution {
        problem.reference = Some(Reference::Program(solution.into()));
        problem.own_harness = None;
    }
}

pub fn run(arguments: &Arguments, global: &Global, request: &Request) -> Result<Exit> {
    arguments.output.check_paths()?;
    let (place, submission) = arguments.operands();
    let generator = arguments
        .generator
        .as_deref()
        .map(own_generator)
        .transpose()?;
    let mut problem = arguments
        .overrides
        .apply(load_for_new_inputs(request, place)?)?;
    if generator.is_none() {
        keep_own_tests(request, &mut problem, &[submission.into()])?;
    }
    if arguments.save {
        edit::writable(&problem)?;
    }
    if problem.format.is_none() && problem.needs_more_than_input() {
        return Err(Error::usage(format!(
            "every test of {} has arguments or files, and a search varies only the input; use `grade`",
            problem.id
        )));
    }
    // Without a reference, a pinned case is only run if it has its output.
    let unanswered = problem.reference.is_none() && problem.interactor.is_none();
    use_as_reference(&mut problem, arguments.against.as_deref());
    if arguments.against.is_some() && problem.interactor.is_none() && !problem.checker.is_custom() {
        // A brute force that is too slow for an input should not hold the search up for long.
        problem.judge_time = problem.judge_time.min(Duration::from_secs(1));
    }
    let guessed_format = match generator {
        Some(_) => None,
        None => supply_format(request, &mut problem, &arguments.rules)?,
    };
    request.cancel_on_signals()?;
    let tools = ProblemTools::new(request, &problem);
    let judge = Judge::new(&tools, problem.limits)?;
    if let Tests::Given { tests, .. } = &problem.tests {
        crate::verify::warn_of_a_lax_checker(&tools, tests);
    }
    let name = operand(submission);
    let mut source = Submission::handed_in(name.clone(), submission, arguments.lang.as_deref())
        .source(&tools)?;
    source.debug = arguments.debug;
    let compiled = judge
        .build(&source)?
        .map_err(|message| Error::rejected(format!("{name} does not compile:\n{message}")))?;
    let clock = || {
        SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_micros() as u64
            % 1_000_000
    };
    let usual_time = Duration::from_secs(if arguments.slowest { 30 } else { 10 });
    let options = StressOptions {
        inputs: InputOptions {
            seed: arguments.seed.unwrap_or_else(clock),
            against: arguments.against.is_some(),
            generator: generator.as_ref(),
            submission: Some(&source),
        },
        runs: arguments.runs,
        time: arguments
            .duration
            .or(arguments.runs.is_none().then_some(usual_time)),
        shrink_time: arguments.shrink_for,
    };
    let search = if arguments.slowest {
        search::slowest
    } else {
        search::stress
    };
    let mut stress = search(&judge, &compiled, &options)?;
    stress
        .tried
        .left_out
        .extend(guessed_format.as_ref().and_then(|it| it.left_out()));
    if let Some(found) = &mut stress.counterexample {
        let finding = crate::judge::replay(&judge, &source, &found.test, found.verdict);
        found.finding = finding.or(found.finding.take());
    }

    let found = stress.counterexample.as_ref();
    let slowest = stress.slowest.as_ref().map(|slowest| &slowest.bytes[..]);
    let input = found.map(|found| &found.bytes[..]).or(slowest);
    let expected = found
        .filter(|found| found.answered)
        .map(|found| &found.expected[..]);
    let replay = input
        .filter(|_| arguments.output.is_human())
        .map(|input| replay(request, arguments, global, input, expected.is_some()))
        .transpose()?;
    let body = WithGuess {
        result: &stress,
        guessed_format,
    };
    arguments.output.emit("stress", &body, || {
        report::stress::describe(&stress, &replay.unwrap_or_default())
    })?;
    if let Some(Counterexample { test, judged, .. }) = found {
        // A program that has passed an input does use the standard streams.
        let about_files = hint_about_files(&problem, &source, judged).filter(|_| stress.runs == 1);
        if let Some(hint) = about_files.or_else(|| hint_about_checker(&problem, test, judged)) {
            super::progress::say("hint", anstyle::AnsiColor::Cyan, &hint);
        }
    }
    if let Some(input) = input.filter(|_| arguments.save) {
        let names = edit::pin(
            &problem,
            "stress",
            &[(input, expected.filter(|_| unanswered))],
        )?;
        let next = if unanswered && expected.is_none() {
            "; it is run once it has an `output`, or the problem a `reference`"
        } else if unanswered {
            ""
        } else {
            "; run `hideseek gen` to renew any stored data"
        };
        let message = format!("pinned as {}{next}", names.concat());
        super::progress::say("saved", anstyle::AnsiColor::Green, &message);
    }
    Ok(stress.exit())
}

/// A command that runs the counterexample again. A long input is kept in the cache for it.
fn replay(
    request: &Request,
    arguments: &Arguments,
    global: &Global,
    input: &[u8],
    is_answered: bool,
) -> Result<String> {
    let simple = input.len() <= 120
        && input
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b" \n.-+#*()".contains(byte));
    let (feed, file) = if simple {
        let escaped = String::from_utf8_lossy(input).replace('\n', "\\n");
        (
            format!(
                "printf {}'{escaped}' | ",
                if escaped.starts_with('-') { "-- " } else { "" }
            ),
            "-".into(),
        )
    } else {
        let write =
            |folder: &Path| std::fs::write(folder.join("counterexample.in"), input).writing(folder);
        (
            String::new(),
            operand(
                &request
                    .engine
                    .cache
                    .get_or_put(blake3::hash(input), write)?
                    .path
                    .join("counterexample.in"),
            ),
        )
    };
    let (problem, submission) = arguments.operands();
    let mut words = vec![
        "grade".into(),
        operand(problem),
        operand(submission),
        "--input".into(),
        file,
    ];
    words.extend(
        arguments
            .against
            .iter()
            .filter(|_| is_answered)
            .flat_map(|against| ["--against".into(), operand(against)]),
    );
    words.extend(
        arguments
            .lang
            .iter()
            .map(|name| format!("--lang={name}"))
            .chain(arguments.overrides.as_flags()),
    );
    words.extend(global.as_flags());
    words.extend(arguments.debug.then(|| "--debug".into()));
    Ok(feed + &command_line(words.iter().map(String::as_str)))
}
