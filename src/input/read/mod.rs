//! Reads bytes along the layout, insisting on exact spacing and canonical numbers.

mod error;

use super::arithmetic::Value;
use super::data::{Data, Rows};
use super::eval::Cursor;
use super::expr::Expr;
use super::ids::{ScopeId, VarId};
use super::model::{End, LONG_RUN, MAX_CELLS, Model, Node};
use super::numeral::{ends_token, read_number, short_integer};
use error::{ReadError, Wanted};

pub struct Reading<'a> {
    /// `data` holds all that was read, even if reading stopped early.
    pub data: Data,
    pub error: Option<ReadError<'a>>,
    /// If tracing was asked for, this holds the byte offset of each cell, by variable and row.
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
    let mut error = reader.nodes(&model.body).err();
    if error.is_none() && reader.at < input.len() {
        error = Some(reader.error(Wanted::FileEnd));
    }
    Reading {
        data: reader.data,
        error,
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

type Step<'a> = Result<(), ReadError<'a>>;

impl<'a, 'i> Reader<'a, 'i> {
    fn cursor(&self) -> Cursor<'_> {
        Cursor {
            model: self.model,
            data: &self.data,
            rows: &self.rows,
        }
    }

    fn error(&self, wanted: Wanted<'a>) -> ReadError<'a> {
        ReadError {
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
                        return Err(self.error(Wanted::LineEnd));
                    }
                    self.at += 1;
                }
                Node::Literal(text) => self
                    .word(text)
                    .ok_or_else(|| self.error(Wanted::Literal(text)))?,
                Node::Value(var) => self.value(*var)?,
                Node::Known(known) => self.known_value(known)?,
                Node::Loop(scope, body) if self.model.scopes[*scope].end == End::Count => {
                    self.counted(*scope, body)?;
                }
                Node::Loop(scope, body) => self.until(*scope, body)?,
                Node::OneOf(choice, branches) => self.oneof(*choice, branches)?,
            }
        }
        Ok(())
    }

    /// Returns what follows the space that is due before every item but the first of its line.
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
        let failure = self.error(Wanted::Value(id, self.rows[var.scope] as usize));
        let rest = self.rest().ok_or(failure)?;
        self.record_offset(id, self.at);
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
    fn record_offset(&mut self, var: VarId, offset: usize) {
        if let Some(offsets) = self.offsets.get_mut(var) {
            offsets.resize(self.data.columns[var].len(), offset);
            offsets.push(offset);
        }
    }

    fn known_value(&mut self, known: &'a Expr) -> Step<'a> {
        let value = self.cursor().value(known).unwrap_or(0);
        let failure = self.error(Wanted::Known(known, value));
        if let Ok(text) = self.cursor().text(known).map(<[u8]>::to_vec) {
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
        let stated = self.cursor().value(expr).ok();
        let room = MAX_CELLS.saturating_sub(self.data.extents[scope].len);
        let count = stated
            .and_then(|count| usize::try_from(count).ok())
            .filter(|&count| count <= room);
        let count = count.ok_or(self.error(Wanted::Count(stated)))?;
        let left = self.input.len() - self.at;
        // Rows may be empty, so running out of bytes would not stop a count that breaks its bounds.
        if count > left && count as Value > self.model.scopes[scope].longest {
            return Err(self.error(Wanted::Count(stated)));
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

    /// Reads up to `most` rows of ordinary integers quickly, and returns how many it read. It
    /// leaves any other row to the general reader.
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
                    return Err(self.error(Wanted::LastLine(line)));
                }
                _ if rest.is_empty() => break start.saturating_sub(1),
                _ => {}
            }
            self.next_row(id);
            self.nodes(body)?;
            if self.at == start {
                return Err(self.error(Wanted::FileEnd));
            }
        };
        if let Expr::Var(rounds) = scope.count {
            self.record_offset(rounds, end);
            self.data.columns[rounds].push((self.data.extents[id].len - first) as Value);
        }
        Ok(())
    }

    /// Takes the first branch that reads to the end of the line.
    fn oneof(&mut self, choice: VarId, branches: &'a [Node]) -> Step<'a> {
        let (start, row) = (self.at, self.data.columns[choice].len());
        let mut furthest = None;
        let input = self.input;
        let may_fit = |&branch: &usize| match &branches[branch] {
            Node::Line(items) => {
                !matches!(items.first(), Some(Node::Literal(tag)) if !input[start..].starts_with(tag))
            }
            _ => true,
        };
        for branch in (0..branches.len()).filter(may_fit) {
            let Err(error) = self.branch(choice, branches, branch) else {
                return Ok(());
            };
            if error.offset > furthest.map_or(start, |(offset, _)| offset) {
                furthest = Some((error.offset, branch));
            }
            self.data.unchoose(self.model, choice, row);
            self.at = start;
        }
        // Reading the likeliest branch again leaves its values in place for the message.
        match furthest {
            Some((_, branch)) => self.branch(choice, branches, branch),
            None => Err(self.error(Wanted::Branch(branches))),
        }
    }

    fn branch(&mut self, choice: VarId, branches: &'a [Node], branch: usize) -> Step<'a> {
        self.record_offset(choice, self.at);
        self.data.choose(self.model, choice, branch as Value);
        self.nodes(&branches[branch..=branch])
    }
}
