//! `hideseek stress`

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::flags::{Global, Overrides, command_line, operand};
use super::output::Plain;
use crate::error::{Context, Error, Exit, Result};
use crate::judge::{Judge, Submission};
use crate::problem::{Problem, Reference, edit};
use crate::program::Host;
use crate::report;
use crate::search::{self, Counterexample, StressOptions};
use crate::suite::ProblemTools;
use crate::units::parse_duration;

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's id, folder or problem.toml
    problem: PathBuf,
    /// A source file or executable
    submission: PathBuf,
    /// The language, where the extension does not tell
    #[arg(long)]
    lang: Option<String>,
    /// How long to search [default: 10s, or no limit with --runs]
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
    /// Pin the counterexample in the problem's spec
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    output: Plain,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn use_as_reference(problem: &mut Problem, solution: Option<&Path>) {
    if let Some(solution) = solution {
        problem.reference = Some(Reference::Program(solution.into()));
    }
}

pub fn run(arguments: &Arguments, global: &Global, host: &Host) -> Result<Exit> {
    arguments.output.check_paths()?;
    let mut problem = arguments.overrides.load(host, &arguments.problem)?;
    if arguments.save {
        edit::writable(&problem)?;
    }
    // Without a reference, a pinned case is only run if it has its output.
    let unanswered = problem.reference.is_none() && problem.interactor.is_none();
    use_as_reference(&mut problem, arguments.against.as_deref());
    if arguments.against.is_some() && problem.interactor.is_none() && !problem.checker.is_custom() {
        // A brute force that is too slow for an input should not hold the search up for long.
        problem.judge_time = problem.judge_time.min(Duration::from_secs(1));
    }
    host.cancel_on_signals()?;
    let tools = ProblemTools::new(host, &problem);
    let judge = Judge::new(&tools, problem.limits)?;
    let name = operand(&arguments.submission);
    let source = Submission::handed_in(
        name.clone(),
        &arguments.submission,
        arguments.lang.as_deref(),
    )
    .source(&tools)?;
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
    let options = StressOptions {
        seed: arguments.seed.unwrap_or_else(clock),
        runs: arguments.runs,
        time: arguments
            .duration
            .or(arguments.runs.is_none().then_some(Duration::from_secs(10))),
        shrink_time: arguments.shrink_for,
        against: arguments.against.is_some(),
    };
    let stress = search::stress(&judge, &compiled, &options)?;

    let found = stress.counterexample.as_ref();
    let replay = found
        .filter(|_| arguments.output.is_human())
        .map(|found| replay(host, arguments, global, found))
        .transpose()?;
    arguments.output.emit("stress", &stress, || {
        report::stress::describe(&stress, &replay.unwrap_or_default())
    })?;
    if let Some(found) = found.filter(|_| arguments.save) {
        let names = edit::pin(
            &problem,
            "stress",
            &[(&found.bytes, unanswered.then_some(&found.expected))],
        )?;
        let next = if unanswered {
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
    host: &Host,
    arguments: &Arguments,
    global: &Global,
    found: &Counterexample,
) -> Result<String> {
    let simple = found.bytes.len() <= 120
        && found
            .bytes
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b" \n.-+#*()".contains(byte));
    let (feed, file) = if simple {
        let escaped = found.input.replace('\n', "\\n");
        (
            format!(
                "printf {}'{escaped}' | ",
                if escaped.starts_with('-') { "-- " } else { "" }
            ),
            "-".into(),
        )
    } else {
        let write = |folder: &Path| {
            std::fs::write(folder.join("counterexample.in"), &found.bytes).writing(folder)
        };
        (
            String::new(),
            operand(
                &host
                    .cache
                    .get_or_put(blake3::hash(&found.bytes), write)?
                    .path
                    .join("counterexample.in"),
            ),
        )
    };
    let mut words = vec![
        "grade".into(),
        operand(&arguments.problem),
        operand(&arguments.submission),
        "--input".into(),
        file,
    ];
    words.extend(
        arguments
            .against
            .iter()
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
    Ok(feed + &command_line(words.iter().map(String::as_str)))
}
