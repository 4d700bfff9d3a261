//! Opens the files of imported tests.

use std::path::Path;

use rayon::prelude::*;

use super::compressed;
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::{lfs, text};

/// The file as it was saved, from its compressed copy if there is only that.
/// [`Test::tidied`](super::Test::tidied) deals with how it was saved.
pub fn read(path: &Path) -> Result<Blob> {
    match compressed::stored(path) {
        plain if plain == path => lfs::open(path).reading(path),
        packed => compressed::unpack(&packed),
    }
}

/// [`read`] for many files, side by side. The error is that of the first in order.
pub fn read_all<T: Sync, R: Send>(
    items: &[T],
    read: impl Fn(&T) -> Result<R> + Send + Sync,
) -> Result<Vec<R>> {
    items
        .par_iter()
        .map(read)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

/// The first of many names, for a message.
pub fn listed(names: &[String]) -> String {
    const SHOWN: usize = 200;
    let shown: Vec<String> = names
        .iter()
        .take(SHOWN)
        .map(|name| text::visible(name.as_bytes(), 300))
        .collect();
    let rest = if names.len() > SHOWN {
        format!(" and {} more", names.len() - SHOWN)
    } else {
        String::new()
    };
    shown.join(", ") + &rest
}

#[cfg(test)]
pub mod tests;
