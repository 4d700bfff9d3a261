//! Makes the tests of a plan: samples, pinned cases, edge cases, random inputs, generators' output,
//! and inputs chosen by their answers.

use std::collections::{BTreeMap, HashSet};

use super::chosen::add_chosen;
use super::libraries::library_hashes;
use super::made_from::made_from;
use super::manifest::{self, GeneratedTests, Manifest};
use super::new_test::{Hashed, NewTest};
use super::planning::attempted;
use super::recipe::{Attempt, Recipe, Way, generator_output};
use super::refused::move_to_valid;
use super::repeatable::stream;
use super::samples::disagreements;
use super::tools::ProblemTools;
use super::{budget, weakness};
use crate::check::Tool;
use crate::error::{Context, Error, Result, own_result};
use crate::hash::key_of;
use crate::input::GENERATOR_VERSION;
use crate::parallel;
use crate::problem::{Generator, Plan};
use crate::text::count;

/// The tests, provided that the reference agrees with the spec.
pub fn make(tools: &ProblemTools, plan: &Plan) -> Result<GeneratedTests> {
    agreed(tools, plan, make_unchecked(tools, plan)?)
}

/// Passes these tests on, provided that the reference agrees with the spec.
pub fn agreed(tools: &ProblemTools, plan: &Plan, made: GeneratedTests) -> Result<GeneratedTests> {
    let faults = disagreements(tools, plan)?;
    if faults.is_empty() {
        Ok(made)
    } else {
        Err(Error::rejected(faults.join("\n")))
    }
}

/// The tests as an earlier command made them from the same spec and programs, else new ones.
pub fn make_unchecked(tools: &ProblemTools, plan: &Plan) -> Result<GeneratedTests> {
    let listed = if tools.can_answer() {
        &plan.generators[..]
    } else {
        &[]
    };
    let build = |generator: &Generator| tools.generator(&generator.program);
    let (generators, programs) = rayon::join(|| parallel::map(listed, build), || tools.build_all());
    let generators: Vec<Tool> = generators?;
    let generator_identities: Vec<_> = generators.iter().map(Tool::identity).collect();
    // One new run of each shows whether it would print what it printed before.
    let first_outputs = parallel::map(listed.iter().zip(&generators), |(generator, tool)| {
        let output = generator_output(tools, generator, tool, 1, &mut stream(plan.seed, ""));
        own_result(output).map(Result::ok)
    })?;
    let key = (
        "tests",
        GENERATOR_VERSION,
        made_from(tools, plan)?,
        programs?,
        generator_identities,
        first_outputs,
    );
    let ((manifest, warnings), blobs): ((String, Vec<String>), _) =
        tools.request.remember(&key, || {
            let mut warnings = Vec::new();
            let made = make_anew(tools, plan, &generators, &mut warnings);
            let GeneratedTests { tests, manifest } =
                made.inspect_err(|_| warn(tools, &warnings))?;
            Ok((
                (manifest.text(), warnings),
                tests
                    .into_iter()
                    .flat_map(|test| [test.input, test.answer])
                    .collect(),
            ))
        })?;
    warn(tools, &warnings);
    let mut manifest: Manifest = toml::from_str(&manifest).doing("read the kept tests")?;
    if !tools.problem.has_builtin_reference() {
        manifest.libraries = library_hashes(tools)?;
    }
    let pairs = manifest.tests.iter().zip(blobs.chunks_exact(2));
    let tests = pairs
        .map(|(entry, pair)| entry.test(pair[0].clone(), pair[1].clone()))
        .collect();
    Ok(GeneratedTests { tests, manifest })
}

fn warn(tools: &ProblemTools, warnings: &[String]) {
    for warning in warnings {
        tools
            .request
            .events
            .warn(format!("{}: {warning}", tools.problem.id));
    }
}

