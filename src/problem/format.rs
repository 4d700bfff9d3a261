//! The formats in which a folder can describe a problem.

use std::path::Path;

use super::model::Problem;
use super::native::SPEC;
use super::{cms, dmoj, hydro, icpc, native, polygon};
use crate::error::Result;
use crate::program::Host;

pub struct Format {
    /// Such as "a Polygon package".
    pub name: &'static str,
    holds: fn(&Path) -> bool,
    pub load: fn(&Path, String, &Host) -> Result<Problem>,
}

/// The first that fits is taken. Hydro comes before ICPC, since both have a `problem.yaml`.
const FORMATS: [Format; 6] = [
    Format {
        name: "a hideseek problem",
        holds: |folder| folder.join(SPEC).is_file(),
        load: |folder, id, host| native::load(&folder.join(SPEC), id, host.encoding),
    },
    Format {
        name: "a Hydro problem",
        holds: hydro::holds,
        load: |folder, id, host| hydro::load(folder, id, &host.events),
    },
    Format {
        name: "an ICPC package",
        holds: icpc::holds,
        load: |folder, id, host| icpc::load(folder, id, &host.events),
    },
    Format {
        name: "a Polygon package",
        holds: polygon::holds,
        load: |folder, id, host| polygon::load(folder, id, &host.events),
    },
    Format {
        name: "a CMS task",
        holds: cms::holds,
        load: |folder, id, host| cms::load(folder, id, &host.events),
    },
    Format {
        name: "a DMOJ problem",
        holds: dmoj::holds,
        load: |folder, id, host| dmoj::load(folder, id, &host.events),
    },
];

pub fn of(folder: &Path) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.holds)(folder))
}
