//! The one budget of the derived tests: which shapes of the catalogue are made, how many inputs are
//! chosen by their answers, and which tests stay within a stated `most` and `size`.
//!
//! The problem's own share never depends on its groups, which divide a share of their own. What does
//! not fit is left out and never shrunk, since a tenth of a worst case defeats nothing.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::new_test::{Derivation, Method, NewTest};
use super::tools::ProblemTools;
use crate::error::{Context, Result};
use crate::input::{Family, Shape};
use crate::problem::Plan;
use crate::text::count;
use crate::units::ByteSize;

/// The problem's large shapes hold this many numbers and characters, which is about 100 MB.
const CELLS: u64 = 14_000_000;
/// Whatever its size, they hold at least and at most as many as this many of its largest input.
const LARGEST_INPUTS: RangeInclusive<u64> = 20..=48;
/// The groups together have the problem's cells and work divided by this.
const GROUPS_DIVISOR: u64 = 2;
/// This many visits of the nodes of rules take some ten seconds, with the attempts that fail.
const WORK: u64 = 100_000_000;
/// A cell of a stated `size` is taken to have this many bytes. It is low, since `fit` has the last word.
const BYTES_OF_A_CELL: u64 = 4;
const SHAPES: usize = 110;
const SHAPES_OF_A_GROUP: usize = 40;

const CANDIDATES: u32 = 1000;
/// A program that starts slowly would spend most of its time on starting.
const SLOW_CANDIDATES: u32 = 300;
const MOST_CHOSEN: usize = 130;
/// A group that holds this many of the problem's chosen tests needs none of its own.
const CHOSEN_OF_A_GROUP: usize = 12;
/// The small chosen inputs may have a twelfth of the other tests' bytes, within these limits.
const CHOSEN_BYTES: RangeInclusive<usize> = 16 << 10..=256 << 10;

/// What is left to spend on shapes.
pub struct Purse {
    shapes: usize,
    cells: u64,
    work: u64,
    /// The strongest large shape of each family is made, whatever it costs.
    keeps_each_family: bool,
}

/// Returns the cells of the largest of these shapes.
pub fn largest(catalogue: &[Shape]) -> u64 {
    catalogue.iter().map(|it| it.cells).max().unwrap_or(0)
}

impl Purse {
    pub fn of_problem(size: Option<ByteSize>, catalogue: &[Shape]) -> Self {
        let [least, most] = [LARGEST_INPUTS.start(), LARGEST_INPUTS.end()];
        let usual = CELLS.clamp(least * largest(catalogue), most * largest(catalogue));
        let stated = size.map_or(0, |size| size.0 / BYTES_OF_A_CELL);
        Self {
            shapes: SHAPES,
            cells: usual.max(stated),
            work: WORK,
            keeps_each_family: true,
        }
    }

    /// Returns what all the groups have, given the problem's purse before any of it is spent.
    pub fn of_groups(&self) -> Self {
        Self {
            shapes: SHAPES_OF_A_GROUP,
            cells: self.cells.max(CELLS) / GROUPS_DIVISOR,
            work: self.work / GROUPS_DIVISOR,
            keeps_each_family: false,
        }
    }

    /// Spends an even part on the first of this many `groups`. What it leaves goes to the others.
    pub fn buy_for_one_of(
        &mut self,
        groups: usize,
        catalogue: Vec<Shape>,
        is_held: impl FnMut(&Shape) -> bool,
    ) -> Vec<Shape> {
        let (cells, work) = (self.cells / groups as u64, self.work / groups as u64);
        let mut part = Self {
            cells,
            work,
            ..*self
        };
        let bought = part.buy(catalogue, is_held);
        self.cells -= cells - part.cells;
        self.work -= work - part.work;
        bought
    }

    /// Takes the shapes that fit, by rank, but for those of which a test `is_held` already.
    pub fn buy(
        &mut self,
        mut catalogue: Vec<Shape>,
        mut is_held: impl FnMut(&Shape) -> bool,
    ) -> Vec<Shape> {
        let mut families = BTreeSet::new();
        catalogue.retain(|shape| {
            let is_large = shape.is_large();
            let is_strongest = is_large && families.insert(shape.family);
            let is_due = shape.family == Family::Bounds || (is_strongest && self.keeps_each_family);
            let (cells, work) = if is_large {
                (shape.cells, shape.work)
            } else {
                (0, 0)
            };
            let fits = self.shapes > 0 && cells <= self.cells && work <= self.work;
            let is_bought = (is_due || fits) && !is_held(shape);
            if is_bought {
                self.shapes = self.shapes.saturating_sub(1);
                self.cells = self.cells.saturating_sub(cells);
                self.work = self.work.saturating_sub(work);
            }
            is_bought
        });
        catalogue
    }
}

/// What may go into the small tests that are chosen by their answers.
pub struct Allowance {
    /// The reference answers about this many inputs.
    pub answers: usize,
    pub tests: usize,
    pub bytes: usize,
}

