//! `hideseek export`

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output::{self, Plain};
use crate::course::{Member, ProblemSet};
use crate::engine::Request;
use crate::error::{Error, Exit, Result};
use crate::export::{self, Exported, Version};
use crate::input::ValidatorProtocol;
use crate::problem::Problem;
use crate::text::{self, count};

#[derive(clap::Args)]
pub struct Arguments {
    /// Problems, folders of problems or assignments
    #[arg(value_name = "PROBLEM", default_value = ".")]
    problems: Vec<PathBuf>,
    /// What to write
    #[arg(long)]
    to: Target,
    /// A folder, a .zip, or the file of a booklet or validator. Several problems go into this folder, or
    /// each in place of {name}, as in 'zips/{name}.zip'
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// How a validator says that an input is valid [default: testlib]
    #[arg(long)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    output: Plain,
}

#[derive(Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
enum Target {
    /// The statements as one page, to read or to print
    Html,
    /// An ICPC package of version 2025-09, for BAPCtools
    Icpc,
    /// A legacy ICPC package, for DOMjudge, Kattis and problemtools
    IcpcLegacy,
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
    let set = ProblemSet::named(request, &arguments.problems)?;
    request.cancel_on_signals()?;
    let (mut exit, mut summaries) = (Exit::Success, Vec::new());
    let has_placeholder = export::has_placeholder(&arguments.out);
    if arguments.to == Target::Html && !has_placeholder {
        let problems = set.load(request)?;
        let chapters = export::booklet(request, &set.title, &problems, &arguments.out)?;
        let summary = |(member, exported)| arguments.summary(member, &arguments.out, exported);
        summaries.extend(set.members.iter().zip(chapters).map(summary));
    } else {
        let ending = if arguments.to == Target::Validator {
            ".cpp"
        } else {
            ""
        };
        let places = match set.is_single && !has_placeholder {
            true => vec![arguments.out.clone()],
            false => export::places(&arguments.out, &set.ids(), ending)?,
        };
        for (member, out) in set.members.iter().zip(&places) {
            match member
                .load(request)
                .and_then(|problem| arguments.export(request, problem, out))
            {
                Ok(exported) => summaries.push(arguments.summary(member, out, exported)),
                Err(error) if set.is_single || error.is_interrupt() => return Err(error),
                Err(error) => exit = exit.max(output::complain(&error.within(member.id()))),
            }
        }
    }
    let human = || summaries.iter().map(Summary::describe).collect();
    match &summaries[..] {
        [only] if set.is_single => arguments.output.emit("export", only, human),
        all => (arguments.output).emit("export", &serde_json::json!({"results": all}), human),
    }
    .map(|()| exit)
}

impl Arguments {
    fn export(&self, request: &Request, problem: Problem, out: &Path) -> Result<Exported> {
        let protocol = match self.protocol {
            Some(Protocol::Kattis) => ValidatorProtocol::Kattis,
            Some(Protocol::Testlib) | None => ValidatorProtocol::Testlib,
        };
        match self.to {
            Target::Html => Ok(export::booklet(request, "", &[problem], out)?.remove(0)),
            Target::Icpc => export::icpc(request, problem, Version::Modern, out),
            Target::IcpcLegacy => export::icpc(request, problem, Version::Legacy, out),
            Target::Validator => export::validator(&problem, protocol, out),
            Target::Tests => export::tests(request, &problem, out),
        }
    }

    fn summary(&self, member: &Member, out: &Path, mut exported: Exported) -> Summary {
        if let Member::Assigned(exercise) = member
            && let Some(points) = exercise.points
            && !matches!(self.to, Target::Validator | Target::Tests)
        {
            let note = format!("`points = {points}` of the assignment: the problem keeps its own");
            exported.not_carried.push(note);
        }
        Summary {
            problem: member.id(),
            to: self.to,
            out: out.to_string_lossy().into(),
            exported,
        }
    }
}

impl Summary {
    fn describe(&self) -> String {
        let tests = count(self.exported.tests, "test");
        let what = match self.to {
            Target::Html => "its statement".into(),
            Target::Icpc | Target::IcpcLegacy => {
                format!(
                    "{tests} and {}",
                    count(self.exported.submissions, "submission")
                )
            }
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
