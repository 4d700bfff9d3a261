use proptest::prelude::*;

use super::*;

#[track_caller]
fn assert_becomes(latex: &str, expected: &str) {
    let constants = Constants([("most".to_owned(), "5".to_owned())].into());
    assert_eq!(markdown(latex, &constants).trim_end(), expected);
}

#[test]
fn sections_paragraphs_and_fonts() {
    assert_becomes(
        "\\problemname{Caf\\'e}\n  One \\emph{two}\n  ``\\texttt{a_b}''.\n\n\\section*{Input}\n\\textbf{(x)} 1--2",
        "# Café\n\nOne *two* “`a_b`”.\n\n## Input\n\n<b>(x)</b> 1–2",
    );
    assert_becomes(
        "\\begin{problem}{Sum}{stdin}{stdout}{1 second}{1 MB}\nAdd.\n\\InputFile\nn\n\\Examples\n\
         \\begin{example}\\exmpfile{a}{b}\\end{example}\\end{problem}",
        "# Sum\n\nAdd.\n\n## Input\n\nn",
    );
}

#[test]
fn what_is_typed_into_a_program_keeps_its_characters() {
    assert_becomes(r"\texttt{--x\_'a'}", "`--x_'a'`");
    let listing = "\\begin{lstlisting}[language=C]\n a % b--\n\\end{lstlisting}";
    assert_becomes(listing, "```\n a % b--\n```");
}

#[test]
fn formulas_keep_their_text_and_macros_are_expanded_in_them() {
    assert_becomes(
        "\\newcommand{\\ten}{10}\\newcommand\\maxn{\\ten^{\\constant{most}}}$ n_1 \\le\n\\maxn $, \\(a*b\\) \\[ \\tenth \\]",
        r"$n_1 \le 10^{5}$, $a*b$ $$\tenth$$",
    );
}

#[test]
fn comments_never_show() {
    assert_becomes(
        "a % the trick\n\nb 5\\% \\iffalse trick \\fi\\begin{comment}trick\\end{comment}\\verb|%|",
        "a\n\nb 5% `%`",
    );
}

#[test]
fn lists_nest_and_tables_keep_their_cells() {
    assert_becomes(
        r"\begin{itemize}\item a \begin{enumerate}\item b \item c\end{enumerate} \item[x] d\end{itemize}",
        "- a\n  \n  1. b\n  1. c\n- x d",
    );
    assert_becomes(
        r"\begin{tabular}{|l|l|}\hline A & B \\ \hline $|s|$ & x \& y \\ \hline\end{tabular}",
        "| A | B |\n| --- | --- |\n| $\\|s\\|$ | x \\& y |",
    );
}

#[test]
fn what_is_unknown_stays_as_it_is_written() {
    assert_becomes(r"see \ref{a} <b>", r"see `\ref{a}` \<b\>");
    let picture = r"\begin{tikzpicture}\draw (0,0);\end{tikzpicture}";
    assert_becomes(picture, &format!("```\n{picture}\n```"));
}

#[test]
fn nesting_and_expansion_are_bounded() {
    let constants = Constants::default();
    assert!(markdown(&("{".repeat(50_000) + "x"), &constants).contains('x'));
    let doubling = r"\def\a{\a\a}".repeat(100) + r"\a";
    assert!(markdown(&doubling, &constants).len() < 4 << 20);
}

proptest! {
    #[test]
    fn any_text_is_converted(pieces in prop::collection::vec(prop::sample::select(&[
        "\\", "{", "}", "$", "[", "]", "%", "\n", "é", "&", r"\begin", r"\end", "{itemize}", "{tabular}",
        r"\item", r"\def", r"\a", r"\verb", r"\t", "{problem}",
    ][..]), 0..30)) {
        prop_assert!(markdown(&pieces.concat(), &Constants::default()).ends_with('\n'));
    }
}
