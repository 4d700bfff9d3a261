//! Draws values that have the matches they need, and none that is forbidden.

use std::cell::Cell;

use super::check::{MAX_PAIRS, Search};
use super::turn::turned;
use super::witness::{Witnesses, is_searched_last};
use crate::input::arithmetic::{Op, Value};
use crate::input::choices::Choices;
use crate::input::draw::{Generator, Step, WASTE};
use crate::input::eval::Cursor;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::Interval;
use crate::input::model::{Among, Model, Relation, Statement};
use crate::input::pattern::Language;
use crate::input::words::word::Builder;

/// A value is drawn this often before its range is scanned, or its row is given up.
const DRAWS: u32 = 12;
/// An attempt with too many pairs counts as this much waste. That ends the search for an edge case,
/// and leaves a random test a few tries at smaller sizes.
const SPENT_WASTE: usize = 12 * WASTE;

/// One builder serves all relations of a format, since several may be about one value.
pub struct RelationBuilder<'a> {
    duties: Vec<Duty<'a>>,
    /// The last scan for a value without a forbidden match stopped here.
    scan_position: Value,
}

/// A duty is one relation, as the row that is drawn later sees it.
struct Duty<'a> {
    statement: &'a Statement,
    task: Task,
    /// These are the row of `statement.per`, and the first and the latest row drawn under it.
    progress: Option<[usize; 3]>,
}

enum Task {
    Avoid(Avoidance),
    Match(Witnesses),
}

/// An avoidance keeps the rows of `scope` from matching any row that is already there.
struct Avoidance {
    scope: ScopeId,
    vars: Vec<VarId>,
    search: Search,
    added: u32,
    /// The values that were not objected to took this many pairs, which the validator will try again.
    misses: Cell<u64>,
}

impl Avoidance {
    fn task(model: &Model, scope: ScopeId, searched: ScopeId, matching: Expr) -> Task {
        let vars = matching.vars().into_iter();
        let vars = vars.filter(|&var| model.vars[var].scope == scope).collect();
        let relation = Relation {
            needs_match: false,
            searched,
            among: Among::EARLIER,
            condition: matching,
            wanted: true,
            unless: Expr::Const(0),
        };
        Task::Avoid(Self {
            scope,
            vars,
            search: Search::new(model, relation),
            added: 0,
            misses: Cell::new(0),
        })
    }

    /// Tells whether the input is already past what can be checked. A row is searched once for each
    /// of its values.
    fn is_spent(&self) -> bool {
        self.misses.get() > MAX_PAIRS * self.vars.len() as u64
    }

    fn objects(&self, generator: &mut Generator) -> bool {
        if self.is_spent() {
            return true;
        }
        let (found, missed) = self.search.find(generator.draft.cursor(), |_| true);
        if found.is_none() {
            self.misses.set(self.misses.get() + missed);
        }
        if self.is_spent() {
            generator.waste(SPENT_WASTE);
        }
        found.is_some()
    }

    fn catch_up(&mut self, cursor: Cursor) {
        let searched = self.search.relation.searched;
        let finished = match cursor.model.encloses(searched, self.scope) {
            true => cursor.position(searched) - 1,
            false => cursor.run(searched).len() as u32,
        };
        while self.added < finished {
            self.added += 1;
            self.search.set(cursor, self.added, true);
        }
    }
}

impl Task {
    fn all_of(model: &Model, statement: &Statement, relation: &Relation) -> Vec<Self> {
        if relation.needs_match {
            return vec![Self::Match(Witnesses::new(model, statement, relation))];
        }
        let (own, searched) = (statement.scope, relation.searched);
        let matching = Expr::bin(
            Op::And,
            relation.matching(),
            relation.unless.clone().negated(),
        );
        let is_last = is_searched_last(model, statement, relation);
        let mut tasks = Vec::new();
        // A single value that comes first is kept apart from the loop by an implied rule.
        if (is_last || (own == searched && relation.among.later))
            && model.scopes[own].parent == statement.per
            && own != statement.per
        {
            let matching = turned(model, &matching, Some(own), searched);
            tasks.push(Avoidance::task(model, searched, own, matching));
        }
        if !is_last && relation.among.earlier {
            tasks.push(Avoidance::task(model, own, searched, matching));
        }
        tasks
    }

