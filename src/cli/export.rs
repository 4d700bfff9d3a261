//! `hideseek export`

use std::path::PathBuf;

use serde::Serialize;

use super::output::Plain;
use crate::engine::Request;
use crate::error::{Error, Exit, Result};
use crate::export::{self, Exported};
use crate::input::ValidatorProtocol;
use crate::problem::locate;
use crate::text::{self, count};

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's id or folder
    #[arg(default_value = ".")]
    problem: PathBuf,
    /// What to write
    #[arg(long)]
    to: Target,
    /// A folder, or a file that ends in .zip; for a validator, a C++ file
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// How a validator says that an input is valid [default: testlib]
    #[arg(long)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    output: Plain,
}

#[derive(Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Target {
    /// An ICPC package of version 2025-09
    Icpc,
    /// The [input] table as one C++ file
    Validator,
    /// Numbered .in and .out files
    Tests,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    /// With exit code 0
    Testlib,
    /// With exit code 42
    Kattis,
}

#[derive(Serialize)]
struct Summary {
    problem: String,
    to: Target,
    out: String,
    #[serde(flatten)]
    exported: Exported,
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Exit> {
    arguments.output.check_paths()?;
    if arguments.protocol.is_some() && arguments.to != Target::Validator {
        return Err(Error::usage("--protocol goes only with `--to validator`"));
    }
    let protocol = match arguments.protocol {
        Some(Protocol::Kattis) => ValidatorProtocol::Kattis,
        Some(Protocol::Testlib) | None => ValidatorProtocol::Testlib,
    };
    let problem = locate(request, &arguments.problem)?.load(request)?;
    request.cancel_on_signals()?;
    let (id, out) = (problem.id.clone(), &arguments.out);
    let exported = match arguments.to {
        Target::Icpc => export::icpc(request, problem, out),
        Target::Validator => export::validator(&problem, protocol, out),
        Target::Tests => export::tests(request, &problem, out),
    }?;
    let summary = Summary {
        problem: id,
        to: arguments.to,
        out: out.to_string_lossy().into(),
        exported,
    };
    arguments
        .output
        .emit("export", &summary, || summary.describe())
        .map(|()| Exit::Success)
}

impl Summary {
    fn describe(&self) -> String {
        let tests = count(self.exported.tests, "test");
        let what = match self.to {
            Target::Icpc => format!(
                "{tests} and {}",
                count(self.exported.submissions, "submission")
            ),
            Target::Validator => "a validator".into(),
            Target::Tests => tests,
        };
        let mut lines = vec![format!("{}: {what} in {}", self.problem, self.out)];
        let notes = &self.exported.not_carried;
        lines.extend(notes.first().map(|_| "Not carried over:".into()));
        lines.extend(notes.iter().map(|note| format!("  {note}")));
        let safe = |line: &String| text::visible(line.as_bytes(), 1000) + "\n";
        lines.iter().map(safe).collect()
    }
}
