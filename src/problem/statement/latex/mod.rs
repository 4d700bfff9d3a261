//! The LaTeX of ICPC and Polygon statements to Markdown.
//!
//! It knows the sections, lists, tables, fonts and images that statements commonly use. Any other command
//! stays in the text as it is written, so that nothing goes missing unseen.

mod expand;
mod scan;
mod words;

use self::scan::{Scanner, split_outer};
use super::markup::{block, code};
use crate::sources::Constants;

/// What is nested more deeply is shown as it is written.
const MOST_DEPTH: usize = 32;

pub fn markdown(latex: &str, constants: &Constants) -> String {
    let text = convert(&expand::expanded(latex, constants), 0);
    text.trim().to_owned() + "\n"
}

fn convert(latex: &str, depth: usize) -> String {
    if depth > MOST_DEPTH {
        return code(latex);
    }
    let mut converter = Converter {
        scanner: Scanner { rest: latex },
        text: String::new(),
        depth,
    };
    while !converter.scanner.rest.is_empty() {
        converter.piece();
    }
    converter.text
}

struct Converter<'a> {
    scanner: Scanner<'a>,
    text: String,
    depth: usize,
}

impl Converter<'_> {
    fn piece(&mut self) {
        let ligature = (words::LIGATURES.iter()).find(|(typed, _)| self.scanner.skip(typed));
        if let Some((_, set)) = ligature {
            return self.text.push_str(set);
        }
        match self.scanner.character().unwrap_or_default() {
            '\\' => self.command(),
            '$' if self.scanner.skip("$") => self.formula("$$", "$$"),
            '$' => self.formula("$", "$"),
            '{' => {
                let group = self.scanner.until_outer("}");
                self.text += &convert(group, self.depth + 1);
            }
            space if space.is_ascii_whitespace() => self.space(space),
            other => self.literal(other),
        }
    }

    /// Indentation and single line ends mean nothing in LaTeX, and would in Markdown.
    fn space(&mut self, first: char) {
        let rest = self.scanner.rest.trim_ascii_start();
        let spaces = &self.scanner.rest[..self.scanner.rest.len() - rest.len()];
        self.scanner.rest = rest;
        if usize::from(first == '\n') + spaces.matches('\n').count() > 1 {
            self.paragraph("");
        } else if !self.text.ends_with([' ', '\n']) {
            self.text.push(' ');
        }
    }

    fn literal(&mut self, character: char) {
        let starts_line = self.text.is_empty() || self.text.ends_with('\n');
        match character {
            '\\' | '*' | '_' | '`' | '[' | ']' | '<' | '>' | '#' | '$' | '&' | '~' => {
                self.text.extend(['\\', character]);
            }
            '-' | '+' if starts_line && self.scanner.rest.starts_with(' ') => {
                self.text.extend(['\\', character]);
            }
            _ => self.text.push(character),
        }
    }

    fn paragraph(&mut self, text: &str) {
        for part in [text, ""] {
            self.text.truncate(self.text.trim_ascii_end().len());
            self.text.extend(["\n\n", part]);
        }
    }

    fn formula(&mut self, fence: &str, end: &str) {
        let latex = self.scanner.until_outer(end);
        self.text += &formula(fence, latex);
    }

    /// A part that is set within a line.
    fn inline(&self, latex: &str) -> String {
        one_line(&convert(latex, self.depth + 1))
    }

    fn argument(&mut self) -> String {
        let latex = self.scanner.argument();
        self.inline(latex)
    }

    fn drop_arguments(&mut self, count: usize) {
        self.scanner.skip("*");
        self.scanner.option();
        for _ in 0..count {
            self.scanner.argument();
        }
    }

    fn command(&mut self) {
        match self.scanner.command() {
            "(" => self.formula("$", r"\)"),
            "[" => self.formula("$$", r"\]"),
            "\\" | "newline" => {
                self.drop_arguments(0);
                self.text += "<br>";
            }
            "par" => self.paragraph(""),
            "begin" => self.environment(),
            "problemname" => self.heading("#"),
            "section" => self.heading("##"),
            "subsection" | "subsubsection" | "paragraph" => self.heading("###"),
            "textbf" => self.font("**", "b"),
            "emph" | "textit" | "textsl" => self.font("*", "i"),
            "underline" => self.font("", "u"),
            "sout" => self.font("", "s"),
            "textsuperscript" => self.font("", "sup"),
            "textsubscript" => self.font("", "sub"),
            "texttt" | "t" => self.typewriter(),
            "verb" => {
                let end = self.scanner.character().unwrap_or_default();
                self.text += &code(self.scanner.until(&end.to_string()));
            }
            "url" => self.text += &format!("<{}>", self.scanner.argument()),
            "href" => {
                let address = self.scanner.argument();
                let label = self.argument();
                self.text += &format!("[{label}](<{address}>)");
            }
            "footnote" => {
                let note = self.argument();
                self.text += &format!(" ({note})");
            }
            "caption" => {
                let caption = self.argument();
                self.paragraph(&caption);
            }
            "includegraphics" => self.image(0),
            "illustration" => {
                self.image(1);
                let caption = self.argument();
                self.paragraph(&format!("<small>{caption}</small>"));
            }
            name => self.word(name),
        }
    }

    /// A command of the tables in [`words`], or an unknown one.
    fn word(&mut self, name: &str) {
        if let Some(title) = words::section(name) {
            self.paragraph(&format!("## {title}"));
        } else if let Some(count) = words::arguments_to_drop(name) {
            self.drop_arguments(count);
        } else if let Some(symbol) = words::symbol(name) {
            symbol.chars().for_each(|it| self.literal(it));
        } else if let Some(accent) = words::accent(name) {
            let letter = self.argument();
            self.text += &words::accented(&letter, accent);
        } else {
            let mut written = format!("\\{name}");
            while self.scanner.rest.starts_with('{') {
                written += &format!("{{{}}}", one_line(self.scanner.argument()));
            }
            self.text += &code(&written);
        }
    }

    fn heading(&mut self, level: &str) {
        self.drop_arguments(0);
        let title = self.argument();
        if !title.is_empty() {
            self.paragraph(&format!("{level} {title}"));
        }
    }

    /// Markdown's own `mark` works only next to letters and digits.
    fn font(&mut self, mark: &str, tag: &str) {
        let text = self.argument();
        let is_word =
            text.starts_with(char::is_alphanumeric) && text.ends_with(char::is_alphanumeric);
        self.text += &match is_word && !mark.is_empty() {
            true => format!("{mark}{text}{mark}"),
            false => format!("<{tag}>{text}</{tag}>"),
        };
    }

    /// This is often what a program must print, so dashes and quotes stay as they are typed.
    fn typewriter(&mut self) {
        let latex = self.scanner.argument();
        let (mut scanner, mut typed) = (Scanner { rest: latex }, String::new());
        while let Some(character) = scanner.character() {
            let symbol = (character == '\\').then(|| words::symbol(scanner.command()));
            match (character, symbol.flatten()) {
                (_, Some(symbol)) => typed += symbol,
                ('{' | '}', _) => {}
                ('~', _) => typed.push(' '),
                ('\\' | '$', _) => {
                    return self.text += &format!("<code>{}</code>", self.inline(latex));
                }
                _ => typed.push(character),
            }
        }
        if !typed.is_empty() {
            self.text += &code(&typed.replace('\n', " "));
        }
    }

    fn image(&mut self, arguments_before: usize) {
        self.drop_arguments(arguments_before);
        let file = self.scanner.argument().trim();
        self.paragraph(&format!("![](<{file}>)"));
    }

    fn environment(&mut self) {
        let name = self.scanner.argument();
        let end = format!(r"\end{{{name}}}");
        if matches!(name, "verbatim" | "lstlisting") {
            self.scanner.option();
            let text = self.scanner.until(&end);
            return self.paragraph(&block(text.trim_matches('\n')));
        }
        let whole = self.scanner.until_outer(&end);
        let mut body = Scanner { rest: whole };
        body.option();
        let depth = self.depth + 1;
        let text = match name.trim_end_matches('*') {
            "itemize" | "description" => list("- ", body.rest, depth),
            "enumerate" => list("1. ", body.rest, depth),
            "tabular" => {
                body.argument();
                self.table(body.rest)
            }
            "equation" | "displaymath" => formula("$$", whole),
            "align" | "gather" => formula("$$", &format!(r"\begin{{{name}}}{whole}{end}")),
            // Polygon's title, files and limits. The limits that count are the judge's.
            "problem" => {
                let [title, ..] = [(); 5].map(|()| body.argument());
                format!(
                    "# {}\n\n{}",
                    self.inline(title),
                    convert(body.rest, depth).trim()
                )
            }
            "example" => String::new(),
            "Input" | "Output" | "Interaction" => {
                format!("## {name}\n\n{}", convert(whole, depth).trim())
            }
            name => match words::arguments_of_frame(name) {
                Some(count) => {
                    (0..count).for_each(|_| _ = body.argument());
                    convert(body.rest, depth)
                }
                None => block(&format!(r"\begin{{{name}}}{whole}{end}")),
            },
        };
        self.paragraph(text.trim());
    }

    /// The first row is taken for the head.
    fn table(&self, latex: &str) -> String {
        let cell = |latex| self.inline(latex).replace('|', r"\|");
        let mut rows: Vec<Vec<String>> = (split_outer(latex, r"\\").into_iter())
            .map(|row| split_outer(row, "&").into_iter().map(cell).collect())
            .collect();
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        let width = rows.iter().map(Vec::len).max().unwrap_or_default();
        if let Some(head) = rows.first_mut() {
            head.resize(width, String::new());
            rows.insert(1, vec!["---".into(); width]);
        }
        let lines = rows.iter().map(|row| format!("| {} |", row.join(" | ")));
        lines.collect::<Vec<_>>().join("\n")
    }
}

fn one_line(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

fn formula(fence: &str, latex: &str) -> String {
    match one_line(latex).trim_end_matches('\\') {
        "" => String::new(),
        latex => format!("{fence}{latex}{fence}"),
    }
}

fn list(mark: &str, latex: &str, depth: usize) -> String {
    let mut parts = split_outer(latex, r"\item").into_iter();
    let before = convert(parts.next().unwrap_or_default(), depth);
    let indented = format!("\n{}", " ".repeat(mark.len()));
    let items = parts.map(|item| {
        let mut item = Scanner { rest: item };
        let label = item.option().unwrap_or_default();
        let text = convert(&format!("{label} {}", item.rest), depth);
        format!("{mark}{}\n", text.trim().replace('\n', &indented))
    });
    format!("{before}\n\n{}", items.collect::<String>())
}

#[cfg(test)]
mod tests;
