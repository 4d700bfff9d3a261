//! The formats in which a folder can describe a problem.

use std::path::Path;

use super::locate::SPEC;
use super::model::Problem;
use super::{cms, dmoj, hydro, icpc, native, polygon};
use crate::error::Result;
use crate::event::Events;

pub struct Format {
    /// Such as "a Polygon package".
    pub name: &'static str,
    holds: fn(&Path) -> bool,
    pub load: fn(&Path, String, &Events) -> Result<Problem>,
}

/// The first that fits is taken. Hydro comes before ICPC, since both have a `problem.yaml`.
const FORMATS: [Format; 6] = [
    Format {
        name: "a hideseek problem",
        holds: |folder| folder.join(SPEC).is_file(),
        load: |folder, id, _| native::load(&folder.join(SPEC), id),
    },
    Format { name: "a Hydro problem", holds: hydro::holds, load: hydro::load },
    Format { name: "an ICPC package", holds: icpc::holds, load: icpc::load },
    Format { name: "a Polygon package", holds: polygon::holds, load: polygon::load },
    Format { name: "a CMS task", holds: cms::holds, load: cms::load },
    Format { name: "a DMOJ problem", holds: dmoj::holds, load: dmoj::load },
];

pub fn of(folder: &Path) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.holds)(folder))
}
