//! Adds each constraint to the model: as rules, or as the type or structure that its word names.

use std::collections::BTreeMap;
use std::ops::Range;

use super::MAX_RULES_SIZE;
use super::lex::unquote;
use super::resolve::{Names, Resolver};
use super::syntax::{Ast, Call, Form};
use crate::input::error::{FormatError, Origin};
use crate::input::expr::{Expr, Op};
use crate::input::model::{
    Graph, Kind, Model, Property, ROOT, Rule, ScopeId, Sequence, Spelling, VarId,
};
use crate::input::pattern::{Alphabet, Automaton, Language};

pub const WORDS: [&str; 10] = [
    "distinct",
    "sorted",
    "increasing",
    "permutation",
    "tree",
    "simple",
    "connected",
    "chars",
    "matches",
    "decimals",
];

/// One of the parts of a constraint that `and` joins.
pub struct Clause<'a> {
    constraint: usize,
    ast: Ast<'a>,
}

impl Clause<'_> {
    fn error(&self, span: &Range<usize>, message: impl Into<String>) -> FormatError {
        FormatError::new(Origin::Constraint(self.constraint), span.clone(), message)
    }

    fn misused(&self, call: &Call, example: &str) -> FormatError {
        let error = self.error(
            &self.ast.span,
            format!("wrong arguments for `{}`", call.name),
        );
        error.help(format!("write `{}({example})`", call.name))
    }

    /// For `chars` and `matches`: the strings declared, and what they may be.
    fn spelling<'c>(&self, call: &'c Call<'c>) -> Result<(&'c [Ast<'c>], Automaton), FormatError> {
        let (
            [
                names @ ..,
                Ast {
                    form: Form::Quoted(text),
                    span,
                },
            ],
            None,
            2..,
        ) = (&call.arguments[..], &call.per, call.arguments.len())
        else {
            return Err(self.misused(
                call,
                if call.name == "chars" {
                    "s, \"a-z\""
                } else {
                    "s, \"[a-z]+\""
                },
            ));
        };
        let automaton = match call.name {
            "chars" => Alphabet::parse(&unquote(text)).map(Automaton::over),
            _ => Automaton::matching(text),
        };
        automaton
            .map(|automaton| (names, automaton))
            .map_err(|why| self.bad_text(span, why))
    }

    fn bad_text(&self, span: &Range<usize>, why: String) -> FormatError {
        let complex = why.contains("complex");
        let error = self.error(span, why);
        if complex {
            error.help("bound the length with `len(s)` rather than with `{...}`")
        } else {
            error
        }
    }

    fn places<'c>(&self, call: &'c Call<'c>) -> Result<(&'c [Ast<'c>], u32), FormatError> {
        match (&call.arguments[..], &call.per) {
            (
                [
                    names @ ..,
                    Ast {
                        form: Form::Number(places, 0),
                        span,
                    },
                ],
                None,
            ) if !names.is_empty() => {
                let places = u32::try_from(*places).ok().filter(|&places| places <= 18);
                places
                    .map(|places| (names, places))
                    .ok_or_else(|| self.error(span, "the limit is 18 places"))
            }
            _ => Err(self.misused(call, "x, 3")),
        }
    }
}

pub fn split<'a>(constraint: usize, ast: Ast<'a>, clauses: &mut Vec<Clause<'a>>) {
    match ast.form {
        Form::Bin(Op::And, a, b) => [a, b]
            .into_iter()
            .for_each(|part| split(constraint, *part, clauses)),
        _ => clauses.push(Clause { constraint, ast }),
    }
}

