//! Lists every valid input of a small domain, or of the smallest corner of a large one.

use crate::input::arithmetic::Value;
use crate::input::check::accept;
use crate::input::draft::Draft;
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::interval::Interval;
use crate::input::model::{End, Model, Node};
use crate::input::write::write;

/// Words such as `distinct` are not foreseen, so this many inputs may be tried for each one kept.
const TRIES_PER_INPUT: usize = 8;
/// An input that takes more steps than this to write is not small.
const MOST_STEPS: usize = 200;

/// Returns all valid inputs in which every value is one of the `width` that are closest to zero,
/// or `None` if there are more than `most`.
pub fn enumerate(model: &Model, width: Value, most: usize) -> Option<Vec<Vec<u8>>> {
    let most_tries = most.saturating_mul(TRIES_PER_INPUT);
    let (mut inputs, mut digits) = (Vec::new(), Vec::new());
    for _ in 0..most_tries {
        let mut walk = Walk {
            draft: Draft::new(model),
            width,
            digits: &mut digits,
            used: 0,
            steps: 0,
        };
        let is_complete = walk.nodes(&model.body).is_some();
        if walk.steps > MOST_STEPS {
            return None;
        }
        let input = is_complete.then(|| write(model, &walk.draft.data));
        inputs.extend(input.filter(|input| accept(model, input).is_ok()));
        let is_too_wide = |digit: &Digit| digit.base > most_tries as Value;
        if inputs.len() > most || digits.iter().any(is_too_wide) {
            return None;
        }
        while digits.last().is_some_and(|last| last.now + 1 == last.base) {
            digits.pop();
        }
        match digits.last_mut() {
            Some(last) => last.now += 1,
            None => return Some(inputs),
        }
    }
    None
}

/// The choices that make an input are the digits of a counter, each with a base of its own.
struct Digit {
    now: Value,
    base: Value,
}

struct Walk<'a> {
    draft: Draft<'a>,
    width: Value,
    digits: &'a mut Vec<Digit>,
    used: usize,
    steps: usize,
}

impl Walk<'_> {
    fn step(&mut self) -> Option<()> {
        self.steps += 1;
        (self.steps <= MOST_STEPS).then_some(())
    }

    fn choose(&mut self, range: Interval) -> Option<Value> {
        self.step()?;
        let base = range.width().min(self.width);
        if self.used == self.digits.len() {
            self.digits.push(Digit { now: 0, base });
        }
        self.used += 1;
        let least = (-(base - 1) / 2).min(range.hi - base + 1).max(range.lo);
        Some(least + self.digits[self.used - 1].now)
    }

    fn number(&mut self, var: VarId) -> Option<Value> {
        let domain = self.draft.domain(var).ok()?;
        let value = self.choose(domain)?;
        self.draft.check_allowed(var, value).ok().map(|()| value)
    }

    fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        for node in nodes {
            match node {
                Node::Line(items) => self.nodes(items)?,
                Node::Value(var) => self.value(*var)?,
                Node::Loop(scope, body) => self.run(*scope, body)?,
                Node::OneOf(choice, branches) => {
                    let branch = self.number(*choice)?;
                    self.draft.data.choose(self.draft.model, *choice, branch);
                    self.nodes(std::slice::from_ref(&branches[branch as usize]))?;
                }
                Node::Literal(_) | Node::Known(_) => {}
            }
        }
        Some(())
    }

    fn value(&mut self, var: VarId) -> Option<()> {
        let value = self.number(var)?;
        let Some(language) = self.draft.model.vars[var].language() else {
            self.draft.data.columns[var].push(value);
            return Some(());
        };
        let (mut state, mut text) = (0, Vec::new());
        for left in (0..value as usize).rev() {
            let next = |&letter: &u8| Some((letter, language.automaton.step(state, letter)?));
            let options = language.letters.iter().filter_map(next);
            let options: Vec<_> = options
                .filter(|&(_, to)| language.can_end(to, left))
                .collect();
            let last = options.len().checked_sub(1)? as Value;
            let (letter, to) = options[self.choose(Interval::new(0, last))? as usize];
            text.push(letter);
            state = to;
        }
        self.draft.data.columns[var].push_text(&text);
        Some(())
    }

    fn run(&mut self, id: ScopeId, body: &[Node]) -> Option<()> {
        let scope = &self.draft.model.scopes[id];
        if let (End::Line(_) | End::Eof, &Expr::Var(rounds)) = (&scope.end, &scope.count) {
            self.value(rounds)?;
        }
        let count = usize::try_from(self.draft.cursor().value(&scope.count).ok()?).ok()?;
        for row in self.draft.open(id, count.min(MOST_STEPS + 1)) {
            self.step()?;
            self.draft.rows[id] = row as u32;
            self.nodes(body)?;
        }
        Some(())
    }
}
