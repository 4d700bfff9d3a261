//! From arguments to calls: one file for each command.

mod audit;
mod completions;
mod doctor;
mod flags;
mod generate;
mod grade;
mod list;
mod merge;
mod new;
mod output;
mod progress;
mod show;
mod solve;
mod stress;
mod validate;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::{Exit, Result};
use crate::sandbox;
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
    /// Judge source files, executables or a class's folder
    Grade(grade::Arguments),
    /// Find an input that breaks a submission, and shrink it
    Stress(stress::Arguments),
    /// Write the test data
    Gen(generate::Arguments),
    /// Check spec, samples, data, checker, reference and labelled submissions
    Verify(verify::Arguments),
    /// Measure which bugs the tests miss
    Audit(audit::Arguments),
    /// Check that inputs are valid
    Validate(validate::Arguments),
    /// Print the reference's answer to an input
    Solve(solve::Arguments),
    /// List the problems at hand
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
    let Cli { command, global } = Cli::parse();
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
    match command {
        Command::Grade(arguments) => grade::run(arguments, global),
        Command::Stress(arguments) => stress::run(arguments, global),
        Command::Gen(arguments) => generate::run(&arguments, global),
        Command::Verify(arguments) => verify::run(&arguments, global),
        Command::Audit(arguments) => audit::run(&arguments, global),
        Command::Validate(arguments) => validate::run(&arguments, global),
        Command::Solve(arguments) => solve::run(&arguments, global),
        Command::List(arguments) => list::run(&arguments, global),
        Command::Show(arguments) => show::run(&arguments, global),
        Command::New(arguments) => new::run(&arguments),
        Command::Doctor(arguments) => doctor::run(&arguments, global),
        Command::Merge(arguments) => merge::run(&arguments),
        Command::Completions { shell } => completions::script(shell),
        Command::Man => completions::manual(),
        Command::Schema => output::print(&crate::problem::schema()).map(|()| Exit::Success),
    }
}
