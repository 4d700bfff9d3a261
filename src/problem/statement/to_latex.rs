//! Markdown to LaTeX that the templates of problemtools and BAPCtools both take.
//!
//! It goes by way of the sanitised HTML, in which every element is closed and written in one way. So what a
//! setter wrote in HTML is treated like Markdown, and the two forms of a statement hold the same things.

use std::sync::{Arc, Mutex};

use math_core::MathDisplay;
use pulldown_cmark::Event;

use super::images::Images;
use super::latex_table::{self, Cell};
use super::latex_text::{escaped, formula};
use super::{formula::mathml, html};

/// The width of the text on the page, in pixels. An image takes the same share of it in LaTeX.
const PAGE_WIDTH: f64 = 720.0;
/// LaTeX nests only this many lists.
const DEEPEST: usize = 4;

pub struct Latex {
    pub text: String,
    /// The files that lie beside it, by name.
    pub images: Vec<(String, Vec<u8>)>,
    /// What it does not show as the page does.
    pub losses: Vec<String>,
}

/// An element that is still open.
#[derive(Default)]
struct Element<'a> {
    name: &'a str,
    attributes: &'a str,
    /// Its contents so far: LaTeX, or the source of a formula or of a block of code.
    body: String,
    /// About how many characters it shows.
    length: usize,
    /// Those of a table or of a part of one. A row holds itself.
    rows: Vec<Vec<Cell>>,
    /// How many items of a list have been closed.
    items: usize,
}

pub fn render(markdown: &str, images: Images) -> Latex {
    let as_element = |latex: &str, display| {
        let attribute = match display {
            MathDisplay::Block => r#" display="block""#,
            MathDisplay::Inline => "",
        };
        let source = latex.replace('&', "&amp;").replace('<', "&lt;");
        Event::InlineHtml(format!("<math{attribute}>{source}</math>").into())
    };
    let images = Arc::new(Mutex::new((images, Vec::new())));
    let shared = Arc::clone(&images);
    let html = html::sanitised(markdown, as_element, move |address| {
        let (images, files) = &mut *shared.lock().expect("no holder panics");
        let Some(image) = images.take(address) else {
            return String::new();
        };
        // LaTeX stumbles over many characters in a file's name.
        let name = format!("image{}.{}", files.len() + 1, image.extension);
        files.push((name.clone(), image.bytes));
        name
    });
    let (images, files) = &mut *images.lock().expect("no holder panics");
    let mut latex = Latex {
        text: String::new(),
        images: std::mem::take(files),
        losses: std::mem::take(&mut images.warnings),
    };
    latex.text = convert(&html, &mut latex);
    latex
}

fn convert(html: &str, whole: &mut Latex) -> String {
    let mut open = vec![Element::default()];
    let mut rest = html;
    while !rest.is_empty() {
        let is_source = open.iter().any(|it| ["pre", "math"].contains(&it.name));
        let (text, after) = rest.split_at(rest.find('<').unwrap_or(rest.len()));
        let parent = open.last_mut().expect("the root is never closed");
        parent.length += text.chars().count();
        match (is_source, parent.name) {
            (true, _) => parent.body += &unescaped(text),
            (_, "table" | "thead" | "tbody" | "tfoot" | "tr" | "ul" | "ol" | "dl") => {}
            _ => parent.body += &escaped(&unescaped(text)),
        }
        let Some((tag, after)) = split_tag(after) else {
            break;
        };
        rest = after;
        let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
        if !name.starts_with('/') {
            open.push(Element {
                name,
                attributes,
                ..Element::default()
            });
        }
        if (name.starts_with('/') || ["br", "hr", "img"].contains(&name)) && open.len() > 1 {
            let closed = open.pop().expect("an element is open");
            close(closed, &mut open, whole);
        }
    }
    let lines = open[0].body.lines().map(str::trim_end);
    let lines = Vec::from_iter(lines);
    let paragraphs = lines.split(|line| line.is_empty());
    let paragraphs = paragraphs
        .filter(|it| !it.is_empty())
        .map(|it| it.join("\n"));
    Vec::from_iter(paragraphs).join("\n\n") + "\n"
}

