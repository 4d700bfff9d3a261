//! Works out which loop each letter of `A_i` or `a[i]` runs through, so that a layout need not name
//! its indices.

use std::collections::BTreeMap;

use super::resolver::Names;
use crate::input::arithmetic::Op;
use crate::input::error::{FormatError, FormatPart};
use crate::input::expr::Expr;
use crate::input::ids::{ScopeId, VarId};
use crate::input::model::Model;
use crate::input::syntax::{Ast, Form};

/// Only these letters are taken for indices unasked. Any other is more likely a mistyped name.
const LETTERS: [&str; 3] = ["i", "j", "k"];

/// Rewrites lowered subscripts as plain ones, and replaces each index letter by its position.
pub fn bind_indices<'a>(
    model: &Model,
    names: &Names,
    origin: FormatPart,
    ast: &mut Ast<'a>,
) -> Result<(), FormatError> {
    if let Form::Bin(Op::And, a, b) = &mut ast.form {
        bind_indices(model, names, origin, a)?;
        return bind_indices(model, names, origin, b);
    }
    let mut binder = Binder {
        model,
        names,
        origin,
        loops: BTreeMap::new(),
        in_step: Vec::new(),
    };
    binder.visit(ast)?;
    for (letter, scope) in binder.loops {
        replace(ast, letter, &Expr::Index(scope));
    }
    if !binder.in_step.is_empty() && !matches!(ast.form, Form::Call(_)) {
        ast.form = Form::InStep(Box::new(ast.clone()), binder.in_step);
    }
    Ok(())
}

fn replace(ast: &mut Ast, letter: &str, position: &Expr) {
    if matches!(ast.form, Form::Name(name) if name == letter) {
        ast.form = Form::Position(position.clone());
    }
    for child in ast.children() {
        replace(child, letter, position);
    }
}

struct Binder<'m, 'a> {
    model: &'m Model,
    names: &'m Names<'m>,
    origin: FormatPart,
    loops: BTreeMap<&'a str, ScopeId>,
    in_step: Vec<[ScopeId; 2]>,
}

