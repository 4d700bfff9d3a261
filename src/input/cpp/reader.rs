//! Writes a layout as C++: the table's loops and columns, and a function that fills them.

use crate::input::cpp_code::{Code, block, string};
use crate::input::ids::{ScopeId, VarId};
use crate::input::model::{BranchMask, End, Node, VarKind};

pub fn table_and_reader(code: Code) -> String {
    let model = code.model;
    let mut lines = vec!["Loop File;".to_owned()];
    for (id, scope) in model.scopes.iter().enumerate().skip(1) {
        let (name, parent) = (code.scope(id), code.scope(scope.parent));
        lines.push(format!("Loop {name}(&{parent});"));
    }
    let is_read = |&var: &VarId| !matches!(model.vars[var].kind, VarKind::Total(_));
    let vars = (0..model.vars.len()).filter(is_read);
    lines.extend(vars.map(|var| column(code, var)));
    let reader = block("void ReadLayout()", &nodes(code, &model.body, "\n"));
    format!("{}\n\n{reader}", lines.join("\n"))
}

pub fn column(code: Code, id: VarId) -> String {
    let var = &code.model.vars[id];
    let (name, scope, label) = (code.var(id), code.scope(var.scope), string(&var.name));
    let note = match var.places() {
        0 => String::new(),
        places => format!("  // It is held times 10^{places}."),
    };
    format!("Column {name}({scope}, {label});{note}")
}

fn nodes(code: Code, nodes: &[Node], separator: &str) -> String {
    Vec::from_iter(nodes.iter().map(|item| node(code, item))).join(separator)
}

fn node(code: Code, node: &Node) -> String {
    let with_places = |places| match places {
        0 => String::new(),
        _ => format!(", {places}"),
    };
    match node {
        Node::Line(items) => format!("{} EndLine();", nodes(code, items, " ")),
        Node::Literal(text) => format!("ReadLiteral(Text({}));", string(text)),
        Node::Value(id) => {
            let (var, name) = (&code.model.vars[*id], code.var(*id));
            match var.language().map(|language| language.has_spaces()) {
                Some(true) => format!("ReadString({name}, \"\\n\");"),
                Some(false) => format!("ReadString({name});"),
                None => format!("ReadNumber({name}{});", with_places(var.places())),
            }
        }
        Node::Known(known) => {
            let var = known.vars().first().map(|&var| &code.model.vars[var]);
            if var.is_some_and(|var| var.is_text()) {
                return format!("ReadLiteral({});", code.expr(known));
            }
            let places = with_places(var.map_or(0, |var| var.places()));
            format!("ReadAgain({}{places});", code.expr(known))
        }
        Node::Loop(scope, body) => repeat(code, *scope, body),
        Node::OneOf(choice, branches) => oneof(code, *choice, branches),
    }
}

fn is_within_a_line(node: &Node) -> bool {
    match node {
        Node::Line(_) | Node::OneOf(..) => false,
        Node::Loop(_, body) => body.iter().all(is_within_a_line),
        _ => true,
    }
}

fn repeat(code: Code, id: ScopeId, body: &[Node]) -> String {
    let scope = &code.model.scopes[id];
    let count = code.expr(&scope.count);
    let until = match &scope.end {
        End::Count => format!("UntilCount({count})"),
        End::Eof => format!("UntilEof({count})"),
        End::Line(line) => format!("UntilLine({count}, {})", string(line)),
    };
    let head = format!("REPEAT({}, {until})", code.scope(id));
    if body.iter().all(is_within_a_line) {
        format!("{head} {{ {} }}", nodes(code, body, " "))
    } else {
        block(&head, &nodes(code, body, "\n"))
    }
}

fn oneof(code: Code, choice: VarId, branches: &[Node]) -> String {
    let model = code.model;
    let scope = &model.scopes[model.vars[choice].scope];
    let is_inside = |mask: Option<BranchMask>| mask.is_some_and(|mask| mask.choice == choice);
    let (mut vars, mut loops) = (scope.vars.clone(), scope.children.clone());
    vars.retain(|&var| is_inside(model.vars[var].branch_mask));
    vars.retain(|&var| !matches!(model.vars[var].kind, VarKind::Total(_)));
    loops.retain(|&child| is_inside(model.scopes[child].branch_mask));
    let loops = Vec::from_iter(loops.iter().map(|&id| format!("&{}", code.scope(id)))).join(", ");
    let (choice, columns) = (code.var(choice), code.columns(&vars));
    let head = format!("ReadOneOf({choice}, {columns}, {{{loops}}},");
    let branch = |line| format!("[] {{ {} }},", node(code, line));
    let branches = Vec::from_iter(branches.iter().map(branch)).join("\n");
    format!("{});", block(&head, &branches))
}
