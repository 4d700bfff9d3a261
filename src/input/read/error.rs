//! Why an input could not be read along its layout, and the message that says so.

use crate::input::arithmetic::Value;
use crate::input::data::Data;
use crate::input::describe::cell_name;
use crate::input::error::excerpt;
use crate::input::expr::Expr;
use crate::input::ids::VarId;
use crate::input::model::{Model, Node, VarKind};
use crate::input::numeral::{ends_token, read_number, show_number};

/// A read error says where reading stopped, and why. It is cheap to make, since a `oneof` discards
/// most of them.
#[derive(Debug, Clone, Copy)]
pub struct ReadError<'a> {
    pub offset: usize,
    pub(super) wanted: Wanted<'a>,
}

impl ReadError<'_> {
    pub fn explain(self, model: &Model, data: &Data, input: &[u8]) -> String {
        let line_start = self.offset == 0 || input[self.offset - 1] == b'\n';
        let rest = &input[self.offset..];
        let item = rest
            .strip_prefix(b" ")
            .filter(|_| !line_start)
            .unwrap_or(rest);
        let token = &item[..item.iter().take_while(|c| !ends_token(Some(c))).count()];
        let found = describe_found(rest, item, token, line_start);
        let wanted = match self.wanted {
            Wanted::Value(var, row) => {
                let name = cell_name(model, data, (var, row));
                match (
                    &model.vars[var].kind,
                    read_number(token, model.vars[var].places()),
                ) {
                    (VarKind::Number(_), Err(why)) if !token.is_empty() => {
                        return format!("{name} = {found} {why}");
                    }
                    _ => name,
                }
            }
            Wanted::Known(&Expr::Var(var), value) => match &model.vars[var] {
                var if var.is_text() => format!("{} again", var.name),
                var => format!("{} = {} again", var.name, show_number(value, var.places())),
            },
            Wanted::Known(_, index) => format!("the index {index}"),
            Wanted::Literal([]) => "a blank line".to_owned(),
            Wanted::Literal(text) => excerpt(text),
            Wanted::Branch(branches) => {
                let mut starts: Vec<_> = branches
                    .iter()
                    .map(|branch| opening(model, branch))
                    .collect();
                starts.dedup();
                format!("a line that starts with {}", starts.join(" or "))
            }
            Wanted::LineEnd if rest.is_empty() && !line_start => {
                return "the final newline is missing".into();
            }
            Wanted::LineEnd if line_start => "a blank line".to_owned(),
            Wanted::LineEnd => "the end of the line".to_owned(),
            Wanted::LastLine(_) if !rest.is_empty() => {
                return "the final newline is missing".into();
            }
            Wanted::LastLine(line) => format!("the closing line {}", excerpt(line)),
            Wanted::FileEnd => "the end of the file".to_owned(),
            Wanted::Count(Some(count)) => {
                return format!("the layout cannot repeat anything {count} times");
            }
            Wanted::Count(None) => return "a count here overflows or divides by zero".into(),
        };
        format!("expected {wanted}, found {found}")
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Wanted<'a> {
    Value(VarId, usize),
    Known(&'a Expr, Value),
    Literal(&'a [u8]),
    Branch(&'a [Node]),
    LineEnd,
    LastLine(&'a [u8]),
    FileEnd,
    Count(Option<Value>),
}

fn opening(model: &Model, node: &Node) -> String {
    match node {
        Node::Line(items) | Node::Loop(_, items) | Node::OneOf(_, items) => {
            opening(model, &items[0])
        }
        Node::Literal(text) => excerpt(text),
        Node::Value(var) | Node::Known(Expr::Var(var)) => model.vars[*var].name.clone(),
        Node::Known(_) => "the index".to_owned(),
    }
}

/// Says what stands where reading stopped. `rest` is the input from there on, `item` is the same
/// without the separating space, and `token` is the first word of `item`.
fn describe_found(rest: &[u8], item: &[u8], token: &[u8], line_start: bool) -> String {
    match (rest, item) {
        ([], _) => "the end of the file".to_owned(),
        ([b'\n', ..], _) if line_start => "a blank line".to_owned(),
        ([b'\n', ..], _) => "the end of the line".to_owned(),
        (_, [] | [b' ' | b'\n', ..]) => "an extra space".to_owned(),
        (_, [b'\r', ..]) => "a carriage return".to_owned(),
        (_, [b'\t', ..]) => "a tab".to_owned(),
        _ => excerpt(token),
    }
}
