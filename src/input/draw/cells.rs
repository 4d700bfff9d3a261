//! Meets rules about single cells, such as `s[1] != "0"` or `g[r][c] == "."`, by changing the cells
//! that they name.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::generator::{Generator, Step};
use super::notes::Place;
use crate::input::arithmetic::Value;
use crate::input::choices::Choices;
use crate::input::data::{Cell, Rows};
use crate::input::draft::Requirement;
use crate::input::eval::Cursor;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::model::Model;
use crate::input::pattern::{Alphabet, Editor, Language};

/// An instance is a rule in one row of its loop.
#[derive(Clone, Copy)]
struct Instance<'a> {
    rows: Rows,
    rule: Requirement<'a>,
}

/// Returns the letters, and the numbers with a subscript, that `rule` names at `cursor`.
fn named_places(cursor: Cursor, rule: &Expr) -> Vec<(VarId, Place)> {
    let mut places = Vec::new();
    rule.walk(&mut |e| {
        let found = match e {
            Expr::Char(text, position) => cursor.cell(text).zip(cursor.offset(position)),
            Expr::At(var, _) if cursor.model.vars[*var].is_number() => cursor.cell(e).zip(Some(0)),
            _ => None,
        };
        let exists = cursor.value(e).is_ok();
        places.extend(
            found
                .filter(|_| exists)
                .map(|((var, row), at)| (var, (row, at))),
        );
    });
    places
}

/// Tells whether a rule uses `var` to select a cell, as `g[r][c] == "."` uses `r` and `c`.
pub fn is_coordinate(model: &Model, var: VarId) -> bool {
    let selects = |e: &Expr| match e {
        Expr::At(_, subscripts) => subscripts.iter().any(|position| position.mentions(var)),
        Expr::Char(_, position) => position.mentions(var),
        _ => false,
    };
    let mut uses = model.vars[var].hints.rule_uses.iter();
    model.vars[var].is_number() && uses.any(|rule_use| model.rules[rule_use.rule].expr.any(selects))
}

impl<'a> Generator<'a> {
    fn cursor_at<'c>(&'c self, instance: &'c Instance) -> Cursor<'c> {
        Cursor {
            rows: &instance.rows,
            ..self.draft.cursor()
        }
    }

    fn is_broken(&self, instance: &Instance) -> bool {
        self.cursor_at(instance).breaks(instance.rule.expr)
    }

