//! Makes a kind of container a `Word`.

use super::cpp::cpp;
use crate::input::cpp_code::{Code, WordCode};
use crate::input::cut::{CopiedRun, Cut, Removal};
use crate::input::failure::Failure;
use crate::input::resolve::Arguments;
use std::ops::Range;

use super::builder::{ContainerBuilder, built_vars};
use super::contents::Contents;
use super::events::{Event, adders, events, first_cells, removal};
use super::kind::ContainerKind;
use super::{declare, shrink};
use crate::input::data::{Cell, Data};
use crate::input::error::FormatError;
use crate::input::eval::Cursor;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::model::{Model, Scope, Statement};
use crate::input::words::word::{Builder, Word};

pub struct Container<K>(pub K);

impl<K: ContainerKind> Word for Container<K> {
    fn name(&self) -> &'static str {
        K::NAME
    }

    fn parse(&self, arguments: &mut Arguments) -> Result<Statement, FormatError> {
        let statement = declare::parse(arguments, K::IS_DISTINCT)?;
        // An earlier array that fills a set is an array of distinct values, and is built as one.
        let model = arguments.model();
        for &var in adders(&statement).iter().filter(|_| K::IS_DISTINCT) {
            let scope = model.vars[var].scope;
            if scope != statement.scope && scope != statement.per {
                model.statements.push(Statement {
                    word: "distinct",
                    vars: vec![var],
                    scope,
                    ..statement.clone()
                });
            }
        }
        Ok(statement)
    }

    /// If every row removes what one earlier array added, there are no more rows than elements.
    fn implied_rules(&self, statement: &Statement, model: &mut Model) -> Vec<Expr> {
        let &[var] = adders(statement) else {
            return Vec::new();
        };
        let (scope, own) = (model.vars[var].scope, &model.scopes[statement.scope]);
        let is_sibling = model.between(statement.per, scope).len() == 1 && scope != statement.scope;
        let always_removes = removal(statement).branches(model).is_none();
        let fits = own.count.clone().at_most(model.scopes[scope].count.clone());
        Vec::from_iter((is_sibling && always_removes && own.branch_mask.is_none()).then_some(fits))
    }

    fn check(&self, statement: &Statement, cursor: Cursor, _complete: bool) -> Option<Failure> {
        let Cursor { model, data, .. } = cursor;
        let first = first_cells(statement, model, data, cursor.row(statement.per));
        let events = &events(statement, model);
        let in_row = |row| events.iter().map(move |&event| (event, row));
        let mut all = first
            .map(|(var, row)| (Event::Add(var), row))
            .chain(cursor.run(statement.scope).flat_map(in_row));
        let mut contents = Contents::default();
        all.find_map(|(event, row)| {
            let reason = event.apply::<K>(&mut contents, data, row).err()?;
            Failure::of(
                statement.constraint,
                vec![(event.var(), row)],
                reason.to_owned(),
            )
        })
    }

    fn cpp(&self, statement: &Statement, code: Code) -> WordCode {
        cpp(statement, code, K::CPP)
    }

    fn shapes(&self) -> Vec<&'static str> {
        K::PLANS.iter().map(|plan| plan.name()).collect()
    }

    fn built_vars(&self, statement: &Statement, model: &Model) -> Vec<VarId> {
        built_vars(statement, model)
    }

    fn builder<'a>(
        &self,
        statement: &'a Statement,
        model: &'a Model,
    ) -> Option<Box<dyn Builder<'a> + 'a>> {
        Some(Box::new(ContainerBuilder::<K>::new(statement, model)))
    }

    fn removals(
        &self,
        statement: &Statement,
        model: &Model,
        data: &Data,
        size @ (var, row): Cell,
        offsets: Range<usize>,
    ) -> Option<Vec<Removal>> {
        let counts = |scope: &&Scope| scope.count.mentions(var);
        let counts_only_rows = model.scopes[statement.scope].count == Expr::Var(var)
            && model.vars[var].scope == statement.per
            && model.scopes.iter().filter(counts).count() == 1;
        if !counts_only_rows {
            return None;
        }
        // A plain cut keeps the later rows, and `mend` gives them other items to remove.
        let plain = Removal {
            cut: Cut {
                var: Some(var),
                row,
                offsets: offsets.clone(),
                ..Cut::default()
            },
            changes: Vec::new(),
        };
        Some(vec![
            shrink::without_rows::<K>(statement, model, data, size, offsets),
            plain,
        ])
    }

    fn mend(&self, statement: &Statement, run: &mut CopiedRun) {
        shrink::mend::<K>(statement, run);
    }
}