impl<'a> Binder<'_, 'a> {
    fn error(&self, ast: &Ast, message: impl Into<String>) -> FormatError {
        FormatError::new(self.origin, ast.span.clone(), message)
    }

    fn var(&self, name: &str) -> Option<VarId> {
        match self.names.get(name) {
            Some(&Expr::Var(var)) => Some(var),
            _ => None,
        }
    }

    fn visit(&mut self, ast: &mut Ast<'a>) -> Result<(), FormatError> {
        self.respell(ast);
        if let Form::Quantified(quantifier) = &mut ast.form {
            let letter = quantifier.letter;
            for child in ast.children() {
                self.respell_all(child);
                replace(child, letter, &Expr::Other);
            }
        }
        for child in ast.children() {
            self.visit(child)?;
        }
        let span = ast.span.clone();
        match &mut ast.form {
            Form::Lowered(name, subscripts) => {
                let form = Form::Name(name);
                let base = Ast { span, form };
                self.bind(&base, subscripts, true)?;
                ast.form = Form::Subscript(Box::new(base), std::mem::take(subscripts));
            }
            Form::Subscript(base, subscripts) => self.bind(base, subscripts, false)?,
            _ => {}
        }
        Ok(())
    }

    fn respell_all(&self, ast: &mut Ast<'a>) {
        self.respell(ast);
        ast.children().into_iter().for_each(|c| self.respell_all(c));
    }

    /// Reads `A_i` and `A_{ij}` as subscripts, unless the layout has a name such as `x_1`.
    fn respell(&self, ast: &mut Ast<'a>) {
        let span = ast.span.clone();
        let subscript = |text: &'a str| Ast {
            span: span.clone(),
            form: text
                .parse()
                .map_or(Form::Name(text), |n| Form::Number(n, 0)),
        };
        if let Form::Name(name) = ast.form
            && !self.names.contains_key(name)
            && let Some((base, text)) = name.rsplit_once('_')
            && self.var(base).is_some()
            && !text.is_empty()
        {
            ast.form = Form::Lowered(base, vec![subscript(text)]);
        }
        let Form::Lowered(base, subscripts) = &mut ast.form else {
            return;
        };
        let text = match subscripts[..] {
            [
                Ast {
                    form: Form::Name(name),
                    ..
                },
            ] => name.to_owned(),
            [
                Ast {
                    form: Form::Number(number, 0),
                    ..
                },
            ] => number.to_string(),
            _ => return,
        };
        let whole = format!("{base}_{text}");
        if self.names.contains_key(whole.as_str()) {
            ast.form = Form::Position(self.names[whole.as_str()].clone());
        } else if let Form::Name(pair @ ("ij" | "ji")) = subscripts[0].form {
            *subscripts = vec![subscript(&pair[..1]), subscript(&pair[1..])];
        }
    }

    /// Gives a loop to the letter in each subscript of `base`.
    fn bind(
        &mut self,
        base: &Ast<'a>,
        subscripts: &mut [Ast<'a>],
        is_lowered: bool,
    ) -> Result<(), FormatError> {
        let Form::Name(name) = base.form else {
            return Ok(());
        };
        let Some(var) = self.var(name) else {
            return Ok(());
        };
        let depth = self.model.depth(self.model.vars[var].scope);
        let has_letter = self.model.vars[var].is_text() && (subscripts.len() > 1 || depth == 0);
        let count = subscripts.len() - usize::from(has_letter);
        if is_lowered
            && subscripts
                .iter()
                .any(|s| matches!(s.form, Form::Number(0, _)))
        {
            return Err(self.error(base, "positions are counted from 1, not from 0"));
        }
        let last = subscripts
            .last_mut()
            .and_then(|last| self.letter_in(last, false));
        if last.is_some() && (has_letter || count > depth) {
            let help = format!(
                "repeat a number in the layout, as in `{name}[n]`; describe the characters of a string with `chars({name}, \"a-z\")`"
            );
            let message = format!("`{name}` has no loop for this subscript to run through");
            return Err(self.error(base, message).help(help));
        }
        let loops = self.model.subscripted(var, count.min(depth));
        for (&own, subscript) in loops.iter().zip(subscripts) {
            let Some(letter) = self.letter_in(subscript, is_lowered) else {
                continue;
            };
            let bound = self.loop_of(letter, own, base)?;
            if !self.model.encloses(bound, own) && !self.model.encloses(own, bound) {
                // `1 <= A_i, B_i <= 9` is about all of `B`, however long `A` is.
                replace(subscript, letter, &Expr::Index(own));
                self.in_step.push([bound.min(own), bound.max(own)]);
            }
        }
        Ok(())
    }

    /// Returns the index letter in a subscript such as `i` or `i + 1`. It looks at the indices that
    /// the layout names only if `named_too`.
    fn letter_in(&self, subscript: &mut Ast<'a>, named_too: bool) -> Option<&'a str> {
        match &mut subscript.form {
            Form::Name(name) => match self.names.get(*name) {
                Some(Expr::Index(_)) => named_too.then_some(*name),
                Some(_) => None,
                None => LETTERS.contains(name).then_some(*name),
            },
            Form::Bin(_, a, b) => self
                .letter_in(a, named_too)
                .or_else(|| self.letter_in(b, named_too)),
            _ => None,
        }
    }

    /// Returns the loop of a letter, which is `own` if this is its first use.
    fn loop_of(&mut self, letter: &'a str, own: ScopeId, at: &Ast) -> Result<ScopeId, FormatError> {
        let scope = match (self.loops.get(letter), self.names.get(letter)) {
            (Some(&scope), _) | (_, Some(&Expr::Index(scope))) => scope,
            _ => own,
        };
        let shares_loop =
            |(other, bound): &(&&str, &ScopeId)| **other != letter && **bound == scope;
        if let Some((other, _)) = self.loops.iter().find(shares_loop) {
            let message = format!("`{other}` and `{letter}` run through the same loop");
            let help = "write `distinct(a)`, or compare all pairs as in `all(j < i: a[j] != a[i])`";
            return Err(self.error(at, message).help(help));
        }
        self.loops.insert(letter, scope);
        Ok(scope)
    }
}
