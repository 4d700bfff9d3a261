//! `hideseek validate`

use std::path::PathBuf;

use serde_json::json;

use super::output::Plain;
use crate::engine::Request;
use crate::error::{Error, Exit, Result};
use crate::problem::locate;
use crate::suite::ProblemTools;
use crate::text;

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's id or folder
    problem: PathBuf,
    /// The inputs, which must be exact to the byte; - is standard input
    #[arg(default_value = "-", value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Plain,
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Exit> {
    arguments.output.check_paths()?;
    let problem = locate(request, &arguments.problem)?.load(request)?;
    if problem.format.is_none() && problem.validators.is_empty() {
        return Err(Error::usage(format!(
            "{} has no [input] `layout` or `validator` to validate with",
            problem.id
        )));
    }
    let tools = ProblemTools::new(request, &problem);
    let (mut exit, mut results, mut lines) = (Exit::Success, Vec::new(), String::new());
    for file in &arguments.files {
        let name = if file.as_os_str() == "-" {
            "stdin".into()
        } else {
            file.to_string_lossy()
        };
        let (outcome, complaint) = match super::solve::read(file) {
            Ok(bytes) => (Exit::Rejected, tools.complaint(&bytes.into())?),
            Err(error) => (error.exit, Some(error.message)),
        };
        exit = exit.max(if complaint.is_some() {
            outcome
        } else {
            Exit::Success
        });
        lines += &format!(
            "{}: {}\n",
            text::visible(name.as_bytes(), 200),
            complaint.as_deref().unwrap_or("valid")
        );
        results.push(
            json!({"file": name, "valid": complaint.is_none(), "message": complaint.unwrap_or_default()}),
        );
    }
    arguments
        .output
        .emit("validate", &json!({"results": results}), || lines)
        .map(|()| exit)
}
