//! Distinct and sorted sequences, built directly rather than found by trial.

use std::collections::HashSet;

use super::style::{Landmark, Pick};
use super::{Generator, Step};
use crate::input::check::sort_key;
use crate::input::data::Column;
use crate::input::dice::Dice;
use crate::input::expr::{Expr, Value};
use crate::input::interval::Interval;
use crate::input::model::{Arrangement, ScopeId, VarId};

/// The state of one arrangement under the current row of its `per` scope.
#[derive(Default)]
pub struct Deck {
    first_row: usize,
    rows: usize,
    /// Distinct tuples, one for each row, as numbers with a digit for each axis. If there are none,
    /// tuples are drawn one by one and looked up in `seen`.
    cards: Vec<u64>,
    axes: Vec<Axis>,
    /// Whether every card is sure to satisfy the other rules.
    safe: bool,
    /// Only ever asked for membership, so its order cannot show.
    seen: HashSet<u64>,
    /// The fingerprint that the current row has put in `seen`.
    claimed: Option<(usize, u64)>,
    /// Where the last scan for an unused value stopped.
    cursor: Value,
}

#[derive(Clone, Copy)]
struct Axis {
    first: Value,
    step: Value,
    len: u64,
    /// The product of the lengths of the later axes.
    stride: u64,
}

/// Axes that spread over `ranges`, and the number of tuples on them.
fn axes(ranges: &[Interval]) -> (Vec<Axis>, u64) {
    let exact = ranges.iter().try_fold(1u64, |space, range| {
        space.checked_mul(range.width().try_into().ok()?)
    });
    let longest: Value = if exact.is_some_and(|space| space < 1 << 63) {
        1 << 63
    } else {
        1 << (62 / ranges.len())
    };
    let (mut axes, mut stride) = (Vec::new(), 1);
    for range in ranges.iter().rev() {
        let step = (range.width() - 1) / longest + 1;
        let len = ((range.width() - 1) / step + 1) as u64;
        axes.insert(
            0,
            Axis {
                first: range.lo,
                step,
                len,
                stride,
            },
        );
        stride *= len;
    }
    (axes, stride)
}

