//! `hideseek new`

use std::path::PathBuf;

use super::flags::{command_line, operand};
use super::output;
use crate::error::{Error, Exit, Result};
use crate::problem::{SPEC, edit, embedded, schema};

macro_rules! template {
    ($($name:literal),*) => { [$(($name, include_bytes!(concat!("template/", $name)))),*] };
}

const TEMPLATE: [(&str, &[u8]); 4] = template!(
    "problem.toml",
    "statement.md",
    "submissions/accepted/sum.cpp",
    "submissions/wrong_answer/overflow.cpp"
);

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to make; its name is the problem's id
    dir: PathBuf,
    /// Copy this built-in problem
    #[arg(long, value_name = "ID")]
    from: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut files: Vec<(&str, Vec<u8>)> = match &arguments.from {
        None => TEMPLATE.map(|(name, bytes)| (name, bytes.to_vec())).into(),
        Some(id) if embedded::ids().any(|known| known == id) => {
            let own = |spec| {
                format!(
                    "#:schema ./problem.schema.json\n{}",
                    edit::without_data_folder(spec)
                )
                .into_bytes()
            };
            embedded::files(id)
                .map(|(name, bytes)| {
                    (
                        name,
                        if name == SPEC {
                            own(bytes)
                        } else {
                            bytes.to_vec()
                        },
                    )
                })
                .collect()
        }
        Some(id) => {
            let ids = embedded::ids().collect::<Vec<_>>().join(", ");
            return Err(Error::usage(format!(
                "there is no built-in problem `{id}`; choose from {ids}"
            )));
        }
    };
    files.push(("problem.schema.json", schema().into()));
    let mut paths = files
        .iter()
        .map(|(name, _)| arguments.dir.join(name))
        .chain(arguments.dir.is_file().then(|| arguments.dir.clone()));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::usage(format!(
            "{} exists already; choose another folder",
            taken.display()
        )));
    }
    embedded::write_files(
        files.iter().map(|(name, bytes)| (*name, &bytes[..])),
        &arguments.dir,
    )?;
    let verify = command_line(["verify", &operand(&arguments.dir)]);
    output::print(&format!(
        "Edit {}, then check it: {verify}\n",
        arguments.dir.join(SPEC).display()
    ))
    .map(|()| Exit::Success)
}
