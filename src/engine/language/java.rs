//! Finds the names that Java insists on: the file's, and that of the class with `main`.

use super::tokens::{Kind, Syntax, tokens};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Names {
    /// The public top-level type, which the file must be named after.
    pub public: Option<String>,
    /// The class to start, with its package.
    pub entry: Option<String>,
}

/// `stem` is the file's name, which a class takes if the file leaves it implicit, as Java 25 allows.
pub fn names(source: &str, stem: &str) -> Names {
    let tokens = tokens(source, Syntax::Java);
    let word = |at: usize| {
        tokens
            .get(at)
            .filter(|token| token.kind == Kind::Word)
            .map(|token| token.text)
    };
    let mut package = String::new();
    let mut public = None;
    let mut mains: Vec<String> = Vec::new();
    // One entry per open brace: the type that it opened, if any.
    let mut open: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "package" if open.is_empty() => {
                package = tokens[at + 1..]
                    .iter()
                    .map(|token| token.text)
                    .take_while(|text| *text != ";")
                    .collect();
                package.push('.');
            }
            "public" => is_public = open.is_empty(),
            "class" | "interface" | "enum" | "record"
                if word(at + 1).is_some() && declared.is_none() =>
            {
                declared = word(at + 1);
                if std::mem::take(&mut is_public) {
                    public = declared.map(str::to_owned);
                }
            }
            "void" if word(at + 1) == Some("main") => {
                if open.is_empty() {
                    return Names {
                        public: None,
                        entry: Some(stem.into()),
                    };
                }
                mains.push(open.iter().flatten().copied().collect::<Vec<_>>().join("$"));
            }
            "{" => open.push(declared.take()),
            "}" => drop(open.pop()),
            ";" => declared = None,
            _ => {}
        }
    }
    let preferred = |name: &&String| Some(*name) == public.as_ref() || *name == "Main";
    let entry = mains
        .iter()
        .find(preferred)
        .or(mains.first())
        .map(|name| format!("{package}{name}"));
    Names { public, entry }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_is_the_class_that_holds_main() {
        let source = "package a.b; // public class No\n class Pair { public int x; Object o = Pair.class; }\n\
                      public final class 풀이 { static class Run { public static void main(String[] a) {} } }";
        assert_eq!(
            names(source, "Main"),
            Names {
                public: Some("풀이".into()),
                entry: Some("a.b.풀이$Run".into())
            }
        );
        assert_eq!(names("class A { void run() {} }", "Main"), Names::default());
    }

    #[test]
    fn a_main_outside_any_class_belongs_to_the_file() {
        let source = "public record Pair(int x) {}\nvoid main() { IO.println(new Pair(1)); }";
        assert_eq!(
            names(source, "Solve"),
            Names {
                public: None,
                entry: Some("Solve".into())
            }
        );
    }
}
