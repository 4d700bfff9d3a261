//! What is left of a program without its names, comments and spacing, as a hash.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::engine::Source;
use crate::engine::tokens::{Kind, Syntax, Token, tokens};
use crate::hash::Hasher;

/// Equal for two programs that are the same but for names, comments and spacing.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Likeness {
    pub hash: String,
    /// The length of the program. Short ones are often alike by chance.
    pub tokens: usize,
}

/// Functions that tell two programs apart. Each is also a usual name for a variable, so it counts only in a call.
const LIBRARY: &str = "abs all any bin bool ceil chr dict enumerate filter float floor gcd hex input int len list \
    log lower_bound map max min ord pow print printf puts range reverse reversed round scanf set sort sorted sqrt \
    str sum swap tuple upper_bound zip";

fn keywords(syntax: Syntax) -> &'static str {
    match syntax {
        Syntax::C => {
            "and auto bool break case catch char class const constexpr continue default define delete do double else \
             enum extern false float for goto if inline int int32_t int64_t long namespace new not nullptr operator or \
             private public return short signed size_t sizeof static struct switch template this throw true try typedef \
             typename uint32_t uint64_t union unsigned using void while"
        }
        Syntax::Rust => {
            "as bool break char const continue dyn else enum f32 f64 false fn for i8 i16 i32 i64 i128 if impl in isize \
             let loop match mod move mut pub ref return self Self static str struct trait true type u8 u16 u32 u64 u128 \
             unsafe use usize where while"
        }
        Syntax::Python => {
            "False None True and as assert async await break class continue def del elif else except finally float for \
             from global if import in int is lambda nonlocal not or pass raise return try while with yield"
        }
        Syntax::Java => {
            "Double Integer Long String boolean break byte case catch char class continue default do double else enum \
             extends false final finally float for if implements import instanceof int interface long new null package \
             private protected public return short static super switch this throw throws true try var void while"
        }
        Syntax::JavaScript => {
            "BigInt Number async await break case catch class const continue default delete do else extends false \
             finally for function if import in instanceof let new null of return switch this throw true try typeof \
             undefined var while yield"
        }
    }
}

impl Likeness {
    /// There is none for an executable, or for a source without code.
    pub fn of(source: &Source) -> Option<Self> {
        if source.language.is_packed {
            return None;
        }
        let is_other_code = |name| name != &source.main && !source.data.contains(name);
        let others = source.files.iter().filter(|(name, _)| is_other_code(name));
        let mut texts = vec![source.main_text()];
        texts.extend(others.map(|(_, bytes)| String::from_utf8_lossy(bytes)));
        Self::of_text(&texts.join("\n"), source.language.syntax)
    }

    fn of_text(text: &str, syntax: Option<Syntax>) -> Option<Self> {
        let mut hasher = Hasher::default();
        let tokens = match syntax {
            Some(syntax) => add_code(&mut hasher, text, syntax),
            None => add_words_and_symbols(&mut hasher, text),
        };
        (tokens > 0).then(|| Self {
            hash: hasher.finish().to_hex()[..32].into(),
            tokens,
        })
    }
}

/// Hashes the tokens, with each of the program's own names numbered by its first use. Returns their count.
fn add_code(hasher: &mut Hasher, text: &str, syntax: Syntax) -> usize {
    let mut tokens = tokens(text, syntax);
    let mut depths = HashMap::new();
    if syntax == Syntax::Python {
        (tokens, depths) = python_statements(text, &tokens);
    }
    let own_names = own_names(&tokens, syntax);
    let library: HashSet<&str> = LIBRARY.split_whitespace().collect();
    let mut numbers = HashMap::new();
    for (index, token) in tokens.iter().enumerate() {
        if let Some(depth) = depths.get(&token.start) {
            hasher.add(format!("\nline {depth}"));
        }
        let is_called = tokens.get(index + 1).is_some_and(|next| next.text == "(");
        if own_names.contains(token.text) && !(is_called && library.contains(token.text)) {
            let next = numbers.len();
            let number = numbers.entry(token.text).or_insert(next);
            hasher.add(format!("\nname {number}"));
        } else {
            hasher.add(token.text);
        }
    }
    tokens.len()
}

