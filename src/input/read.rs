//! Reads bytes along the layout, insisting on exact spacing and canonical numbers.

use super::data::{Data, Rows};
use super::error::excerpt;
use super::eval::Place;
use super::expr::{Expr, Value};
use super::model::{End, Kind, LONG_RUN, MAX_CELLS, Model, Node, ScopeId, VarId};
use super::numeral::{ends_token, read_number, short_integer, show_number};

/// Where reading stopped, and why. It is cheap to make, since a `oneof` discards most of them.
#[derive(Debug, Clone, Copy)]
pub struct Stop<'a> {
    pub offset: usize,
    wanted: Wanted<'a>,
}

#[derive(Debug, Clone, Copy)]
enum Wanted<'a> {
    Value(VarId, usize),
    Echo(&'a Expr, Value),
    Literal(&'a [u8]),
    Branch(&'a [Node]),
    LineEnd,
    LastLine(&'a [u8]),
    FileEnd,
    Count(Option<Value>),
}

pub struct Reading<'a> {
    /// All that was read, even if reading stopped early.
    pub data: Data,
    pub stop: Option<Stop<'a>>,
    /// If asked for: the byte offset of each cell, by variable and row.
    pub offsets: Vec<Vec<usize>>,
}

/// Fills `data`, which must be empty.
pub fn read<'a>(model: &'a Model, input: &[u8], data: Data, trace: bool) -> Reading<'a> {
    let offsets = if trace {
        vec![Vec::new(); model.vars.len()]
    } else {
        Vec::new()
    };
    let rows = Rows::default();
    let mut reader = Reader {
        model,
        input,
        at: 0,
        line_start: 0,
        data,
        rows,
        offsets,
    };
    let mut stop = reader.nodes(&model.body).err();
    if stop.is_none() && reader.at < input.len() {
        stop = Some(reader.stop(Wanted::FileEnd));
    }
    Reading {
        data: reader.data,
        stop,
        offsets: reader.offsets,
    }
}

struct Reader<'a, 'i> {
    model: &'a Model,
    input: &'i [u8],
    at: usize,
    line_start: usize,
    data: Data,
    rows: Rows,
    offsets: Vec<Vec<usize>>,
}

type Step<'a> = Result<(), Stop<'a>>;

