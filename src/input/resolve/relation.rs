//! Resolves a clause that searches the rows of a loop: `all(...)`, `any(...)` or `q in s`.

use super::resolver::Resolver;
use crate::input::arithmetic::Op;
use crate::input::error::FormatError;
use crate::input::eval::OTHER;
use crate::input::expr::Expr;
use crate::input::ids::ScopeId;
use crate::input::model::{Among, Detail, Relation, Statement};
use crate::input::syntax::{Ast, Form, Quantifier};

/// Returns the conditions that `or` joins.
fn alternatives<'t, 'a>(ast: &'t Ast<'a>) -> Vec<&'t Ast<'a>> {
    match &ast.form {
        Form::Bin(Op::Or, a, b) => [alternatives(a), alternatives(b)].concat(),
        Form::InStep(inner, _) => alternatives(inner),
        _ => vec![ast],
    }
}

impl Resolver<'_, '_> {
    /// Returns the statement that a clause makes, if it searches a loop.
    pub fn relation(
        &mut self,
        clause: &Ast,
        constraint: usize,
    ) -> Result<Option<Statement>, FormatError> {
        let (mut found, mut others) = (None, Vec::new());
        for ast in alternatives(clause) {
            match self.search(ast)? {
                Some(relation) if found.is_none() => found = Some(relation),
                _ => others.push(ast),
            }
        }
        let Some(mut relation) = found else {
            return Ok(None);
        };
        if self.model.scopes.len() > OTHER {
            let message = format!("this needs a layout of fewer than {OTHER} loops and arrays");
            return Err(self.error(&clause.span, message));
        }
        for ast in others {
            relation.unless = relation.unless.or(self.truth(ast)?);
        }
        let per = self.model.scopes[relation.searched].parent;
        let needed = Expr::Index(if relation.among == Among::EVERY {
            per
        } else {
            relation.searched
        });
        let parts = [relation.condition.clone(), relation.unless.clone()];
        let whole = parts
            .into_iter()
            .fold(needed, |a, b| Expr::Bin(Op::And, a.into(), b.into()));
        Ok(Some(Statement {
            word: if relation.needs_match { "any" } else { "all" },
            constraint,
            vars: whole.vars(),
            scope: self.scope(&whole, &clause.span)?,
            per,
            size: None,
            branches: None,
            detail: Detail::Relation(Box::new(relation)),
        }))
    }

    fn search(&mut self, ast: &Ast) -> Result<Option<Relation>, FormatError> {
        match &ast.form {
            Form::Not(inner) => Ok(self.search(inner)?.map(|relation| Relation {
                needs_match: !relation.needs_match,
                ..relation
            })),
            Form::Quantified(quantifier) => self.quantified(quantifier, ast).map(Some),
            Form::Member(item, array) => {
                let at = |form| Ast {
                    span: array.span.clone(),
                    form,
                };
                let is_repeated =
                    |e| matches!(e, Expr::Var(v) if self.model.depth(self.model.vars[v].scope) > 0);
                if !matches!(array.form, Form::Name(name) if is_repeated(self.lookup(name, &array.span)?))
                {
                    let error =
                        self.error(&array.span, "this is not a value in an array or a `repeat`");
                    return Err(error.help("write `q in a`, or list the choices as `q in {1, 2}`"));
                }
                let element = Form::Subscript(array.clone(), vec![at(Form::Position(Expr::Other))]);
                let lists = vec![vec![(**item).clone()], vec![at(element)]];
                let quantifier = Quantifier {
                    all: false,
                    letter: "",
                    range: None,
                    condition: at(Form::Chain(lists, vec!["=="])),
                };
                self.quantified(&quantifier, ast).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn quantified(&mut self, quantifier: &Quantifier, ast: &Ast) -> Result<Relation, FormatError> {
        let condition = self.truth(&quantifier.condition)?;
        let loops = self.loops_of_other(&condition);
        let Some(&searched) = loops.first().filter(|&first| {
            loops.iter().all(|other| {
                let [a, b] = [first, other].map(|&scope| &self.model.scopes[scope]);
                (a.parent, &a.count) == (b.parent, &b.count)
            })
        }) else {
            let letter = quantifier.letter;
            let message = format!("`{letter}` must subscript the values of one loop");
            let help =
                format!("write `a[{letter}]`; the characters of a string cannot be searched");
            return Err(self.error(&ast.span, message).help(help));
        };
        let (searched, among) = match &quantifier.range {
            None => (searched, Among::EVERY),
            Some((comparison, index)) => match self.integer(index)? {
                Expr::Index(scope) if loops.contains(&scope) => (scope, Among::written(comparison)),
                _ => {
                    let error =
                        self.error(&index.span, "this is not the index of the searched loop");
                    return Err(error.help(
                        "put any other limit in the condition, as in `all(j: j > k or ...)`",
                    ));
                }
            },
        };
        Ok(Relation {
            needs_match: !quantifier.all,
            searched,
            among,
            condition,
            wanted: !quantifier.all,
            unless: Expr::Const(0),
        })
    }

    /// Returns the loops from which `Expr::Other` selects a row.
    fn loops_of_other(&self, condition: &Expr) -> Vec<ScopeId> {
        let mut loops = Vec::new();
        condition.walk(&mut |e| {
            if let Expr::At(var, subscripts) = e {
                let levels = self.model.subscripted(*var, subscripts.len());
                let is_direct = |s: &Expr| s.any(|e| *e == Expr::Other) && s.vars().is_empty();
                let selected = levels.iter().zip(subscripts).filter(|(_, s)| is_direct(s));
                loops.extend(selected.map(|(&scope, _)| scope));
            }
        });
        loops
    }
}
