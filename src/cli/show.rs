//! `hideseek show`

use std::path::PathBuf;

use serde_json::json;

use super::list;
use super::output::Plain;
use crate::blob::Blob;
use crate::error::{Exit, Result};
use crate::judge::excerpt;
use crate::problem::{Tests, locate};
use crate::program::Host;
use crate::report::labelled;
use crate::text;
use crate::units::ByteSize;

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's id or folder
    #[arg(default_value = ".")]
    problem: PathBuf,
    #[command(flatten)]
    output: Plain,
}

pub fn run(arguments: &Arguments, host: &Host) -> Result<Exit> {
    arguments.output.check_paths()?;
    let problem = locate(host, &arguments.problem)?.load(host)?;
    let statement = host
        .encoding
        .or(problem.encoding)
        .read(&problem.folder.join("statement.md"), ByteSize::mib(1))
        .unwrap_or_default();
    let (wording, samples): (&[String], Vec<(&String, Blob, Blob)>) = match &problem.tests {
        Tests::Planned(plan) => {
            let samples = plan.pinned.iter().filter(|case| case.sample);
            (
                &plan.wording,
                samples
                    .map(|it| {
                        (
                            &it.name,
                            it.input.clone().into(),
                            it.output.clone().unwrap_or_default().into(),
                        )
                    })
                    .collect(),
            )
        }
        Tests::Given { tests, .. } => (
            &[],
            tests
                .iter()
                .filter(|it| it.sample)
                .map(|it| (&it.name, it.input.clone(), it.answer.clone()))
                .collect(),
        ),
    };
    let whole = |blob: &Blob| {
        host.encoding
            .or(problem.encoding)
            .decode(&blob.bytes().unwrap_or_default())
    };
    let mut body = list::summary(&problem);
    body["statement"] = json!(statement);
    body["samples"] = samples
        .iter()
        .map(|(name, input, output)| json!({"name": name, "input": whole(input), "output": whole(output)}))
        .collect();
    let human = || {
        let safe = |text: &str| text::visible_lines(text.as_bytes(), usize::MAX, usize::MAX);
        let mut parts = vec![
            safe(&format!(
                "{} {} · {}",
                problem.id,
                problem.title,
                list::limits(&problem)
            )),
            safe(&statement),
        ];
        if !wording.is_empty() {
            parts.push(labelled(
                "format  ",
                &safe(
                    &wording
                        .iter()
                        .map(|text| text.trim())
                        .collect::<Vec<_>>()
                        .join("\n"),
                ),
            ));
        }
        for (name, input, output) in &samples {
            parts.push(format!(
                "{name}\n{}{}",
                labelled(
                    "  input   ",
                    &excerpt(&whole(input).into_bytes().into(), 30, 200)
                ),
                labelled(
                    "  output  ",
                    &excerpt(&whole(output).into_bytes().into(), 30, 200)
                )
            ));
        }
        parts
            .iter()
            .map(|part| part.trim_end())
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("\n\n")
            + "\n"
    };
    arguments
        .output
        .emit("show", &body, human)
        .map(|()| Exit::Success)
}
