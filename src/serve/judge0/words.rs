//! Options and arguments. Judge0 pastes them into a shell's line, so quotes and globs work. No shell reads them here.

use globset::GlobBuilder;

use crate::engine::Files;

/// Judge0 takes these out first.
const DROPPED: [char; 7] = ['$', '&', ';', '<', '>', '|', '`'];

/// The words of a line, or `None` if a quote is left open. A glob stands for the `files` that it matches.
pub fn split(line: &str, files: &Files) -> Option<Vec<String>> {
    let line = line.replace(DROPPED, "");
    let expand = |word: String| {
        let is_unquoted = line.split_whitespace().any(|written| written == word);
        let found = match is_unquoted && word.contains(['*', '?', '[']) {
            true => matches(&word, files),
            false => Vec::new(),
        };
        if found.is_empty() { vec![word] } else { found }
    };
    Some(shlex::split(&line)?.into_iter().flat_map(expand).collect())
}

fn matches(pattern: &str, files: &Files) -> Vec<String> {
    let prefix = if pattern.starts_with("./") { "./" } else { "" };
    let Ok(glob) = GlobBuilder::new(pattern).literal_separator(true).build() else {
        return Vec::new();
    };
    let glob = glob.compile_matcher();
    let is_hidden = |name: &&std::path::PathBuf| {
        name.iter()
            .any(|part| part.as_encoded_bytes().starts_with(b"."))
    };
    let names = files.keys().filter(|name| !is_hidden(name));
    let names = names.map(|name| format!("{prefix}{}", name.display()));
    names.filter(|name| glob.is_match(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_globs_work_and_operators_go() {
        let files = ["a.c", ".b.c", "lib/c.c", "lib/d.c"]
            .map(|name| (name.into(), Vec::new()))
            .into();
        let split = |line| split(line, &files).map(|words| words.join(","));
        assert_eq!(split("-DA='1 2' $(x);y").unwrap(), "-DA=1 2,(x)y");
        assert_eq!(
            split("*.c ./lib/?.c *.h").unwrap(),
            "a.c,./lib/c.c,./lib/d.c,*.h"
        );
        assert_eq!(split("2 '*' 3").unwrap(), "2,*,3");
        assert_eq!(split("it's"), None);
    }
}
