//! `hideseek solve`

use std::path::{Path, PathBuf};

use super::output;
use crate::blob::Blob;
use crate::engine::Request;
use crate::error::{Context, Error, Exit, Result};
use crate::problem::{locate, typed_input};
use crate::suite::ProblemTools;
use crate::text;
use crate::units::ByteSize;

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's id or folder
    problem: PathBuf,
    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Exit> {
    let problem = locate(request, &arguments.problem)?.load(request)?;
    if problem.interactor.is_some() {
        return Err(Error::usage(format!(
            "{} is interactive, so an input has no answer to print",
            problem.id
        )));
    }
    let tools = ProblemTools::new(request, &problem);
    let answer = tools.answer(&read_input(&tools, &arguments.file)?)?;
    output::to_stdout(|mut out| answer.write_to(&mut out)).map(|()| Exit::Success)
}

/// A file's bytes; `-` is standard input.
pub fn read(file: &Path) -> Result<Vec<u8>> {
    const LARGEST: ByteSize = ByteSize::mib(1024);
    if file != Path::new("-") {
        return text::read_bytes(file, LARGEST);
    }
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(
        &mut std::io::Read::take(std::io::stdin(), LARGEST.0),
        &mut bytes,
    )
    .reading(file)?;
    Ok(bytes)
}

/// An input that the user typed or saved, tidied and valid.
pub fn read_input(tools: &ProblemTools, file: &Path) -> Result<Blob> {
    let invalid = |cause: String| Error::usage(format!("the input is not valid: {cause}"));
    let typed = typed_input(
        &tools.encoding().decode(&read(file)?),
        tools.problem.format.as_ref(),
    );
    let input = Blob::from(typed.map_err(|violation| invalid(violation.to_string()))?);
    tools
        .validators_complaint(&input)?
        .map_or(Ok(input), |complaint| Err(invalid(complaint)))
}
