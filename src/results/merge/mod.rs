//! Joins the JSON of shards into the results that one machine would have given.

mod grade;
mod parts;
mod verify;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::parts::{Part, agree, refusal};
use super::record::{Results, SCHEMA};
use crate::error::Result;
use crate::judge::Shard;

#[derive(Deserialize)]
struct Header {
    kind: String,
    version: String,
    shard: Option<Shard>,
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
