//! The checkers and interactors of DMOJ that have an equivalent here.

use std::path::Path;

use crate::check::{Checker, Comparison, Dialect, LineBreaks, Protocol};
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
            let checker = program(folder, arguments, Dialect::Dmoj, "")?;
            Ok(Checker::Programs(vec![checker]))
        }
        _ => Err(node.fault(unsupported(&format!("the checker `{name}`")))),
    }
}

fn by_line(comparison: Comparison) -> Checker<ProgramFile> {
    Checker::Compare(comparison.with_line_breaks(LineBreaks::SameButForBlankLines))
}

pub fn interactor(folder: &Path, arguments: &Node) -> Result<ProgramFile> {
    Ok(ProgramFile {
        is_unbuffered: arguments.get("unbuffered").map_or(Ok(true), Node::flag)?,
        ..program(folder, arguments, Dialect::DmojInteractor, "unbuffered")?
    })
}

/// `usual` is the dialect of the type `default`, and `own_keys` are those that the caller reads.
fn program(folder: &Path, arguments: &Node, usual: Dialect, own_keys: &str) -> Result<ProgramFile> {
    let dialect = match arguments.get("type").map_or(Ok("default"), Node::text)? {
        "default" => usual,
        "testlib" => Dialect::DmojTestlib,
        kind => {
            let feature = format!("a checker or interactor of type `{kind}`");
            return Err(arguments.fault(unsupported(&feature)));
        }
    };
    let harmless = "feedback time_limit memory_limit compiler_time_limit preprocessing_time";
    arguments.refuse_other_keys(&["files lang type", own_keys, harmless])?;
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
        dialect: Some(dialect),
        ..listed::program(folder, file, Protocol::Testlib)?
    })
}
