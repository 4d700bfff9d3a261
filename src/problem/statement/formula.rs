//! A formula in LaTeX to MathML, which browsers show without a script.

use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

/// The parser recurses, so this also bounds its stack.
const LONGEST: usize = 2000;

/// What statements use and the converter lacks. The old switches of fonts change only the look.
pub const MACROS: [(&str, &str); 24] = [
    ("[", "["),
    ("]", "]"),
    ("N", r"\mathbb{N}"),
    ("R", r"\mathbb{R}"),
    ("Z", r"\mathbb{Z}"),
    ("bf", "{}"),
    ("cdotp", r"\cdot"),
    ("dotsb", r"\cdots"),
    ("dotsc", r"\ldots"),
    ("enspace", r"\;"),
    ("ensuremath", "#1"),
    ("it", "{}"),
    ("lcm", r"\operatorname{lcm}"),
    ("mathbin", "#1"),
    ("mathop", "#1"),
    ("mathrel", "#1"),
    ("mbox", r"\text"),
    ("numprint", "#1"),
    ("rm", "{}"),
    ("textnormal", r"\text"),
    ("textrm", r"\text"),
    ("textsf", r"\text"),
    ("thinspace", r"\,"),
    ("tt", "{}"),
];

static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
    let macros = MACROS.map(|(name, meaning)| (name.into(), meaning.into()));
    let config = MathCoreConfig {
        macros: macros.into(),
        ..MathCoreConfig::default()
    };
    LatexToMathML::new(config).expect("the macros are valid")
});

/// The error says what is not understood.
pub fn mathml(latex: &str, display: MathDisplay) -> Result<String, String> {
    if latex.len() > LONGEST {
        return Err(format!("it is longer than {LONGEST} bytes"));
    }
    let converted = CONVERTER.convert_with_local_counter(latex, display);
    converted.map_err(|cause| cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_macro_gives_what_it_stands_for() {
        for (written, meant) in [
            (r"\textrm{a b} c", r"\text{a b} c"),
            (r"\mbox{if } x", r"\text{if } x"),
            (r"1\thinspace 000", r"1\,000"),
            (r"\[l, r\]", "[l, r]"),
            (r"\lcm(a)", r"\operatorname{lcm}(a)"),
        ] {
            let [written, meant] = [written, meant].map(|it| mathml(it, MathDisplay::Inline));
            assert_eq!(written.unwrap(), meant.unwrap());
        }
    }
}
