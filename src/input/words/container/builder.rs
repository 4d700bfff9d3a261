//! Chooses each row's branch and values with an eye on what the container holds at that moment.

use std::marker::PhantomData;
use std::ops::Range;

use super::contents::Item;
use super::events::{Event, events, first_contents, removal};
use super::kind::{ContainerKind, Plan};
use super::tracker::Tracker;
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::draw::{Generator, Step, ValueStyle};
use crate::input::ids::VarId;
use crate::input::model::{Model, Statement};
use crate::input::pattern::Language;
use crate::input::words::word::Builder;

/// A row looks at this many items before it gives up on finding one that its rules allow.
const PICKS: usize = 8;

/// Lists the values that add and remove, the `oneof` around them, and the values that ask: those of
/// the same type in its other branches.
pub fn built_vars(statement: &Statement, model: &Model) -> Vec<VarId> {
    let events = events(statement, model);
    let mut vars: Vec<_> = events.iter().map(|event| event.var()).collect();
    // The generator draws distinct or sorted values better itself, and the tracker still sees them.
    let is_arranged = |var: &VarId| {
        model
            .arrangements
            .iter()
            .any(|known| known.vars.contains(var))
    };
    vars.retain(|var| !is_arranged(var) || *var == removal(statement).var());
    let Some(removing) = removal(statement).branches(model) else {
        return vars;
    };
    let masks = events.iter().filter_map(|event| event.branches(model));
    let changing = masks.fold(0, |bits, mask| bits | mask.branches);
    let like = &model.vars[statement.vars[0]];
    let asks = |&id: &VarId| {
        let var = &model.vars[id];
        let mask = var
            .branch_mask
            .filter(|mask| mask.choice == removing.choice);
        mask.is_some_and(|mask| mask.branches & changing == 0)
            && (var.is_text(), var.places()) == (like.is_text(), like.places())
            && !model.scopes.iter().any(|scope| scope.count.mentions(id))
            && !is_arranged(&id)
            && !model
                .statements
                .iter()
                .any(|other| other.scope == var.scope && other.vars.contains(&id))
    };
    vars.push(removing.choice);
    vars.extend((0..model.vars.len()).filter(asks));
    vars
}

/// This says what a branch does to the container.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Adds,
    Removes,
    Other,
}

pub struct ContainerBuilder<'a, K> {
    statement: &'a Statement,
    model: &'a Model,
    events: Vec<Event>,
    tracker: Tracker,
    rows: Range<usize>,
    plan: Plan,
    /// This row has failed, so it is not held to the plan.
    failed_row: Option<usize>,
    /// The last scan for a value that a set lacks stopped here.
    scan_position: Value,
    /// A scan has shown that the rules leave a set no more values than this.
    capacity: usize,
    kind: PhantomData<K>,
}

impl<'a, K: ContainerKind> ContainerBuilder<'a, K> {
    pub fn new(statement: &'a Statement, model: &'a Model) -> Self {
        Self {
            statement,
            model,
            events: events(statement, model),
            tracker: Tracker::default(),
            rows: 0..0,
            plan: Plan::Even,
            failed_row: None,
            scan_position: 0,
            capacity: usize::MAX,
            kind: PhantomData,
        }
    }

    fn row(&self, generator: &Generator) -> usize {
        generator.draft.rows[self.statement.scope] as usize
    }

    fn catch_up(&mut self, generator: &Generator) -> Step {
        let (data, row) = (&generator.draft.data, self.row(generator));
        let is_legal = self.tracker.catch_up::<K>(&self.events, data, row);
        is_legal.then_some(()).ok_or(self.statement.origin())
    }

    fn role(&self, choice: VarId, branch: Value) -> Role {
        let happens = |event: &&Event| {
            let mask = event.branches(self.model);
            mask.is_some_and(|mask| mask.choice == choice && mask.includes(branch))
        };
        match self.events.iter().find(happens) {
            Some(Event::Add(_)) => Role::Adds,
            Some(_) => Role::Removes,
            None => Role::Other,
        }
    }

    /// Tells whether a set holds as many values as could be added to it.
    fn is_full(&self, generator: &mut Generator) -> bool {
        let size = self.tracker.contents.size() as Value;
        K::IS_DISTINCT
            && self.events.iter().all(|&event| match event {
                Event::Add(var) if self.model.vars[var].is_number() => {
                    let range = generator.draft.invariant_range(var);
                    range.is_ok_and(|range| range.width().min(self.capacity as Value) <= size)
                }
                Event::Add(_) => false,
                _ => true,
            })
    }

