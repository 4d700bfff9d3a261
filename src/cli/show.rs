//! `hideseek show`

use std::path::PathBuf;

use serde_json::json;

use super::list;
use super::output::Plain;
use crate::blob::Blob;
use crate::engine::Request;
use crate::error::{Exit, Result};
use crate::judge::excerpt;
use crate::problem::locate;
use crate::problem::statement::{self, Sample, Statement};
use crate::suite::ProblemTools;
use crate::text;

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's id or folder
    #[arg(default_value = ".")]
    problem: PathBuf,
    #[command(flatten)]
    output: Plain,
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Exit> {
    arguments.output.check_paths()?;
    let problem = locate(request, &arguments.problem)?.load(request)?;
    let tools = ProblemTools::new(request, &problem);
    let statement = Statement::read(&problem, tools.encoding())?;
    let samples = shown_samples(&tools)?;
    let whole = |blob: &Blob| tools.encoding().decode(&blob.bytes().unwrap_or_default());
    let mut body = list::summary(&problem);
    body["statement"] = json!(statement.filled(&samples));
    body["markdown"] = json!(statement.markdown(&samples));
    body["samples"] = samples
        .iter()
        .map(|it| {
            let output = it.answer.as_ref().map(whole).unwrap_or_default();
            json!({"name": it.name, "input": whole(&it.input), "output": output})
        })
        .collect();
    let human = || {
        let short = |blob: &Blob| {
            Blob::from(excerpt(&whole(blob).into_bytes().into(), 30, 200).into_bytes())
        };
        let shorten = |sample: &Sample| Sample {
            arguments: sample.arguments.clone(),
            name: sample.name.clone(),
            input: short(&sample.input),
            answer: sample.answer.as_ref().map(short),
        };
        let page = format!(
            "{} {} · {}\n\n{}",
            problem.id,
            problem.title,
            list::limits(&problem),
            statement.markdown(&samples.iter().map(shorten).collect::<Vec<_>>())
        );
        text::visible_lines(
            page.replace("\r\n", "\n").as_bytes(),
            usize::MAX,
            usize::MAX,
        ) + "\n"
    };
    arguments
        .output
        .emit("show", &body, human)
        .map(|()| Exit::Success)
}

/// A statement is worth reading even where the reference cannot be built, so that is only a warning.
fn shown_samples(tools: &ProblemTools) -> Result<Vec<Sample>> {
    match statement::samples(tools.problem, |name, input| {
        tools.answer_test(name, input).map(Some)
    }) {
        Err(error) if !error.is_interrupt() => {
            let warning = format!("samples without an `output` are shown with none: {error}");
            tools.request.events.warn(warning);
            statement::samples(tools.problem, |_, _| Ok(None))
        }
        samples => samples,
    }
}
