//! `hideseek run`

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anstyle::AnsiColor;

use super::flags::Building;
use super::{output, progress, solve};
use crate::engine::{Io, Request};
use crate::error::{Context, Error, Exit, Result};
use crate::judge::{Judge, Judged, Submission};
use crate::problem::{Problem, Test, Verdict};
use crate::report::{defused, painted};
use crate::sandbox::Limits;
use crate::suite::ProblemTools;
use crate::text;
use crate::units::{ByteSize, measured, parse_duration};

#[derive(clap::Args)]
pub struct Arguments {
    /// A source file, an executable or a folder that is one program
    pub file: PathBuf,
    /// The input; - is standard input
    #[arg(long, value_name = "FILE", default_value = "-")]
    pub input: PathBuf,
    /// The language, where the extension does not tell
    #[arg(long)]
    lang: Option<String>,
    /// Build with sanitizers and line numbers; time and memory are not judged
    #[arg(long)]
    debug: bool,
    /// CPU time
    #[arg(long, value_parser = parse_duration, default_value = "10s")]
    time: Duration,
    /// Peak memory
    #[arg(long, default_value = "1GB")]
    memory: ByteSize,
    /// Standard output
    #[arg(long, value_name = "SIZE", default_value = "64MB")]
    output_limit: ByteSize,
    /// Processes that the program may have at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..=256))]
    processes: u32,
    /// The files that the program uses in place of its standard streams, such as task.in:task.out
    #[arg(long, value_name = "IN:OUT")]
    io: Option<Io>,
    /// Run again on each save, with the same input
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub building: Building,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARGS")]
    program_arguments: Vec<String>,
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Exit> {
    let mut problem = open_problem(arguments);
    arguments.building.settings().apply(&mut problem);
    let tools = ProblemTools::new(request, &problem);
    let name = arguments.file.to_string_lossy().into_owned();
    let submission = Submission {
        debug: arguments.debug,
        ..Submission::handed_in(name, &arguments.file, arguments.lang.as_deref())
    };
    let source = submission.source(&tools)?;
    let test = Test {
        name: "input".into(),
        input: read_input(&arguments.input)?.into(),
        is_unanswered: true,
        arguments: arguments.program_arguments.clone().into(),
        ..Test::default()
    };
    let test = test
        .tidied(request.engine.encoding)
        .reading(&arguments.input)?;
    request.cancel_on_signals()?;
    let judge = Judge::new(&tools, problem.limits)?;
    let compiled = match judge.build(&source)? {
        Ok(compiled) => compiled,
        Err(message) => {
            to_stderr(&text::visible_lines(message.as_bytes(), 100, 1000));
            to_stderr(&format!("{}  it does not compile", painted(Verdict::Ce)));
            return Ok(Exit::Rejected);
        }
    };
    let judged = judge.repeat(&compiled, &compiled.limits, &test, 1)?;
    let exit = show(&judged)?;
    if let Some(hint) = crate::judge::hint_about_files(&problem, &source, &judged) {
        progress::say("hint", AnsiColor::Cyan, &hint);
    }
    Ok(exit)
}

/// A file's bytes; `-` is standard input, where a person at a terminal is told how to end it.
pub fn read_input(file: &Path) -> Result<Vec<u8>> {
    if file == Path::new("-") && std::io::stdin().is_terminal() {
        progress::say(
            "note",
            AnsiColor::Cyan,
            "type or paste the input, and end it with Ctrl-D",
        );
    }
    solve::read(file)
}

/// A problem without answers, so that the program runs exactly as it would be graded.
fn open_problem(arguments: &Arguments) -> Problem {
    Problem {
        limits: Limits::new(
            arguments.time,
            arguments.memory,
            arguments.output_limit,
            arguments.processes,
        ),
        io: arguments.io.clone().unwrap_or_default(),
        ..Problem::in_memory(Vec::new())
    }
}

/// Only the program's output goes to standard output, so that it can be piped on.
fn show(judged: &Judged) -> Result<Exit> {
    let Some(run) = judged
        .run
        .as_ref()
        .filter(|_| judged.verdict != Verdict::Je)
    else {
        return Err(Error::judge(&judged.message));
    };
    output::to_stdout(|mut out| run.stdout.write_to(&mut out))?;
    let last = run.stdout.slice(run.stdout.size().saturating_sub(1), 1);
    if last.is_ok_and(|last| !last.is_empty() && last != b"\n") {
        to_stderr("");
    }
    if !run.stderr.is_empty() {
        to_stderr(text::visible_lines(&run.stderr, usize::MAX, 1000).trim_end());
    }
    if let Some(finding) = judged.finding.as_ref().filter(|it| **it != judged.message) {
        to_stderr(finding);
    }
    let usage = format!("{} · {}", measured(run.cpu), run.memory);
    if judged.verdict == Verdict::Ac {
        to_stderr(&usage);
        return Ok(Exit::Success);
    }
    to_stderr(&format!(
        "{}  {} · {usage}",
        painted(judged.verdict),
        judged.message
    ));
    Ok(Exit::Rejected)
}

fn to_stderr(text: &str) {
    progress::clear();
    let _ = writeln!(anstream::stderr(), "{}", defused(text));
}
