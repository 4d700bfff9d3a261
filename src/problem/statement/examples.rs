//! The samples as a solver should see them: what the program reads and writes, and never what only an
//! interactor reads.

use std::path::Path;

use super::file;
use super::markup::{block, code};
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::problem::label::entries;
use crate::problem::model::{Problem, Test, Tests};
use crate::text::Encoding;
use crate::units::ByteSize;

/// More of one text than this is no use to a reader.
const LONGEST: ByteSize = ByteSize(64 << 10);

const DIALOGUE: &str = "Your program reads the lines with `<`, and writes those with `>`.";

/// The texts of one sample, each under its label, which is Markdown.
type Example = Vec<(String, Blob)>;

/// Markdown in which each sample is a `<div class="sample">`. `folder` holds the statement.
pub fn markdown(
    problem: &Problem,
    folder: &Path,
    tests: &[Test],
    encoding: Encoding,
) -> Result<String> {
    let mut blocks = Vec::new();
    let mut examples = polygons(problem, folder)?;
    if examples.is_empty() && problem.interactor.is_some() {
        examples = dialogues(problem)?;
        blocks.extend((!examples.is_empty()).then(|| DIALOGUE.to_owned()));
    } else if examples.is_empty() {
        let samples = (1..).zip(tests.iter().filter(|test| test.sample));
        let shown = samples.map(|(number, test)| of_test(problem, number, test));
        examples = shown.collect::<Result<_>>()?;
    }
    for example in examples {
        blocks.push(r#"<div class="sample">"#.into());
        for (label, blob) in example {
            let mut head = blob.slice(0, LONGEST.0).reading(&problem.folder)?;
            let mut cut = String::new();
            if blob.size() > LONGEST.0 {
                // Half a character would make the text pass for another encoding.
                head.truncate(head.iter().rposition(u8::is_ascii).unwrap_or_default());
                cut = format!(", the first {LONGEST} of {}", ByteSize(blob.size()));
            }
            let text = block(&encoding.decode(&head));
            blocks.push(format!("<div>\n\n{label}{cut}\n\n{text}\n\n</div>"));
        }
        blocks.push("</div>".into());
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
    let output = given.unwrap_or_else(|| test.answer.clone());
    example.push((format!("Output {number}"), output));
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

/// The `.interaction` files of an ICPC package.
fn dialogues(problem: &Problem) -> Result<Vec<Example>> {
    let folder = problem.folder.join("data/sample");
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut examples = Vec::new();
    for path in entries(&folder)? {
        if path.extension().is_some_and(|it| it == "interaction") {
            let name = path.strip_prefix(&problem.folder).unwrap_or(&path);
            let label = format!("Dialogue {}", examples.len() + 1);
            examples.extend(open(problem, name)?.map(|blob| vec![(label, blob)]));
        }
    }
    Ok(examples)
}

fn open(problem: &Problem, name: &Path) -> Result<Option<Blob>> {
    if !problem.folder.join(name).is_file() {
        return Ok(None);
    }
    let path = file::inside(&problem.folder, name)?;
    Blob::open(&path).reading(&path).map(Some)
}
