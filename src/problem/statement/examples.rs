//! The samples as a solver should see them: what the program reads and writes, and never what only an
//! interactor reads.

use std::path::Path;

use super::file;
use super::markup::{block, code};
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::problem::label::entries;
use crate::problem::model::{Pinned, Problem, Test, Tests};
use crate::text::{self, Encoding};
use crate::units::ByteSize;

/// More of one text than this is no use to a reader.
const LONGEST: ByteSize = ByteSize(64 << 10);
const LARGEST_DIALOGUE: ByteSize = ByteSize::mib(16);

const DIALOGUE: &str = "Your program reads the lines with `<`, and writes those with `>`.";

/// The texts of one sample, each under its label, which is Markdown.
type Example = Vec<(String, Blob)>;

/// Each text as a block under its label. `cut` may shorten it. `folder` holds the statement.
pub fn plain(
    problem: &Problem,
    folder: &Path,
    tests: &[Test],
    encoding: Encoding,
    cut: fn(&str) -> String,
) -> Result<String> {
    let shown = |texts: Vec<(String, String)>| {
        let blocks =
            (texts.iter()).map(|(label, text)| format!("{label}:\n\n{}", block(&cut(text))));
        Vec::from_iter(blocks).join("\n\n")
    };
    markdown(problem, folder, tests, encoding, shown)
}

/// Each sample as a `<div class="sample">`, whose texts stand side by side.
pub fn boxed(
    problem: &Problem,
    folder: &Path,
    tests: &[Test],
    encoding: Encoding,
) -> Result<String> {
    let shown = |texts: Vec<(String, String)>| {
        let boxes = (texts.iter())
            .map(|(label, text)| format!("<div>\n\n{label}\n\n{}\n\n</div>\n\n", block(text)));
        format!(
            "<div class=\"sample\">\n\n{}</div>",
            String::from_iter(boxes)
        )
    };
    markdown(problem, folder, tests, encoding, shown)
}

fn markdown(
    problem: &Problem,
    folder: &Path,
    tests: &[Test],
    encoding: Encoding,
    shown: impl Fn(Vec<(String, String)>) -> String,
) -> Result<String> {
    let mut blocks = Vec::new();
    let mut examples = polygons(problem, folder)?;
    if examples.is_empty() && problem.interactor.is_some() {
        let numbered = (1..).zip(dialogues(problem)?);
        examples.extend(numbered.map(|(number, (_, text))| {
            vec![(format!("Dialogue {number}"), text.into_bytes().into())]
        }));
        blocks.extend((!examples.is_empty()).then(|| DIALOGUE.to_owned()));
    } else if examples.is_empty() {
        let samples = (1..).zip(tests.iter().filter(|test| test.sample));
        let shown = samples.map(|(number, test)| of_test(problem, number, test));
        examples = shown.collect::<Result<_>>()?;
    }
    let decoded = |(mut label, blob): (String, Blob)| {
        let mut head = blob.slice(0, LONGEST.0).reading(&problem.folder)?;
        if blob.size() > LONGEST.0 {
            // Half a character would make the text pass for another encoding.
            head.truncate(head.iter().rposition(u8::is_ascii).unwrap_or_default());
            label += &format!(", the first {LONGEST} of {}", ByteSize(blob.size()));
        }
        Ok((label, encoding.decode(&head)))
    };
    for example in examples {
        blocks.push(shown(
            example.into_iter().map(decoded).collect::<Result<_>>()?,
        ));
    }
    Ok(blocks.join("\n\n"))
}

fn of_test(problem: &Problem, number: usize, test: &Test) -> Result<Example> {
    // An ICPC package may have other files to show than those that it judges with.
    let beside = |extension: &str| {
        let name = format!("data/{}.{extension}", test.name);
        open(problem, Path::new(&name))
    };
    let given = match &problem.tests {
        Tests::Planned(plan) => (plan.pinned.iter().find(|case| case.name == test.name))
            .and_then(|case| case.output.as_deref().map(Blob::from)),
        Tests::Given { .. } => beside("ans.statement")?.or(beside("out")?),
    };
    let input = beside("in.statement")?.unwrap_or_else(|| test.input.clone());
    let mut example = vec![(format!("Input {number}"), input)];
    if !test.arguments.is_empty() {
        let words = shlex::try_join(test.arguments.iter().map(String::as_str));
        let words = words.unwrap_or_default().into_bytes();
        example.push(("Arguments".into(), words.into()));
    }
    for (name, blob) in &test.working_files {
        let label = format!("The file {}", code(&name.to_string_lossy()));
        example.push((label, blob.clone()));
    }
    let output = given.or_else(|| (!test.is_unanswered).then(|| test.answer.clone()));
    example.extend(output.map(|output| (format!("Output {number}"), output)));
    Ok(example)
}

/// Polygon writes out what its statement shows, also for an interactive problem.
fn polygons(problem: &Problem, folder: &Path) -> Result<Vec<Example>> {
    let folder = folder.strip_prefix(&problem.folder).unwrap_or(folder);
    let mut examples = Vec::new();
    for number in (1..).take_while(|_| folder.starts_with("statements")) {
        let [input, output] = ["", ".a"].map(|ending| {
            open(
                problem,
                &folder.join(format!("example.{number:02}{ending}")),
            )
        });
        let Some((input, output)) = input?.zip(output?) else {
            break;
        };
        examples.push(vec![
            (format!("Input {number}"), input),
            (format!("Output {number}"), output),
        ]);
    }
    Ok(examples)
}

/// The name and the dialogue of each sample that has one: in the spec, or in a package's `.interaction` file.
pub fn dialogues(problem: &Problem) -> Result<Vec<(String, String)>> {
    if let Tests::Planned(plan) = &problem.tests {
        let of = |case: &Pinned| Some((case.name.clone(), case.dialogue.clone()?));
        return Ok(plan.pinned.iter().filter_map(of).collect());
    }
    let mut dialogues = Vec::new();
    for path in entries(&problem.folder.join("data/sample"))? {
        if path.extension().is_some_and(|it| it == "interaction") {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let inner = path.strip_prefix(&problem.folder).unwrap_or(&path);
            let text = text::read(&file::inside(&problem.folder, inner)?, LARGEST_DIALOGUE)?;
            dialogues.push((name.into(), text));
        }
    }
    Ok(dialogues)
}

fn open(problem: &Problem, name: &Path) -> Result<Option<Blob>> {
    if !problem.folder.join(name).is_file() {
        return Ok(None);
    }
    let path = file::inside(&problem.folder, name)?;
    Blob::open(&path).reading(&path).map(Some)
}
