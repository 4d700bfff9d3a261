//! The checkers and interactors of DMOJ that have an equivalent here.

use std::path::Path;

use crate::check::{Checker, Comparison, LineBreaks, Protocol};
use crate::error::Result;
use crate::problem::ProgramFile;
use crate::problem::listed::{self, unsupported};
use crate::problem::yaml::Node;

pub fn checker(folder: &Path, node: Option<&Node>) -> Result<Checker<ProgramFile>> {
    let Some(node) = node else {
        return Ok(by_line(Comparison::TOKENS));
    };
    let name = node.get("name").unwrap_or(node).text()?;
    let arguments = node.get("args");
    let takes = |keys| arguments.map_or(Ok(()), |arguments| arguments.refuse_other_keys(&[keys]));
    let argument = |key| arguments.and_then(|arguments| arguments.get(key));
    match (name, arguments) {
        ("standard", _) => Ok(by_line(Comparison::TOKENS)),
        ("identical", _) => takes("pe_allowed").map(|()| Checker::Compare(Comparison::Exact)),
        ("rstripped", _) => takes("").map(|()| Checker::Compare(Comparison::Lines)),
        ("floats" | "floatsabs" | "floatsrel", _) => {
            takes("precision error_mode")?;
            let digits = argument("precision").map_or(Ok(6), Node::count)?;
            let (absolute, relative) = ("float_absolute_tolerance", "float_relative_tolerance");
            let modes = [
                ("default", "float_tolerance"),
                ("absolute", absolute),
                ("relative", relative),
            ];
            let flag = match (name, argument("error_mode")) {
                ("floatsabs", _) => absolute,
                ("floatsrel", _) => relative,
                (_, Some(mode)) => mode.choice(&modes)?,
                (_, None) => "float_tolerance",
            };
            let flags = ["case_sensitive".into(), flag.into(), format!("1e-{digits}")];
            Comparison::from_icpc_flags(&flags)
                .map(by_line)
                .map_err(|cause| node.fault(cause))
        }
        ("bridged", Some(arguments)) => {
            // A checker of the default type is called like testlib's, and accepts and rejects like it.
            refuse_other_types(arguments, &["default", "testlib"])?;
            Ok(Checker::Programs(vec![program(folder, arguments)?]))
        }
        _ => Err(node.fault(unsupported(&format!("the checker `{name}`")))),
    }
}

fn by_line(comparison: Comparison) -> Checker<ProgramFile> {
    Checker::Compare(comparison.with_line_breaks(LineBreaks::SameButForBlankLines))
}

pub fn interactor(folder: &Path, arguments: &Node) -> Result<ProgramFile> {
    refuse_other_types(arguments, &["testlib"])?;
    program(folder, arguments)
}

fn refuse_other_types(arguments: &Node, known: &[&str]) -> Result<()> {
    match arguments.get("type").map_or(Ok("default"), Node::text)? {
        kind if known.contains(&kind) => Ok(()),
        kind => Err(arguments.fault(unsupported(&format!(
            "a checker or interactor of type `{kind}`"
        )))),
    }
}

fn program(folder: &Path, arguments: &Node) -> Result<ProgramFile> {
    let harmless = "feedback time_limit memory_limit compiler_time_limit preprocessing_time";
    arguments.refuse_other_keys(&["files lang type", harmless])?;
    let mut files = arguments
        .get("files")
        .map(Node::words)
        .transpose()?
        .unwrap_or_default();
    // Headers are found through the source that includes them.
    files.retain(|file| !file.ends_with(".h") && !file.ends_with(".hpp"));
    let [file] = &files[..] else {
        return Err(arguments.fault(unsupported(
            "a checker or interactor that is not one source in `files`",
        )));
    };
    let is_python2 = matches!(
        arguments.get("lang").map(Node::text).transpose()?,
        Some("PY2" | "PYPY")
    );
    let language = is_python2.then(|| "python2".into());
    Ok(ProgramFile {
        language,
        ..listed::program(folder, file, Protocol::Testlib)?
    })
}
