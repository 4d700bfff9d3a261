//! Small changes that let a driver use a solution. None of them moves a line.

use std::ops::Range;

use crate::engine::Syntax;
use crate::engine::tokens::{Kind, Token, tokens};

/// A part of a text, and what takes its place.
type Edit = (Range<usize>, String);

/// Applies the edits that `find` gives, in order, for the text's tokens. Bytes that are not UTF-8 stay.
fn edit(text: &mut Vec<u8>, syntax: Syntax, find: impl FnOnce(&[Token]) -> Vec<Edit>) {
    let mut readable = String::new();
    for chunk in text.utf8_chunks() {
        readable += chunk.valid();
        readable.extend(chunk.invalid().iter().map(|_| '_'));
    }
    for (part, new) in find(&tokens(&readable, syntax)).into_iter().rev() {
        text.splice(part, new.into_bytes());
    }
}

fn span(token: &Token) -> Range<usize> {
    token.start..token.end()
}

/// The positions of the tokens outside all braces.
fn outermost(tokens: &[Token]) -> Vec<usize> {
    let mut depth = 0_usize;
    let is_outermost = |&at: &usize| {
        match tokens[at].text {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    };
    (0..tokens.len()).filter(is_outermost).collect()
}

fn is_main(tokens: &[Token], at: usize) -> bool {
    tokens[at].text == "main" && tokens.get(at + 1).is_some_and(|next| next.text == "(")
}

pub fn has_main(text: &[u8], syntax: Syntax) -> bool {
    let text = String::from_utf8_lossy(text);
    let tokens = tokens(&text, syntax);
    (0..tokens.len()).any(|at| is_main(&tokens, at))
}

/// Gives a `main` of C, Rust or Go another name.
pub fn rename_main(text: &mut Vec<u8>, syntax: Syntax, name: &str) {
    edit(text, syntax, |tokens| {
        let outermost = outermost(tokens);
        let mut edits = Vec::new();
        let mut lacks_return = false;
        for at in outermost {
            let before = at.checked_sub(1).map_or("", |before| tokens[before].text);
            let token = &tokens[at];
            if is_main(tokens, at) && before != "::" {
                edits.push((span(token), name.into()));
                lacks_return = before == "int";
            } else if matches!(token.text, ";" | "}")
                && std::mem::take(&mut lacks_return)
                && token.text == "}"
            {
                // Only `main` may leave it out, and a course may make warnings errors.
                edits.push((span(token), "{} return 0; }".into()));
            }
        }
        edits
    });
}

/// Lets a Rust driver call the functions, and use the types, that are not `pub`.
pub fn publish_items(text: &mut Vec<u8>) {
    edit(text, Syntax::Rust, |tokens| {
        let begins_item = |&at: &usize| at == 0 || matches!(tokens[at - 1].text, ";" | "}" | "]");
        let private = outermost(tokens).into_iter().filter(begins_item);
        private
            .filter(|&at| matches!(tokens[at].text, "fn" | "struct" | "enum" | "const"))
            .map(|at| (span(&tokens[at]), format!("pub(crate) {}", tokens[at].text)))
            .collect()
    });
}

/// Whether a script has an `import` statement, which only an ES module may have.
pub fn has_imports(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let tokens = tokens(&text, Syntax::JavaScript);
    let is_import = |&at: &usize| {
        tokens[at].text == "import" && tokens.get(at + 1).is_some_and(|next| next.text != "(")
    };
    outermost(&tokens).iter().any(is_import)
}

/// Makes a script without imports CommonJS, which either kind of driver can load, and exports all that it declares.
pub fn export_declarations(text: &mut Vec<u8>) {
    edit(text, Syntax::JavaScript, |tokens| {
        let without_export = |at: usize| {
            let next = tokens.get(at + 1).filter(|_| tokens[at].text == "export")?;
            let is_declaration = tokens
                .get(at + 2)
                .is_some_and(|it| matches!(it.text, "function" | "class"))
                && tokens.get(at + 3).is_some_and(|it| it.kind == Kind::Word);
            Some(match next.text {
                "default" if is_declaration => (tokens[at].start..next.end(), String::new()),
                "default" => (tokens[at].start..next.end(), "module.exports =".into()),
                _ => (span(&tokens[at]), ";".into()),
            })
        };
        outermost(tokens)
            .into_iter()
            .filter_map(without_export)
            .collect()
    });
    let readable = String::from_utf8_lossy(text).into_owned();
    let tokens = tokens(&readable, Syntax::JavaScript);
    for at in outermost(&tokens) {
        let declares = matches!(
            tokens[at].text,
            "function" | "class" | "const" | "let" | "var"
        );
        let name = tokens.get(at + 1).filter(|it| it.kind == Kind::Word);
        if let Some(name) = name
            .map(|it| it.text)
            .filter(|it| declares && *it != "extends")
        {
            let export = format!(
                "\n;if (typeof module === 'object' && typeof {name} !== 'undefined' && \
                 Object.isExtensible(module.exports) && !Object.hasOwnProperty.call(module.exports, '{name}')) \
                 module.exports.{name} = {name};"
            );
            text.extend(export.bytes());
        }
    }
}

/// Puts a Go source into the package `main`.
pub fn join_package_main(text: &mut Vec<u8>) {
    edit(text, Syntax::C, |tokens| match tokens {
        [first, name, ..] if first.text == "package" => vec![(span(name), "main".into())],
        _ => vec![(0..0, "package main; ".into())],
    });
}

/// Takes a Java source out of its package. Returns whether it was in one.
pub fn leave_package(text: &mut Vec<u8>) -> bool {
    let mut was_in_one = false;
    edit(text, Syntax::Java, |tokens| {
        was_in_one = tokens.first().is_some_and(|it| it.text == "package");
        let end = tokens.iter().position(|it| it.text == ";");
        let statement = end
            .filter(|_| was_in_one)
            .map_or(&[][..], |end| &tokens[..=end]);
        statement
            .iter()
            .map(|it| (span(it), String::new()))
            .collect()
    });
    was_in_one
}

pub fn declares_class(text: &[u8], name: &str) -> bool {
    let text = String::from_utf8_lossy(text);
    let tokens = tokens(&text, Syntax::Java);
    let mut pairs = tokens.windows(2);
    pairs.any(|pair| pair[0].text == "class" && pair[1].text == name)
}

pub fn rename_class(text: &mut Vec<u8>, old: &str, new: &str) {
    edit(text, Syntax::Java, |tokens| {
        let uses = tokens.iter().filter(|token| token.text == old);
        uses.map(|token| (span(token), new.into())).collect()
    });
}

/// Puts lines of the C preprocessor in front.
pub fn prepend(text: &mut Vec<u8>, lines: &str) {
    let start = if text.starts_with("\u{feff}".as_bytes()) {
        3
    } else {
        0
    };
    text.splice(..start, format!("{lines}\n#line 1\n").into_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_real_main_is_renamed_and_other_bytes_stay() {
        let mut text = b"/* \xe9 main() */ int main(); int f() { return a.main(\"main(\"); } int main() { f(); }".to_vec();
        rename_main(&mut text, Syntax::C, "own");
        assert_eq!(
            text,
            b"/* \xe9 main() */ int own(); int f() { return a.main(\"main(\"); } int own() { f(); {} return 0; }"
        );
    }
}
