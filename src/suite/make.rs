//! Makes the tests of a plan: samples, pinned cases, edge cases, random inputs and generators' output.

use std::collections::HashSet;

use rand::{Rng as _, SeedableRng};
use rayon::prelude::*;

use super::ProblemTools;
use super::manifest::{self, Entry, GeneratedTests, Manifest, TestOrigin};
use crate::blob::Blob;
use crate::check::{Case, Tool};
use crate::error::{Context, Error, Result};
use crate::executor::Job;
use crate::hash::{Hash, Hasher};
use crate::input::{Format, FormatError, GENERATOR_VERSION, Rng, Shape};
use crate::problem::{Generator, Pinned, Plan, Reference, Test};

/// How often a random input is drawn again when the problem's validator refuses it.
const DRAWS: usize = 100;

enum Recipe<'a> {
    Pinned(&'a Pinned),
    Edge(&'a Format, Shape),
    Random(&'a Format, u32),
    Program(&'a Generator, &'a Tool, u32),
}

/// A random stream that depends on nothing but the seed and a name.
pub fn stream(seed: u64, name: &str) -> Rng {
    Rng::from_seed(
        *Hasher::default()
            .add(seed.to_le_bytes())
            .add(name)
            .finish()
            .as_bytes(),
    )
}

/// The hash of everything that the data depends on, but for the generator's version.
pub fn made_from(tools: &ProblemTools, plan: &Plan) -> Result<String> {
    let problem = tools.problem;
    let mut hasher = Hasher::default();
    hasher
        .add(plan.seed.to_le_bytes())
        .add(plan.random.to_le_bytes())
        .add(plan.wording.join("\0"));
    for case in &plan.pinned {
        hasher
            .add(&case.name)
            .add(&case.input)
            .add([case.output.is_some().into()])
            .add(case.output.as_deref().unwrap_or_default());
    }
    let mut programs: Vec<_> = problem
        .validators
        .iter()
        .chain(&problem.interactor)
        .map(|file| &file.path)
        .collect();
    for generator in &plan.generators {
        hasher
            .add(&generator.name)
            .add(generator.arguments.join("\0"))
            .add(generator.count.to_le_bytes());
        programs.push(&generator.program);
    }
    match &problem.reference {
        Some(Reference::Program(path)) => programs.push(path),
        Some(Reference::Builtin(builtin)) => drop(hasher.add(builtin.id)),
        None => {}
    }
    for path in programs {
        hasher.add(tools.source(path, None)?.text_hash().as_bytes());
    }
    Ok(hasher
        .add([tools.checks_record().into()])
        .finish()
        .to_string())
}

/// Each `output` in the spec that the reference does not agree with.
pub fn disagreements(tools: &ProblemTools, plan: &Plan) -> Result<Vec<String>> {
    let key = ("disagreements", made_from(tools, plan)?, tools.build_all());
    let find = || Ok((find_disagreements(tools, plan)?, Vec::new()));
    Ok(tools.host.executor.remember(&key, find)?.0)
}

fn find_disagreements(tools: &ProblemTools, plan: &Plan) -> Result<Vec<String>> {
    let comparable = tools.problem.reference.is_some() && tools.problem.interactor.is_none();
    let found = in_order(plan.pinned.par_iter().map(|case| {
        let Some(given) = case.output.as_deref().filter(|_| comparable) else {
            return Ok(None);
        };
        let input = Blob::from(&case.input[..]);
        let compare = || {
            let answer = tools.answer(&input)?;
            // A checker need not trust the answer, so it is asked about each of the two in turn.
            for (answer, output) in [(&given.into(), &answer), (&answer, &given.into())] {
                if let Some(message) = tools.check(&Case::new(&input, answer), output)?.complaint()
                {
                    return Ok(Some(format!(
                        "{}: the reference disagrees with `output`: {message}",
                        case.name
                    )));
                }
            }
            Ok(None)
        };
        compare().map_err(|error: Error| error.within(&case.name))
    }))?;
    Ok(found.into_iter().flatten().collect())
}

/// The tests, provided that the reference agrees with the spec.
pub fn make(tools: &ProblemTools, plan: &Plan) -> Result<GeneratedTests> {
    let made = make_unchecked(tools, plan)?;
    let faults = disagreements(tools, plan)?;
    if faults.is_empty() {
        Ok(made)
    } else {
        Err(Error::rejected(faults.join("\n")))
    }
}

/// The tests as an earlier command made them from the same spec and programs, else new ones.
pub fn make_unchecked(tools: &ProblemTools, plan: &Plan) -> Result<GeneratedTests> {
    let listed = if is_answerable(tools) {
        &plan.generators[..]
    } else {
        &[]
    };
    let build = |generator: &Generator| tools.generator(&generator.program);
    let (generators, programs) = rayon::join(
        || in_order(listed.par_iter().map(build)),
        || tools.build_all(),
    );
    let generators: Vec<Tool> = generators?;
    let generator_identities: Vec<_> = generators.iter().map(Tool::identity).collect();
    let key = (
        "tests",
        made_from(tools, plan)?,
        programs,
        generator_identities,
    );
    let ((manifest, warnings), blobs): ((String, Vec<String>), _) =
        tools.host.executor.remember(&key, || {
            let mut warnings = Vec::new();
            let GeneratedTests { tests, manifest } =
                make_anew(tools, plan, &generators, &mut warnings)?;
            Ok((
                (manifest.text(), warnings),
                tests
                    .into_iter()
                    .flat_map(|test| [test.input, test.answer])
                    .collect(),
            ))
        })?;
    warnings
        .into_iter()
        .for_each(|warning| tools.host.events.warn(warning));
    let manifest: Manifest = toml::from_str(&manifest).doing("read the kept tests")?;
    let pairs = manifest.tests.iter().zip(blobs.chunks_exact(2));
    let tests = pairs
        .map(|(entry, pair)| entry.test(pair[0].clone(), pair[1].clone()))
        .collect();
    Ok(GeneratedTests { tests, manifest })
}

fn is_answerable(tools: &ProblemTools) -> bool {
    tools.problem.reference.is_some() || tools.problem.interactor.is_some()
}

fn make_anew(
    tools: &ProblemTools,
    plan: &Plan,
    generators: &[Tool],
    warnings: &mut Vec<String>,
) -> Result<GeneratedTests> {
    let (problem, answerable) = (tools.problem, is_answerable(tools));
    let mut recipes = recipes(problem.format.as_ref(), plan, generators);
    recipes.retain(|(_, recipe)| {
        answerable
            || matches!(
                recipe,
                Recipe::Pinned(Pinned {
                    output: Some(_),
                    ..
                })
            )
    });

    tools
        .host
        .events
        .stage(format!("{}: making tests", problem.id), 2 * recipes.len());
    let inputs = in_order(recipes.par_iter().map(|(name, recipe)| {
        let input = input(tools, plan.seed, name, recipe).map_err(|error| error.within(name))?;
        tools.host.events.step();
        input
            .map(|input| kept(input).doing("keep a test"))
            .transpose()
    }))?;
    let mut seen = HashSet::new();
    let mut unique = Vec::new();
    for ((name, recipe), (input, hash)) in recipes
        .iter()
        .zip(inputs)
        .filter_map(|(recipe, input)| Some((recipe, input?)))
    {
        if seen.insert(hash) {
            unique.push((name, recipe, input, hash));
        } else if matches!(recipe, Recipe::Pinned(_)) {
            warnings.push(format!(
                "{name} repeats an earlier input, so it is left out"
            ));
        }
    }
    if unique.is_empty() {
        return Err(Error::usage(format!(
            "{} has no tests; give it a `reference` and an [input] layout, or [[samples]] with their `output`",
            problem.id
        )));
    }
    let finished = in_order(unique.into_par_iter().map(|(name, recipe, input, hash)| {
        let finished =
            finish(tools, plan, name, recipe, input, hash).map_err(|error| error.within(name));
        tools.host.events.step();
        finished
    }))?;
    let (tests, entries) = finished.into_iter().unzip();
    let manifest = Manifest {
        format: manifest::FORMAT,
        generator: GENERATOR_VERSION,
        made_from: made_from(tools, plan)?,
        tests: entries,
    };
    Ok(GeneratedTests { tests, manifest })
}

/// The results in order, or the first error in order. Work after an error is not started.
fn in_order<T: Send>(work: impl IndexedParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let done = std::sync::Mutex::new(Vec::new());
    let keep = |index, value| {
        done.lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner)
            .push((index, value))
    };
    let failure = work
        .enumerate()
        .with_max_len(1)
        .find_map_first(|(index, result)| result.map(|value| keep(index, value)).err());
    let mut done = done
        .into_inner()
        .unwrap_or_else(std::sync::PoisonError::into_inner);
    done.sort_by_key(|(index, _)| *index);
    failure.map_or_else(
        || Ok(done.into_iter().map(|(_, value)| value).collect()),
        Err,
    )
}

fn recipes<'a>(
    format: Option<&'a Format>,
    plan: &'a Plan,
    programs: &'a [Tool],
) -> Vec<(String, Recipe<'a>)> {
    let mut recipes: Vec<_> = plan
        .pinned
        .iter()
        .map(|case| (case.name.clone(), Recipe::Pinned(case)))
        .collect();
    let groups = plan
        .groups
        .iter()
        .filter_map(|group| Some((format!("group-{}-", group.name), group.format.as_ref()?)));
    for (prefix, format) in groups.chain(format.map(|format| (String::new(), format))) {
        recipes.extend(
            format
                .shapes()
                .into_iter()
                .chain(format.killers())
                .map(|shape| {
                    (
                        format!("{prefix}edge-{}", shape.name()),
                        Recipe::Edge(format, shape),
                    )
                }),
        );
        recipes.extend((0..plan.random).map(|index| {
            (
                format!("{prefix}random-{}", index + 1),
                Recipe::Random(format, index),
            )
        }));
    }
    for (generator, tool) in plan.generators.iter().zip(programs) {
        recipes.extend((1..=generator.count).map(|index| {
            (
                format!("gen-{}-{index}", generator.name),
                Recipe::Program(generator, tool, index),
            )
        }));
    }
    recipes
}