/// Returns `None` if there is no room for such tests, or no need of them.
pub fn allowance(
    tools: &ProblemTools,
    plan: &Plan,
    derivation: &Derivation,
    tests: &[NewTest],
) -> Result<Option<Allowance>> {
    let mut held = 0;
    for test in tests.iter().filter(|it| it.is_made_by(Method::ChosenSmall)) {
        let input = test.input.blob.bytes().doing("read a test")?;
        held += usize::from(derivation.format.accepts(&input) == Ok(true));
    }
    let is_slow = tools.reference_starts_slowly() || tools.validators_start_slowly();
    let usual = if is_slow { SLOW_CANDIDATES } else { CANDIDATES };
    let answers = plan.budget.candidates.unwrap_or(usual) as usize;
    let (answers, most) = match derivation.is_group() {
        false => (answers, MOST_CHOSEN),
        true if held < CHOSEN_OF_A_GROUP => (answers.div_ceil(4), CHOSEN_OF_A_GROUP),
        true => return Ok(None),
    };
    let room = plan
        .budget
        .most
        .map_or(most, |stated| most.min(stated as usize));
    let bytes: u64 = derivation.among(tests).map(|it| it.input.blob.size()).sum();
    Ok((room > 0).then(|| Allowance {
        answers,
        tests: room,
        bytes: (bytes as usize / 12).clamp(*CHOSEN_BYTES.start(), *CHOSEN_BYTES.end()),
    }))
}

/// Drops the derived tests that a stated `most` or `size` has no room for, the highest ranks first.
pub fn fit(plan: &Plan, tests: &mut Vec<NewTest>, warnings: &mut Vec<String>) {
    let derived = |index: usize| tests[index].derived.as_ref();
    let is_own = |&index: &usize| derived(index).is_some_and(|it| it.prefix.is_empty());
    let mut by_rank: Vec<usize> = (0..tests.len())
        .filter(|&it| derived(it).is_some())
        .collect();
    by_rank.sort_by_key(|&index| (derived(index).map(|it| it.rank), !is_own(&index)));
    // The killers that would stay without groups go first, so that groups cannot displace them.
    let alone = within_limits(plan, tests, by_rank.iter().copied().filter(is_own));
    by_rank.sort_by_key(|&it| !(alone.contains(&it) && tests[it].is_made_by(Method::Killer)));
    let staying = within_limits(plan, tests, by_rank.into_iter());

    let (mut indices, mut dropped_edges) = (0.., Vec::new());
    tests.retain(|test| {
        let is_staying = indices.next().is_some_and(|index| staying.contains(&index));
        if !is_staying && test.is_made_by(Method::Shape) {
            dropped_edges.push(test.name.clone());
        }
        is_staying || test.derived.is_none()
    });
    if let Some(example) = dropped_edges.last() {
        warnings.push(format!(
            "the limits under [tests] leave out {}, such as {example}",
            count(dropped_edges.len(), "edge case")
        ));
    }
}

/// Takes each of these tests that the stated limits still have room for.
fn within_limits(
    plan: &Plan,
    tests: &[NewTest],
    indices: impl Iterator<Item = usize>,
) -> BTreeSet<usize> {
    let mut bytes_left = plan.budget.size.map_or(u64::MAX, |size| size.0);
    let fitting = indices.filter(|&index| {
        let left = bytes_left.checked_sub(tests[index].size());
        left.inspect(|&left| bytes_left = left).is_some()
    });
    let most = plan.budget.most.map_or(usize::MAX, |most| most as usize);
    fitting.take(most).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Format;

    fn catalogue() -> Vec<Shape> {
        let layout = "n q\na[n]\nrepeat n-1 { u v }\nrepeat q { s t }";
        let rules = [
            "1 <= n, q <= 10^6",
            "1 <= a <= 10^9",
            "1 <= s, t <= n",
            "tree(n, u, v)",
        ];
        Format::parse(layout, &rules).unwrap().shapes()
    }

    fn cells(shapes: &[Shape]) -> u64 {
        shapes
            .iter()
            .filter(|it| it.is_large())
            .map(|it| it.cells)
            .sum()
    }

    #[test]
    fn large_inputs_stay_within_the_budget_and_keep_each_family_at_full_size() {
        let (all, full) = (catalogue(), largest(&catalogue()));
        let mut purse = Purse::of_problem(None, &all);
        let mut for_groups = purse.of_groups();
        let bought = purse.buy(all.clone(), |_| false);
        assert!(cells(&all) > 30 * full && (19 * full..=20 * full).contains(&cells(&bought)));
        let families = |shapes: &[Shape]| {
            let large = shapes.iter().filter(|it| it.is_large());
            large.map(|it| it.family).collect::<BTreeSet<_>>()
        };
        assert_eq!(families(&bought), families(&all));
        let mut trees = bought
            .iter()
            .filter(|it| it.family == Family::Trees && it.is_large());
        assert!(trees.clone().count() >= 5 && trees.all(|it| it.cells == full));

        let groups = [3, 2, 1].map(|left| for_groups.buy_for_one_of(left, all.clone(), |_| false));
        assert!(cells(&groups.concat()) <= 10 * full);
        assert!(
            groups
                .iter()
                .all(|it| families(it).contains(&Family::Trees))
        );
    }
}