    /// Returns what the plan asks of the current row, given what the style has drawn.
    fn planned(&self, generator: &mut Generator, drawn: Role) -> Role {
        let row = self.row(generator);
        let is_filling = 2 * (row - self.rows.start) < self.rows.len();
        match self.plan {
            _ if self.failed_row == Some(row) => drawn,
            Plan::Growing if drawn == Role::Removes && generator.rng.one_in(2) => Role::Adds,
            Plan::Even | Plan::Growing => drawn,
            _ if is_filling => Role::Adds,
            // A few rows ask while the container drains, or no answer would show its state.
            Plan::FillThenDrain if generator.rng.one_in(4) => drawn,
            Plan::FillThenDrain => Role::Removes,
            _ if generator.rng.one_in(8) => drawn,
            _ => Role::Other,
        }
    }

    /// Follows the plan where it can, but never removes from nothing or adds to a full set.
    fn branch(&mut self, generator: &mut Generator<'a>, choice: VarId) -> Step<Value> {
        let drawn = generator.ordinary_number(choice)?;
        let drawn_role = self.role(choice, drawn);
        let is_pinned = generator.target_ranges[choice].single().is_some();
        let planned = if is_pinned {
            drawn_role
        } else {
            self.planned(generator, drawn_role)
        };
        let domain = generator.draft.domain(choice)?;
        for role in [planned, drawn_role, Role::Adds, Role::Removes, Role::Other] {
            let is_possible = match role {
                Role::Adds => !self.is_full(generator),
                Role::Removes => self.tracker.contents.size() > 0,
                Role::Other => true,
            };
            if !is_possible {
                continue;
            }
            if role == drawn_role {
                return Ok(drawn);
            }
            let fits = |&branch: &Value| {
                self.role(choice, branch) == role
                    && generator.draft.check_allowed(choice, branch).is_ok()
            };
            let branches: Vec<_> = (domain.lo..=domain.hi).filter(fits).collect();
            if !branches.is_empty() {
                return Ok(generator.rng.one_of(&branches));
            }
        }
        Err(self.statement.origin())
    }

    /// Chooses an item that may be removed, and that the rules allow in `var`.
    fn item_to_remove(&mut self, generator: &mut Generator<'a>, var: VarId) -> Step<Item> {
        let contents = &mut self.tracker.contents;
        for pick in 0..PICKS {
            let item = if pick % 2 == 0 {
                contents.any(generator.rng)
            } else {
                contents.latest().cloned()
            };
            let item = item.filter(|item| K::refuse_removing(contents, item).is_none());
            if let Some(item) = item.filter(|item| allows(generator, var, item)) {
                return Ok(item);
            }
        }
        Err(self.statement.origin())
    }

    /// Often chooses an item that is there or was, since a fresh value from a wide range is hardly
    /// ever either. `None` leaves the value to the style.
    fn familiar_item(&mut self, generator: &mut Generator<'a>, var: VarId) -> Option<Item> {
        let style = generator.style.value_styles[var];
        let hints = &self.model.vars[var].hints;
        let adds = self.events.contains(&Event::Add(var));
        let is_random = matches!(
            style,
            ValueStyle::Uniform | ValueStyle::Log | ValueStyle::Mixed
        );
        let is_open = is_random || !(adds || matches!(style, ValueStyle::At(..)));
        if !is_open || !hints.totals.is_empty() {
            return None;
        }
        let (
            rng,
            Tracker {
                contents, removed, ..
            },
        ) = (&mut *generator.rng, &mut self.tracker);
        let item = match (adds, rng.below(8)) {
            _ if self.plan == Plan::OneValue => contents.latest().cloned(),
            (_, 0) => removed.get(rng.index(removed.len())).cloned(),
            (true, 1 | 2) | (false, 1..=4) => contents.any(rng),
            // A solution that keeps only the low bits of a number takes these for the item.
            (false, 5) => contents
                .any(rng)
                .filter(|item| item.text.is_none())
                .map(|item| {
                    Item::number(
                        item.value + rng.one_of(&[1, -1]) * rng.one_of(&[1, 1 << 16, 1 << 32]),
                    )
                }),
            _ => None,
        }?;
        let is_legal = !adds || K::refuse_adding(contents, &item).is_none();
        (is_legal && allows(generator, var, &item)).then_some(item)
    }

