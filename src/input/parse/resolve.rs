//! Looks up names and checks types, turning syntax into integer expressions.

use std::collections::BTreeMap;
use std::ops::Range;

use super::lex::unquote;
use super::syntax::{Ast, Call, Form};
use super::words::WORDS;
use super::{COMMA_HELP, HUGE_HELP, MAX_NAMES};
use crate::input::error::{FormatError, Origin};
use crate::input::eval::unbounded;
use crate::input::expr::{Expr, Op, Value};
use crate::input::model::{Kind, Model, ROOT, ScopeId, Total};
use crate::input::pattern::Alphabet;

/// Each name's `Expr::Var` or `Expr::Index`.
pub type Names<'a> = BTreeMap<&'a str, Expr>;

const FUNCTIONS: [&str; 6] = ["min", "max", "abs", "len", "sum", "count"];
const MAX_PLACES: u32 = 36;
/// The most nodes that one chain may expand to.
const MAX_CHAIN: usize = 1200;

/// An integer that stands for itself divided by ten to the power of the second field.
type Scaled = (Expr, u32);

#[derive(Clone)]
enum Term {
    Number(Scaled),
    Truth(Expr),
    Text(Expr),
    Letter(Expr),
}

pub struct Resolver<'m, 'a> {
    pub model: &'m mut Model,
    pub names: &'m Names<'a>,
    pub origin: Origin,
}

impl Resolver<'_, '_> {
    pub fn error(&self, span: &Range<usize>, message: impl Into<String>) -> FormatError {
        FormatError::new(self.origin, span.clone(), message)
    }

    pub fn lookup(&self, name: &str, span: &Range<usize>) -> Result<Expr, FormatError> {
        self.names.get(name).cloned().ok_or_else(|| {
            let otherwise = match self.origin {
                Origin::Layout => "a count can use only names that come before it".to_owned(),
                Origin::Constraint(_) => {
                    format!(
                        "the layout names {}",
                        self.names.keys().copied().collect::<Vec<_>>().join(", ")
                    )
                }
            };
            let help = nearest(name, self.names.keys().copied()).unwrap_or(otherwise);
            self.error(span, format!("unknown name `{name}`"))
                .help(help)
        })
    }

    /// The scope that `per` names, which must enclose `inner`.
    pub fn per(&self, call: &Call, inner: ScopeId) -> Result<Option<ScopeId>, FormatError> {
        let Some((name, span)) = &call.per else {
            return Ok(None);
        };
        let scope = self.scope(&self.lookup(name, span)?, span)?;
        if !self.model.encloses(scope, inner) {
            let error = self.error(
                span,
                format!("`{name}` is not in a block around these values"),
            );
            return Err(error.help("after `per`, name a value or an index of an enclosing block"));
        }
        Ok(Some(scope))
    }

    pub fn scope(&self, expr: &Expr, span: &Range<usize>) -> Result<ScopeId, FormatError> {
        self.model.scope_of(expr).ok_or_else(|| {
            let help = "say which elements meet: name an index, as in `a[n as i]`, and write `a[i] <= b[i]`";
            self.error(span, "this relates values from two separate loops").help(help)
        })
    }

    pub fn truth(&mut self, ast: &Ast) -> Result<Expr, FormatError> {
        match self.term(ast)? {
            Term::Truth(expr) => Ok(expr),
            _ => Err(self
                .error(&ast.span, "this is not a condition")
                .help("compare it, as in `1 <= n <= 100`")),
        }
    }

    pub fn integer(&mut self, ast: &Ast) -> Result<Expr, FormatError> {
        match self.number(ast)? {
            (expr, 0) => Ok(expr),
            _ => Err(self.error(&ast.span, "this must be an integer, not a decimal")),
        }
    }

    fn number(&mut self, ast: &Ast) -> Result<Scaled, FormatError> {
        match self.term(ast)? {
            Term::Number(number) => Ok(number),
            Term::Truth(_) => Err(self.error(&ast.span, "this is a condition, not a number")),
            _ => Err(self
                .error(&ast.span, "this is text, not a number")
                .help("its length is `len(...)`")),
        }
    }

    fn text(&mut self, ast: &Ast) -> Result<Expr, FormatError> {
        match self.term(ast)? {
            Term::Text(expr @ (Expr::Var(_) | Expr::At(..))) => Ok(expr),
            _ => {
                let help = "declare a string with `chars(s, \"a-z\")` or `matches(s, \"[a-z]+\")`";
                Err(self
                    .error(&ast.span, "this is not a string of the input")
                    .help(help))
            }
        }
    }

