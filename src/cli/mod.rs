//! From arguments to calls: one file for each command.

mod audit;
mod bulk;
mod class_reports;
mod completions;
mod doctor;
mod export;
mod flags;
mod generate;
mod grade;
mod help;
mod infer;
mod list;
mod listen;
mod merge;
mod new;
mod output;
mod progress;
mod run;
mod serve;
mod shard;
mod show;
mod solve;
mod stress;
mod validate;
mod verify;
mod watch;

use std::process::ExitCode;

use anstyle::AnsiColor;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::engine::Request;
use crate::error::{Exit, Result};
use crate::sandbox;
use crate::text;
use flags::Global;

/// Grade programs in a sandbox, generate tests, and find the smallest input that breaks a solution
#[derive(Parser)]
#[command(
    name = "hideseek",
    version,
    after_help = "Exit codes: 0 accepted or passed, 1 rejected or failed, \
    2 bad usage or an unreadable problem, 3 the judge itself failed, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    /// Judge a program, or a whole class on a problem or an assignment
    Grade(grade::Arguments),
    /// Find an input that breaks a submission, and shrink it
    Stress(stress::Arguments),
    /// Run one program on standard input, and show its time and memory
    Run(run::Arguments),
    /// Be an online judge: a page for people, Judge0's API and one of its own
    Serve(serve::Arguments),
    /// Grade a data set: one request a line in, one result a line out
    Bulk(bulk::Arguments),
    /// Receive problems from the Competitive Companion browser extension
    Listen(listen::Arguments),
    /// Guess the input format from the samples
    Infer(infer::Arguments),
    /// Write the test data
    Gen(generate::Arguments),
    /// Check spec, samples, data, checker, reference and labelled submissions
    Verify(verify::Arguments),
    /// Measure which bugs the tests miss
    Audit(audit::Arguments),
    /// Write problems as a booklet, ICPC packages, C++ validators or plain tests
    Export(export::Arguments),
    /// Check that inputs are valid
    Validate(validate::Arguments),
    /// Print the reference's answer to an input
    Solve(solve::Arguments),
    /// List problems, with what each still lacks
    List(list::Arguments),
    /// Print a problem's statement, limits and samples
    Show(show::Arguments),
    /// Start a new problem
    New(new::Arguments),
    /// Check this machine's sandbox, toolchains and timing
    Doctor(doctor::Arguments),
    /// Join the JSON reports of shards into one report
    Merge(merge::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
    /// Print the JSON Schema of problem.toml
    Schema,
}

pub fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    if arguments
        .next()
        .is_some_and(|first| first == sandbox::LAUNCHER_FLAG)
    {
        sandbox::serve(arguments);
        return ExitCode::SUCCESS;
    }
    let matches = help::arranged(Cli::command()).get_matches();
    let Cli { command, global } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    sandbox::prepare_grader();
    let exit = run(command, &global).unwrap_or_else(|error| output::complain(&error));
    progress::clear();
    ExitCode::from(if global.exit_zero && exit == Exit::Rejected {
        0
    } else {
        exit as u8
    })
}

fn run(command: Command, global: &Global) -> Result<Exit> {
    let reusing = |work: Work| as_request(global.request(true)?, work);
    let afresh = |work: Work| as_request(global.request(false)?, work);
    match command {
        Command::Grade(it) if it.watch => {
            afresh(&|request| watch::repeat(&it.watched(request)?, request))
        }
        Command::Verify(it) if it.watch => {
            afresh(&|request| watch::repeat(&it.watched(request)?, request))
        }
        Command::Run(it) if it.watch => {
            afresh(&|request| watch::repeat(&watch::Watched::from(&it), request))
        }
        Command::Run(it) => afresh(&|request| run::run(&it, request)),
        Command::Serve(it) => serve::run(it, global),
        Command::Bulk(it) => bulk::run(&it, global),
        Command::Listen(it) => listen::run(&it),
        Command::Grade(it) if it.is_single() => afresh(&|request| grade::run(&it, global, request)),
        Command::Grade(it) => reusing(&|request| grade::run(&it, global, request)),
        Command::Stress(it) => afresh(&|request| stress::run(&it, global, request)),
        Command::Infer(it) => afresh(&|request| infer::run(&it, request)),
        Command::Gen(it) => reusing(&|request| generate::run(&it, request)),
        Command::Verify(it) => reusing(&|request| verify::run(&it, request)),
        Command::Audit(it) => reusing(&|request| audit::run(&it, request)),
        Command::Export(it) => reusing(&|request| export::run(&it, request)),
        Command::Validate(it) => afresh(&|request| validate::run(&it, request)),
        Command::Solve(it) => afresh(&|request| solve::run(&it, request)),
        Command::List(it) => afresh(&|request| list::run(&it, request)),
        Command::Show(it) => afresh(&|request| show::run(&it, request)),
        Command::Doctor(it) => afresh(&|request| doctor::run(&it, request)),
        Command::New(it) => new::run(&it),
        Command::Merge(it) => merge::run(&it, global),
        Command::Completions { shell } => completions::script(shell, Cli::command()),
        Command::Man => completions::manual(Cli::command()),
        Command::Schema => output::print(&crate::problem::schema()).map(|()| Exit::Success),
    }
}

type Work<'a> = &'a (dyn Fn(&Request) -> Result<Exit> + Sync);

/// Does a command's work on its own threads, and then says how much of it was spared.
fn as_request(request: Request, work: Work) -> Result<Exit> {
    let exit = request.install(|| work(&request));
    let (reused, needed) = request.runs();
    if reused > 0 && request.reuse.runs {
        progress::clear();
        let note = format!(
            "reused {reused} of {}; --fresh reuses none",
            text::count(needed as usize, "run")
        );
        progress::say("note", AnsiColor::Cyan, &note);
    }
    exit
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_help_leaves_out_shared_flags_that_a_command_seldom_needs() {
        let help = |command: &str, flag: &str| {
            let asked =
                help::arranged(Cli::command()).try_get_matches_from(["hideseek", command, flag]);
            asked.unwrap_err().to_string()
        };
        assert!(!help("new", "-h").contains("--jobs") && help("new", "-h").contains("--from"));
        assert!(
            help("audit", "-h").contains("--jobs") && !help("audit", "-h").contains("--driver")
        );
        assert!(help("audit", "--help").contains("--driver"));
    }

    #[test]
    fn the_help_lists_every_command() {
        let help = help::arranged(Cli::command()).render_help().to_string();
        for command in Cli::command().get_subcommands() {
            let line = format!("\n  {} ", command.get_name());
            assert!(
                help.contains(&line),
                "{} is in no group",
                command.get_name()
            );
        }
    }
}
