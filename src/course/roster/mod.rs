//! A course's own list of students, and the gradebook that is that list with the points added.
//!
//! `sheet` reads and writes the file, `headings` and `layout` find its parts, `matching` gives each
//! student a row with the help of `index` and `names`, and `fill` writes the points in. `typed` keeps
//! those that a teacher wrote.

mod columns;
mod fill;
mod gradebook;
mod grades;
mod headings;
mod index;
mod layout;
mod matching;
mod moodle;
mod names;
mod sheet;
mod typed;

use std::path::{Path, PathBuf};

pub use self::gradebook::Gradebook;
pub use self::grades::{GradedStudent, Grades, StrayFile};
pub use self::sheet::Sheet;
pub use self::typed::Typed;

use self::layout::{Export, Layout};
use crate::error::{Error, Result};
use crate::text::{self, Encoding};
use crate::units::ByteSize;

const LARGEST: ByteSize = ByteSize(16 << 20);

/// How .xlsx and .ods files begin, and how .xls files do.
const WORKBOOKS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

pub struct Roster {
    pub path: PathBuf,
    pub sheet: Sheet,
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
        // Any guess reads some names as other letters, and these would be uploaded.
        if is_foreign && !encoding.is_stated() {
            return Err(refusal(
                "is not UTF-8; save it as CSV in UTF-8, or name its encoding with --encoding, such as windows-1252 or cp949",
            ));
        }
        if !text::is_utf8(&bytes) && contents.contains('\u{fffd}') {
            return Err(match is_foreign {
                true => Error::usage(encoding.hint(&name)),
                false => refusal("has bytes that do not fit its byte-order mark; export it again"),
            });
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
            path: path.into(),
        })
    }

    /// Whether it is Moodle's worksheet, which also tells who was late and who is a participant.
    pub fn is_worksheet(&self) -> bool {
        let mut rows = self.sheet.rows.clone();
        let heading = headings::find_or_add(&mut rows, |_| false);
        matches!(Layout::of(&rows, heading).export, Export::Worksheet(_))
    }

    pub fn filled(&self, grades: &Grades) -> Gradebook {
        Gradebook::of(&self.sheet, grades)
    }
}
