//! The C++ for a model's variables, loops and expressions, from which words write their checks.

use super::literal::{identifier, number, string};
use crate::input::arithmetic::Op;
use crate::input::expr::Expr;
use crate::input::ids::{ROOT, ScopeId, VarId};
use crate::input::model::{Model, VarKind};

/// This is the C++ for one use of a word.
#[derive(Default)]
pub struct WordCode {
    /// Each of these definitions is written once, before anything that follows it here.
    pub definitions: Vec<&'static str>,
    /// These statements run in each row of `Statement::per`.
    pub check: String,
}

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub model: &'a Model,
}

/// Returns `head`, and `body` indented between braces.
pub fn block(head: &str, body: &str) -> String {
    let indented = |line: &str| match line {
        "" => "\n".to_owned(),
        _ => format!("  {line}\n"),
    };
    let body: String = body.lines().map(indented).collect();
    format!("{}\n{body}}}", format!("{head} {{").trim_start())
}

/// Returns the symbol of an operator with how tightly it binds, or else the name of a function.
fn spelling(op: Op) -> (&'static str, Option<u8>) {
    match op {
        Op::Mul => ("*", Some(3)),
        Op::Div => ("/", Some(3)),
        Op::Mod => ("%", Some(3)),
        Op::Add => ("+", Some(2)),
        Op::Sub => ("-", Some(2)),
        Op::Le => ("<=", Some(1)),
        Op::Eq => ("==", Some(1)),
        Op::Ne => ("!=", Some(1)),
        Op::And => ("&&", Some(0)),
        Op::Or => ("||", Some(0)),
        Op::Pow => ("Power", None),
        Op::Min => ("Min", None),
        Op::Max => ("Max", None),
        Op::Gcd => ("Gcd", None),
    }
}

impl Code<'_> {
    pub fn var(self, id: VarId) -> String {
        let var = &self.model.vars[id];
        match var.kind {
            VarKind::Total(_) => format!("Total{id}"),
            VarKind::Choice => format!("Choice{id}"),
            _ => identifier(&var.name).unwrap_or_else(|| format!("Column{id}")),
        }
    }

    /// Returns a list of pointers to columns.
    pub fn columns(self, vars: &[VarId]) -> String {
        let pointers = vars.iter().map(|&var| format!("&{}", self.var(var)));
        format!("{{{}}}", Vec::from_iter(pointers).join(", "))
    }

    pub fn scope(self, scope: ScopeId) -> String {
        match scope {
            ROOT => "File".to_owned(),
            _ => format!("Loop{scope}"),
        }
    }

    /// Runs `body` in every row of `inner` under the current row of `outer`.
    pub fn each_row(self, outer: ScopeId, inner: ScopeId, body: &str) -> String {
        let loops = self.model.between(outer, inner).iter();
        let heads = loops.map(|&scope| format!("EACH_ROW({})", self.scope(scope)));
        let head = Vec::from_iter(heads).join(" ");
        match (head.is_empty(), body.contains('\n')) {
            (true, _) => body.to_owned(),
            (false, true) => block(&head, body),
            (false, false) => format!("{head} {body}"),
        }
    }

    /// Returns a function that evaluates `expr` in whatever rows are current when it is called.
    pub fn formula(self, expr: &Expr) -> String {
        format!("[]() -> Value {{ return {}; }}", self.expr(expr))
    }

    /// Returns an expression that converts to the library's `Value`.
    pub fn expr(self, expr: &Expr) -> String {
        let call = |name: &str, a, b| format!("{name}({}, {})", self.expr(a), self.expr(b));
        match expr {
            Expr::Const(value) => number(*value),
            Expr::Var(var) => self.var(*var),
            Expr::Index(scope) => format!("{}.Position()", self.scope(*scope)),
            Expr::Other => "Other".to_owned(),
            Expr::At(var, subscripts) => {
                let subscripts = Vec::from_iter(subscripts.iter().map(|e| self.expr(e)));
                format!("{}.At({{{}}})", self.var(*var), subscripts.join(", "))
            }
            Expr::Char(text, position) => call("Char", text, position),
            Expr::Letters(text, alphabet) => {
                let letters = string(Vec::from_iter(alphabet.rotated(0)));
                format!("CountLetters({}, {letters})", self.expr(text))
            }
            Expr::Word(word) => format!("Text({})", string(word)),
            Expr::Same(true, a, b) => call("Same", a, b),
            Expr::Same(false, a, b) => call("Differ", a, b),
            Expr::Abs(a) => format!("Abs({})", self.expr(a)),
            Expr::Prime(a) => format!("Prime({})", self.expr(a)),
            Expr::Bin(op, a, b) => match (spelling(*op), &**a, &**b) {
                ((name, None), ..) => call(name, a, b),
                // Two plain literals would get the arithmetic of C++.
                ((symbol, _), Expr::Const(a), Expr::Const(b)) => {
                    format!("Value({}) {symbol} {}", number(*a), number(*b))
                }
                ((symbol, _), ..) => {
                    let (a, b) = (self.operand(*op, a, true), self.operand(*op, b, false));
                    format!("{a} {symbol} {b}")
                }
            },
        }
    }

    fn operand(self, outer: Op, operand: &Expr, is_left: bool) -> String {
        if let Expr::Bin(inner, ..) = *operand
            && let (Some(own), Some(around)) = (spelling(inner).1, spelling(outer).1)
            && own <= around
            && !(is_left && inner == outer && !inner.compares())
        {
            return format!("({})", self.expr(operand));
        }
        self.expr(operand)
    }
}