    fn term(&mut self, ast: &Ast) -> Result<Term, FormatError> {
        let term = match &ast.form {
            &Form::Number(mut digits, mut exponent) => {
                while exponent < 0 && digits % 10 == 0 {
                    (digits, exponent) = (digits / 10, exponent + 1);
                }
                let value = shifted(Expr::Const(digits), exponent.max(0).unsigned_abs());
                Term::Number((value, exponent.min(0).unsigned_abs()))
            }
            Form::Name(name) => self.typed(self.lookup(name, &ast.span)?),
            Form::Quoted(text) => Term::Text(Expr::Word(unquote(text))),
            Form::Subscript(base, subscripts) => self.subscript(base, subscripts)?,
            Form::Call(call) => self.call(call, &ast.span)?,
            Form::Not(inner) => Term::Truth(self.truth(inner)?.negated()),
            Form::Bin(op @ (Op::And | Op::Or), a, b) => {
                Term::Truth(Expr::bin(*op, self.truth(a)?, self.truth(b)?))
            }
            Form::Bin(op, a, b) => Term::Number(self.arithmetic(*op, a, b)?),
            Form::Chain(lists, comparisons) => {
                Term::Truth(self.chain(lists, comparisons, &ast.span)?)
            }
        };
        if let Term::Number((expr, places)) = &term {
            if *places > MAX_PLACES {
                return Err(self.error(
                    &ast.span,
                    format!("this has more than {MAX_PLACES} decimal places"),
                ));
            }
            if is_constant(expr) && unbounded(expr, &|_| None).is_none() {
                return Err(self
                    .error(&ast.span, "this number overflows")
                    .help(HUGE_HELP));
            }
        }
        Ok(term)
    }

    fn typed(&self, expr: Expr) -> Term {
        match expr {
            Expr::Var(var) | Expr::At(var, _) if self.model.vars[var].is_text() => Term::Text(expr),
            Expr::Var(var) | Expr::At(var, _) => {
                Term::Number((expr, self.model.vars[var].places()))
            }
            _ => Term::Number((expr, 0)),
        }
    }

    fn arithmetic(&mut self, op: Op, a: &Ast, b: &Ast) -> Result<Scaled, FormatError> {
        let (left, right) = (self.number(a)?, self.number(b)?);
        Ok(match (op, &right) {
            (Op::Div | Op::Mod, (Expr::Const(0), _)) => {
                return Err(self.error(&b.span, "this divides by zero"));
            }
            (Op::Mul, _) => (Expr::bin(op, left.0, right.0), left.1 + right.1),
            (Op::Pow, &(Expr::Const(..0), _)) => {
                return Err(self
                    .error(&b.span, "an exponent cannot be negative")
                    .help("write 10^-6 as `1e-6`"));
            }
            (Op::Pow, (_, 0)) if left.1 == 0 => (Expr::bin(op, left.0, right.0), 0),
            (Op::Pow, &(Expr::Const(by @ ..=36), 0)) => {
                (Expr::bin(op, left.0, right.0), left.1 * by as u32)
            }
            (Op::Pow, _) => {
                return Err(self.error(
                    &b.span,
                    "an exponent is an integer, and a constant for a decimal base",
                ));
            }
            _ => {
                let (left, right, places) = aligned(left, right);
                (
                    Expr::bin(op, left, right),
                    if op == Op::Div { 0 } else { places },
                )
            }
        })
    }

    fn subscript(&mut self, base: &Ast, subscripts: &[Ast]) -> Result<Term, FormatError> {
        let (Term::Number((Expr::Var(var), _)) | Term::Text(Expr::Var(var))) = self.term(base)?
        else {
            return Err(self.error(
                &base.span,
                "only the name of a repeated value takes a subscript",
            ));
        };
        let mut positions = subscripts
            .iter()
            .map(|ast| self.integer(ast))
            .collect::<Result<Vec<_>, _>>()?;
        let (depth, is_text) = (
            self.model.depth(self.model.vars[var].scope),
            self.model.vars[var].is_text(),
        );
        // For a string, `g[i]` is a row of a grid and `g[i][j]` a character of that row.
        let letter = positions.pop_if(|_| is_text && (subscripts.len() > 1 || depth == 0));
        if positions.len() > depth {
            let name = &self.model.vars[var].name;
            let message = format!("`{name}` has more subscripts here than loops around it");
            return Err(self.error(&base.span, message));
        }
        let mut own = self
            .model
            .subscripted(var, positions.len())
            .iter()
            .zip(&positions);
        let current = own.all(|(&scope, position)| *position == Expr::Index(scope));
        let cell = if current {
            Expr::Var(var)
        } else {
            Expr::At(var, positions)
        };
        Ok(match letter {
            Some(position) => Term::Letter(Expr::Char(Box::new(cell), Box::new(position))),
            None => self.typed(cell),
        })
    }

