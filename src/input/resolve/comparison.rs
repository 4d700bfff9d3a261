//! Expands a chain such as `1 <= l, r <= n` into comparisons of pairs.

use std::ops::Range;

use super::resolver::Resolver;
use super::term::{Term, aligned, is_constant};
use crate::input::arithmetic::{Op, Value};
use crate::input::error::FormatError;
use crate::input::expr::Expr;
use crate::input::syntax::{Ast, COMMA_HELP, Form};

/// `MAX_CHAIN` is the most nodes that one chain may expand to.
const MAX_CHAIN: usize = 1200;
/// Returns a balanced conjunction, so that a long one stays shallow.
pub fn all_of(mut parts: Vec<Expr>) -> Expr {
    if parts.len() < 2 {
        return parts.pop().unwrap_or(Expr::Const(1));
    }
    let second = parts.split_off(parts.len() / 2);
    Expr::bin(Op::And, all_of(parts), all_of(second))
}

/// Returns what a run of comparisons says about its two ends, if anything.
fn combined<'c>(run: &[&'c str]) -> Option<&'c str> {
    let all = |sign| run.iter().all(|comparison| comparison.starts_with(sign));
    (run.len() == 1 || all('<') || all('>'))
        .then(|| run.iter().copied().min_by_key(|c| c.len()))
        .flatten()
}

/// An operand is a term and the positive number that it is divided by.
type Operand = (Term, Value);

fn compare(
    (a, a_divisor): Operand,
    comparison: &str,
    (b, b_divisor): Operand,
) -> Result<Expr, &'static str> {
    let letter = |term| match term {
        Term::Letter(expr) => Ok(expr),
        Term::Text(Expr::Word(word)) if word.len() == 1 => Ok(Expr::Const(word[0].into())),
        _ => Err("a character compares only with another, such as \"#\""),
    };
    let (a, b) = match (a, b) {
        (Term::Number(a), Term::Number(b)) => {
            let (a, b, _) = aligned(a, b);
            (a.times(b_divisor), b.times(a_divisor))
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

impl Resolver<'_, '_> {
    pub(super) fn chain(
        &mut self,
        lists: &[Vec<Ast>],
        comparisons: &[&str],
        span: &Range<usize>,
    ) -> Result<Expr, FormatError> {
        let mut operands = Vec::new();
        for list in lists {
            let terms = list
                .iter()
                .map(|ast| self.operand(ast))
                .collect::<Result<Vec<_>, _>>()?;
            let constant = terms
                .iter()
                .position(|(term, _)| matches!(term, Term::Number((e, _)) if is_constant(e)));
            if let Some(at) = constant.filter(|_| list.len() > 1) {
                return Err(self
                    .error(&list[at].span, "a number stands in a list of names")
                    .help(COMMA_HELP));
            }
            operands.push(terms);
        }
        let pairs_loops = operands.windows(2).any(|lists| {
            let is_apart = |a| lists[1].iter().any(|b| self.are_in_separate_loops(a, b));
            lists[0].iter().any(is_apart)
        });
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
                // It closes over a second loop too, so `1 <= A_i <= B_i <= 9` bounds both arrays.
                if !pairs_loops
                    && !operands[last + 1]
                        .iter()
                        .all(|(term, _)| self.is_optional(term))
                {
                    break;
                }
            }
        }
        Ok(all_of(parts))
    }

    /// Keeps the divisor of a fraction apart, so that `\frac{n}{2} <= m` is compared without rounding.
    fn operand(&mut self, ast: &Ast) -> Result<Operand, FormatError> {
        if let Form::Fraction(a, b) = &ast.form
            && let (Expr::Const(divisor @ 1..), 0) = self.number(b)?
        {
            return Ok((Term::Number(self.number(a)?), divisor));
        }
        Ok((self.term(ast)?, 1))
    }

    fn are_in_separate_loops(&self, (a, _): &Operand, (b, _): &Operand) -> bool {
        let (Term::Number((a, _)), Term::Number((b, _))) = (a, b) else {
            return false;
        };
        self.model.scope_of(&a.clone().at_most(b.clone())).is_none()
    }

    fn is_optional(&self, term: &Term) -> bool {
        matches!(term, Term::Number((e, _)) if e.vars().iter().any(|&v| self.model.vars[v].branch_mask.is_some()))
    }
}
