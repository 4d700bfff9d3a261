//! Notices a program that uses other files or streams than the problem does.

use std::path::Path;

use crate::engine::{Io, Outcome};
use crate::text;

/// How contests name an input file and its output file: the part that differs between the two.
const PAIRS: [(&str, &str); 6] = [
    (".in", ".out"),
    (".inp", ".out"),
    (".IN", ".OUT"),
    (".INP", ".OUT"),
    ("input.txt", "output.txt"),
    ("INPUT.TXT", "OUTPUT.TXT"),
];
/// Words by which a source shows that it reads its standard input.
const READS_STDIN: [&str; 6] = ["scanf", "cin", "stdin", "input(", "System.in", "getchar"];

/// Why there is nothing to judge, if the program had to write a file and did not.
pub fn missing_output(io: &Io, outcome: &Outcome) -> Option<String> {
    let wanted = io.output().filter(|_| !io.allows_streams())?;
    if outcome.made_files.iter().any(|name| name == wanted) {
        return None;
    }
    let instead = match outcome.made_files.first() {
        Some(other) => format!(", but {}", text::visible(other.as_bytes(), 60)),
        None if outcome.run.stdout.size() > 0 => ", and its standard output is not judged".into(),
        None => String::new(),
    };
    Some(format!("did not write the file {wanted}{instead}"))
}

/// The files that a failed program seems to use, going by its source, the files that it made and its stderr.
pub fn guess(source: &str, made_files: &[String], stderr: &str) -> Option<Io> {
    let code = unconditional_code(source);
    // A name has to come from the source, so that a program cannot spell out a hidden test in it.
    let is_from_source = |name: &&str| {
        let stem = Path::new(name).file_stem().and_then(|stem| stem.to_str());
        let is_usual = is_input(name) || is_output(name);
        let is_written =
            source.contains(name) || (is_usual && stem.is_some_and(|it| source.contains(it)));
        is_written && Io::new(name, "stdout").is_ok()
    };
    let named: Vec<&str> = stderr
        .split(|c: char| c.is_whitespace() || "\"'():,".contains(c))
        .filter(|word| is_input(word) || is_output(word))
        .chain(
            code.split(['"', '\''])
                .filter(|part| is_input(part) || is_output(part)),
        )
        .filter(is_from_source)
        .collect();
    let made = || made_files.iter().map(String::as_str).filter(is_from_source);
    let input = named.iter().copied().find(|name| is_input(name));
    let output = made()
        .find(|name| is_output(name))
        .or_else(|| named.iter().copied().find(|name| is_output(name)))
        .or_else(|| made().next());

    // A name may be put together while the program runs, as in `name + ".out"`.
    let has_ending = |ending: &str| {
        ["\"", "'"]
            .iter()
            .any(|quote| code.contains(&format!("{ending}{quote}")))
    };
    let (input, output) = match (input, output) {
        (None, None) => return None,
        (Some(input), Some(output)) => (input.to_owned(), output.to_owned()),
        (Some(input), None) => {
            let partner = PAIRS.iter().find_map(|(from, to)| {
                let stem = input.strip_suffix(from).filter(|_| has_ending(to))?;
                Some(format!("{stem}{to}"))
            });
            (input.to_owned(), partner.unwrap_or("stdout".into()))
        }
        (None, Some(output)) => {
            let partners = PAIRS
                .iter()
                .filter_map(|(to, from)| Some((output.strip_suffix(from)?, *to)));
            let reads_stdin = READS_STDIN.iter().any(|word| code.contains(word));
            let partner = (partners.clone().find(|(_, ending)| has_ending(ending)))
                .or_else(|| partners.clone().find(|_| !reads_stdin))
                .map(|(stem, ending)| format!("{stem}{ending}"));
            (partner.unwrap_or("stdin".into()), output.to_owned())
        }
    };
    Io::new(&input, &output).ok()
}

fn is_input(name: &str) -> bool {
    name == "in.txt"
        || PAIRS.iter().any(|(ending, _)| name.ends_with(ending)) && name != "System.in"
}

fn is_output(name: &str) -> bool {
    name == "out.txt"
        || PAIRS.iter().any(|(_, ending)| name.ends_with(ending)) && name != "System.out"
}

/// The source without comment lines and `#if` blocks, where many open files only on their own machine.
fn unconditional_code(source: &str) -> String {
    let (mut code, mut depth) = (String::new(), 0usize);
    for line in source.lines().map(str::trim_start) {
        if line.starts_with("#if") {
            depth += 1;
        } else if line.starts_with("#endif") {
            depth = depth.saturating_sub(1);
        } else if depth == 0 && !line.starts_with("//") && !line.starts_with("# ") {
            code.extend([line, "\n"]);
        }
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_come_from_the_source_the_folder_and_the_error() {
        let built = r#"name = "cow"; open(name + ".in"); open(name + ".out", "w")"#;
        let local =
            "#ifndef ONLINE_JUDGE\nfreopen(\"a.in\", \"r\", stdin);\n#endif\n// fopen(\"b.in\")";
        for (source, made, stderr, expected) in [
            (
                r#"ifstream a("x.in"); ofstream b("y.out");"#,
                "",
                "",
                Some("x.in:y.out"),
            ),
            (r#"open("input.txt")"#, "", "", Some("input.txt:stdout")),
            (
                r#"scanf("%d"); fopen("sum.out", "w")"#,
                "sum.out",
                "",
                Some("stdin:sum.out"),
            ),
            (built, "cow.out", "", Some("cow.in:cow.out")),
            (
                built,
                "",
                "No such file or directory: 'cow.in'",
                Some("cow.in:cow.out"),
            ),
            (built, "hidden-test-17.out", "", None),
            (local, "", "", None),
            (
                "new Scanner(System.in); System.out.println(1);",
                "",
                "",
                None,
            ),
        ] {
            let made = Vec::from_iter((!made.is_empty()).then(|| made.to_owned()));
            let guessed = guess(source, &made, stderr).map(|io| io.to_string());
            assert_eq!(guessed.as_deref(), expected, "{source}");
        }
    }
}