    fn item(&mut self, generator: &mut Generator<'a>, var: VarId) -> Step<Option<Item>> {
        if self.events.contains(&Event::Remove(var)) {
            self.item_to_remove(generator, var).map(Some)
        } else {
            Ok(self.familiar_item(generator, var))
        }
    }

    /// Returns `wanted` if it may be added, and otherwise a value that the set lacks. Random draws
    /// find one unless the set is nearly full, when a removed value or a scan does.
    fn value_to_add(
        &mut self,
        generator: &mut Generator<'a>,
        var: VarId,
        wanted: Value,
    ) -> Step<Value> {
        let Tracker {
            contents, removed, ..
        } = &mut self.tracker;
        if K::refuse_adding(contents, &Item::number(wanted)).is_none() {
            return Ok(wanted);
        }
        let domain = generator.draft.domain(var)?;
        let scan = domain.width().min((4 * contents.size() + PICKS) as Value) as usize;
        let draws: [_; PICKS] = std::array::from_fn(|_| generator.rng.uniform(domain));
        let freed = std::iter::from_fn(|| Some(removed.pop()?.value));
        let position = &mut self.scan_position;
        let scanned = (0..scan).map(|_| {
            *position = if domain.contains(*position + 1) {
                *position + 1
            } else {
                domain.lo
            };
            *position
        });
        let mut candidates = draws
            .into_iter()
            .chain(freed)
            .chain(scanned)
            .map(Item::number);
        let found = candidates.find(|item| !contents.holds(item) && allows(generator, var, item));
        found.map(|item| item.value).ok_or_else(|| {
            if domain.width() == scan as Value && self.model.vars[var].hints.varying.is_empty() {
                self.capacity = contents.size();
            }
            generator.waste(scan);
            self.statement.origin()
        })
    }
}

/// Tells whether the rules allow `item` in the next cell of `var`.
fn allows(generator: &mut Generator, var: VarId, item: &Item) -> bool {
    let language = generator.model.vars[var]
        .language()
        .zip(item.text.as_deref());
    let has_room = generator.require_shares(var, false).is_ok();
    let draft = &mut generator.draft;
    let is_allowed = has_room
        && draft
            .domain(var)
            .is_ok_and(|domain| domain.contains(item.value))
        && draft.check_allowed(var, item.value).is_ok();
    draft.requirements.clear();
    is_allowed
        && language.is_none_or(|(language, text)| language.automaton.mismatch(text).is_none())
}

impl<'a, K: ContainerKind> Builder<'a> for ContainerBuilder<'a, K> {
    fn start(&mut self, generator: &mut Generator<'a>) -> Step {
        let cursor = generator.draft.cursor();
        let per_row = cursor.row(self.statement.per);
        let contents = first_contents(self.statement, self.model, cursor.data, per_row);
        self.rows = cursor.run(self.statement.scope);
        self.tracker = Tracker::new(contents, self.rows.start);
        self.failed_row = None;
        self.capacity = usize::MAX;
        let is_named = |plan: &&Plan| generator.style.word_shape == Some(plan.name());
        self.plan = match K::PLANS.iter().find(is_named) {
            Some(&plan) => plan,
            None => generator
                .rng
                .one_of(&[Plan::Even, Plan::Growing, Plan::Growing]),
        };
        Ok(())
    }

    fn number(&mut self, generator: &mut Generator<'a>, var: VarId) -> Step<Value> {
        self.catch_up(generator)?;
        if !self.model.vars[var].is_number() {
            return self.branch(generator, var);
        }
        if let Some(item) = self.item(generator, var)? {
            return Ok(item.value);
        }
        let value = generator.ordinary_number(var)?;
        if self.events.contains(&Event::Add(var)) {
            self.value_to_add(generator, var, value)
        } else {
            Ok(value)
        }
    }

    fn text(&mut self, generator: &mut Generator<'a>, var: VarId, language: &Language) -> Step {
        self.catch_up(generator)?;
        match self.item(generator, var)?.and_then(|item| item.text) {
            Some(text) => generator.draft.data.columns[var].push_text(&text),
            None => generator.text(var, language)?,
        }
        Ok(())
    }

    /// Another word may have chosen the branch, and a string may repeat one that a set holds.
    fn finish_row(&mut self, generator: &mut Generator<'a>) -> Step {
        self.catch_up(generator)
    }

    fn retry(&mut self, generator: &mut Generator<'a>) {
        let row = self.row(generator);
        self.tracker.undo(row);
        self.failed_row = Some(row);
    }
}