/// What is between the brackets of the tag that `html` begins with, and what follows it.
fn split_tag(html: &str) -> Option<(&str, &str)> {
    let mut is_quoted = false;
    html.strip_prefix('<')?.split_once(move |c| {
        is_quoted ^= c == '"';
        c == '>' && !is_quoted
    })
}

/// The sanitiser writes no other entities.
fn unescaped(html: &str) -> String {
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&nbsp;", "\u{a0}"),
        ("&amp;", "&"),
    ];
    (entities.iter()).fold(html.into(), |text, (entity, meaning)| {
        text.replace(entity, meaning)
    })
}

impl Element<'_> {
    fn attribute(&self, name: &str) -> Option<String> {
        let mut pieces = self.attributes.split('"');
        std::iter::from_fn(|| pieces.next().zip(pieces.next()))
            .find(|(key, _)| key.trim().strip_suffix('=') == Some(name))
            .map(|(_, value)| unescaped(value))
    }

    fn number(&self, name: &str) -> Option<usize> {
        self.attribute(name)?.parse().ok()
    }
}

/// Adds an element to the one that holds it.
fn close(mut element: Element, open: &mut [Element], whole: &mut Latex) {
    let count = |names: &[&str]| open.iter().filter(|it| names.contains(&it.name)).count();
    let is_source = count(&["pre", "math"]) > 0;
    // These hold a single line.
    let is_cramped = count(&["td", "th", "h1", "h2", "h3", "h4", "h5", "h6"]) > 0;
    let depth = count(&["ul", "ol", "blockquote", "center"]);
    let parent = open.last_mut().expect("the root is never closed");
    parent.length += element.length;
    if is_source {
        parent.body += &element.body;
    } else if let Some(latex) = inline(&element, is_cramped, whole) {
        parent.body += &latex;
    } else if is_cramped {
        parent.body += &within_a_line(&element);
    } else {
        match element.name {
            "td" | "th" => {
                parent.rows.resize(1, Vec::new());
                parent.rows[0].push(cell(&element));
            }
            "tr" | "thead" | "tbody" | "tfoot" => parent.rows.append(&mut element.rows),
            "li" => parent.body += &item(&element, parent, depth),
            _ if depth >= DEEPEST => parent.body += &format!("\n\n{}\n\n", within_a_line(&element)),
            _ => parent.body += &block(&element),
        }
        parent.items += usize::from(element.name == "li");
    }
}

fn cell(element: &Element) -> Cell {
    let line = element.body.trim().replace('\n', " ");
    Cell {
        latex: if element.name == "th" {
            format!("\\textbf{{{line}}}")
        } else {
            line
        },
        length: element.length,
        columns: element.number("colspan").unwrap_or(1),
        rows: element.number("rowspan").unwrap_or(1),
    }
}

fn item(element: &Element, list: &Element, depth: usize) -> String {
    let body = element.body.trim();
    match list.number("start") {
        _ if depth > DEEPEST || !["ul", "ol"].contains(&list.name) => format!("\n\n-- {body}\n\n"),
        Some(start) => format!("\\item[{}.] {body}\n", start.saturating_add(list.items)),
        // The braces keep a bracket from passing for the item's label.
        None => format!("\\item{{}} {body}\n"),
    }
}

