//! Words the warnings that say where a set of tests is weak.

use super::new_test::NewTest;
use super::recipe::{Attempt, Recipe, Way};
use super::spread::Spread;
use super::tools::ProblemTools;
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::input::Family;
use crate::text::count;

/// Among fewer tests than this, equal answers mean little.
const FEWEST_FOR_A_SPREAD: usize = 10;
const NEARLY_ALL: f64 = 0.9;

/// Shapes with the same purpose can stand in for each other.
#[derive(PartialEq)]
struct Purpose<'a> {
    /// The problem's own shapes have none.
    group_prefix: &'a str,
    family: Family,
    is_large: bool,
}

impl<'a> Purpose<'a> {
    fn of(recipe: &'a Recipe) -> Option<Self> {
        let Way::Edge(_, shape) = &recipe.way else {
            return None;
        };
        Some(Self {
            group_prefix: &recipe.derived.as_ref()?.prefix,
            family: shape.family,
            is_large: shape.is_large(),
        })
    }

    /// Tells whether the tests lack something if a shape with this purpose is left out.
    fn is_missed(&self, covered: &[Self]) -> bool {
        let is_bound = self.family == Family::Bounds;
        if self.group_prefix.is_empty() {
            is_bound || !covered.contains(self)
        } else {
            // A group is there to rule shapes out, but it still needs its largest inputs.
            is_bound && self.is_large && !covered.contains(self)
        }
    }
}

/// Gives one warning for each reason why shapes are left out, of those that would have meant something.
pub fn left_out(recipes: &[Recipe], attempts: &[Attempt]) -> Vec<String> {
    const NAMED: usize = 4;
    let all = || recipes.iter().zip(attempts);
    let made = all().filter(|(_, attempt)| matches!(attempt, Attempt::Valid(_)));
    let covered: Vec<_> = made.filter_map(|(recipe, _)| Purpose::of(recipe)).collect();
    let is_missed = |recipe| Purpose::of(recipe).is_some_and(|it| it.is_missed(&covered));
    let mut first_complaint = None;
    let mut reasons: Vec<(String, Vec<&str>)> = Vec::new();
    for (recipe, attempt) in all().filter(|(recipe, _)| is_missed(recipe)) {
        let reason = match attempt {
            Attempt::Valid(_) => continue,
            Attempt::Refused(_, complaint) => {
                // Complaints differ from input to input, so the first stands for all.
                let example = first_complaint.get_or_insert(complaint);
                format!("nothing near them is valid ({example})")
            }
            Attempt::LeftOut(reason) => reason.clone(),
        };
        match reasons.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, names)) => names.push(&recipe.name),
            None => reasons.push((reason, vec![&recipe.name])),
        }
    }
    let describe = |(reason, names): (String, Vec<&str>)| {
        let more = if names.len() > NAMED { ", ..." } else { "" };
        let listed = names[..names.len().min(NAMED)].join(", ");
        format!(
            "left out {} ({listed}{more}): {reason}",
            count(names.len(), "edge case")
        )
    };
    reasons.into_iter().map(describe).collect()
}

pub fn of_finished(tools: &ProblemTools, tests: &[NewTest]) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    if let Some(format) = tools.problem.format.as_ref().filter(|_| tools.can_answer()) {
        let mut inputs: Vec<_> = tests.iter().map(|test| &test.input.blob).collect();
        inputs.sort_by_key(|input| std::cmp::Reverse(input.size()));
        // They are read one at a time, since together they may not fit into memory.
        let mut reading = Ok(());
        let read = |input: &Blob| input.bytes().map_err(|cause| reading = Err(cause)).ok();
        let sizes = format.unreached_sizes(inputs.into_iter().map_while(read));
        reading.doing("read a test")?;
        warnings.extend(sizes.into_iter().map(|size| {
            format!("no test with varied contents has even half of {size}; add a generator for such tests")
        }));
    }
    if tests.len() >= FEWEST_FOR_A_SPREAD && tools.problem.interactor.is_none() {
        let spread = Spread::of(tests.iter().map(|test| &test.answer.blob))?;
        if let Some(commonest) = spread.commonest.first().filter(|it| it.share >= NEARLY_ALL) {
            warnings.push(format!(
                "{:.0}% of the answers are `{}`, so a wrong solution may pass; pin or generate inputs \
                 with other answers",
                100.0 * commonest.share,
                commonest.answer
            ));
        }
    }
    Ok(warnings)
}
