//! Says when a failure may come from how the problem was set up, and not from the program.

use super::files;
use super::judged::Judged;
use crate::check::{self, Checker, Comparison};
use crate::engine::{Source, Syntax};
use crate::problem::{Problem, Test, Verdict};
use crate::sources::is_whole_program;

/// Names `--io`, if the program seems to use files that the problem does not have.
pub fn about_files(problem: &Problem, source: &Source, judged: &Judged) -> Option<String> {
    let run = judged.run.as_ref()?;
    let wrote_only_files = run.stdout.size() == 0 && !judged.made_files.is_empty();
    let is_suspect = wrote_only_files || matches!(judged.verdict, Verdict::Wa | Verdict::Re);
    if !is_suspect || problem.io.has_files() || problem.interactor.is_some() {
        return None;
    }
    let stderr = String::from_utf8_lossy(&run.stderr);
    let io = files::guess(&source.main_text(), &judged.made_files, &stderr)?;
    Some(format!(
        "the program seems to use files, but was run on its standard streams; \
         if the statement names files, pass --io {io}"
    ))
}

/// Names `--driver`, if a program that passed no test seems to hold only functions.
pub fn about_driver(problem: &Problem, source: &Source) -> Option<String> {
    let has_harness = problem.harness.has_drivers() || problem.harness.include.is_some();
    let text = source.main_text();
    let defines = match source.language.syntax {
        Some(Syntax::Python | Syntax::JavaScript) => ["def ", "lambda", "function", "=>"]
            .iter()
            .any(|it| text.contains(it)),
        _ => text.contains('{'),
    };
    (!has_harness && defines && !is_whole_program(source)).then(|| {
        "the program seems to hold only functions, and nothing calls them; \
         pass --driver FILE, or for Python --function NAME"
            .into()
    })
}

/// Names `--checker`, if nobody chose the comparison and the output looks like another right answer.
pub fn about_checker(problem: &Problem, test: &Test, judged: &Judged) -> Option<String> {
    let is_default = matches!(problem.checker, Checker::Compare(Comparison::Lines))
        && !problem.checker_stated
        && problem.interactor.is_none()
        && !problem.has_builtin_reference();
    if !is_default || judged.verdict != Verdict::Wa {
        return None;
    }
    let output = &judged.run.as_ref()?.stdout;
    let advice = check::resemblance(&test.answer, output)?.advice();
    Some(match &test.name[..] {
        "" => format!("the output {advice}"),
        name => format!("on test {name}, the output {advice}"),
    })
}