impl Generator<'_> {
    /// Prepares the arrangements whose first row is the current row of `scope`.
    pub(super) fn deal(&mut self, scope: ScopeId) -> Step {
        for (index, arrangement) in self
            .model
            .arrangements
            .iter()
            .enumerate()
            .filter(|(_, a)| a.scope == scope)
        {
            let place = self.draft.place();
            let first_row = place
                .data
                .rows_under(
                    self.model,
                    arrangement.per,
                    place.row(arrangement.per),
                    scope,
                )
                .start;
            if first_row != place.row(scope) {
                continue;
            }
            self.decks[index] = Deck {
                first_row,
                ..Deck::default()
            };
            let mut members = arrangement.vars.iter().map(|&var| &self.model.vars[var]);
            let numbers = members.all(|var| var.is_number() && var.guide.edge.is_none());
            let ordered = arrangement.direction.is_some() && arrangement.vars.len() == 1;
            if let Some(later) = self.remaining(arrangement.per, scope).range.single()
                && arrangement.distinct
                && numbers
                && !ordered
            {
                self.shuffle_cards(index, later as usize + 1)?;
            }
        }
        Ok(())
    }

    fn shuffle_cards(&mut self, index: usize, rows: usize) -> Step {
        let Arrangement {
            vars, per, scope, ..
        } = &self.model.arrangements[index];
        let whole = vars
            .iter()
            .map(|&var| self.draft.steady_range(var))
            .collect::<Step<Vec<_>>>()?;
        let safe = vars
            .iter()
            .map(|&var| &self.model.vars[var].guide)
            .all(|guide| {
                let fixed = |expr| {
                    self.model
                        .scope_of(expr)
                        .is_some_and(|needed| self.model.encloses(needed, *per))
                };
                guide.is_steady() && guide.steady.iter().all(|limit| fixed(&limit.expr))
            });
        let (mut axes, mut space) = axes(&whole);
        if space < rows as u64
            || (!safe && (space > 4 * rows as u64 + 16 || self.model.scopes[*scope].parent != *per))
        {
            return Ok(());
        }
        let pick = self.style.picks[vars[0]];
        let mut cards: Vec<_> = if safe {
            let windows: Vec<_> = vars
                .iter()
                .zip(whole)
                .map(|(&var, all)| self.window(var, all, rows))
                .collect();
            (axes, space) = Some(self::axes(&windows))
                .filter(|(_, space)| *space >= rows as u64)
                .unwrap_or((axes, space));
            let mut cards = if space == rows as u64 {
                (0..space).collect()
            } else {
                self.rng.sample(rows, space)
            };
            if matches!(pick, Pick::At(..) | Pick::Alternating) && rows > 1 {
                (cards[0], cards[rows - 1]) = (0, space - 1);
            }
            cards
        } else {
            (0..space).collect()
        };
        match pick {
            Pick::Ascending if safe => {}
            Pick::Descending if safe => cards.reverse(),
            Pick::Alternating if safe => {
                cards = (0..rows)
                    .map(|i| cards[if i % 2 == 0 { i / 2 } else { rows - 1 - i / 2 }])
                    .collect();
            }
            _ => self.rng.shuffle(&mut cards),
        }
        self.decks[index] = Deck {
            rows,
            cards,
            axes,
            safe,
            ..std::mem::take(&mut self.decks[index])
        };
        Ok(())
    }

    /// The part of `whole` that the style draws `rows` distinct values from.
    fn window(&mut self, var: VarId, whole: Interval, rows: usize) -> Interval {
        let (wished, rows) = (whole.prefer(self.wishes[var]), rows as Value);
        let (start, width) = match self.style.picks[var] {
            Pick::At(landmark, _) => (landmark.locate(wished, 0), rows),
            Pick::Equal | Pick::Few => (self.rng.uniform(wished), rows),
            Pick::Log => (wished.nearest(0), 2 * rows),
            _ => (wished.lo, wished.width().max(rows)),
        };
        let start = start.min(whole.hi - width + 1).max(whole.lo);
        Interval::new(start, start + width - 1).meet(whole)
    }

    /// The next value of a member of an arrangement.
    pub(super) fn arranged(&mut self, var: VarId, index: usize) -> Step<Value> {
        let (arrangement, deck) = (&self.model.arrangements[index], &self.decks[index]);
        let (_, row) = self.draft.cell(var);
        if let Some(&card) = deck.cards.get(row - deck.first_row) {
            let value = match deck.axes[..] {
                [only] => only.first + Value::from(card) * only.step,
                _ => {
                    let axis =
                        deck.axes[arrangement.vars.iter().position(|&v| v == var).unwrap_or(0)];
                    axis.first + Value::from(card / axis.stride % axis.len) * axis.step
                }
            };
            if deck.safe {
                return Ok(value);
            }
            let found = self.number_by(var, Interval::point(value), |_, _, _| value);
            return found.and_then(|found| {
                if found == value {
                    Ok(value)
                } else {
                    Err(arrangement.origin)
                }
            });
        }
        match arrangement.direction {
            Some(direction) if arrangement.vars.len() == 1 => self.monotone(var, index, direction),
            _ if arrangement.distinct => self.unused(var, index),
            _ => self.number(var),
        }
    }

    /// Steps on from the previous value, leaving room for the values still to come.
    fn monotone(&mut self, var: VarId, index: usize, direction: Value) -> Step<Value> {
        let arrangement = &self.model.arrangements[index];
        let (first, (_, row)) = (self.decks[index].first_row, self.draft.cell(var));
        let last = (first..row)
            .rev()
            .find_map(|row| self.draft.data.get((var, row)));
        let rest = self.remaining(arrangement.per, arrangement.scope);
        let (gap, likely) = (Value::from(arrangement.distinct), rest.likely);
        let reserved = if self.model.vars[var].presence.is_some() {
            0
        } else {
            gap * rest.range.lo
        };
        let turned = move |range: Interval| {
            if direction < 0 {
                range.negated()
            } else {
                range
            }
        };
        let whole = turned(self.draft.steady_range(var)?);
        let from = last.map_or(whole.lo, |last| last * direction + gap);
        let bounds = turned(Interval::new(from, whole.hi - reserved));
        let value = self.number_by(var, bounds, |this, var, range| {
            match this.style.picks[var] {
                Pick::At(Landmark::Min | Landmark::Max, _) | Pick::Equal => this.wanted(var, range),
                Pick::Alternating if ((row - first) as Value) < likely => {
                    direction * turned(range).lo
                }
                Pick::Alternating => direction * turned(range).hi,
                Pick::Few if !this.rng.one_in(likely.min(1 << 32) as u64 / 3 + 1) => {
                    direction * turned(range).lo
                }
                Pick::Few => this.rng.uniform(range),
                _ => {
                    // The least of k uniform draws lies about 1/(k+1) of the way along.
                    let (ahead, parts) = (turned(range), likely.min(1 << 32) + 2);
                    let doubled = this
                        .rng
                        .uniform(Interval::new(0, 2 * (ahead.hi - ahead.lo)));
                    direction
                        * (ahead.lo + (doubled + Value::from(this.rng.below(parts as u64))) / parts)
                }
            }
        })?;
        if bounds.contains(value) {
            Ok(value)
        } else {
            Err(arrangement.origin)
        }
    }

    /// A value that makes the row's tuple differ from all earlier ones.
    fn unused(&mut self, var: VarId, index: usize) -> Step<Value> {
        const REDRAWS: usize = 4;
        let opening = self.decks[index].seen.is_empty();
        let mut value = self.number_by(var, Interval::ALL, |this, var, range| {
            match this.style.picks[var] {
                _ if opening => this.wanted(var, range),
                _ => this.rng.uniform(range),
            }
        })?;
        let domain = self.draft.domain(var)?;
        let scan = domain
            .width()
            .min(self.decks[index].seen.len() as Value + 64) as usize;
        for attempt in 0..REDRAWS + scan {
            if attempt == 0 || self.draft.admit(var, value).is_ok() {
                self.draft.data.columns[var].push(value);
                let fresh = self.claim(index);
                let (_, row) = self.draft.cell(var);
                self.draft.data.columns[var].truncate(row);
                if fresh {
                    return Ok(value);
                }
            }
            let cursor = &mut self.decks[index].cursor;
            *cursor = if domain.contains(*cursor + 1) {
                *cursor + 1
            } else {
                domain.lo
            };
            value = if attempt < REDRAWS {
                self.rng.uniform(domain)
            } else {
                *cursor
            };
            self.waste(1);
        }
        Err(self.model.arrangements[index].origin)
    }

    /// Records the current tuple. It is `false` if the tuple is complete and was seen before.
    pub(super) fn claim(&mut self, index: usize) -> bool {
        let mut print = 0xcbf2_9ce4_8422_2325u64;
        let mut mix = |word: u64| {
            print = (print ^ word)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .rotate_left(29)
        };
        let mut row = 0;
        for &var in &self.model.arrangements[index].vars {
            (_, row) = self.draft.cell(var);
            let Some((text, value)) = sort_key(&self.draft.data, (var, row)) else {
                return true;
            };
            [value as u64, (value >> 64) as u64]
                .into_iter()
                .for_each(&mut mix);
            text.unwrap_or_default().iter().for_each(|&c| mix(c.into()));
        }
        let deck = &mut self.decks[index];
        let fresh = deck.seen.insert(print);
        deck.claimed = if fresh {
            Some((row, print))
        } else {
            deck.claimed
        };
        fresh
    }

    /// After a failed row, offers it another card. Returns whether one was thrown away for good.
    pub(super) fn reject_cards(&mut self, scope: ScopeId) -> bool {
        let (row, mut discarded) = (self.draft.rows[scope] as usize, false);
        for (arrangement, deck) in self.model.arrangements.iter().zip(&mut self.decks) {
            if arrangement.scope != scope {
                continue;
            }
            if let Some((_, print)) = deck.claimed.take().filter(|&(owner, _)| owner == row) {
                deck.seen.remove(&print);
            }
            let at = row - deck.first_row;
            if at >= deck.cards.len() {
                continue;
            }
            // A tuple that fails rules about nothing but itself would fail in any other row too.
            let own = |expr: &Expr| {
                let mut others = expr
                    .vars()
                    .into_iter()
                    .filter(|var| !arrangement.vars.contains(var));
                !expr.is_positional() && others.all(|var| self.model.vars[var].scope != scope)
            };
            let hopeless = arrangement
                .vars
                .iter()
                .map(|&var| &self.model.vars[var].guide)
                .all(|guide| {
                    guide.totals.is_empty()
                        && guide.varying.iter().all(|limit| own(&limit.expr))
                        && guide
                            .views
                            .iter()
                            .all(|view| own(&self.model.rules[view.rule].expr))
                });
            if hopeless && deck.cards.len() > deck.rows {
                deck.cards.swap_remove(at);
                discarded = true;
            } else {
                let other = at + self.rng.index(deck.cards.len() - at);
                deck.cards.swap(at, other);
            }
        }
        discarded
    }

    /// Strings and tuples are drawn in any order, and whole rows are sorted when the loop ends.
    pub(super) fn sort_rows(&mut self, id: ScopeId) {
        let (model, scope) = (self.model, &self.model.scopes[id]);
        let unsorted = |a: &&Arrangement| {
            let first = &model.vars[a.vars[0]];
            a.scope == id
                && a.direction.is_some()
                && (a.vars.len() > 1 || first.is_text() || first.guide.edge.is_some())
        };
        let Some(arrangement) = model
            .arrangements
            .iter()
            .find(unsorted)
            .filter(|_| scope.children.is_empty())
        else {
            return;
        };
        let (rows, data) = (self.draft.place().run(id), &mut self.draft.data);
        let mut order: Vec<_> = rows.clone().collect();
        let key = |row| {
            arrangement
                .vars
                .iter()
                .map(move |&var| (var, row))
                .map(|cell| sort_key(data, cell))
        };
        order.sort_by(|&a, &b| key(a).cmp(key(b)));
        for &var in &scope.vars {
            let mut sorted = Column::default();
            order
                .iter()
                .for_each(|&row| sorted.push_from(&data.columns[var], row));
            data.columns[var].truncate(rows.start);
            (0..rows.len()).for_each(|row| data.columns[var].push_from(&sorted, row));
        }
    }
}
