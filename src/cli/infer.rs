//! `hideseek infer`, and the guess that `stress` makes for a problem without a format.

use std::path::PathBuf;

use anstyle::AnsiColor;
use serde::Serialize;

use super::output::Plain;
use super::progress;
use crate::engine::Request;
use crate::error::{Context, Error, Exit, Result};
use crate::input::{self, Format};
use crate::problem::{Problem, Test, Tests, locate};
use crate::text;

/// Of a large set of tests, only the smallest are read: this many, up to this size together.
const MOST_SAMPLES: usize = 50;
const MOST_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's id, folder or problem.toml
    #[arg(default_value = ".")]
    problem: PathBuf,
    #[command(flatten)]
    output: Plain,
}

/// The wording of a guessed format.
#[derive(Serialize)]
pub struct Guessed {
    layout: String,
    constraints: Vec<String>,
    /// How many inputs it was guessed from.
    samples: usize,
}

/// A command's result, with the format that was guessed for it, if any.
#[derive(Serialize)]
pub struct WithGuess<'a, T> {
    #[serde(flatten)]
    pub result: &'a T,
    pub guessed_format: Option<Guessed>,
}

impl Guessed {
    fn table(&self) -> String {
        let quoted = |rule: &String| format!("  {},\n", toml_edit::Value::from(rule));
        format!(
            "# A guess from {}. Check it against the statement, and widen the ranges.\n\
            [input]\nlayout = \'\'\'\n{}\'\'\'\nconstraints = [\n{}]\n",
            text::count(self.samples, "sample"),
            self.layout,
            self.constraints.iter().map(quoted).collect::<String>()
        )
    }
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Exit> {
    arguments.output.check_paths()?;
    let problem = locate(request, &arguments.problem)?.load(request)?;
    let (guessed, _) = guess(request, &problem)?;
    arguments
        .output
        .emit("infer", &guessed, || format!("\n{}", guessed.table()))?;
    Ok(Exit::Success)
}

/// Gives a guessed format to a problem that has no way to make inputs, and says so.
pub fn supply_format(
    request: &Request,
    problem: &mut Problem,
    has_generator: bool,
) -> Result<Option<Guessed>> {
    let has_generators =
        matches!(&problem.tests, Tests::Planned(plan) if !plan.generators.is_empty());
    if problem.format.is_some() || has_generator || has_generators {
        return Ok(None);
    }
    let (guessed, format) = guess(request, problem)?;
    problem.format = Some(format);
    let message = format!(
        "{} has no [input], so its format is a guess, and an input that is found may break the statement's rules\n\n{}\n\
        To correct it, run `hideseek infer >> problem.toml` in the folder of the samples, and edit that file.",
        problem.id,
        guessed.table()
    );
    progress::clear();
    progress::say("note", AnsiColor::Cyan, &message);
    Ok(Some(guessed))
}

fn guess(request: &Request, problem: &Problem) -> Result<(Guessed, Format)> {
    let samples = samples(request, problem)?;
    let refusal = |cause: &str| {
        Error::usage(format!(
            "cannot guess the input format of {}: {cause}; write an [input] layout in a problem.toml, or give `stress` a generator with --gen",
            problem.id
        ))
    };
    if samples.is_empty() {
        return Err(refusal("it has no sample of up to 16 MB"));
    }
    let inputs: Vec<&[u8]> = samples.iter().map(Vec::as_slice).collect();
    let guess = input::infer(&inputs).ok_or_else(|| {
        refusal(if inputs.iter().all(|input| input.is_ascii()) {
            "no usual layout fits all of its samples"
        } else {
            "a sample is not ASCII"
        })
    })?;
    let guessed = Guessed {
        layout: guess.layout,
        constraints: guess.constraints,
        samples: samples.len(),
    };
    Ok((guessed, guess.format))
}

fn samples(request: &Request, problem: &Problem) -> Result<Vec<Vec<u8>>> {
    let mut tests: Vec<&Test> = match &problem.tests {
        Tests::Planned(plan) => {
            return Ok(plan.pinned.iter().map(|case| case.input.clone()).collect());
        }
        Tests::Given { tests, .. } => tests.iter().collect(),
    };
    tests.sort_by_key(|test| (!test.sample, test.input.size()));
    let (mut samples, mut total) = (Vec::new(), 0);
    for test in tests.into_iter().take(MOST_SAMPLES) {
        total += test.input.size();
        if total > MOST_BYTES {
            break;
        }
        let tidied = test.tidied(request.engine.encoding.or(problem.encoding));
        let bytes = tidied.and_then(|test| test.input.bytes());
        samples.push(
            bytes
                .doing(&format!("read the test {}", test.name))?
                .to_vec(),
        );
    }
    Ok(samples)
}
