//! The formats in which a folder can describe a problem.

use std::path::Path;

use super::model::Problem;
use super::native::SPEC;
use super::{cms, dmoj, hydro, icpc, native, polygon};
use crate::engine::Request;
use crate::error::Result;

pub struct Format {
    /// Such as "a Polygon package".
    pub name: &'static str,
    holds: fn(&Path) -> bool,
    pub load: fn(&Path, String, &Request) -> Result<Problem>,
}

/// The first that fits is taken. Hydro comes before ICPC, since both have a `problem.yaml`.
const FORMATS: [Format; 6] = [
    Format {
        name: "a hideseek problem",
        holds: |folder| folder.join(SPEC).is_file(),
        load: |folder, id, request| native::load(&folder.join(SPEC), id, request.engine.encoding),
    },
    Format {
        name: "a Hydro problem",
        holds: hydro::holds,
        load: |folder, id, request| hydro::load(folder, id, &request.events),
    },
    Format {
        name: "an ICPC package",
        holds: icpc::holds,
        load: |folder, id, request| icpc::load(folder, id, &request.events),
    },
    Format {
        name: "a Polygon package",
        holds: polygon::holds,
        load: |folder, id, request| polygon::load(folder, id, &request.events),
    },
    Format {
        name: "a CMS task",
        holds: cms::holds,
        load: |folder, id, request| cms::load(folder, id, &request.events),
    },
    Format {
        name: "a DMOJ problem",
        holds: dmoj::holds,
        load: |folder, id, request| dmoj::load(folder, id, &request.events),
    },
];

pub fn of(folder: &Path) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.holds)(folder))
}