    /// Lists the instances of rules in which the current cell of `var` takes part.
    fn instances_of(&self, var: VarId) -> Vec<Instance<'a>> {
        let mut instances = Vec::new();
        let _ = self.draft.instances::<()>(var, &mut |cursor, rule| {
            let rows = *cursor.rows;
            instances.push(Instance { rows, rule });
            ControlFlow::Continue(())
        });
        instances
    }

    fn pin(&mut self, instance: &Instance) {
        for (var, place) in named_places(self.cursor_at(instance), instance.rule.expr) {
            self.notes[var].pinned.insert(place);
        }
    }

    /// Changes letters of the string just drawn until the rules about it hold.
    pub(super) fn meet_letter_rules(&mut self, var: VarId, language: &Language) -> Step {
        const ROUNDS: usize = 8;
        if self.model.vars[var].hints.rule_uses.is_empty() {
            return Ok(());
        }
        let ((_, row), instances) = (self.draft.cell(var), self.instances_of(var));
        let offsets: Vec<_> = instances
            .iter()
            .map(|instance| self.offsets_in_reach(instance, (var, row)))
            .collect();
        let mut affected: BTreeMap<usize, Vec<&Instance>> = BTreeMap::new();
        for (instance, offsets) in instances.iter().zip(&offsets) {
            for &at in offsets {
                affected.entry(at).or_default().push(instance);
            }
        }
        let mut editor = None;
        for _ in 0..ROUNDS {
            for (instance, offsets) in instances.iter().zip(&offsets) {
                for &at in offsets.iter().rev() {
                    if self.is_broken(instance) {
                        let text = self.draft.data.columns[var].text(row).unwrap_or_default();
                        let editor = editor.get_or_insert_with(|| Editor::new(language, text));
                        self.put_best_letter(var, language, editor, at, instance, &affected[&at]);
                    }
                }
            }
            if !instances.iter().any(|instance| self.is_broken(instance)) {
                instances.iter().for_each(|instance| self.pin(instance));
                return self.meet_listed_cells(var);
            }
            self.waste(instances.len());
        }
        let broken = instances.iter().find(|instance| self.is_broken(instance));
        broken.map_or(Ok(()), |instance| Err(instance.rule.origin))
    }

    /// Returns the offsets in a string at which a change can mend an instance.
    fn offsets_in_reach(&mut self, instance: &Instance, (var, row): Cell) -> Vec<usize> {
        let places = named_places(self.cursor_at(instance), instance.rule.expr).into_iter();
        let own = places.filter(|&(other, (at_row, _))| (other, at_row) == (var, row));
        let mut offsets: Vec<_> = own.map(|(_, (_, at))| at).collect();
        offsets.sort_unstable();
        offsets.dedup();
        // Two equal strings differ after a change at any place.
        let length = self.draft.data.get((var, row)).unwrap_or(0) as usize;
        if length > 0 && matches!(instance.rule.expr, Expr::Same(false, ..)) {
            offsets.push(self.rng.index(length));
        }
        offsets
    }

    /// Puts the letter at offset `at` that breaks the fewest of the `affected` instances. Mending
    /// `instance` counts for more than keeping one other, whose turn is still to come.
    fn put_best_letter(
        &mut self,
        var: VarId,
        language: &Language,
        editor: &mut Editor,
        at: usize,
        instance: &Instance,
        affected: &[&Instance],
    ) {
        let (_, row) = self.draft.cell(var);
        let (mut best, start) = (None, self.rng.index(language.letters.len()));
        for letter in Alphabet::of(&language.letters).rotated(start) {
            if !editor.replace(self.draft.data.columns[var].text_mut(row), at, letter) {
                continue;
            }
            let broken = affected.iter().filter(|other| self.is_broken(other));
            let is_scarce = !self.notes[var].common_letters.contains(&letter);
            let cost = (self.is_broken(instance), broken.count(), is_scarce);
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, letter));
            }
            if cost == (false, 0, false) {
                break;
            }
        }
        if let Some((_, letter)) = best {
            editor.replace(self.draft.data.columns[var].text_mut(row), at, letter);
        }
    }

    /// After the last row of a grid, mends the cells whose coordinates an earlier loop lists.
    fn meet_listed_cells(&mut self, var: VarId) -> Step {
        let (model, own, cursor) = (self.model, &self.model.vars[var], self.draft.cursor());
        if cursor.row(own.scope) + 1 != cursor.run(own.scope).end {
            return Ok(());
        }
        let (outer, mut instances) = (model.scopes[own.scope].parent, Vec::new());
        for rule_use in &own.hints.rule_uses {
            let rule = &model.rules[rule_use.rule];
            let is_elsewhere = model.encloses(outer, rule.scope)
                && !model.encloses(rule.scope, own.scope)
                && !model.encloses(own.scope, rule.scope);
            if is_elsewhere {
                let _ = cursor.each::<()>(model.between(outer, rule.scope), &mut |cursor| {
                    let (rows, rule) = (*cursor.rows, Requirement::of(rule));
                    instances.push(Instance { rows, rule });
                    ControlFlow::Continue(())
                });
            }
        }
        self.mend_cells(&instances)
    }

    /// Returns a value near `want` for a coordinate, such that the cell which it selects meets the
    /// rules. It changes that cell, or else looks for one that fits already.
    pub(super) fn coordinate(&mut self, var: VarId, domain: Interval, want: Value) -> Step<Value> {
        /// Changing the cell of every query would leave nothing of a maze, so queries look first.
        const LOOKS: usize = 8;
        const CHANGES: Value = 8;
        const LONGEST_SCAN: Value = 1 << 20;
        let (model, cursor) = (self.model, self.draft.cursor());
        let scope = model.vars[var].scope;
        let is_query = cursor.run(scope).len() > 2 && model.scopes[scope].children.is_empty();
        let Err(origin) = self.try_coordinate(var, want, !is_query) else {
            return Ok(want);
        };
        for _ in 0..LOOKS {
            let value = self.rng.uniform(domain);
            if self.try_coordinate(var, value, false).is_ok() {
                return Ok(value);
            }
        }
        for step in 0..domain.width().min(LONGEST_SCAN) {
            let value = domain.lo + (want - domain.lo + step) % domain.width();
            if self.try_coordinate(var, value, step < CHANGES).is_ok() {
                return Ok(value);
            }
            self.waste(1);
        }
        Err(origin)
    }

    fn try_coordinate(&mut self, var: VarId, value: Value, may_change: bool) -> Step {
        self.draft.check_allowed(var, value)?;
        let (_, row) = self.draft.cell(var);
        self.draft.data.columns[var].push(value);
        let instances = self.instances_of(var);
        let outcome = match instances.iter().find(|instance| self.is_broken(instance)) {
            Some(broken) if !may_change => Err(broken.rule.origin),
            _ => self.mend_cells(&instances),
        };
        self.draft.data.columns[var].truncate(row);
        outcome
    }

    /// Makes each instance hold by changing one earlier cell that it names, and pins its cells.
    fn mend_cells(&mut self, instances: &[Instance]) -> Step {
        for instance in instances {
            if self.is_broken(instance) {
                let places = named_places(self.cursor_at(instance), instance.rule.expr);
                let is_mended = places.into_iter().rev().any(|(var, place)| {
                    !self.notes[var].pinned.contains(&place)
                        && self.model.vars[var].hints.built_by.is_none()
                        && match self.model.vars[var].language() {
                            Some(language) => self.change_letter(var, language, place, instance),
                            None => self.change_number((var, place.0), instance),
                        }
                });
                if !is_mended {
                    return Err(instance.rule.origin);
                }
            }
            self.pin(instance);
        }
        Ok(())
    }

    /// Changes one letter so that `instance` holds, and others if the counts need that.
    fn change_letter(
        &mut self,
        var: VarId,
        language: &Language,
        place @ (row, at): Place,
        instance: &Instance,
    ) -> bool {
        let text = self.draft.data.columns[var].text(row).unwrap_or_default();
        let (old, length, mut editor) = (text[at], text.len(), Editor::new(language, text));
        if !language.allows_any_order() {
            self.waste(length / 64);
        }
        let all = Alphabet::of(&language.letters);
        let counted_alike = self.notes[var].quotas_from(row).fold(all, |alike, quota| {
            if quota.alphabet.contains(old) {
                alike.and(quota.alphabet)
            } else {
                alike.without(quota.alphabet)
            }
        });
        for options in [counted_alike, all.without(counted_alike)] {
            for letter in options.rotated(self.rng.index(options.len())) {
                if !editor.replace(self.draft.data.columns[var].text_mut(row), at, letter)
                    || self.is_broken(instance)
                {
                    continue;
                }
                self.notes[var].pinned.insert(place);
                if counted_alike.contains(letter) || self.recount(var, &[], row).is_ok() {
                    return true;
                }
                // The recount has changed other letters, so the editor no longer knows the string.
                self.notes[var].pinned.remove(&place);
                let text = self.draft.data.columns[var].text_mut(row);
                Editor::new(language, text).replace(text, at, old);
                let _ = self.recount(var, &[], row);
                return false;
            }
        }
        editor.replace(self.draft.data.columns[var].text_mut(row), at, old);
        false
    }

    /// Changes one number so that `instance` holds, if no rule ties it to the numbers around it.
    fn change_number(&mut self, cell @ (var, row): Cell, instance: &Instance) -> bool {
        let hints = &self.model.vars[var].hints;
        let is_by_position = |e: &Expr| e.as_offset_index().is_some();
        let mut uses = hints.rule_uses.iter().map(|rule_use| &rule_use.subscripts);
        let is_tied = !hints.varying.is_empty()
            || !hints.totals.is_empty()
            || hints.arrangement.is_some()
            || uses.any(|subscripts| subscripts.iter().all(is_by_position));
        let (false, Ok(range), Some(old)) = (
            is_tied,
            self.draft.invariant_range(var),
            self.draft.data.get(cell),
        ) else {
            return false;
        };
        let cursor = self.cursor_at(instance);
        let range = self.draft.narrow(cursor, cell, instance.rule, range);
        if range.is_empty() {
            return false;
        }
        for value in [self.rng.uniform(range), range.lo, range.hi] {
            self.draft.data.columns[var].set(row, value);
            if !self.is_broken(instance) {
                return true;
            }
        }
        self.draft.data.columns[var].set(row, old);
        false
    }
}
