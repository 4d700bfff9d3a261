//! `hideseek infer`, and the guess that `stress` makes for a problem without a format.

use std::path::PathBuf;

use anstyle::AnsiColor;
use serde::Serialize;

use super::output::Plain;
use super::progress;
use crate::engine::Request;
use crate::error::{Context, Error, Exit, Result};
use crate::input::{self, Format, FormatPart};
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
    /// The upper bounds that are only guessed, such as `n <= 10`.
    #[serde(skip)]
    ceilings: Vec<String>,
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
        let is_literal = !self.layout.contains("'''")
            && !self
                .layout
                .contains(|it: char| it.is_control() && it != '\n');
        let layout = match is_literal {
            true => format!("'''\n{}'''", self.layout),
            false => toml_edit::Value::from(&self.layout).to_string(),
        };
        format!(
            "# A guess from {}. Check it against the statement, and widen the ranges.\n\
            [input]\nlayout = {layout}\nconstraints = [\n{}]\n",
            text::count(self.samples, "sample"),
            self.constraints.iter().map(quoted).collect::<String>()
        )
    }

    fn summary(&self) -> String {
        let lines: Vec<&str> = self.layout.lines().map(str::trim).collect();
        let layout = lines
            .join(" / ")
            .replace("{ / ", "{ ")
            .replace(" / }", " }");
        let shown = |line: String| text::visible(line.as_bytes(), usize::MAX);
        format!(
            "  layout  {}\n  where   {}",
            shown(layout),
            shown(self.constraints.join(", "))
        )
    }

    /// Says what a search within the guess cannot reach.
    pub fn left_out(&self) -> Option<String> {
        (!self.ceilings.is_empty()).then(|| {
            format!(
                "all beyond the guessed {}; give the statement's limits with --where",
                self.ceilings.join(", ")
            )
        })
    }
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Exit> {
    arguments.output.check_paths()?;
    let problem = locate(request, &arguments.problem)?.load(request)?;
    let guessed = guess(request, &problem)?;
    arguments
        .output
        .emit("infer", &guessed, || format!("\n{}", guessed.table()))?;
    Ok(Exit::Success)
}

/// Narrows the problem's format by `rules`. One that has no way to make inputs gets a guess, and the user is told.
pub fn supply_format(
    request: &Request,
    problem: &mut Problem,
    rules: &[String],
) -> Result<Option<Guessed>> {
    if let Tests::Planned(plan) = &mut problem.tests
        && (plan.layout.is_some() || !plan.generators.is_empty())
    {
        if rules.is_empty() {
            return Ok(None);
        }
        let layout = plan.layout.as_ref().ok_or_else(|| {
            Error::usage(format!(
                "--where needs the names of an [input] layout, and {} has only generators",
                problem.id
            ))
        })?;
        problem.format = Some(parse(layout, &[&plan.constraints, rules].concat())?);
        if !std::mem::take(&mut plan.generators).is_empty() {
            request
                .events
                .warn("the generators are not used, since they do not obey --where");
        }
        return Ok(None);
    }
    let mut guessed = guess(request, problem)?;
    let kept = input::unreplaced(&guessed.constraints, rules);
    guessed.ceilings = kept
        .iter()
        .filter_map(|rule| input::ceiling(rule))
        .collect();
    guessed.constraints = [&kept, rules].concat();
    let message = format!(
        "the format is a guess from {}, so an input may break the statement's rules; --where corrects it\n{}",
        text::count(guessed.samples, "sample"),
        guessed.summary()
    );
    progress::clear();
    progress::say("note", AnsiColor::Cyan, &message);
    problem.format = Some(parse(&guessed.layout, &guessed.constraints)?);
    Ok(Some(guessed))
}

fn parse(layout: &str, constraints: &[String]) -> Result<Format> {
    let texts: Vec<&str> = constraints.iter().map(String::as_str).collect();
    Format::parse(layout, &texts).map_err(|error| {
        let rule = match error.origin {
            FormatPart::Constraint(index) => texts.get(index).map(|it| format!("in `{it}`: ")),
            FormatPart::Layout => None,
        };
        let help = error
            .help
            .unwrap_or_else(|| "change or add a --where".into());
        Error::usage(format!(
            "--where does not fit the format: {}{}; {help}",
            rule.unwrap_or_default(),
            error.message
        ))
    })
}

fn guess(request: &Request, problem: &Problem) -> Result<Guessed> {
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
    Ok(Guessed {
        ceilings: Vec::new(),
        layout: guess.layout,
        constraints: guess.constraints,
        samples: samples.len(),
    })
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