    fn vars(&self) -> &[VarId] {
        match self {
            Self::Avoid(avoidance) => &avoidance.vars,
            Self::Match(witnesses) => &witnesses.vars,
        }
    }
}

impl Duty<'_> {
    /// Forgets what was learnt of rows that are over, or that have been taken back.
    fn follow(&mut self, cursor: Cursor, row: usize) {
        let outer = cursor.row(self.statement.per);
        match &mut self.progress {
            Some([known, first, latest]) if *known == outer && row > *first && row >= *latest => {
                *latest = row
            }
            _ => {
                self.progress = Some([outer, row, row]);
                match &mut self.task {
                    Task::Avoid(avoidance) => {
                        avoidance.search.clear();
                        avoidance.added = 0;
                    }
                    Task::Match(witnesses) => witnesses.clear(),
                }
            }
        }
    }
}

impl<'a> RelationBuilder<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut duties = Vec::new();
        for statement in &model.statements {
            let tasks = statement
                .relation()
                .map(|relation| Task::all_of(model, statement, relation));
            duties.extend(tasks.into_iter().flatten().map(|task| Duty {
                statement,
                task,
                progress: None,
            }));
        }
        Self {
            duties,
            scan_position: 0,
        }
    }

    pub fn vars(&self) -> Vec<VarId> {
        self.duties
            .iter()
            .flat_map(|duty| duty.task.vars())
            .copied()
            .collect()
    }

    fn duties_of(&self, var: VarId) -> impl Iterator<Item = &Duty<'a>> {
        self.duties
            .iter()
            .filter(move |duty| duty.task.vars().contains(&var))
    }

    fn witnesses_of(&self, var: VarId) -> impl Iterator<Item = &Witnesses> {
        self.duties_of(var).filter_map(|duty| match &duty.task {
            Task::Match(witnesses) => Some(witnesses),
            Task::Avoid(_) => None,
        })
    }

    /// Brings each duty about `var` up to the current row.
    fn prepare(&mut self, generator: &mut Generator<'a>, var: VarId, is_retry: bool) {
        let (_, row) = generator.draft.cell(var);
        for duty in self
            .duties
            .iter_mut()
            .filter(|duty| duty.task.vars().contains(&var))
        {
            let cursor = generator.draft.cursor();
            let is_drawn = |&other: &VarId| cursor.value(&Expr::Var(other)).is_ok();
            let is_first = !duty.task.vars().iter().any(is_drawn);
            if is_first && !is_retry {
                duty.follow(cursor, row);
            }
            match &mut duty.task {
                Task::Avoid(avoidance) => avoidance.catch_up(cursor),
                Task::Match(witnesses) if is_first || !witnesses.has_aim_for(cursor) => {
                    witnesses.take_aim(generator, var, is_retry)
                }
                Task::Match(_) => {}
            }
        }
    }

    /// Keeps the cell that was just appended if no relation objects to it, and else takes it back.
    /// A value that did not come from its arrangement has yet to be `recorded` there.
    fn keep(&self, generator: &mut Generator<'a>, var: VarId, is_recorded: bool) -> Step {
        let objector = self.duties_of(var).find(|duty| match &duty.task {
            Task::Avoid(avoidance) => avoidance.objects(generator),
            Task::Match(witnesses) => witnesses.is_missed(generator.draft.cursor()),
        });
        let mut objection = objector.map(|duty| duty.statement.origin());
        if let Some(index) = generator.model.vars[var].hints.arrangement {
            let arrangement = &generator.model.arrangements[index];
            let must_record = objection.is_none() && !is_recorded && arrangement.distinct;
            if must_record && !generator.record_tuple(index) {
                objection = Some(arrangement.origin);
            }
        }
        let Some(origin) = objection else {
            return Ok(());
        };
        let (_, row) = generator.draft.cell(var);
        generator.draft.data.columns[var].truncate(row);
        generator.waste(1);
        Err(origin)
    }

    fn offer(
        &self,
        generator: &mut Generator<'a>,
        var: VarId,
        value: Value,
        is_recorded: bool,
    ) -> Step<Value> {
        generator.draft.data.columns[var].push(value);
        self.keep(generator, var, is_recorded)?;
        // The walk appends the value itself.
        let (_, row) = generator.draft.cell(var);
        generator.draft.data.columns[var].truncate(row);
        Ok(value)
    }

    fn draw(&mut self, generator: &mut Generator<'a>, var: VarId, is_retry: bool) -> Step<Value> {
        self.prepare(generator, var, is_retry);
        let (cursor, cell) = (generator.draft.cursor(), generator.draft.cell(var));
        let whole = generator.model.vars[var].range;
        let bounds = self
            .witnesses_of(var)
            .fold(whole, |range, w| w.narrow(cursor, cell, range));
        let is_arranged = generator.model.vars[var].hints.arrangement.is_some();
        let is_ordinary = bounds == whole && (is_arranged || !is_retry);
        let value = match is_ordinary {
            true => generator.ordinary_number(var)?,
            false if is_retry => {
                generator.number_by(var, bounds, |g, _, range| g.rng.uniform(range))?
            }
            false => generator.number_by(var, bounds, Generator::wanted)?,
        };
        self.offer(generator, var, value, is_ordinary)
    }

    /// Tries the value of the row before, and then the values in turn, since few may be left.
    fn scan(&mut self, generator: &mut Generator<'a>, var: VarId) -> Option<Value> {
        let domain = generator.draft.domain(var).ok()?;
        let (_, row) = generator.draft.cell(var);
        let mut value = generator.draft.data.get((var, row.checked_sub(1)?))?;
        for _ in 0..=domain.width().min(2 * row as Value + 64) {
            let is_allowed =
                domain.contains(value) && generator.draft.check_allowed(var, value).is_ok();
            if is_allowed && self.offer(generator, var, value, false).is_ok() {
                return Some(value);
            }
            let next = self.scan_position + 1;
            self.scan_position = if domain.contains(next) {
                next
            } else {
                domain.lo
            };
            value = self.scan_position;
        }
        None
    }
}

impl<'a> Builder<'a> for RelationBuilder<'a> {
    fn number(&mut self, generator: &mut Generator<'a>, var: VarId) -> Step<Value> {
        let mut outcome = self.draw(generator, var, false);
        for _ in 1..DRAWS {
            outcome = outcome.or_else(|_| self.draw(generator, var, true));
        }
        outcome.or_else(|origin| {
            let is_free = self.witnesses_of(var).next().is_none();
            is_free
                .then(|| self.scan(generator, var))
                .flatten()
                .ok_or(origin)
        })
    }

    fn text(&mut self, generator: &mut Generator<'a>, var: VarId, language: &Language) -> Step {
        self.prepare(generator, var, false);
        let cursor = generator.draft.cursor();
        let copied = self.witnesses_of(var).find_map(|w| w.text(cursor, var));
        let lengths: Interval = generator.draft.domain(var)?;
        let fits = |text: &Vec<u8>| {
            lengths.contains(text.len() as Value) && language.automaton.mismatch(text).is_none()
        };
        let copied = copied.filter(fits);
        match &copied {
            Some(text) => generator.draft.data.columns[var].push_text(text),
            None => generator.text(var, language)?,
        }
        self.keep(generator, var, copied.is_none())
    }
}