/// The names that are not integers.
pub fn declared_kinds<'a>(
    clauses: &'a [Clause<'a>],
) -> Result<BTreeMap<&'a str, Kind>, FormatError> {
    const MAX_DECLARATIONS: usize = 200;
    let mut kinds = BTreeMap::new();
    let mut declarations = 0;
    for clause in clauses {
        let Form::Call(call) = &clause.ast.form else {
            continue;
        };
        let (names, automaton, places) = match call.name {
            "chars" | "matches" => clause
                .spelling(call)
                .map(|(names, a)| (names, Some(a), 0))?,
            "decimals" => clause
                .places(call)
                .map(|(names, places)| (names, None, places))?,
            _ => continue,
        };
        for ast in names {
            let Form::Name(name) = ast.form else {
                return Err(clause.error(&ast.span, "expected a name"));
            };
            declarations += 1;
            if declarations > MAX_DECLARATIONS {
                return Err(clause.error(
                    &ast.span,
                    format!("more than {MAX_DECLARATIONS} types are declared"),
                ));
            }
            let text = |automaton: Result<Automaton, String>| {
                let language = automaton.and_then(Language::new);
                language
                    .map(|l| Kind::Text(Box::new(l)))
                    .map_err(|why| clause.bad_text(&clause.ast.span, why))
            };
            let kind = match (kinds.get(name), &automaton) {
                (None, None) => Kind::Number(places),
                (None, Some(automaton)) => text(Ok(automaton.clone()))?,
                (Some(&Kind::Number(earlier)), None) => Kind::Number(places.min(earlier)),
                (Some(Kind::Text(earlier)), Some(automaton)) => {
                    text(earlier.automaton.intersect(automaton))?
                }
                _ => {
                    return Err(clause.error(
                        &ast.span,
                        format!("`{name}` is both a string and a decimal"),
                    ));
                }
            };
            kinds.insert(name, kind);
        }
    }
    Ok(kinds)
}

pub fn apply(model: &mut Model, names: &Names, clause: &Clause) -> Result<(), FormatError> {
    let constraint = clause.constraint;
    let resolver = &mut Resolver {
        model,
        names,
        origin: Origin::Constraint(constraint),
    };
    let call = match &clause.ast.form {
        Form::Call(call) if WORDS.contains(&call.name) => call,
        _ => {
            let condition = resolver.truth(&clause.ast)?;
            return add_rules(resolver, condition, &clause.ast.span);
        }
    };
    match call.name {
        "chars" | "matches" => {
            let (names, automaton) = clause.spelling(call)?;
            for var in values(resolver, names)? {
                resolver.model.spellings.push(Spelling {
                    var,
                    automaton: automaton.clone(),
                    constraint,
                });
            }
            Ok(())
        }
        "decimals" => values(resolver, clause.places(call)?.0).map(drop),
        "distinct" => sequence(resolver, clause, call, Property::Distinct),
        "sorted" => sequence(resolver, clause, call, Property::Sorted),
        "increasing" => sequence(resolver, clause, call, Property::Increasing),
        "permutation" => sequence(resolver, clause, call, Property::Permutation),
        _ => graph(resolver, clause, call),
    }
}

fn add_rules(resolver: &mut Resolver, expr: Expr, span: &Range<usize>) -> Result<(), FormatError> {
    match expr {
        Expr::Bin(Op::And, a, b) => [a, b]
            .into_iter()
            .try_for_each(|part| add_rules(resolver, *part, span)),
        _ if resolver
            .model
            .rules
            .iter()
            .map(|rule| rule.size)
            .sum::<usize>()
            > MAX_RULES_SIZE =>
        {
            Err(resolver.error(
                span,
                format!("the constraints expand to more than {MAX_RULES_SIZE} terms"),
            ))
        }
        _ => {
            let scope = resolver.scope(&expr, span)?;
            resolver
                .model
                .rules
                .push(Rule::new(expr, scope, resolver.origin, false));
            Ok(())
        }
    }
}

/// The values of the input that these arguments name.
fn values(resolver: &Resolver, arguments: &[Ast]) -> Result<Vec<VarId>, FormatError> {
    let mut vars = Vec::new();
    for ast in arguments {
        let found = if let Form::Name(name) = ast.form {
            Some(resolver.lookup(name, &ast.span)?)
        } else {
            None
        };
        match found {
            Some(Expr::Var(var)) if vars.contains(&var) => {
                return Err(resolver.error(&ast.span, "this name is given twice"));
            }
            Some(Expr::Var(var)) if !matches!(resolver.model.vars[var].kind, Kind::Rounds) => {
                vars.push(var)
            }
            _ => {
                return Err(
                    resolver.error(&ast.span, "expected the bare name of a value of the input")
                );
            }
        }
    }
    Ok(vars)
}