fn make_anew(
    tools: &ProblemTools,
    plan: &Plan,
    generators: &[Tool],
    warnings: &mut Vec<String>,
) -> Result<GeneratedTests> {
    let (problem, events) = (tools.problem, &tools.request.events);
    let (recipes, mut attempts): (Vec<_>, Vec<_>) =
        attempted(tools, plan, generators)?.into_iter().unzip();
    move_to_valid(tools, plan.seed, &recipes, &mut attempts)?;
    warnings.extend(weakness::left_out(&recipes, &attempts));
    let inputs = inputs(plan, &recipes, attempts, warnings)?;
    events.stage(format!("{}: answering tests", problem.id), inputs.len());
    let mut tests = parallel::map(inputs, |(recipe, input)| {
        let test = answered(tools, recipe, input).map_err(|error| error.within(&recipe.name));
        events.step();
        test
    })?;
    events.stage(
        format!("{}: choosing tests by their answers", problem.id),
        0,
    );
    add_chosen(tools, plan, &mut tests, warnings)?;
    budget::fit(plan, &mut tests, warnings);
    if tests.is_empty() {
        return Err(Error::usage(format!(
            "{} has no tests; give it a `reference` and an [input] layout, or [[samples]] with their `output`",
            problem.id
        )));
    }
    warnings.extend(weakness::of_finished(tools, &tests)?);

    let entries = parallel::map(&tests, |test| test.entry(plan))?;
    let tests = (entries.iter().zip(tests))
        .map(|(entry, test)| entry.test(test.input.blob, test.answer.blob))
        .collect();
    let manifest = Manifest {
        format: manifest::FORMAT,
        generator: GENERATOR_VERSION,
        made_from: made_from(tools, plan)?,
        libraries: BTreeMap::new(),
        tests: entries,
    };
    Ok(GeneratedTests { tests, manifest })
}

/// Returns the recipes that gave a valid input of their own, and warns of the setter's that did not.
fn inputs<'a>(
    plan: &Plan,
    recipes: &'a [Recipe<'a>],
    attempts: Vec<Attempt>,
    warnings: &mut Vec<String>,
) -> Result<Vec<(&'a Recipe<'a>, Hashed)>> {
    let (mut seen, mut unique) = (HashSet::new(), Vec::new());
    let mut wasted = BTreeMap::<(&str, &str), usize>::new();
    for (recipe, attempt) in recipes.iter().zip(attempts) {
        let name = recipe.name.as_str();
        let Attempt::Valid(input) = attempt else {
            continue;
        };
        let input = Hashed::new(input)?;
        let is_blank = input.blob.size() < 16
            && input
                .blob
                .bytes()
                .doing("read a test")?
                .trim_ascii()
                .is_empty();
        let identity = match plan.invocation(name) {
            Some(invocation) => key_of(&(&input.blob, invocation)).doing("read a test")?,
            None => input.hash,
        };
        let fault = match recipe.way {
            Way::Program(..) if is_blank => PRINTS_NOTHING,
            _ if seen.insert(identity) => {
                unique.push((recipe, input));
                continue;
            }
            _ => REPEATS,
        };
        match recipe.way {
            Way::Program(generator, ..) => {
                *wasted.entry((&generator.name, fault)).or_default() += 1
            }
            Way::Pinned(_) => warnings.push(format!(
                "{name} repeats an earlier input, so it is left out"
            )),
            Way::Edge(..) | Way::Random(..) => {}
        }
    }
    warnings.extend(wasted.into_iter().map(|((generator, fault), runs)| {
        format!(
            "left out {} of the generator `{generator}`, which {fault}",
            count(runs, "test")
        )
    }));
    Ok(unique)
}

const PRINTS_NOTHING: &str =
    "printed nothing; it must print one input a run, since files that it writes are not read";
const REPEATS: &str = "repeated an earlier input; seed it from `{seed}` or `{index}` in its `args`";

fn answered(tools: &ProblemTools, recipe: &Recipe, input: Hashed) -> Result<NewTest> {
    let is_compared = tools.problem.interactor.is_none() || tools.checks_record();
    let answer = match recipe.given_output().filter(|_| is_compared) {
        Some(given)
            if tools.problem.reference.is_none() || tools.problem.checker.takes_patterns() =>
        {
            given.into()
        }
        _ => (tools.answer_test(&recipe.name, &input.blob))
            .map_err(|error| with_advice_on_rounds(recipe, error))?,
    };
    Ok(NewTest {
        name: recipe.name.clone(),
        origin: recipe.origin(),
        derived: recipe.derived.clone(),
        input,
        answer: Hashed::new(answer)?,
    })
}

/// The number of rounds was our choice, so the reference may not be at fault.
fn with_advice_on_rounds(recipe: &Recipe, mut error: Error) -> Error {
    if let Way::Edge(format, _) | Way::Random(format, _) = recipe.way
        && format.has_unbounded_rounds()
        && !error.is_from_outside()
    {
        error.message += "\nif the input has too many rounds, bound them: `repeat t until` in the layout, and `t <= 10`";
    }
    error
}