    fn call(&mut self, call: &Call, span: &Range<usize>) -> Result<Term, FormatError> {
        if let Some((_, span)) = call
            .per
            .as_ref()
            .filter(|_| matches!(call.name, "min" | "max" | "abs" | "len"))
        {
            return Err(self.error(span, format!("`{}` does not take `per`", call.name)));
        }
        let usage = match (call.name, &call.arguments[..]) {
            ("min" | "max", [first, rest @ ..]) if (1..64).contains(&rest.len()) => {
                let op = if call.name == "min" { Op::Min } else { Op::Max };
                let mut result = self.number(first)?;
                for argument in rest {
                    let (a, b, places) = aligned(result, self.number(argument)?);
                    result = (Expr::bin(op, a, b), places);
                }
                return Ok(Term::Number(result));
            }
            ("abs", [argument]) => {
                let (expr, places) = self.number(argument)?;
                return Ok(Term::Number((Expr::Abs(Box::new(expr)), places)));
            }
            ("len", [argument]) => return Ok(Term::Number((self.text(argument)?, 0))),
            ("sum", [argument]) => {
                let term = self.number(argument)?;
                return self.total(term, call, span);
            }
            ("count", [condition]) => {
                let term = self.truth(condition)?;
                return self.total((term, 0), call, span);
            }
            (
                "count",
                [
                    text,
                    Ast {
                        form: Form::Quoted(letters),
                        span: at,
                    },
                ],
            ) => {
                let alphabet =
                    Alphabet::parse(&unquote(letters)).map_err(|why| self.error(at, why))?;
                let term = Expr::Letters(Box::new(self.text(text)?), alphabet);
                return self.total((term, 0), call, span);
            }
            ("min" | "max", _) => {
                "`min(n, m)`; a bound on a name already holds for each of its values"
            }
            ("abs", _) => "`abs(x - y)`",
            ("len", _) => "`len(s)`",
            ("sum", _) => "`sum(n)` or `sum(a per n)`",
            ("count", _) => "`count(a > 0)` or `count(s, \"#\")`",
            (name, _) if WORDS.contains(&name) => {
                return Err(self.error(
                    span,
                    format!("`{name}` must stand on its own, or be joined by `and`"),
                ));
            }
            (name, _) => {
                let help = nearest(name, FUNCTIONS.into_iter().chain(WORDS)).unwrap_or_else(|| {
                    "a rule that the language lacks needs a `validator` program".into()
                });
                return Err(self
                    .error(span, format!("unknown function `{name}`"))
                    .help(help));
            }
        };
        Err(self
            .error(span, format!("wrong arguments for `{}`", call.name))
            .help(format!("write {usage}")))
    }

    fn total(
        &mut self,
        (term, places): Scaled,
        call: &Call,
        span: &Range<usize>,
    ) -> Result<Term, FormatError> {
        let Origin::Constraint(constraint) = self.origin else {
            return Err(self.error(span, "a count in the layout cannot use a total"));
        };
        let scope = self.scope(&term, span)?;
        let per = self.per(call, scope)?.unwrap_or(ROOT);
        let model = &mut *self.model;
        let same = |total: &&Total| total.term == term && model.vars[total.var].scope == per;
        if let Some(total) = model.totals.iter().find(same) {
            return Ok(Term::Number((Expr::Var(total.var), places)));
        }
        if model.vars.len() >= MAX_NAMES {
            return Err(self.error(
                span,
                format!("there are more than {MAX_NAMES} names and totals"),
            ));
        }
        let outermost = model.between(per, scope).first();
        let in_loop = model
            .vars
            .iter()
            .filter(|var| outermost.is_some_and(|&top| model.encloses(top, var.scope)));
        let last = in_loop
            .chain(term.vars().into_iter().map(|var| &model.vars[var]))
            .map(|var| var.order)
            .max();
        let name = model.sources[constraint][span.clone()].to_owned();
        let var = model.add_var(
            &name,
            model.scopes[scope].span.clone(),
            per,
            Kind::Total(places),
        );
        model.vars[var].order = last.unwrap_or(0) | 1;
        model.totals.push(Total {
            var,
            term,
            scope,
            constraint,
            serves: None,
        });
        Ok(Term::Number((Expr::Var(var), places)))
    }