fn kept(blob: Blob) -> std::io::Result<(Blob, Hash)> {
    let hash = blob.hash()?;
    Ok((blob.spilled()?, hash))
}

/// A valid input, or none for an edge case that cannot exist.
fn input(tools: &ProblemTools, seed: u64, name: &str, recipe: &Recipe) -> Result<Option<Blob>> {
    if tools.host.is_cancelled() {
        return Err(Error::interrupted());
    }
    let mut rng = stream(seed, name);
    let unmet = |error: FormatError| {
        Error::usage(error.help.map_or(error.message.clone(), |help| {
            format!("{}; {help}", error.message)
        }))
    };
    match recipe {
        Recipe::Pinned(case) => {
            let input = Blob::from(&case.input[..]);
            let complaint = tools.validators_complaint(&input)?;
            complaint.map_or(Ok(Some(input)), |complaint| {
                Err(Error::rejected(format!(
                    "the input is not valid: {complaint}"
                )))
            })
        }
        Recipe::Edge(format, shape) => match format.edge(shape, &mut rng).ok().map(Blob::from) {
            Some(input) if tools.validators_complaint(&input)?.is_none() => Ok(Some(input)),
            _ => Ok(None),
        },
        Recipe::Random(format, index) => {
            let mut complaint = String::new();
            for draw in 0..DRAWS as u32 {
                // Later draws try the other sizes, where the validator may be easier to please.
                let input = Blob::from(format.random(index + draw / 10, &mut rng).map_err(unmet)?);
                match tools.validators_complaint(&input)? {
                    Some(said) => complaint = said,
                    None => return Ok(Some(input)),
                }
            }
            Err(Error::usage(format!(
                "{DRAWS} random inputs in a row were refused ({complaint}); add [[generators]] and set `random = 0`"
            )))
        }
        Recipe::Program(generator, tool, index) => {
            generated_input(tools, generator, tool, *index, &mut rng).map(Some)
        }
    }
}

