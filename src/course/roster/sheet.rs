//! A table as a spreadsheet saved it, and the same table written back in the same style.

use std::io;

use csv::{ReaderBuilder, Terminator, WriterBuilder};

use crate::course::cells::inert;
use crate::text::visible;

const MOST_CELLS: usize = 2_000_000;

/// On a tie the earlier wins, since names and numbers often hold commas.
const SEPARATORS: [u8; 4] = *b"\t;,|";

pub type Row = Vec<String>;

#[derive(Clone)]
pub struct Sheet {
    /// All of one length, without empty rows and columns at the end.
    pub rows: Vec<Row>,
    pub style: Style,
}

#[derive(Clone, Copy)]
pub struct Style {
    separator: u8,
    /// Whether a first line such as `sep=;` names the separator.
    names_separator: bool,
    line_end: Terminator,
    has_decimal_comma: bool,
    has_mark: bool,
}

impl Sheet {
    /// With `has_mark`, it is written with a byte-order mark.
    pub fn parse(text: &str, has_mark: bool) -> Result<Self, String> {
        let (named, body) = match named_separator(text) {
            Some((separator, body)) => (Some(separator), body),
            None => (None, text),
        };
        let separator = named.unwrap_or_else(|| commonest_separator(body));
        let rows = rows(body, separator)?;
        let style = Style {
            separator,
            names_separator: named.is_some(),
            line_end: line_end(text),
            has_decimal_comma: has_decimal_comma(&rows, separator),
            has_mark,
        };
        Ok(Self { rows, style })
    }

    /// The file, in UTF-8, with no cell that a spreadsheet would take for a formula.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let style = self.style;
        let mut start = Vec::new();
        if style.has_mark {
            start.extend("\u{feff}".bytes());
        }
        if style.names_separator {
            start.extend(b"sep=");
            start.push(style.separator);
            match style.line_end {
                Terminator::Any(byte) => start.push(byte),
                _ => start.extend(b"\r\n"),
            }
        }
        let mut writer = WriterBuilder::new()
            .delimiter(style.separator)
            .terminator(style.line_end)
            .from_writer(start);
        for row in &self.rows {
            writer.write_record(row.iter().map(|cell| style.harmless(cell)))?;
        }
        writer.into_inner().map_err(|fault| fault.into_error())
    }
}

impl Style {
    pub fn with_decimal_mark(self, number: &str) -> String {
        number.replace('.', if self.has_decimal_comma { "," } else { "." })
    }

    fn harmless(self, cell: &str) -> String {
        let mut shown = String::new();
        for c in cell.chars() {
            if c.is_control() && !c.is_ascii_whitespace() {
                shown += &printable(&c.to_string());
            } else {
                shown.push(c);
            }
        }
        // A spreadsheet that expects another separator begins a new cell there.
        let is_separator = |c| c == '\t' || (c == ',' && self.separator != b',');
        let pieces = shown.split_inclusive(is_separator);
        let guard = |piece: &str| {
            if is_signed_number(piece.trim()) {
                return piece.to_owned();
            }
            let text = piece.trim_start_matches(['\r', '\n']);
            piece[..piece.len() - text.len()].to_owned() + &inert(text)
        };
        pieces.map(guard).collect()
    }
}

/// Also a bare dash, which Moodle writes for a missing date or grade.
fn is_signed_number(text: &str) -> bool {
    text.strip_prefix(['-', '+']).is_some_and(|rest| {
        let is_numeric = |c: char| c.is_ascii_digit() || ".,% ".contains(c);
        rest.chars().all(is_numeric) || rest.chars().all(|c| c == '-')
    })
}

/// A cell's number, with either decimal mark.
pub fn number_in(cell: &str) -> Option<f64> {
    let number: f64 = cell.trim().replace(',', ".").parse().ok()?;
    number.is_finite().then_some(number)
}

pub fn printable(text: &str) -> String {
    visible(text.as_bytes(), usize::MAX)
}

pub fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

/// The separator in Excel's `sep=` line, and the text after that line.
fn named_separator(text: &str) -> Option<(u8, &str)> {
    let (line, body) = text.split_once(['\r', '\n'])?;
    match line.trim_start_matches('"').as_bytes() {
        [s, e, p, b'=', separator, ..]
            if [*s, *e, *p].eq_ignore_ascii_case(b"sep") && separator.is_ascii() =>
        {
            Some((*separator, body))
        }
        _ => None,
    }
}

fn outside_quotes(text: &str) -> impl Iterator<Item = u8> {
    let mut is_quoted = false;
    text.bytes().filter(move |&byte| {
        is_quoted ^= byte == b'"';
        !is_quoted
    })
}

/// The separator that stands in the most lines.
fn commonest_separator(text: &str) -> u8 {
    let bytes: Vec<u8> = outside_quotes(text).collect();
    let lines_with = |separator: &u8| {
        let lines = bytes.split(|byte| b"\r\n".contains(byte));
        lines.filter(|line| line.contains(separator)).count()
    };
    let used = SEPARATORS.into_iter().filter(|it| lines_with(it) > 0);
    used.rev().max_by_key(lines_with).unwrap_or(b',')
}

fn line_end(text: &str) -> Terminator {
    let mut rest = outside_quotes(text).skip_while(|byte| !b"\r\n".contains(byte));
    match (rest.next(), rest.next()) {
        (Some(b'\r'), Some(b'\n')) | (None, _) => Terminator::CRLF,
        (Some(byte), _) => Terminator::Any(byte),
    }
}

fn rows(text: &str, separator: u8) -> Result<Vec<Row>, String> {
    // The reader takes a quote that is never closed in silence. Then this last line ends up inside it.
    const LAST_LINE: &str = "\0";
    let text = format!("{text}\n{LAST_LINE}");
    let mut reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut rows, mut width) = (Vec::<Row>::new(), 1);
    for record in reader.records() {
        let record = record.map_err(|cause| format!("is not CSV: {cause}"))?;
        let used = record.len() - record.iter().rev().take_while(|it| is_blank(it)).count();
        width = width.max(used);
        if (rows.len() + 1) * width > MOST_CELLS {
            return Err(format!(
                "has more than {MOST_CELLS} cells; delete the rows and columns that are not needed"
            ));
        }
        rows.push(record.iter().take(used).map(String::from).collect());
    }
    if rows.pop().is_none_or(|last| last != [LAST_LINE]) {
        return Err(format!(
            "opens a quote in row {} and never closes it; mend that cell",
            rows.len() + 1
        ));
    }
    while rows.pop_if(|row| row.is_empty()).is_some() {}
    for row in &mut rows {
        row.resize(width, String::new());
    }
    Ok(rows)
}

/// The sheet's own fractions tell. Without any, semicolons do: spreadsheets use them where the comma is taken.
fn has_decimal_comma(rows: &[Row], separator: u8) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let shows = |mark: char| {
        let mut halves = rows.iter().flatten().filter_map(|it| it.split_once(mark));
        halves.any(|(whole, part)| is_digits(whole) && is_digits(part) && part.len() != 3)
    };
    match (shows(','), shows('.')) {
        _ if separator == b',' => false,
        (comma, point) if comma != point => comma,
        _ => separator == b';',
    }
}
