//! A test that can be named before any is made, and how its input is made.

use rand::Rng as _;

use super::manifest::TestOrigin;
use super::new_test::Derived;
use super::repeatable::stream;
use super::tools::ProblemTools;
use crate::blob::Blob;
use crate::check::Tool;
use crate::engine::Job;
use crate::error::{Context, Error, Result};
use crate::input::{Format, FormatError, Rng, Shape};
use crate::problem::{Generator, Pinned, Problem, Tests};

/// How often a random input is drawn again when the problem's validator refuses it.
const DRAWS: u32 = 100;

pub struct Recipe<'a> {
    pub name: String,
    pub derived: Option<Derived>,
    pub way: Way<'a>,
}

pub enum Way<'a> {
    Pinned(&'a Pinned),
    Edge(&'a Format, Shape),
    Random(&'a Format, u32),
    Program(&'a Generator, &'a Tool, u32),
}

/// What came of a recipe.
pub enum Attempt {
    Valid(Blob),
    /// The validator has this complaint of an edge case.
    Refused(Blob, String),
    /// There is no input, for this reason.
    LeftOut(String),
}

impl Recipe<'_> {
    pub fn origin(&self) -> TestOrigin {
        match self.way {
            Way::Pinned(case) if case.sample => TestOrigin::Sample,
            Way::Pinned(_) => TestOrigin::Case,
            Way::Edge(..) => TestOrigin::Edge,
            Way::Random(..) => TestOrigin::Random,
            Way::Program(..) => TestOrigin::Generator,
        }
    }

    pub fn given_output(&self) -> Option<&[u8]> {
        match self.way {
            Way::Pinned(case) => case.output.as_deref(),
            _ => None,
        }
    }

    pub fn attempt(&self, tools: &ProblemTools, seed: u64) -> Result<Attempt> {
        if tools.request.is_cancelled() {
            return Err(Error::interrupted());
        }
        let mut rng = stream(seed, &self.name);
        match &self.way {
            Way::Pinned(case) => {
                let input = Blob::from(&case.input[..]);
                match tools.validators_complaint(&input)? {
                    Some(complaint) => Err(Error::rejected(format!(
                        "the input is not valid: {complaint}"
                    ))),
                    None => Ok(Attempt::Valid(input)),
                }
            }
            Way::Edge(format, shape) => Ok(match format.edge(shape, &mut rng).map(Blob::from) {
                Err(error) => Attempt::LeftOut(error.message),
                Ok(input) => match tools.validators_complaint(&input)? {
                    Some(complaint) => Attempt::Refused(input, complaint),
                    None => Attempt::Valid(input),
                },
            }),
            Way::Random(format, index) => {
                random_input(tools, format, *index, &mut rng).map(Attempt::Valid)
            }
            Way::Program(generator, tool, index) => {
                let input = generated_input(tools, generator, tool, *index, &mut rng)?;
                hold_to_group(tools.problem, generator, &input)?;
                Ok(Attempt::Valid(input))
            }
        }
    }
}

fn random_input(tools: &ProblemTools, format: &Format, index: u32, rng: &mut Rng) -> Result<Blob> {
    let unmet = |error: FormatError| {
        Error::usage(match error.help {
            Some(help) => format!("{}; {help}", error.message),
            None => error.message,
        })
    };
    let mut complaint = String::new();
    for draw in 0..DRAWS {
        // Later draws try the other sizes, where the validator may be easier to please.
        let input = Blob::from(format.random(index + draw / 10, rng).map_err(unmet)?);
        match tools.validators_complaint(&input)? {
            Some(said) => complaint = said,
            None => return Ok(input),
        }
    }
    Err(Error::usage(format!(
        "{DRAWS} random inputs in a row were refused ({complaint}); add [[generators]] and set `random = 0`"
    )))
}

fn hold_to_group(problem: &Problem, generator: &Generator, input: &Blob) -> Result<()> {
    if let Tests::Planned(plan) = &problem.tests
        && let Some(group) = generator.group.and_then(|index| plan.groups.get(index))
        && let Some(format) = &group.format
        && let Err(violation) = format.validate(&input.bytes().doing("read the input")?)
    {
        return Err(Error::judge(format!(
            "the generator `{}` printed an input outside its group `{}`: {violation}",
            generator.name, group.name
        )));
    }
    Ok(())
}

/// Runs a generator and validates what it prints.
pub fn generated_input(
    tools: &ProblemTools,
    generator: &Generator,
    tool: &Tool,
    index: u32,
    rng: &mut Rng,
) -> Result<Blob> {
    let (input, arguments) = generator_output(tools, generator, tool, index, rng)?;
    match tools.complaint(&input)? {
        None => Ok(input),
        Some(complaint) => Err(Error::judge(format!(
            "{} {arguments} printed an invalid input: {complaint}",
            tool.role
        ))),
    }
}

/// Returns what a generator prints, and the arguments that it was given.
pub fn generator_output(
    tools: &ProblemTools,
    generator: &Generator,
    tool: &Tool,
    index: u32,
    rng: &mut Rng,
) -> Result<(Blob, String)> {
    // It fits a signed 32-bit integer, which is what most generators parse it into.
    let seed = (rng.next_u32() >> 1).to_string();
    let fill = |argument: &String| {
        argument
            .replace("{seed}", &seed)
            .replace("{index}", &index.to_string())
    };
    let arguments: Vec<String> = generator.arguments.iter().map(fill).collect();
    let job = Job {
        repetition: index,
        // It may seed itself from the clock.
        is_repeatable: false,
        ..tool.job(&arguments)
    };
    Ok((tool.produce(tools.request, &job, 0)?, arguments.join(" ")))
}
