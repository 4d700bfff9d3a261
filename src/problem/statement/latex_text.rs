//! Text and formulas for any LaTeX engine, with no package but those of the AMS.

use std::collections::BTreeSet;

use super::formula::MACROS;
use crate::text::visible;

/// Signs that pdfLaTeX cannot read, or that the usual text fonts lack.
const SIGNS: &str = r"≤le ≥ge ≠ne ×times ÷div ±pm ·cdot ⋅cdot ≈approx ≡equiv ∞infty ∑sum Σsum ∏prod √surd ∈in ∉notin
    ⊂subset ⊆subseteq ∪cup ∩cap ∅emptyset ∀forall ∃exists ¬neg ∧wedge ∨vee ⊕oplus →to ←leftarrow ↔leftrightarrow
    ⇒Rightarrow ⇔Leftrightarrow ↑uparrow ↓downarrow ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil …ldots ⋯cdots ⋮vdots ∣mid
    αalpha βbeta γgamma δdelta εvarepsilon θtheta λlambda μmu πpi σsigma τtau φvarphi ωomega ΔDelta ΘTheta ΩOmega";

/// What the page's formulas know and LaTeX does not, beside [`MACROS`].
const COMMANDS: [(&str, &str); 12] = [
    ("argmax", r"\operatorname*{arg\,max}"),
    ("argmin", r"\operatorname*{arg\,min}"),
    ("llbracket", r"[\!["),
    ("rrbracket", r"]\!]"),
    ("RR", r"\mathbb{R}"),
    ("omicron", "o"),
    ("lt", "<"),
    ("gt", ">"),
    ("coloneqq", ":="),
    ("coloneq", ":="),
    ("mathscr", r"\mathcal"),
    ("bm", r"\boldsymbol"),
];

/// The commands of the page's formulas that LaTeX has too, given `amsmath` and `amssymb`.
const KNOWN: &str = include_str!("latex_commands.txt");

/// Environments that would open a display of their own, and those that do the same within one.
const ENVIRONMENTS: [(&str, &str); 4] = [
    ("align", "aligned"),
    ("gather", "gathered"),
    ("equation", "gathered"),
    ("multline", "gathered"),
];

fn sign(c: char) -> Option<&'static str> {
    let mut signs = SIGNS.split_whitespace().filter(|_| !c.is_ascii());
    signs.find_map(|entry| entry.strip_prefix(c))
}

/// Names the characters that lie beyond Latin letters and common punctuation, if there are any.
pub fn lacking_font(latex: &str) -> Option<String> {
    let is_foreign = |c: &char| *c > '\u{17f}' && !"–—‘’“”•€".contains(*c) && sign(*c).is_none();
    let foreign = String::from_iter(BTreeSet::from_iter(latex.chars().filter(is_foreign)));
    let shown = visible(foreign.as_bytes(), 10);
    (!foreign.is_empty()).then(|| {
        format!("a font for the statement's {shown}: the judge's LaTeX template must load one")
    })
}

/// Any text, as itself. Whatever is changed gets a backslash, by which BAPCtools tells that a title has markup.
pub fn escaped(text: &str) -> String {
    let mut latex = String::new();
    for c in text.chars() {
        let command = match c {
            '\\' => "textbackslash",
            '~' => "textasciitilde",
            '^' => "textasciicircum",
            '<' => "textless",
            '>' => "textgreater",
            '|' => "textbar",
            '"' => "textquotedbl",
            '`' => "textasciigrave",
            '\u{a0}' => "nobreakspace",
            _ => "",
        };
        match (c, sign(c)) {
            _ if !command.is_empty() => latex += &format!("\\{command}{{}}"),
            (_, Some(sign)) => latex += &format!("\\ensuremath{{\\{sign}}}"),
            ('−', _) => latex += r"\ensuremath{-}",
            ('#' | '$' | '%' | '&' | '_' | '{' | '}', _) => latex.extend(['\\', c]),
            // Two of these would melt into one sign.
            ('-' | '\'' | ',', _) if latex.ends_with(c) => latex += &format!("\\mbox{{}}{c}"),
            _ if c.is_control() && c != '\n' => latex.push(' '),
            _ => latex.push(c),
        }
    }
    latex
}

/// A formula that the page understands, on one line and in the commands that LaTeX has.
/// The error names a command that it lacks.
pub fn formula(source: &str) -> Result<String, String> {
    let mut rest = source.trim();
    let mut latex = String::new();
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match (c, sign(c)) {
            ('\\', _) => {
                let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
                let one = rest.chars().next().map_or(0, char::len_utf8);
                let name;
                (name, rest) = rest.split_at(letters.max(one));
                latex += &command(name)?;
            }
            ('%', _) => rest = rest.split_once('\n').map_or("", |(_, next)| next),
            (_, Some(sign)) => latex += &format!("\\ensuremath{{\\{sign}}}"),
            ('−', _) => latex.push('-'),
            ('#' | '$', _) => latex.extend(['\\', c]),
            // Two carets spell any character.
            ('^', _) if latex.ends_with('^') => latex += "{}^",
            _ if c.is_whitespace() => latex.push(' '),
            _ => latex.push(c),
        }
    }
    for (outer, inner) in ENVIRONMENTS {
        for written in [format!("{{{outer}}}"), format!("{{{outer}*}}")] {
            latex = latex.replace(&written, &format!("{{{inner}}}"));
        }
    }
    // Only an environment breaks lines.
    Ok(match latex.contains(r"\\") && !latex.contains(r"\begin") {
        true => format!("\\begin{{gathered}}{latex}\\end{{gathered}}"),
        false => latex,
    })
}

fn command(name: &str) -> Result<String, String> {
    let is_word = name.starts_with(char::is_alphabetic);
    Ok(
        match (MACROS.iter().chain(&COMMANDS)).find(|(known, _)| *known == name) {
            // Its argument stays as a group.
            Some((_, "#1")) if name == "numprint" => String::new(),
            Some((_, meaning)) if !["#1", "{}"].contains(meaning) => format!("{meaning} "),
            _ if is_word && !KNOWN.split_whitespace().any(|known| known == name) => {
                return Err(format!("LaTeX has no \\{name} without a further package"));
            }
            _ => format!("\\{}", name.replace('\n', " ")),
        },
    )
}
