//! `balanced(s)` and `balanced(s, "()[]")`: a string of brackets, each closed by its own kind.

use super::word::{Builder, Word};
use crate::input::arithmetic::Op;
use crate::input::cpp_code::{Code, WordCode, string};
use crate::input::cut::CopiedRun;
use crate::input::draw::{Generator, Step};
use crate::input::error::{FormatError, excerpt};
use crate::input::eval::Cursor;
use crate::input::expr::Expr;
use crate::input::failure::Failure;
use crate::input::ids::VarId;
use crate::input::model::{Detail, Model, Statement, StringPattern};
use crate::input::pattern::{Automaton, Language};
use crate::input::resolve::{Arguments, Declaration, Type, WordCall};
use crate::input::syntax::unquote;

const CPP: &str = r"
// In `brackets`, each opening bracket stands before its closing one.
void Check_balanced(Operand s, std::string_view brackets) {
  std::string closers;
  for (char c : s.text) {
    size_t kind = brackets.find(c);
    if (kind != brackets.npos && kind % 2 == 0) closers.push_back(brackets[kind + 1]);
    else Expect(!closers.empty() && closers.back() == c), closers.pop_back();
  }
  Expect(closers.empty());
}";

pub struct Balanced;

/// Returns the brackets that the call names, each opening one before its closing one.
fn brackets(call: WordCall) -> Result<Vec<u8>, FormatError> {
    let brackets = match (call.count(), call.quoted(1), call.has_per()) {
        (1, _, false) => return Ok(b"()".to_vec()),
        (2, Some(text), false) => unquote(text),
        _ => return Err(call.misused("s, \"()[]\"")),
    };
    let is_usable = |(at, c): (usize, &u8)| c.is_ascii_graphic() && !brackets[..at].contains(c);
    if brackets.is_empty() || brackets.len() % 2 == 1 || !brackets.iter().enumerate().all(is_usable)
    {
        let error = call.error_at(1, "these are not pairs of different characters");
        return Err(error.help("list each opening bracket before its closing one, as in \"()[]\""));
    }
    Ok(brackets)
}

/// Returns the automaton of all strings of these brackets that have an even length.
fn automaton(call: WordCall) -> Result<Automaton, FormatError> {
    let class: String = brackets(call)?
        .iter()
        .map(|c| format!("\\x{c:02x}"))
        .collect();
    Automaton::matching(&format!("([{class}][{class}])*")).map_err(|why| call.error(why))
}

fn brackets_of(statement: &Statement) -> &[u8] {
    match &statement.detail {
        Detail::Brackets(brackets) => brackets,
        _ => b"()",
    }
}

/// Says what is wrong with a string, if anything is.
fn fault(text: &[u8], brackets: &[u8]) -> Option<String> {
    let mut open = Vec::new();
    for (c, place) in text.iter().zip(1..) {
        let why = match brackets.iter().position(|bracket| bracket == c) {
            None => "is not one of the brackets".to_owned(),
            Some(kind) if kind % 2 == 0 => {
                open.push((place, kind));
                continue;
            }
            Some(kind) => match open.pop() {
                Some((_, opening)) if opening + 1 == kind => continue,
                Some((start, _)) => format!("does not fit character {start}"),
                None => "closes nothing".to_owned(),
            },
        };
        return Some(format!("character {place}, {}, {why}", excerpt(&[*c])));
    }
    open.pop()
        .map(|(place, _)| format!("character {place} is never closed"))
}

/// Balances a string of even length by turning only the brackets that must turn. All opening
/// brackets become the deepest string, and all closing ones the flattest.
fn balance(text: &mut [u8], brackets: &[u8]) {
    let mut closers = Vec::new();
    let lengths_left = (1..=text.len()).rev();
    for (c, left) in text.iter_mut().zip(lengths_left) {
        let kind = brackets
            .iter()
            .position(|bracket| bracket == c)
            .unwrap_or(0);
        let must_close = closers.len() >= left;
        *c = match closers.pop_if(|_| kind % 2 == 1 || must_close) {
            Some(closer) => closer,
            None => {
                closers.push(brackets[kind | 1]);
                brackets[kind & !1]
            }
        };
    }
}

impl Word for Balanced {
    fn name(&self) -> &'static str {
        "balanced"
    }

    fn declare<'c>(&self, call: WordCall<'c>) -> Result<Option<Declaration<'c>>, FormatError> {
        Ok(Some(call.declare(1, Type::Text(automaton(call)?))))
    }

    fn parse(&self, arguments: &mut Arguments) -> Result<Statement, FormatError> {
        let (call, vars) = (arguments.call, arguments.values(0..1)?);
        let model = arguments.model();
        model.string_patterns.push(StringPattern {
            var: vars[0],
            automaton: automaton(call)?,
            constraint: call.constraint,
        });
        let scope = model.vars[vars[0]].scope;
        Ok(Statement {
            detail: Detail::Brackets(brackets(call)?),
            ..arguments.statement(vars, scope, scope)
        })
    }

    /// Whatever states the length must be even.
    fn implied_rules(&self, statement: &Statement, model: &mut Model) -> Vec<Expr> {
        let var = statement.vars[0];
        let stated = model.rules.iter().filter_map(|rule| match &rule.expr {
            Expr::Bin(Op::Eq, a, b) if **a == Expr::Var(var) => Some(b),
            Expr::Bin(Op::Eq, a, b) if **b == Expr::Var(var) => Some(a),
            _ => None,
        });
        let is_always_there = |length: &Expr| {
            model.vars[var].branch_mask.is_none() && model.scope_of(length) == Some(statement.scope)
        };
        let remainder = |length: &Expr| Expr::bin(Op::Mod, length.clone(), Expr::Const(2));
        let lengths = stated.filter(|length| is_always_there(length));
        lengths
            .map(|length| Expr::bin(Op::Eq, remainder(length), Expr::Const(0)))
            .collect()
    }

    fn check(&self, statement: &Statement, cursor: Cursor, _complete: bool) -> Option<Failure> {
        let (var, row) = (statement.vars[0], cursor.row(statement.scope));
        let reason = fault(cursor.data.columns[var].text(row)?, brackets_of(statement))?;
        Failure::of(statement.constraint, vec![(var, row)], reason)
    }

    fn cpp(&self, statement: &Statement, code: Code) -> WordCode {
        let (text, brackets) = (code.var(statement.vars[0]), string(brackets_of(statement)));
        WordCode {
            definitions: vec![CPP],
            check: format!("Check_balanced({text}, {brackets});"),
        }
    }

    fn built_vars(&self, statement: &Statement, _: &Model) -> Vec<VarId> {
        statement.vars.clone()
    }

    fn builder<'a>(
        &self,
        statement: &'a Statement,
        _: &'a Model,
    ) -> Option<Box<dyn Builder<'a> + 'a>> {
        Some(Box::new(Balancer(brackets_of(statement))))
    }

    fn mend(&self, statement: &Statement, run: &mut CopiedRun) {
        let column = &mut run.draft.data.columns[statement.vars[0]];
        for row in run.rows.clone() {
            balance(column.text_mut(row), brackets_of(statement));
        }
    }
}

/// A balancer lets the generator draw a string in its style, and then balances it.
struct Balancer<'a>(&'a [u8]);

impl<'a> Builder<'a> for Balancer<'a> {
    fn text(&mut self, generator: &mut Generator<'a>, var: VarId, language: &Language) -> Step {
        generator.text(var, language)?;
        let (_, row) = generator.draft.cell(var);
        balance(generator.draft.data.columns[var].text_mut(row), self.0);
        Ok(())
    }
}
