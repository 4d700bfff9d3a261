//! The commands and environments of LaTeX that need only a row in a table.

use unicode_normalization::UnicodeNormalization;

/// Where one spelling begins another, the longer one comes first.
pub const LIGATURES: [(&str, &str); 9] = [
    ("---", "—"),
    ("--", "–"),
    ("``", "“"),
    ("''", "”"),
    ("<<", "«"),
    (">>", "»"),
    ("`", "‘"),
    ("'", "’"),
    ("~", "\u{a0}"),
];

/// Polygon's headings.
pub fn section(command: &str) -> Option<&'static str> {
    Some(match command {
        "InputFile" => "Input",
        "OutputFile" => "Output",
        "Interaction" => "Interaction",
        "Scoring" => "Scoring",
        "Note" | "Notes" => "Notes",
        _ => return None,
    })
}

/// For a command that is only about the look of the page: how many arguments go with it. Any further one is text.
pub fn arguments_to_drop(command: &str) -> Option<usize> {
    Some(match command {
        "noindent" | "indent" | "centering" | "raggedright" | "hline" | "toprule" | "midrule"
        | "bottomrule" | "newpage" | "clearpage" | "pagebreak" | "linebreak" | "smallskip"
        | "medskip" | "bigskip" | "hfill" | "vfill" | "tiny" | "scriptsize" | "footnotesize"
        | "small" | "normalsize" | "large" | "Large" | "bf" | "it" | "em" | "tt" | "rm" | "sf"
        | "bfseries" | "itshape" | "ttfamily" | "text" | "textrm" | "textsf" | "textsc"
        | "textnormal" | "mbox" | "numprint" | "xspace" | "Example" | "Examples" | "nextsample"
        | "remainingsamples" | "-" | "/" | "@" | "!" => 0,
        "label" | "vspace" | "hspace" | "cline" | "textcolor" | "color" => 1,
        "setlength" | "addtolength" => 2,
        _ => return None,
    })
}

/// For an environment that only places its text: how many arguments come before that.
pub fn arguments_of_frame(environment: &str) -> Option<usize> {
    Some(match environment {
        "document" | "center" | "flushleft" | "flushright" | "figure" | "table" | "quote"
        | "quotation" | "samepage" | "small" => 0,
        "minipage" | "subfigure" | "multicols" => 1,
        "wrapfigure" => 2,
        _ => return None,
    })
}

pub fn symbol(command: &str) -> Option<&str> {
    Some(match command {
        "%" | "$" | "&" | "#" | "_" | "{" | "}" => command,
        " " | "\n" | ";" | "quad" | "qquad" => " ",
        "," | "thinspace" => "\u{202f}",
        "ldots" | "dots" => "…",
        "textbackslash" => "\\",
        "textless" => "<",
        "textgreater" => ">",
        "textbar" => "|",
        "textasciitilde" => "~",
        "textasciicircum" => "^",
        "textunderscore" => "_",
        "textemdash" => "—",
        "textendash" => "–",
        "copyright" | "textcopyright" => "©",
        "texttrademark" => "™",
        "ss" => "ß",
        "o" => "ø",
        "O" => "Ø",
        "aa" => "å",
        "ae" => "æ",
        "l" => "ł",
        "LaTeX" | "TeX" => command,
        _ => return None,
    })
}

/// The combining character of a command such as `\"`.
pub fn accent(command: &str) -> Option<char> {
    Some(match command {
        "`" => '\u{300}',
        "'" => '\u{301}',
        "^" => '\u{302}',
        "~" => '\u{303}',
        "=" => '\u{304}',
        "." => '\u{307}',
        "\"" => '\u{308}',
        "H" => '\u{30b}',
        "v" => '\u{30c}',
        "c" => '\u{327}',
        _ => return None,
    })
}

/// An accent on nothing is how LaTeX writes `^` and `~` themselves.
pub fn accented(letter: &str, accent: char) -> String {
    match (letter, accent) {
        ("", '\u{302}') => "^".into(),
        ("", '\u{303}') => r"\~".into(),
        _ => letter.chars().chain([accent]).nfc().collect(),
    }
}
