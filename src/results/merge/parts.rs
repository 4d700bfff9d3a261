//! Compares and regroups what was read from the shards' files.

use crate::error::{Error, Result};
use crate::text::visible;

/// Something read from a file.
pub struct Part<'a, T> {
    pub file: &'a str,
    pub body: T,
}

pub fn refusal(message: &str) -> Error {
    Error::usage(visible(message.as_bytes(), 1000))
}

/// Refuses parts that differ in `what`. A part for which `key` gives nothing has no say.
pub fn agree<'a, T, K: PartialEq>(
    parts: &'a [Part<T>],
    what: &str,
    key: impl Fn(&'a T) -> Option<K>,
) -> Result<()> {
    let mut keys = parts
        .iter()
        .filter_map(|part| Some((part.file, key(&part.body)?)));
    let Some((first, expected)) = keys.next() else {
        return Ok(());
    };
    match keys.find(|(_, key)| *key != expected) {
        None => Ok(()),
        Some((file, _)) => Err(refusal(&format!(
            "{file} and {first} differ in {what}; run every shard with the same hideseek, files and flags"
        ))),
    }
}

/// A hash is empty where a shard had no need, or no way, to work it out.
pub fn known(hash: &str) -> Option<&str> {
    (!hash.is_empty()).then_some(hash)
}

/// Regroups the shards' lists, which are equally long, by position: each item's versions together.
pub fn by_item<'a, T, I>(
    parts: Vec<Part<'a, T>>,
    list: fn(T) -> Vec<I>,
) -> impl Iterator<Item = Vec<Part<'a, I>>> {
    let mut lists: Vec<_> = parts
        .into_iter()
        .map(|part| (part.file, list(part.body).into_iter()))
        .collect();
    std::iter::from_fn(move || {
        let versions = lists.iter_mut().map(|(file, items)| {
            Some(Part {
                file,
                body: items.next()?,
            })
        });
        versions
            .collect::<Option<Vec<_>>>()
            .filter(|versions| !versions.is_empty())
    })
}

/// The version that ranks highest.
pub fn best<T, K: Ord>(versions: Vec<Part<T>>, rank: impl Fn(&T) -> K) -> Option<T> {
    versions.into_iter().map(|part| part.body).max_by_key(rank)
}

/// Every shard left `what` to the others, so they did not split the work in the same way.
pub fn unclaimed(file: &str, what: &str) -> Error {
    refusal(&format!(
        "neither {file} nor any other shard ran {what}; run them all with the same arguments"
    ))
}
