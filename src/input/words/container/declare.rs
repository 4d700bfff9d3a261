//! Reads the arguments of a container word: the names that add, and then what removes.

use std::ops::Range;

use crate::input::error::FormatError;
use crate::input::ids::{ROOT, VarId};
use crate::input::model::{BranchMask, Model, Node, Statement};
use crate::input::resolve::{Arguments, WordCall};
use crate::input::syntax::unquote;

/// Returns a statement whose `vars` add, except for a last one that removes if no `branches` do.
pub fn parse(arguments: &mut Arguments, is_distinct: bool) -> Result<Statement, FormatError> {
    let call = arguments.call;
    let names = (0..call.count())
        .take_while(|&at| literal(call, at).is_none())
        .count();
    if names == 0 || call.count() < 2 || call.has_per() {
        return Err(call.misused("x, y"));
    }
    let vars = arguments.values(0..names)?;
    let model = &*arguments.model();
    let branches = removing_branches(call, names..call.count(), model, &vars)?;
    if is_distinct && branches.is_some() {
        let error = call.error_at(names, "a branch does not say which value leaves the set");
        return Err(error.help("name the value that is removed, as in `set(x, y)`"));
    }
    let remover = branches.map_or(vars[names - 1], |mask| mask.choice);
    let scope = model.vars[remover].scope;
    if scope == ROOT {
        return Err(call.error("what removes must stand in an array or a `repeat`"));
    }
    let per = model.scopes[scope].parent;
    let kind = |var: VarId| (model.vars[var].is_text(), model.vars[var].places());
    for (position, &var) in vars.iter().enumerate() {
        let own = &model.vars[var];
        let is_earlier =
            var < remover && model.encloses(per, own.scope) && !model.encloses(scope, own.scope);
        if own.scope != scope && !is_earlier {
            let message =
                "this must stand in the loop that removes, or before it in the same block";
            return Err(call.error_at(position, message));
        }
        if kind(var) != kind(vars[0]) {
            return Err(call.error_at(position, "these names must all have the same type"));
        }
        let overlaps =
            |(a, b): (BranchMask, BranchMask)| a.choice == b.choice && a.branches & b.branches != 0;
        if own.branch_mask.zip(branches).is_some_and(overlaps) {
            let error = call.error_at(position, "this name stands in a branch that removes too");
            return Err(error.help("give the removed value a name of its own, and write that last"));
        }
    }
    Ok(Statement {
        branches,
        ..arguments.statement(vars, scope, per)
    })
}

fn literal(call: WordCall, position: usize) -> Option<Vec<u8>> {
    let number = call
        .literal(position)
        .map(|number| number.to_string().into_bytes());
    number.or_else(|| call.quoted(position).map(unquote))
}

/// Finds the branches whose first literals these arguments are.
fn removing_branches(
    call: WordCall,
    positions: Range<usize>,
    model: &Model,
    vars: &[VarId],
) -> Result<Option<BranchMask>, FormatError> {
    let mut choices = Vec::new();
    find_choices(&model.body, &mut choices);
    // If several blocks have such a branch, the one that also adds is meant.
    let adds = |choice| {
        let mut masks = vars.iter().filter_map(|&var| model.vars[var].branch_mask);
        masks.any(|mask| mask.choice == choice)
    };
    choices.sort_by_key(|&(choice, _)| !adds(choice));
    let mut found: Option<BranchMask> = None;
    for position in positions {
        let word = literal(call, position).ok_or_else(|| call.misused("x, \"pop\""))?;
        let masks = choices.iter().map(|&(choice, lines)| {
            let named = lines
                .iter()
                .zip(0..)
                .filter(|(line, _)| first_literal(line) == Some(&word));
            let branches = named.fold(0, |bits, (_, branch)| bits | 1 << branch);
            BranchMask { choice, branches }
        });
        let fits = |mask: &BranchMask| {
            mask.branches != 0 && found.is_none_or(|known| known.choice == mask.choice)
        };
        let Some(mask) = { masks }.find(fits) else {
            let error = call.error_at(position, "no branch of the `oneof` starts with this");
            return Err(error.help("name a branch by its first literal, as in `stack(x, \"pop\")`"));
        };
        found.get_or_insert(mask).branches |= mask.branches;
    }
    Ok(found)
}

fn find_choices<'m>(nodes: &'m [Node], choices: &mut Vec<(VarId, &'m [Node])>) {
    for node in nodes {
        match node {
            Node::Loop(_, body) => find_choices(body, choices),
            Node::OneOf(choice, lines) => choices.push((*choice, lines)),
            _ => {}
        }
    }
}

fn first_literal(line: &Node) -> Option<&Vec<u8>> {
    match line {
        Node::Line(items) => items.iter().find_map(first_literal),
        Node::Literal(word) => Some(word),
        _ => None,
    }
}
