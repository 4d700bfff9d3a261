//! Joins the JSON of shards into the results that one machine would have given.

mod grade;
mod verify;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Results;
use super::json::SCHEMA;
use super::log::without_commands;
use crate::error::{Error, Result};
use crate::judge::Shard;
use crate::text::visible;

#[derive(Deserialize)]
struct Header {
    kind: String,
    version: String,
    shard: Option<Shard>,
}

/// Something read from a file.
struct Part<'a, T> {
    file: &'a str,
    body: T,
}

/// Takes each file's name and text, in any order. One report that is not a shard is returned as it is.
pub fn merge(files: Vec<(String, String)>) -> Result<Results> {
    let headers = files
        .iter()
        .map(|(name, text)| header(name, text))
        .collect::<Result<Vec<_>>>()?;
    let Some(Part { body: first, file }) = headers.first() else {
        return Err(refusal(
            "there is nothing to merge; name the JSON report of every shard",
        ));
    };
    let kind = &first.kind;
    let whole = headers.len() == 1 && first.shard.is_none();
    if !whole {
        check_set(&headers)?;
    }
    match kind.as_str() {
        "grade" if whole => parse(file, &files[0].1).map(Results::Grade),
        "verify" if whole => parse(file, &files[0].1).map(Results::Verify),
        "grade" => grade::join(bodies(&files)?).map(Results::Grade),
        "verify" => verify::join(bodies(&files)?).map(Results::Verify),
        _ => Err(refusal(&format!(
            "{file} is a report of `{kind}`; only `grade` and `verify` can be merged"
        ))),
    }
}

fn refusal(message: &str) -> Error {
    Error::usage(without_commands(&visible(message.as_bytes(), 1000)))
}

fn parse<T: DeserializeOwned>(file: &str, text: &str) -> Result<T> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| {
        refusal(&format!(
            "{file} is not a JSON report of hideseek ({cause}); write it with `--format json`"
        ))
    })
}

fn header<'a>(file: &'a str, text: &str) -> Result<Part<'a, Header>> {
    /// Read alone, since a newer schema may have changed any other field.
    #[derive(Deserialize)]
    struct Versioned {
        schema: u64,
    }
    let Versioned { schema } = parse(file, text)?;
    if schema > SCHEMA {
        return Err(refusal(&format!(
            "{file} has schema {schema}, newer than this hideseek's {SCHEMA}; upgrade it"
        )));
    }
    Ok(Part {
        file,
        body: parse(file, text)?,
    })
}

fn bodies<T: DeserializeOwned>(files: &[(String, String)]) -> Result<Vec<Part<'_, T>>> {
    files
        .iter()
        .map(|(file, text)| {
            Ok(Part {
                file,
                body: parse(file, text)?,
            })
        })
        .collect()
}

/// Refuses anything but each shard of one run, once.
fn check_set(headers: &[Part<Header>]) -> Result<()> {
    let mut shards = Vec::new();
    for Part { file, body } in headers {
        match body.shard {
            Some(shard) if (1..=shard.count).contains(&shard.index) => shards.push((shard, *file)),
            _ => {
                return Err(refusal(&format!(
                    "{file} is not a shard; run each part with `--shard I/N`"
                )));
            }
        }
    }
    agree(headers, "the kind of report", |it| Some(&it.kind))?;
    agree(headers, "the version of hideseek", |it| Some(&it.version))?;
    agree(headers, "the number of shards", |it| {
        it.shard.map(|shard| shard.count)
    })?;
    shards.sort_by_key(|(shard, _)| shard.index);
    for pair in shards.windows(2) {
        if let [(shard, one), (next, other)] = pair
            && shard == next
        {
            return Err(refusal(&format!(
                "{other} repeats shard {}/{} of {one}",
                shard.index, shard.count
            )));
        }
    }
    let Some(&(Shard { count, .. }, file)) = shards
        .first()
        .filter(|(shard, _)| shard.count > shards.len())
    else {
        return Ok(());
    };
    let absent = (1..=count).filter(|&index| shards.iter().all(|(shard, _)| shard.index != index));
    let absent: Vec<_> = absent
        .take(10)
        .map(|index| format!("{index}/{count}"))
        .collect();
    let more = if count - shards.len() > absent.len() {
        " and more"
    } else {
        ""
    };
    Err(refusal(&format!(
        "{file} is one of {count} shards; missing: shard {}{more}",
        absent.join(", ")
    )))
}

/// Refuses parts that differ in `what`. A part for which `key` gives nothing has no say.
fn agree<'a, T, K: PartialEq>(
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
fn known(hash: &str) -> Option<&str> {
    (!hash.is_empty()).then_some(hash)
}

/// Regroups the shards' lists, which are equally long, by position: each item's versions together.
fn by_item<'a, T, I>(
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
fn best<T, K: Ord>(versions: Vec<Part<T>>, rank: impl Fn(&T) -> K) -> Option<T> {
    versions.into_iter().map(|part| part.body).max_by_key(rank)
}

/// Every shard left `what` to the others, so they did not split the work in the same way.
fn unclaimed(file: &str, what: &str) -> Error {
    refusal(&format!(
        "neither {file} nor any other shard ran {what}; run them all with the same arguments"
    ))
}