/// The one loop that holds all of `vars`.
fn common_loop(model: &Model, clause: &Clause, vars: &[VarId]) -> Result<ScopeId, FormatError> {
    let scope = model.vars[vars[0]].scope;
    if vars.iter().any(|&var| model.vars[var].scope != scope) {
        let error = clause.error(
            &clause.ast.span,
            "these names are not in the same array or `repeat`",
        );
        return Err(error.help("several names make a tuple, so they must stand side by side"));
    }
    if scope == ROOT {
        let error = clause.error(
            &clause.ast.span,
            "this needs values in an array or a `repeat`",
        );
        return Err(error.help("compare single values directly, as in `a != b` or `a <= b`"));
    }
    Ok(scope)
}

fn is_plain_integer(model: &Model, var: VarId) -> bool {
    matches!(model.vars[var].kind, Kind::Number(0)) && model.vars[var].presence.is_none()
}

fn sequence(
    resolver: &mut Resolver,
    clause: &Clause,
    call: &Call,
    property: Property,
) -> Result<(), FormatError> {
    let span = &clause.ast.span;
    let vars = values(resolver, &call.arguments)?;
    let scope = common_loop(resolver.model, clause, &vars)?;
    let per = resolver
        .per(call, scope)?
        .unwrap_or(resolver.model.scopes[scope].parent);
    if per == scope {
        let error = clause.error(span, "this restarts at every value, so it says nothing");
        return Err(error.help("after `per`, name a value of an enclosing block"));
    }
    if property == Property::Permutation {
        let model = &*resolver.model;
        if vars.len() > 1 || !is_plain_integer(model, vars[0]) {
            return Err(clause.error(
                span,
                "`permutation` takes one integer name, outside any `oneof`",
            ));
        }
        let counts = model
            .between(per, scope)
            .iter()
            .map(|&scope| model.scopes[scope].count.clone());
        let length = counts.fold(Expr::Const(1), |product, count| {
            Expr::bin(Op::Mul, product, count)
        });
        let fixed = model
            .scope_of(&length)
            .is_some_and(|needed| model.encloses(needed, per));
        add_rules(resolver, Expr::Const(1).at_most(Expr::Var(vars[0])), span)?;
        if fixed {
            add_rules(resolver, Expr::Var(vars[0]).at_most(length), span)?;
        }
    }
    resolver.model.sequences.push(Sequence {
        property,
        vars,
        scope,
        per,
        constraint: clause.constraint,
    });
    Ok(())
}

fn graph(resolver: &mut Resolver, clause: &Clause, call: &Call) -> Result<(), FormatError> {
    let (span, constraint) = (&clause.ast.span, clause.constraint);
    let ([count, _, _], None) = (&call.arguments[..], &call.per) else {
        return Err(clause.misused(call, "n, u, v"));
    };
    let vertices = resolver.integer(count)?;
    let ends = values(resolver, &call.arguments[1..])?;
    let ends = [ends[0], ends[1]];
    let scope = common_loop(resolver.model, clause, &ends)?;
    let needed = resolver.scope(&vertices, &count.span)?;
    let model = &mut *resolver.model;
    if !ends.iter().all(|&end| is_plain_integer(model, end)) {
        return Err(clause.error(
            span,
            "the ends of an edge must be integers, outside any `oneof`",
        ));
    }
    let is_earlier =
        |&var: &VarId| var < ends[0].min(ends[1]) && model.vars[var].presence.is_none();
    if !model.encloses(needed, model.scopes[scope].parent)
        || !vertices.vars().iter().all(is_earlier)
    {
        return Err(clause.error(
            &count.span,
            "the number of vertices must come before the edges",
        ));
    }
    let shares = |graph: &Graph| ends.iter().any(|end| graph.ends.contains(end));
    let index = model
        .graphs
        .iter()
        .position(shares)
        .unwrap_or(model.graphs.len());
    if index == model.graphs.len() {
        let (vertices, tree, simple, connected) = (vertices.clone(), None, None, None);
        model.graphs.push(Graph {
            vertices,
            ends,
            scope,
            base: 1,
            constraint,
            tree,
            simple,
            connected,
        });
    }
    let graph = &mut model.graphs[index];
    if graph.vertices != vertices || !ends.iter().all(|end| graph.ends.contains(end)) {
        return Err(clause.error(span, "these names already belong to a different graph"));
    }
    let property = match call.name {
        "tree" => &mut graph.tree,
        "simple" => &mut graph.simple,
        _ => &mut graph.connected,
    };
    property.get_or_insert(constraint);
    Ok(())
}