/// The words that the author could have chosen. One that is only ever a member, like `push`, is a library's.
fn own_names<'a>(tokens: &[Token<'a>], syntax: Syntax) -> HashSet<&'a str> {
    let keywords: HashSet<&str> = keywords(syntax).split_whitespace().collect();
    let is_member = |index: usize| match &tokens[..index] {
        [.., owner, dot] => {
            matches!(dot.text, "." | "::") && !matches!(owner.text, "self" | "this")
        }
        _ => false,
    };
    let words = tokens.iter().enumerate();
    words
        .filter(|(index, token)| token.kind == Kind::Word && !is_member(*index))
        .map(|(_, token)| token.text)
        .filter(|word| !keywords.contains(word))
        .collect()
}

/// The tokens without docstrings, and how many blocks deep each statement is, by the offset at which it starts.
fn python_statements<'a>(
    text: &str,
    tokens: &[Token<'a>],
) -> (Vec<Token<'a>>, HashMap<usize, usize>) {
    let mut open_brackets = 0_usize;
    let continues = |token: &Token, next: &Token| {
        match token.text {
            "(" | "[" | "{" => open_brackets += 1,
            ")" | "]" | "}" => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
        open_brackets > 0 || token.text == "\\" || !text[token.end()..next.start].contains('\n')
    };
    let (mut kept, mut depths, mut indents) = (Vec::new(), HashMap::new(), Vec::new());
    for statement in tokens.chunk_by(continues) {
        if statement.iter().all(|token| token.kind == Kind::Text) {
            continue;
        }
        let start = statement[0].start;
        let indent = start - text[..start].rfind('\n').map_or(0, |end| end + 1);
        indents.truncate(indents.partition_point(|&outer| outer < indent));
        depths.insert(start, indents.len());
        indents.push(indent);
        kept.extend(statement.iter().filter(|token| token.text != "\\"));
    }
    (kept, depths)
}

/// Names and comments cannot be told from code in an unknown syntax, so only the spacing is left out.
fn add_words_and_symbols(hasher: &mut Hasher, text: &str) -> usize {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let pieces = text.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b));
    let mut count = 0;
    for piece in pieces.filter(|piece| !piece.trim_ascii().is_empty()) {
        hasher.add(piece);
        count += 1;
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alike(syntax: Option<Syntax>, one: &str, other: &str) -> bool {
        Likeness::of_text(one, syntax).unwrap() == Likeness::of_text(other, syntax).unwrap()
    }

    #[test]
    fn names_comments_and_spacing_do_not_count() {
        assert!(alike(
            Some(Syntax::C),
            "struct p { int x; }; int f(p a) { int sum = a.x; return sum; }",
            "// mine\nstruct dot{int 값;};\nint go(dot d)\n{\n\tint t=d.값; /* ! */ return t;\n}",
        ));
        assert!(alike(
            Some(Syntax::Python),
            "def f(self, a):\n    self.x = a + 1\n    return (a, 2)\n",
            "def g(self, b):\n\t'''Mine.'''\n\n\tself.y = b + \\\n 1 # one\n\treturn (b,\n2)",
        ));
    }

    #[test]
    fn keywords_literals_library_calls_and_the_use_of_names_count() {
        let code = "int a, b; if (a < 1) v.push(max(a, b), \"x\");";
        for (old, new) in [
            ("int", "long"),
            ("if", "while"),
            ("1", "2"),
            ("\"x\"", "\"y\""),
            ("push", "pop"),
            ("max", "min"),
            ("(a <", "(b <"),
        ] {
            let other = code.replace(old, new);
            assert!(!alike(Some(Syntax::C), code, &other), "{other}");
        }
    }

    #[test]
    fn pythons_blocks_count() {
        let python = Some(Syntax::Python);
        assert!(!alike(python, "if a:\n  b()\n  c()", "if a:\n  b()\nc()"));
        assert!(!alike(python, "a\n(b)", "a(b)"));
    }

    #[test]
    fn only_spacing_is_left_out_of_an_unknown_syntax() {
        assert!(alike(None, "x:=a+1;", "x := a + 1;\n"));
        assert!(!alike(None, "x := a + 1;", "x := b + 1;"));
        assert!(!alike(None, "a b", "ab"));
    }

    #[test]
    fn a_source_without_code_is_like_no_other() {
        assert_eq!(Likeness::of_text("# later\n", Some(Syntax::Python)), None);
    }
}