fn inline(element: &Element, is_cramped: bool, whole: &mut Latex) -> Option<String> {
    let body = &element.body;
    // No argument of these commands may hold the end of a paragraph.
    let command = |name: &str| format!("\\{name}{{{}}}", body.replace('\n', " "));
    Some(match element.name {
        "b" | "strong" | "mark" => command("textbf"),
        "i" | "em" | "var" => command("emph"),
        "code" | "tt" | "kbd" | "samp" => command("texttt").replace("  ", " ~"),
        "u" | "ins" => command("underline"),
        "sub" => format!("$_{{{}}}$", command("text")),
        "sup" => format!("$^{{{}}}$", command("text")),
        // Only one of the two templates can strike words out.
        "s" | "del" | "strike" => format!("[struck out: {body}]"),
        "br" if is_cramped => " ".into(),
        "br" => "\\mbox{}\\newline{}".into(),
        "a" => match element.attribute("href").map(|it| escaped(&it)) {
            Some(address) if address != *body => format!("{body} (\\texttt{{{address}}})"),
            _ => body.clone(),
        },
        "img" => image(element, whole),
        "math" => math(element, is_cramped, &mut whole.losses),
        _ => return None,
    })
}

fn within_a_line(element: &Element) -> String {
    match element.name {
        "pre" => format!("\\texttt{{{}}}", escaped(&element.body).replace('\n', " ")),
        "table" => latex_table::table(&element.rows) + &element.body,
        _ => format!("{} ", element.body),
    }
}

fn block(element: &Element) -> String {
    let body = element.body.trim();
    let line = body.replace('\n', " ");
    let environment =
        |name: &str, body: &str| format!("\n\n\\begin{{{name}}}\n{body}\n\\end{{{name}}}\n\n");
    match element.name {
        "h1" | "h2" => format!("\n\n\\section*{{{line}}}\n\n"),
        "h3" | "h4" | "h5" | "h6" => format!("\n\n\\subsection*{{{line}}}\n\n"),
        "ul" | "ol" if !body.starts_with("\\item") => format!("\n\n{body}\n\n"),
        "ul" => environment("itemize", body),
        "ol" => environment("enumerate", body),
        "blockquote" => environment("quote", body),
        "center" => environment("center", body),
        "pre" => {
            let line = |line: &str| {
                let spaced = escaped(&line.replace('\t', "    ")).replace("  ", " ~");
                format!("\\mbox{{}}\\texttt{{{spaced}}}")
            };
            environment(
                "flushleft",
                &Vec::from_iter(element.body.lines().map(line)).join("\\\\\n"),
            )
        }
        // Its body is its caption.
        "table" => environment(
            "center",
            &format!("{body}\n\n{}", latex_table::table(&element.rows)),
        ),
        "div"
            if element
                .attribute("class")
                .is_some_and(|it| it == "footnote-definition") =>
        {
            format!("\n\n{line}\n\n")
        }
        "span" | "small" | "abbr" => element.body.clone(),
        _ => format!("\n\n{body}\n\n"),
    }
}

/// An image that could not be read has no name, and has been reported.
fn image(element: &Element, whole: &mut Latex) -> String {
    let name = element.attribute("src").unwrap_or_default();
    let file = whole.images.iter().find(|(other, _)| *other == name);
    let Some(Ok(size)) = file.map(|(_, bytes)| imagesize::blob_size(bytes)) else {
        whole.losses.extend(file.map(|_| {
            format!("the place of {name} in the LaTeX statement, which shows only PNG and JPEG; convert it")
        }));
        return "[An image is not shown]".into();
    };
    let share = element
        .attribute("width")
        .and_then(|stated| match stated.strip_suffix('%') {
            Some(percent) => Some(f64::from(percent.parse::<u32>().ok()?) / 100.0),
            None => {
                Some(f64::from(stated.trim_end_matches("px").parse::<u32>().ok()?) / PAGE_WIDTH)
            }
        });
    let share = share
        .unwrap_or(size.width as f64 / PAGE_WIDTH)
        .clamp(0.01, 0.9);
    format!(
        "\\includegraphics[width={share:.2}\\textwidth,height=0.45\\textheight,keepaspectratio]{{{name}}}"
    )
}