impl<'a, 'i> Reader<'a, 'i> {
    fn place(&self) -> Place<'_> {
        Place {
            model: self.model,
            data: &self.data,
            rows: &self.rows,
        }
    }

    fn stop(&self, wanted: Wanted<'a>) -> Stop<'a> {
        Stop {
            offset: self.at,
            wanted,
        }
    }

    fn nodes(&mut self, nodes: &'a [Node]) -> Step<'a> {
        for node in nodes {
            match node {
                Node::Line(items) => {
                    self.line_start = self.at;
                    self.nodes(items)?;
                    if self.input.get(self.at) != Some(&b'\n') {
                        return Err(self.stop(Wanted::LineEnd));
                    }
                    self.at += 1;
                }
                Node::Literal(text) => self
                    .word(text)
                    .ok_or_else(|| self.stop(Wanted::Literal(text)))?,
                Node::Value(var) => self.value(*var)?,
                Node::Echo(known) => self.echo(known)?,
                Node::Loop(scope, body) if self.model.scopes[*scope].end == End::Count => {
                    self.counted(*scope, body)?;
                }
                Node::Loop(scope, body) => self.until(*scope, body)?,
                Node::OneOf(choice, branches) => self.oneof(*choice, branches)?,
            }
        }
        Ok(())
    }

    /// What follows the space that is due before every item but the first of its line.
    #[inline]
    fn rest(&self) -> Option<&'i [u8]> {
        let rest = &self.input[self.at..];
        if self.at == self.line_start {
            Some(rest)
        } else {
            rest.strip_prefix(b" ")
        }
    }

    #[inline]
    fn take(&mut self, rest: &[u8], len: usize) {
        self.at = self.input.len() - rest.len() + len;
    }

    fn word(&mut self, word: &[u8]) -> Option<()> {
        let rest = self.rest()?;
        ends_token(rest.strip_prefix(word)?.first()).then(|| self.take(rest, word.len()))
    }

    #[inline]
    fn value(&mut self, id: VarId) -> Step<'a> {
        let var = &self.model.vars[id];
        let failure = self.stop(Wanted::Value(id, self.rows[var.scope] as usize));
        let rest = self.rest().ok_or(failure)?;
        self.note(id, self.at);
        let len = if let Some(language) = var.language() {
            let end = if language.has_spaces() { b'\n' } else { b' ' };
            let len = memchr::memchr2(end, b'\n', rest).unwrap_or(rest.len());
            if len == 0 && (rest.first() != Some(&b'\n') || self.at > self.line_start) {
                return Err(failure);
            }
            self.data.columns[id].push_text(&rest[..len]);
            len
        } else {
            let (value, len) = read_number(rest, var.places()).map_err(|_| failure)?;
            self.data.columns[id].push(value);
            len
        };
        self.take(rest, len);
        Ok(())
    }

    #[inline]
    fn note(&mut self, var: VarId, offset: usize) {
        if let Some(offsets) = self.offsets.get_mut(var) {
            offsets.resize(self.data.columns[var].len(), offset);
            offsets.push(offset);
        }
    }

    fn echo(&mut self, known: &'a Expr) -> Step<'a> {
        let value = self.place().value(known).unwrap_or(0);
        let failure = self.stop(Wanted::Echo(known, value));
        if let Ok(text) = self.place().text(known).map(<[u8]>::to_vec) {
            return self.word(&text).ok_or(failure);
        }
        let places = known
            .vars()
            .first()
            .map_or(0, |&var| self.model.vars[var].places());
        let rest = self.rest().ok_or(failure)?;
        let (_, len) = read_number(rest, places)
            .ok()
            .filter(|&(found, _)| found == value)
            .ok_or(failure)?;
        self.take(rest, len);
        Ok(())
    }

    fn counted(&mut self, scope: ScopeId, body: &'a [Node]) -> Step<'a> {
        let expr = &self.model.scopes[scope].count;
        let stated = self.place().value(expr).ok();
        let room = MAX_CELLS.saturating_sub(self.data.extents[scope].len);
        let count = stated
            .and_then(|count| usize::try_from(count).ok())
            .filter(|&count| count <= room);
        let count = count.ok_or(self.stop(Wanted::Count(stated)))?;
        let left = self.input.len() - self.at;
        // Rows may be empty, so running out of bytes would not stop a count that breaks its bounds.
        if count > left && count as Value > self.model.scopes[scope].longest {
            return Err(self.stop(Wanted::Count(stated)));
        }
        for &var in &self.model.scopes[scope].vars {
            self.data.columns[var].reserve(count.min(left));
        }
        self.data.extents[scope].open(0);
        let plain = (count >= LONG_RUN && self.offsets.is_empty())
            .then(|| self.model.plain_row(body))
            .flatten();
        let mut left = count;
        while left > 0 {
            self.next_row(scope);
            self.nodes(body)?;
            left -= 1;
            if let Some((vars, is_line)) = &plain {
                let taken = self.plain_rows(vars, *is_line, left);
                self.data.extents[scope].len += taken;
                left -= taken;
            }
        }
        Ok(())
    }

    /// The fast path: takes up to `most` rows of ordinary integers, and leaves any other to the general one.
    fn plain_rows(&mut self, vars: &[VarId], is_line: bool, most: usize) -> usize {
        let (input, first) = (self.input, self.data.columns[vars[0]].len());
        for row in 0..most {
            let mut at = self.at;
            let whole = vars.iter().enumerate().all(|(index, &var)| {
                let spaced = index > 0 || !is_line;
                if spaced && input.get(at) != Some(&b' ') {
                    return false;
                }
                at += usize::from(spaced);
                let Some((value, len)) = short_integer(&input[at..]) else {
                    return false;
                };
                self.data.columns[var].push(value.into());
                at += len;
                true
            });
            if !whole || (is_line && input.get(at) != Some(&b'\n')) {
                vars.iter()
                    .for_each(|&var| self.data.columns[var].truncate(first + row));
                return row;
            }
            self.at = at + usize::from(is_line);
        }
        most
    }

    #[inline]
    fn next_row(&mut self, scope: ScopeId) {
        self.rows[scope] = self.data.extents[scope].len as u32;
        self.data.extents[scope].len += 1;
    }

    fn until(&mut self, id: ScopeId, body: &'a [Node]) -> Step<'a> {
        let scope = &self.model.scopes[id];
        let first = self.data.extents[id].open(0).start;
        let end = loop {
            let (start, rest) = (self.at, &self.input[self.at..]);
            match &scope.end {
                End::Line(line)
                    if rest
                        .strip_prefix(&line[..])
                        .is_some_and(|r| r.starts_with(b"\n")) =>
                {
                    self.at += line.len() + 1;
                    break start;
                }
                End::Line(line) if rest.is_empty() || rest == line => {
                    return Err(self.stop(Wanted::LastLine(line)));
                }
                _ if rest.is_empty() => break start.saturating_sub(1),
                _ => {}
            }
            self.next_row(id);
            self.nodes(body)?;
            if self.at == start {
                return Err(self.stop(Wanted::FileEnd));
            }
        };
        if let Expr::Var(rounds) = scope.count {
            self.note(rounds, end);
            self.data.columns[rounds].push((self.data.extents[id].len - first) as Value);
        }
        Ok(())
    }

    /// Takes the first branch that reads to the end of the line.
    fn oneof(&mut self, choice: VarId, branches: &'a [Node]) -> Step<'a> {
        let (start, row) = (self.at, self.data.columns[choice].len());
        let mut furthest = None;
        for branch in 0..branches.len() {
            let Err(stop) = self.branch(choice, branches, branch) else {
                return Ok(());
            };
            if stop.offset > furthest.map_or(start, |(offset, _)| offset) {
                furthest = Some((stop.offset, branch));
            }
            self.data.unchoose(self.model, choice, row);
            self.at = start;
        }
        // Reading the likeliest branch again leaves its values in place for the message.
        match furthest {
            Some((_, branch)) => self.branch(choice, branches, branch),
            None => Err(self.stop(Wanted::Branch(branches))),
        }
    }

    fn branch(&mut self, choice: VarId, branches: &'a [Node], branch: usize) -> Step<'a> {
        self.data.choose(self.model, choice, branch as Value);
        self.nodes(&branches[branch..=branch])
    }
}

impl Stop<'_> {
    pub fn explain(self, model: &Model, data: &Data, input: &[u8]) -> String {
        let line_start = self.offset == 0 || input[self.offset - 1] == b'\n';
        let rest = &input[self.offset..];
        let item = rest
            .strip_prefix(b" ")
            .filter(|_| !line_start)
            .unwrap_or(rest);
        let token = &item[..item.iter().take_while(|c| !ends_token(Some(c))).count()];
        let found = match (rest, item) {
            ([], _) => "the end of the file".to_owned(),
            ([b'\n', ..], _) if line_start => "a blank line".to_owned(),
            ([b'\n', ..], _) => "the end of the line".to_owned(),
            (_, [] | [b' ' | b'\n', ..]) => "an extra space".to_owned(),
            (_, [b'\r', ..]) => "a carriage return".to_owned(),
            (_, [b'\t', ..]) => "a tab".to_owned(),
            _ => excerpt(token),
        };
        let wanted = match self.wanted {
            Wanted::Value(var, row) => {
                let name = super::check::cell_name(model, data, (var, row));
                match (
                    &model.vars[var].kind,
                    read_number(token, model.vars[var].places()),
                ) {
                    (Kind::Number(_), Err(why)) if !token.is_empty() => {
                        return format!("{name} = {found} {why}");
                    }
                    _ => name,
                }
            }
            Wanted::Echo(&Expr::Var(var), value) => match &model.vars[var] {
                var if var.is_text() => format!("{} again", var.name),
                var => format!("{} = {} again", var.name, show_number(value, var.places())),
            },
            Wanted::Echo(_, index) => format!("the index {index}"),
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

fn opening(model: &Model, node: &Node) -> String {
    match node {
        Node::Line(items) | Node::Loop(_, items) | Node::OneOf(_, items) => {
            opening(model, &items[0])
        }
        Node::Literal(text) => excerpt(text),
        Node::Value(var) | Node::Echo(Expr::Var(var)) => model.vars[*var].name.clone(),
        Node::Echo(_) => "the index".to_owned(),
    }
}
