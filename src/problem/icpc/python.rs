//! Tells Python 2 from Python 3, which share an extension in legacy packages.

use std::collections::HashSet;

use crate::engine::Syntax;
use crate::engine::tokens::{Kind, Token, tokens};

/// Functions and modules that Python 3 lacks.
const OLD_NAMES: &str = "raw_input xrange unichr long unicode cmp reduce execfile";
const OLD_MODULES: &str = "Queue StringIO cStringIO cPickle";
const OLD_MEMBERS: &str =
    "maxint iteritems iterkeys itervalues has_key izip imap ifilter xreadlines";
/// A program that uses these asks which Python runs it, so it may mention old names and still suit both.
const VERSION_TESTS: &str = "version_info NameError ImportError AttributeError hasattr";

/// Whether the files of a program can only be Python 2. Where both versions could run it, it is Python 3.
pub fn is_version_2<'a>(files: impl Iterator<Item = &'a str>) -> bool {
    let versions: Vec<u8> = files.filter_map(version).collect();
    versions.contains(&2) && !versions.contains(&3)
}

fn version(source: &str) -> Option<u8> {
    let interpreter = source
        .lines()
        .next()
        .filter(|line| line.starts_with("#!"))
        .unwrap_or_default();
    let names = |version| {
        ["python", "pypy"]
            .iter()
            .any(|it| interpreter.contains(&format!("{it}{version}")))
    };
    if let Some(stated) = [2, 3].into_iter().find(|version| names(*version)) {
        return Some(stated);
    }
    let tokens = tokens(source, Syntax::Python);
    if has_new_syntax(&tokens) {
        return Some(3);
    }
    let has_old_statement = statements(source, &tokens)
        .into_iter()
        .any(is_old_statement);
    (has_old_statement || has_old_token(&tokens) || has_old_name(&tokens)).then_some(2)
}

fn is_among(token: &Token, words: &str) -> bool {
    words.split_whitespace().any(|word| word == token.text)
}

fn has_new_syntax(tokens: &[Token]) -> bool {
    tokens.windows(2).any(|pair| {
        let is_prefix = pair[0].end() == pair[1].start && pair[1].kind == Kind::Text;
        (is_prefix && is_among(&pair[0], "f F rf fr")) || is_among(&pair[0], "-> nonlocal")
    })
}

/// Splits the tokens at each line end, `;` and `:` outside brackets.
fn statements<'a>(source: &str, tokens: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        let ends_line = tokens
            .get(at + 1)
            .is_none_or(|next| source[token.end()..next.start].contains('\n'));
        if depth == 0 && token.text != "\\" && (ends_line || is_among(token, "; :")) {
            found.push(&tokens[start..=at]);
            start = at + 1;
        }
    }
    found
}

fn is_old_statement(statement: &[Token]) -> bool {
    let texts: Vec<&str> = statement.iter().map(|token| token.text).collect();
    match texts[..] {
        ["print", "(", ..] => prints_more_than_its_brackets(&texts),
        ["print" | "exec", next, ..] => !["(", "=", ".", ",", ";", ":", "\\", "if"].contains(&next),
        ["except", _, ",", _, ":"] | ["raise", _, ",", ..] => true,
        _ => false,
    }
}

/// Whether it is like `print (a + b) / 2`, which in Python 3 would divide the result of the call.
fn prints_more_than_its_brackets(statement: &[&str]) -> bool {
    let mut depth = 0;
    let closing = statement.iter().position(|text| {
        depth += i32::from(*text == "(") - i32::from(*text == ")");
        *text == ")" && depth == 0
    });
    let next = closing.and_then(|at| statement.get(at + 1));
    next.is_some_and(|next| ["+", "-", "*", "**", "/", "//", "%", ".", "["].contains(next))
}

fn has_old_token(tokens: &[Token]) -> bool {
    let is_old = |token: &Token| match token.kind {
        Kind::Number => token.text.ends_with('L'),
        Kind::Text => token.text.starts_with('`'),
        _ => false,
    };
    tokens.iter().any(is_old)
        || tokens
            .windows(2)
            .any(|pair| [pair[0].text, pair[1].text] == ["<", ">"])
}

fn has_old_name(tokens: &[Token]) -> bool {
    if tokens.iter().any(|token| is_among(token, VERSION_TESTS)) {
        return false;
    }
    let text_at = |at: Option<usize>| {
        at.and_then(|at| tokens.get(at))
            .map_or("", |token| token.text)
    };
    let imports_all = tokens
        .windows(2)
        .any(|pair| [pair[0].text, pair[1].text] == ["import", "*"]);
    let (mut used, mut defined) = (HashSet::new(), HashSet::new());
    for (at, token) in tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.kind == Kind::Word)
    {
        let (before, after) = (text_at(at.checked_sub(1)), text_at(Some(at + 1)));
        let is_builtin = is_among(token, OLD_NAMES) && before != ".";
        // Of these names, only `reduce` is in a module of Python 3.
        let is_imported = token.text == "reduce" && imports_all;
        if ["def", "class", "as"].contains(&before) || after == "=" || is_imported {
            defined.insert(token.text);
        } else if is_builtin && after != "(" && !is_among(token, "raw_input xrange") {
            // It may be a parameter, a loop's variable or an imported name.
            defined.insert(token.text);
        } else if is_builtin
            || (is_among(token, OLD_MEMBERS) && [".", "import"].contains(&before))
            || (is_among(token, OLD_MODULES) && starts_import(tokens, at))
        {
            used.insert(token.text);
        }
    }
    !used.is_subset(&defined)
}

/// Whether the token at `at` is the module of an import, and not the class in `from queue import Queue`.
fn starts_import(tokens: &[Token], at: usize) -> bool {
    let back = |steps: usize| at.checked_sub(steps).map_or("", |at| tokens[at].text);
    back(1) == "from" || (back(1) == "import" && back(3) != "from" && back(3) != ".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_only_python_2_runs_is_python_2() {
        for source in [
            "print 0",
            "#!/usr/bin/python\nif a: print 'x',",
            "#!/usr/bin/env python2.7\nprint(1 / 2)",
            "print -1",
            "print >>sys.stderr, a",
            "print (a + b) / 2",
            "print(int(raw_input()))",
            "range = xrange",
            "print(sys.maxint)",
            "import Queue",
            "print(reduce(f, a))",
            "print(1L << 70)",
            "print(a <> b)",
            "try: f()\nexcept E, e: pass",
        ] {
            assert!(is_version_2([source].into_iter()), "{source}");
        }
    }

    #[test]
    fn what_python_3_runs_is_python_3() {
        for source in [
            "print(0)",
            "print (0)\n-1",
            "# print 0\ns = '''\nprint 0, xrange(3)\n'''",
            "#!/usr/bin/env python3\nxrange(1)",
            "print = sys.stdout.write",
            "f(\n  print if a else b)",
            "print(1) if a else print(2)",
            "xrange = range\nfor i in xrange(3): print(i)",
            "try: input = raw_input\nexcept NameError: pass",
            "from functools import cache, reduce\nprint(reduce(f, a))",
            "from functools import *\nprint(reduce(f, a))",
            "from queue import Queue\nfrom io import StringIO",
            "def order(a, cmp): return cmp(a, 1e-05)",
            "def unused(): xrange(1)\nprint(f'{a}')",
        ] {
            assert!(!is_version_2([source].into_iter()), "{source}");
        }
    }
}
