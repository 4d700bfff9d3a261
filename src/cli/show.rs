//! `hideseek show`

use std::path::PathBuf;

use serde_json::json;

use super::list;
use super::output::Plain;
use crate::blob::Blob;
use crate::engine::Request;
use crate::error::{Exit, Result};
use crate::problem::statement::{self, Statement};
use crate::problem::{Test, locate};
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
    let mut samples = stated_tests(&tools)?;
    samples.retain(|test| test.sample);
    let whole = |blob: &Blob| tools.encoding().decode(&blob.bytes().unwrap_or_default());
    let mut body = list::summary(&problem);
    body["statement"] = json!(statement.filled(&samples)?);
    body["markdown"] = json!(statement.markdown(&samples, str::to_owned)?);
    let shown = |it: &Test| json!({"name": it.name, "input": whole(&it.input), "output": whole(&it.answer)});
    let dialogues = statement::dialogues(&problem)?.into_iter();
    let dialogues = dialogues.map(|(name, text)| json!({"name": name, "dialogue": text}));
    body["samples"] = samples.iter().map(shown).chain(dialogues).collect();
    let short = statement.markdown(&samples, |it| text::visible_lines(it.as_bytes(), 30, 200))?;
    let human = || {
        let limits = list::limits(&problem);
        let page = format!("{} {} · {limits}\n\n{short}", problem.id, problem.title);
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
fn stated_tests(tools: &ProblemTools) -> Result<Vec<Test>> {
    match statement::stated_tests(tools.problem, |name, input| {
        tools.answer_test(name, input).map(Some)
    }) {
        Err(error) if !error.is_interrupt() => {
            let warning = format!("samples without an `output` are shown with none: {error}");
            tools.request.events.warn(warning);
            statement::stated_tests(tools.problem, |_, _| Ok(None))
        }
        samples => samples,
    }
}
