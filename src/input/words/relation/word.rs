//! Makes words of `all` and `any`. The parser reads their syntax, and turns `q in s` into `any`.

use super::builder::RelationBuilder;
use super::check::MAX_PAIRS;
use super::cpp::cpp;
use super::plan::{Plan, plans};
use super::turn::{at_neighbour, turned};
use super::witness::is_searched_last;
use super::{check, shrink};
use crate::input::arithmetic::Op;
use crate::input::cpp_code::{Code, WordCode};
use crate::input::cut::CopiedRun;
use crate::input::data::Data;
use crate::input::error::FormatError;
use crate::input::eval::{Cursor, first_in_rows};
use crate::input::expr::Expr;
use crate::input::failure::Failure;
use crate::input::ids::VarId;
use crate::input::model::{Among, Model, Statement};
use crate::input::ranges::Estimate;
use crate::input::resolve::Arguments;
use crate::input::words::word::{Builder, Word};

pub struct Quantifier(&'static str);

pub const ALL: Quantifier = Quantifier("all");
pub const ANY: Quantifier = Quantifier("any");

fn is_first_relation(statement: &Statement, model: &Model) -> bool {
    let first = model.statements.iter().find(|s| s.relation().is_some());
    first.is_some_and(|first| std::ptr::eq(first, statement))
}

fn check_run(
    statement: &Statement,
    cursor: Cursor,
    complete: bool,
    misses: &mut u64,
) -> Option<Failure> {
    let relation = statement
        .relation()
        .filter(|relation| complete || !relation.needs_match)?;
    check::first_failure(statement, relation, cursor, misses)
}

impl Word for Quantifier {
    fn name(&self) -> &'static str {
        self.0
    }

    fn parse(&self, arguments: &mut Arguments) -> Result<Statement, FormatError> {
        Err(arguments.call.misused("j < i: a[j] != a[i]"))
    }

    fn implied_rules(&self, statement: &Statement, model: &mut Model) -> Vec<Expr> {
        let Some(relation) = statement.relation() else {
            return Vec::new();
        };
        let (searched, unless) = (relation.searched, relation.unless.clone());
        let apart = match relation.wanted {
            true => relation.condition.clone().negated(),
            false => relation.condition.clone(),
        };
        let is_plain = |e: &Expr| match e {
            Expr::At(_, subscripts) => *subscripts == [Expr::Other],
            Expr::Var(var) => model.vars[*var].branch_mask.is_none(),
            Expr::Char(..) => false,
            Expr::Bin(Op::Div | Op::Mod | Op::Pow, _, by) => matches!(**by, Expr::Const(_)),
            _ => true,
        };
        if relation.condition.any(|e| !is_plain(e)) {
            return Vec::new();
        }
        let own_loop = &model.scopes[searched];
        let is_same_loop = statement.scope == searched && own_loop.branch_mask.is_none();
        if relation.needs_match {
            let needs_two = is_same_loop
                && model.scope_of(&own_loop.count) == Some(statement.per)
                && relation.among == Among::OTHERS
                && unless == Expr::Const(0);
            let not_one = Expr::bin(Op::Ne, own_loop.count.clone(), Expr::Const(1));
            return needs_two.then_some(not_one).into_iter().collect();
        }
        if statement.scope == statement.per && is_searched_last(model, statement, relation) {
            return vec![unless.or(turned(model, &apart, None, searched))];
        }
        // What holds for all pairs holds for neighbours, which lets the generator see an order.
        let compares = |e: &Expr| {
            matches!(e, Expr::Bin(Op::Le | Op::Eq, ..)) && e.any(|e| matches!(e, Expr::At(..)))
        };
        let steps = [(relation.among.earlier, -1), (relation.among.later, 1)];
        let steps = steps
            .into_iter()
            .filter(|&(is_among, _)| is_among && is_same_loop);
        let parts = apart
            .operands_of(Op::And)
            .into_iter()
            .filter(|part| compares(part));
        let rules = parts.flat_map(|part| {
            steps
                .clone()
                .map(move |(_, step)| at_neighbour(part, searched, step))
        });
        let itself =
            (relation.among.itself && is_same_loop).then(|| turned(model, &apart, None, searched));
        rules
            .chain(itself)
            .map(|rule| unless.clone().or(rule))
            .collect()
    }

    fn check(&self, statement: &Statement, cursor: Cursor, complete: bool) -> Option<Failure> {
        check_run(statement, cursor, complete, &mut 0)
    }

    /// All runs share one limit, or many test cases would multiply it.
    fn check_input(
        &self,
        statement: &Statement,
        model: &Model,
        data: &Data,
        complete: bool,
    ) -> Option<Failure> {
        let mut misses = 0;
        first_in_rows(model, data, statement.per, |cursor| {
            check_run(statement, cursor, complete, &mut misses)
        })
    }

    fn cpp(&self, statement: &Statement, code: Code) -> WordCode {
        let relation = statement.relation();
        relation.map_or_else(WordCode::default, |relation| cpp(statement, relation, code))
    }

    fn built_vars(&self, statement: &Statement, model: &Model) -> Vec<VarId> {
        if !is_first_relation(statement, model) {
            return Vec::new();
        }
        // A graph is far less likely to come out right by chance, so it keeps its ends.
        let mut vars = RelationBuilder::new(model).vars();
        vars.retain(|&var| model.edge_end(var).is_none());
        vars
    }

    fn builder<'a>(
        &self,
        statement: &'a Statement,
        model: &'a Model,
    ) -> Option<Box<dyn Builder<'a> + 'a>> {
        is_first_relation(statement, model).then(|| Box::new(RelationBuilder::new(model)) as _)
    }

    fn mend(&self, statement: &Statement, run: &mut CopiedRun) {
        if let Some(relation) = statement.relation().filter(|relation| relation.needs_match) {
            shrink::mend(statement, relation, run);
        }
    }
}

/// Refuses a relation that would have to try too many pairs of rows, one by one.
pub fn refuse_too_many_pairs(model: &Model) -> Result<(), FormatError> {
    for statement in &model.statements {
        let Some(relation) = statement.relation() else {
            continue;
        };
        let rows = Estimate::new(model).rows(model.between(statement.per, statement.scope));
        let pairs = rows
            .hi
            .saturating_mul(model.scopes[relation.searched].longest);
        if pairs > MAX_PAIRS.into() && plans(model, relation).iter().any(Plan::is_slow) {
            let message =
                format!("this would try {pairs} pairs of rows, and the limit is {MAX_PAIRS}");
            let help = "put each row on its own side of a comparison, as in `a[j] != 2*a[i]`; for intervals use `disjoint(l, r)`; or write a `validator` program";
            return Err(model.error(statement.origin(), None, message).help(help));
        }
    }
    Ok(())
}