/// Runs a generator and validates what it prints.
pub fn generated_input(
    tools: &ProblemTools,
    generator: &Generator,
    tool: &Tool,
    index: u32,
    rng: &mut Rng,
) -> Result<Blob> {
    // It fits a signed 32-bit integer, which is what most generators parse it into.
    let seed = (rng.next_u32() >> 1).to_string();
    let fill = |argument: &String| {
        argument
            .replace("{seed}", &seed)
            .replace("{index}", &index.to_string())
    };
    let arguments: Vec<String> = generator.arguments.iter().map(fill).collect();
    let input = tool.produce(
        tools.host,
        &Job {
            repetition: index,
            ..tool.job(&arguments)
        },
    )?;
    match tools.complaint(&input)? {
        None => Ok(input),
        Some(complaint) => Err(Error::judge(format!(
            "{} {} printed an invalid input: {complaint}",
            tool.role,
            arguments.join(" ")
        ))),
    }
}

fn finish(
    tools: &ProblemTools,
    plan: &Plan,
    name: &str,
    recipe: &Recipe,
    input: Blob,
    hash: Hash,
) -> Result<(Test, Entry)> {
    let (origin, given) = match recipe {
        Recipe::Pinned(case) => (
            if case.sample {
                TestOrigin::Sample
            } else {
                TestOrigin::Case
            },
            case.output.as_deref().map(Blob::from),
        ),
        Recipe::Edge(..) => (TestOrigin::Edge, None),
        Recipe::Random(..) => (TestOrigin::Random, None),
        Recipe::Program(..) => (TestOrigin::Generator, None),
    };
    let answer = match given.filter(|_| tools.problem.interactor.is_none() || tools.checks_record())
    {
        Some(given) if tools.problem.reference.is_none() => given,
        _ => tools.answer(&input)?,
    };
    let (answer, answer_hash) = kept(answer).doing("keep an answer")?;
    let mut groups = Vec::new();
    if !plan.groups.is_empty() {
        let bytes = input.bytes().doing("read a test")?;
        let holding = plan.groups.iter().filter(|group| {
            group
                .format
                .as_ref()
                .is_none_or(|format| format.validate(&bytes).is_ok())
        });
        groups.extend(holding.map(|group| group.name.clone()));
    }
    let entry = Entry {
        name: name.into(),
        origin,
        input: hash.to_string(),
        answer: answer_hash.to_string(),
        groups,
    };
    Ok((entry.test(input, answer), entry))
}
