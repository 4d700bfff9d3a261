//! Decides which recipes a plan has, and attempts them. The problem's own come first, so that a group
//! can share their tests.

use super::budget::{Purse, largest};
use super::new_test::{Derivation, Derived, Hashed, Method, derivations};
use super::recipe::{Attempt, Recipe, Way};
use super::tools::ProblemTools;
use crate::check::Tool;
use crate::error::Result;
use crate::input::{Shape, is_large_random};
use crate::parallel;
use crate::problem::Plan;

/// Returns each recipe with what came of it, in the order of the tests.
pub fn attempted<'a>(
    tools: &ProblemTools<'a>,
    plan: &'a Plan,
    generators: &'a [Tool],
) -> Result<Vec<(Recipe<'a>, Attempt)>> {
    let given = |name, way| Recipe {
        name,
        derived: None,
        way,
    };
    let pinned = plan.pinned.iter();
    let pinned = pinned.map(|case| given(case.name.clone(), Way::Pinned(case)));
    if !tools.can_answer() {
        let answered = pinned.filter(|recipe| recipe.given_output().is_some());
        return attempt(tools, plan, "making tests", answered.collect());
    }
    let (groups, own): (Vec<_>, Vec<_>) =
        (derivations(tools.problem, plan).into_iter()).partition(Derivation::is_group);
    let catalogue = own.first().map_or(Vec::new(), |it| it.format.shapes());
    let mut purse = Purse::of_problem(plan.budget.size, &catalogue);
    let for_groups = purse.of_groups();

    let mut recipes: Vec<_> = pinned.collect();
    if let Some(own) = own.first() {
        recipes.extend(derived(
            own,
            purse.buy(catalogue, |_| false),
            0..plan.random,
        ));
    }
    for (generator, tool) in plan.generators.iter().zip(generators) {
        recipes.extend((1..=generator.count).map(|index| {
            let name = format!("gen-{}-{index}", generator.name);
            given(name, Way::Program(generator, tool, index))
        }));
    }
    let mut made = attempt(tools, plan, "making tests", recipes)?;
    if !groups.is_empty() {
        let recipes = of_groups(plan, &groups, for_groups, &made);
        let after_pinned = plan.pinned.len()..plan.pinned.len();
        made.splice(
            after_pinned,
            attempt(tools, plan, "making the groups' tests", recipes)?,
        );
    }
    Ok(made)
}

fn of_groups<'a>(
    plan: &Plan,
    groups: &[Derivation<'a>],
    mut purse: Purse,
    made: &[(Recipe, Attempt)],
) -> Vec<Recipe<'a>> {
    let catalogues = groups.iter().map(|group| group.format.shapes());
    let mut waiting: Vec<_> = catalogues.enumerate().collect();
    // A group of small inputs needs little, so it goes first and leaves the rest to the others.
    waiting.sort_by_key(|(_, catalogue)| std::cmp::Reverse(largest(catalogue)));
    let mut bought = vec![Vec::new(); groups.len()];
    while let Some((index, catalogue)) = waiting.pop() {
        let is_held = |shape: &Shape| holds(&groups[index], shape, made);
        bought[index] = purse.buy_for_one_of(waiting.len() + 1, catalogue, is_held);
    }
    // A group holds many of the problem's small random tests, and its shapes have its full size.
    let random = (0..plan.random.div_ceil(2)).filter(|&index| !is_large_random(index));
    let recipes = |(group, shapes)| derived(group, shapes, random.clone());
    groups.iter().zip(bought).flat_map(recipes).collect()
}

/// Tells whether the problem's own test of this shape belongs to the group, and is as large.
fn holds(group: &Derivation, shape: &Shape, made: &[(Recipe, Attempt)]) -> bool {
    made.iter().any(|made| match made {
        (
            Recipe {
                way: Way::Edge(_, own),
                ..
            },
            Attempt::Valid(input),
        ) => {
            // An input that cannot be read is reported when it is answered.
            (own.name(), own.cells) == (shape.name(), shape.cells)
                && input
                    .bytes()
                    .is_ok_and(|bytes| group.format.accepts(&bytes) == Ok(true))
        }
        _ => false,
    })
}

/// Lists the shapes from small to large, and then the random tests with these indices.
fn derived<'a>(
    derivation: &Derivation<'a>,
    mut shapes: Vec<Shape>,
    random: impl Iterator<Item = u32>,
) -> Vec<Recipe<'a>> {
    let Derivation { prefix, format } = derivation;
    let recipe = |name: String, method, rank, way| Recipe {
        name: format!("{prefix}{name}"),
        derived: Some(Derived {
            prefix: prefix.clone(),
            method,
            rank,
        }),
        way,
    };
    // Of two shapes that give the same input, the plainer name stays.
    shapes.sort_by_key(|shape| (shape.cells, shape.is_killer));
    let edges = shapes.into_iter().map(|shape| {
        let method = if shape.is_killer {
            Method::Killer
        } else {
            Method::Shape
        };
        recipe(
            format!("edge-{}", shape.name()),
            method,
            shape.rank,
            Way::Edge(format, shape),
        )
    });
    let random = random.enumerate().map(|(rank, index)| {
        let name = format!("random-{}", rank + 1);
        recipe(name, Method::Random, rank, Way::Random(format, index))
    });
    edges.chain(random).collect()
}

fn attempt<'a>(
    tools: &ProblemTools,
    plan: &Plan,
    stage: &str,
    recipes: Vec<Recipe<'a>>,
) -> Result<Vec<(Recipe<'a>, Attempt)>> {
    let events = &tools.request.events;
    events.stage(format!("{}: {stage}", tools.problem.id), recipes.len());
    parallel::map(recipes, |recipe| {
        let attempt = recipe.attempt(tools, plan.seed);
        events.step();
        let attempt = match attempt.map_err(|error| error.within(&recipe.name))? {
            Attempt::Valid(input) => Attempt::Valid(Hashed::new(input)?.blob),
            other => other,
        };
        Ok((recipe, attempt))
    })
}
