//! A course's own list of students, and the gradebook that is that list with the points added.
//!
//! `sheet` reads and writes the file, `headings` and `layout` find its parts, `matching` gives each
//! student a row with the help of `index` and `names`, and `fill` writes the points in.

mod columns;
mod fill;
mod grades;
mod headings;
mod index;
mod layout;
mod matching;
mod moodle;
mod names;
mod sheet;

use std::path::Path;

pub use self::fill::Gradebook;
pub use self::grades::{GradedStudent, Grades, StrayFile};

use self::sheet::Sheet;
use crate::error::{Error, Result};
use crate::text::{self, Encoding};
use crate::units::ByteSize;

const LARGEST: ByteSize = ByteSize(16 << 20);

/// How .xlsx and .ods files begin, and how .xls files do.
const WORKBOOKS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

pub struct Roster {
    sheet: Sheet,
    /// The encoding that it was read in, if nothing said that this is the right one.
    pub assumed_encoding: Option<Encoding>,
}

impl Roster {
    pub fn read(path: &Path, encoding: Encoding) -> Result<Self> {
        let name = format!("the roster {}", path.display());
        let refusal = |why: &str| Error::usage(format!("{name} {why}"));
        let bytes = text::read_bytes(path, LARGEST)?;
        if WORKBOOKS.iter().any(|start| bytes.starts_with(start)) {
            return Err(refusal("is a workbook or an archive; save it as CSV"));
        }
        let contents = encoding.decode_with_line_ends(&bytes);
        let is_foreign = text::is_foreign(&bytes);
        if contents.contains('\0') {
            return Err(refusal(
                "holds NUL bytes; save it as CSV in UTF-8, or pass --encoding utf-16le if that is what it is",
            ));
        }
        if is_foreign && contents.contains('\u{fffd}') {
            return Err(Error::usage(encoding.hint(&name)));
        }
        if contents.trim_start().starts_with('<') {
            return Err(refusal("is HTML or XML; open it and save it as CSV"));
        }
        // What was not UTF-8 becomes so, and without the mark Excel would go on reading it as before.
        let has_mark = is_foreign || text::has_bom(&bytes);
        let sheet = Sheet::parse(&contents, has_mark).map_err(|why| refusal(&why))?;
        let first = headings::known_row(&sheet.rows).map_or(0, |heading| heading + 1);
        if sheet.rows.len() <= first {
            return Err(refusal("lists nobody; it needs a row for each student"));
        }
        Ok(Self {
            sheet,
            assumed_encoding: (is_foreign && !encoding.is_stated()).then_some(encoding),
        })
    }

    pub fn filled(&self, grades: &Grades) -> Gradebook {
        Gradebook::of(&self.sheet, grades)
    }
}
