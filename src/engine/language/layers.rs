//! Combines tables of languages: the user's with the built-in one, and a language's with the one it is `like`.

use toml::{Table, Value};

/// A user's table for one of these always changes the built-in language key by key. Any other id may be one
/// that the user defined before it was built in.
const CORE: &[&str] = &[
    "c",
    "cpp",
    "rust",
    "go",
    "python",
    "pypy",
    "java",
    "javascript",
    "shell",
    "scripts",
];

pub fn lay_over_built_in(built_in: &mut Table, users: Table) {
    for (id, entry) in &users {
        let has = |key: &str| entry.get(key).is_some();
        let is_whole = has("like") || (has("tool") && has("run"));
        if is_whole && !CORE.contains(&id.as_str()) {
            built_in.remove(id);
        }
        // Whoever writes the command has chosen the standard and the warnings.
        if let Some(Value::Table(language)) = built_in.get_mut(id).filter(|_| has("compile")) {
            language.remove("fallbacks");
            language.remove("standard");
            language.remove("flags");
        }
    }
    overlay(built_in, users);
}

fn overlay(base: &mut Table, top: Table) {
    for (key, value) in top {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(below)), Value::Table(above)) => overlay(below, above),
            (Some(Value::Array(below)), Value::Array(above)) if key == "reads" => {
                below.extend(above)
            }
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

/// A language's keys, over those of the one it is `like`.
pub fn inherit(table: &Table, id: &str, depth: usize) -> Result<Table, String> {
    let mut own = table
        .get(id)
        .and_then(Value::as_table)
        .cloned()
        .ok_or(format!("there is no table [{id}]"))?;
    let Some(parent) = own.remove("like") else {
        own.entry("family").or_insert(id.into());
        return Ok(own);
    };
    if depth > table.len() {
        return Err("`like` goes round in a circle".into());
    }
    let mut base = inherit(table, parent.as_str().unwrap_or_default(), depth + 1)?;
    base.retain(|key, _| !["name", "aliases", "fallbacks"].contains(&key));
    if own.contains_key("compile") {
        base.remove("standard");
    }
    if own.contains_key("tool") || own.contains_key("compile") {
        base.remove("flags");
    }
    // The flags of a debug build mean nothing to another compiler.
    if own.contains_key("compile") && own.contains_key("tool") && !own.contains_key("debug") {
        base.remove("debug");
    }
    overlay(&mut base, own);
    Ok(base)
}