    fn chain(
        &mut self,
        lists: &[Vec<Ast>],
        comparisons: &[&str],
        span: &Range<usize>,
    ) -> Result<Expr, FormatError> {
        let mut operands = Vec::new();
        for list in lists {
            let terms = list
                .iter()
                .map(|ast| self.term(ast))
                .collect::<Result<Vec<_>, _>>()?;
            let constant = terms
                .iter()
                .position(|term| matches!(term, Term::Number((e, _)) if is_constant(e)));
            if let Some(at) = constant.filter(|_| list.len() > 1) {
                return Err(self
                    .error(&list[at].span, "a number stands in a list of names")
                    .help(COMMA_HELP));
            }
            operands.push(terms);
        }
        let (mut parts, mut size) = (Vec::new(), 0);
        for first in 0..comparisons.len() {
            for last in first..comparisons.len() {
                let Some(comparison) = combined(&comparisons[first..=last]) else {
                    break;
                };
                for (a, b) in operands[first]
                    .iter()
                    .flat_map(|a| operands[last + 1].iter().map(move |b| (a, b)))
                {
                    let part = compare(a.clone(), comparison, b.clone())
                        .map_err(|why| self.error(span, why))?;
                    size += part.size();
                    if size > MAX_CHAIN {
                        return Err(self
                            .error(span, "this compares too many pairs")
                            .help("split it up"));
                    }
                    parts.push(part);
                }
                // A chain closes over operands that a branch may leave out: `l <= r <= n` bounds a lone `l`.
                if !operands[last + 1].iter().all(|term| self.is_optional(term)) {
                    break;
                }
            }
        }
        Ok(all_of(parts))
    }

    fn is_optional(&self, term: &Term) -> bool {
        matches!(term, Term::Number((e, _)) if e.vars().iter().any(|&v| self.model.vars[v].presence.is_some()))
    }
}

/// A balanced conjunction, so that a long one stays shallow.
fn all_of(mut parts: Vec<Expr>) -> Expr {
    if parts.len() < 2 {
        return parts.pop().unwrap_or(Expr::Const(1));
    }
    let second = parts.split_off(parts.len() / 2);
    Expr::bin(Op::And, all_of(parts), all_of(second))
}

/// What a run of comparisons says about its two ends, if anything.
fn combined<'c>(run: &[&'c str]) -> Option<&'c str> {
    let all = |sign| run.iter().all(|comparison| comparison.starts_with(sign));
    (run.len() == 1 || all('<') || all('>'))
        .then(|| run.iter().copied().min_by_key(|c| c.len()))
        .flatten()
}

fn compare(a: Term, comparison: &str, b: Term) -> Result<Expr, &'static str> {
    let letter = |term| match term {
        Term::Letter(expr) => Ok(expr),
        Term::Text(Expr::Word(word)) if word.len() == 1 => Ok(Expr::Const(word[0].into())),
        _ => Err("a character compares only with another, such as \"#\""),
    };
    let (a, b) = match (a, b) {
        (Term::Number(a), Term::Number(b)) => {
            let (a, b, _) = aligned(a, b);
            (a, b)
        }
        (a @ Term::Letter(_), b) | (a, b @ Term::Letter(_)) => (letter(a)?, letter(b)?),
        (Term::Text(a), Term::Text(b)) if matches!(comparison, "==" | "!=") => {
            return Ok(Expr::Same(comparison == "==", Box::new(a), Box::new(b)));
        }
        (Term::Text(_), Term::Text(_)) => return Err("strings compare only with `==` and `!=`"),
        (Term::Text(_), _) | (_, Term::Text(_)) => {
            return Err(
                "this compares text with a number; bound `len(...)`, or declare a string with `chars`",
            );
        }
        _ => return Err("conditions cannot be compared; join them with `and` or `or`"),
    };
    Ok(match comparison {
        "<=" => a.at_most(b),
        ">=" => b.at_most(a),
        "<" => b.at_most(a).negated(),
        ">" => a.at_most(b).negated(),
        "==" => Expr::bin(Op::Eq, a, b),
        _ => Expr::bin(Op::Ne, a, b),
    })
}

fn is_constant(expr: &Expr) -> bool {
    !expr.any(|e| !matches!(e, Expr::Const(_) | Expr::Bin(..) | Expr::Abs(_)))
}

fn shifted(expr: Expr, places: u32) -> Expr {
    Expr::bin(
        Op::Mul,
        expr,
        Expr::bin(Op::Pow, Expr::Const(10), Expr::Const(Value::from(places))),
    )
}

fn aligned((a, a_places): Scaled, (b, b_places): Scaled) -> (Expr, Expr, u32) {
    let places = a_places.max(b_places);
    (
        shifted(a, places - a_places),
        shifted(b, places - b_places),
        places,
    )
}

fn nearest<'n>(name: &str, known: impl Iterator<Item = &'n str>) -> Option<String> {
    let name = name.to_lowercase();
    let distance = |other: &str| {
        let other = other.to_lowercase();
        let subscripted = name
            .strip_prefix(&other)
            .is_some_and(|rest| rest.starts_with('_') || rest == "i");
        if subscripted {
            1
        } else {
            strsim::damerau_levenshtein(&name, &other)
        }
    };
    let (distance, best) = known.map(|other| (distance(other), other)).min()?;
    (distance <= (name.len() + 1) / 3).then(|| format!("did you mean `{best}`?"))
}