/// Only a formula that the page understands is passed on, so none can hold a command that does anything else.
fn math(element: &Element, is_cramped: bool, losses: &mut Vec<String>) -> String {
    let source = &element.body;
    let is_block = element.attribute("display").is_some_and(|it| it == "block");
    let understood = mathml(source, MathDisplay::Block).and_then(|_| formula(source));
    match understood {
        Ok(latex) if is_block && !is_cramped => format!("\\[{latex}\\]"),
        Ok(latex) if latex.is_empty() => latex,
        Ok(latex) => format!("${latex}$"),
        Err(reason) => {
            losses.push(html::not_understood(source, &reason));
            format!("\\texttt{{{}}}", escaped(&format!("${source}$")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As much of a PNG as says that it is 360 by 10 pixels.
    const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\x68\0\0\0\x0a\x08\x02\0\0\0";

    fn rendered(markdown: &str) -> Latex {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a b.c.png"), PNG).unwrap();
        std::fs::write(folder.path().join("d.svg"), "<svg/>").unwrap();
        render(markdown, Images::new(folder.path(), &[]))
    }

    #[test]
    fn markdown_and_html_become_their_latex_and_text_stays_text() {
        for (markdown, latex) in [
            (
                r"5% of a_b & \x{y} -- ≤",
                r"5\% of a\_b \& \textbackslash{}x\{y\} -\mbox{}- \ensuremath{\le}",
            ),
            (
                "**a *b*** <b>`c`</b>",
                r"\textbf{a \emph{b}} \textbf{\texttt{c}}",
            ),
            (
                "## A\n- [b]",
                "\\section*{A}\n\n\\begin{itemize}\n\\item{} [b]\n\\end{itemize}",
            ),
            (
                "```\n\\end{quote} a\n```",
                "\\begin{flushleft}\n\\mbox{}\\texttt{\\textbackslash{}end\\{quote\\} a}\n\\end{flushleft}",
            ),
            ("3. a", "\\begin{enumerate}\n\\item[3.] a\n\\end{enumerate}"),
            (r"$$a \\ b$$", r"\[\begin{gathered}a \\ b\end{gathered}\]"),
            (r"$a \lt b < \N$", r"$a <  b < \mathbb{N} $"),
            (
                r"$$\begin{align*}a&b\end{align*}$$",
                r"\[\begin{aligned}a&b\end{aligned}\]",
            ),
            (
                "<table><td rowspan=2>a<td><p>b<tr><td>c</table>",
                "\\begin{center}\n\n\\begin{tabular}{|l|l|}\n\\hline\na & b \\\\ \\hline\na & c \\\\ \\hline\n\\end{tabular}\n\\end{center}",
            ),
        ] {
            let rendered = rendered(markdown);
            assert_eq!(
                (rendered.text.trim(), &rendered.losses[..]),
                (latex, &[][..])
            );
        }
    }

    #[test]
    fn long_cells_wrap_and_deep_lists_flatten() {
        let table = format!("| a | b |\n|-|-|\n| 1 | {} |", "word ".repeat(30));
        assert!(rendered(&table).text.contains("|p{0.847\\textwidth}|"));
        let list = rendered(&format!("{}deep", "- ".repeat(6))).text;
        assert_eq!(list.matches("\\begin{itemize}").count(), 4, "{list}");
        assert!(list.contains("-- deep"), "{list}");
    }

    #[test]
    fn a_formula_can_do_nothing_but_be_one() {
        let latex = rendered(r"$\input{x}$ <math>\input{y}</math> $\cancel{z}$");
        assert!(!latex.text.contains(r"\input"), "{}", latex.text);
        assert_eq!(latex.losses.len(), 3);
    }

    #[test]
    fn images_are_carried_and_keep_their_width() {
        let latex =
            rendered("![](<a b.c.png>) <img src='a b.c.png' width=72> ![](d.svg) ![](none.png)");
        let names = Vec::from_iter(latex.images.iter().map(|(name, _)| name));
        assert_eq!(names, ["image1.png", "image2.png", "image3.svg"]);
        for width in ["width=0.50", "width=0.10"] {
            assert!(latex.text.contains(width), "{}", latex.text);
        }
        assert!(
            matches!(&latex.losses[..], [missing, svg] if missing.contains("none.png") && svg.contains("image3.svg"))
        );
    }
}
