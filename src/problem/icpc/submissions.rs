//! The example submissions, and what their folders, comments and `submissions.yaml` expect of them.

use std::path::PathBuf;

use super::super::label::{Labelled, Rule, ScoreRule};
use super::super::model::{Problem, Test};
use super::super::scoring::Scoring;
use super::super::verdict::Verdict::{self, Ac, Ce, Mle, Ole, Re, Tle};
use super::expectations::{Expectations, RTE, WA};
use super::groups;
use super::package::Package;
use super::programs::{self, Program};
use crate::error::Result;

const TAG: &str = "@EXPECTED_RESULTS@:";
/// In these folders DOMjudge pays no heed to [`TAG`].
const STANDARD: [&str; 4] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];

/// A submission to judge, or the reason why it is not.
type Checkable<T> = std::result::Result<T, String>;

struct Labeller<'a> {
    package: &'a Package<'a>,
    expectations: Expectations<'a>,
    /// Whether there is a best score to fall short of.
    has_best_score: bool,
}

pub fn apply(
    package: &Package,
    tests: &[Test],
    scoring: &Scoring,
    problem: &mut Problem,
) -> Result<()> {
    let top = package.folder.join("submissions");
    let has_best_score = !groups::minimises(package)?
        && match scoring {
            Scoring::Legacy(data) => data.is_bounded(),
            Scoring::Modern(secret) => secret.max_score.is_some(),
            _ => false,
        };
    let settings = top.join("submissions.yaml");
    if let Err(error) = package
        .links
        .check(&top)
        .and_then(|()| package.links.check(&settings))
    {
        package.leave_out(&top, &error, problem);
        return Ok(());
    }
    let expectations = Expectations::read(&settings, tests, package.events)?;
    let labeller = Labeller {
        package,
        expectations,
        has_best_score,
    };
    let mut names = Vec::new();
    for stray in programs::unlabelled_in(package, &top)? {
        let reason = "it has no label; move it into a folder such as accepted";
        problem
            .unchecked
            .push((package.shown(&stray), reason.into()));
    }
    for folder in package
        .entries(&top)?
        .into_iter()
        .filter(|path| path.is_dir())
    {
        if let Err(error) = package.links.check(&folder) {
            package.leave_out(&folder, &error, problem);
            continue;
        }
        let label = folder.file_name().unwrap_or_default().to_string_lossy();
        for path in programs::submissions_in(package, &folder)? {
            let shown = package.shown(&path);
            names.push(shown.trim_start_matches("submissions/").to_owned());
            match Program::read(package, &path) {
                Err(error) => package.leave_out(&path, &error, problem),
                Ok(program) => match labeller.label(&label, path, &program)? {
                    Ok(submission) => problem.submissions.push(submission),
                    Err(reason) => problem.unchecked.push((shown, reason)),
                },
            }
        }
    }
    problem
        .unchecked
        .extend(labeller.expectations.review(&names));
    Ok(())
}

impl Labeller<'_> {
    fn label(&self, label: &str, path: PathBuf, program: &Program) -> Result<Checkable<Labelled>> {
        let tagged = if STANDARD.contains(&label) {
            None
        } else {
            program.texts().find_map(tagged_rule)
        };
        let own = match tagged {
            Some(Ok(rule)) => Some(rule),
            Some(Err(reason)) => return Ok(Err(reason)),
            None => folder_rule(label, self.package.legacy),
        };
        let partial = label == "partially_accepted";
        let known = own.is_some() || (partial && self.has_best_score);
        let mut submission = Labelled::new(
            label,
            path,
            own.unwrap_or_else(|| permitting(&Verdict::OF_A_RUN, &[])),
        );
        submission.path.clone_from(&program.path);
        submission.language = program.language(self.package);
        let described = self
            .expectations
            .apply(&mut submission, self.package.legacy)?;
        submission
            .language
            .take_if(|language| is_evident(language, program));
        if partial && self.has_best_score {
            submission.score.get_or_insert(ScoreRule::Partial);
        }
        Ok(match (known || described, partial) {
            (true, _) => Ok(submission),
            (false, true) => Err("the problem has no best score to fall short of".into()),
            (false, false) => Err(format!(
                "`{label}` is not a known label; say what it expects in submissions.yaml"
            )),
        })
    }
}

/// Whether the extensions already say `language`. Naming it would then only pin one standard or
/// interpreter, against the choice of the contest or the user.
fn is_evident(language: &str, program: &Program) -> bool {
    match language {
        "cpp" => program.is_all("cpp cc cxx c++"),
        "c" => program.is_all("c"),
        "python" => program.is_all("py py3") && !program.is_python2(),
        _ => false,
    }
}

fn permitting(permitted: &[Verdict], required: &[Verdict]) -> Rule {
    let among = |verdicts: &[Verdict]| {
        Verdict::OF_A_RUN
            .into_iter()
            .filter(|it| verdicts.contains(it))
            .collect()
    };
    Rule {
        tests: None,
        permitted: among(&[&[Ac], permitted, required].concat()),
        required: among(required),
        message: None,
    }
}

fn folder_rule(label: &str, legacy: bool) -> Option<Rule> {
    Some(match label {
        "wrong_answer" => permitting(&[], WA),
        "time_limit_exceeded" if legacy => permitting(WA, &[Tle]),
        "run_time_error" if legacy => permitting(&Verdict::OF_A_RUN, RTE),
        "run_time_error" => permitting(&[], RTE),
        "brute_force" => permitting(&[], &[RTE, &[Tle]].concat()),
        _ => return Rule::of_label(label),
    })
}

/// DOMjudge's comment lists the verdicts that the submission as a whole may get.
fn tagged_rule(source: &str) -> Option<Checkable<Rule>> {
    let line = source.split_once(TAG)?.1.lines().next()?;
    let mut verdicts = Vec::new();
    let words = line.split(|c: char| !c.is_ascii_alphabetic() && c != '-' && c != '_');
    for word in words
        .map(|word| word.trim_matches('-'))
        .filter(|word| !word.is_empty())
    {
        verdicts.extend_from_slice(match word.to_ascii_uppercase().replace('_', "-").as_str() {
            "CORRECT" | "ACCEPTED" => &[Ac],
            "WRONG-ANSWER" | "NO-OUTPUT" => WA,
            "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[Tle],
            "RUN-ERROR" | "RUN-TIME-ERROR" => &[Re, Mle],
            "OUTPUT-LIMIT" => &[Ole],
            "COMPILER-ERROR" => &[Ce],
            _ => return Some(Err(format!("`{word}` after {TAG} is not a known verdict"))),
        });
    }
    Some(match verdicts[..] {
        [] => return None,
        _ if verdicts.contains(&Ce) => Err("an expected compile error is not checked".into()),
        _ if verdicts.contains(&Ac) => Ok(permitting(&verdicts, &[])),
        _ => Ok(permitting(&[], &verdicts)),
    })
}
