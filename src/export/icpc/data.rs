//! Writes the tests, with the arguments that validators get for them.

use super::folder::Folder;
use super::validators::Validators;
use super::version::Version;
use super::{names, yaml};
use crate::error::Result;
use crate::export::answers::shown_answer;
use crate::export::files::Files;
use crate::problem::Test;
use crate::suite::{ProblemTools, Suite};

pub fn add(
    files: &mut Files,
    tools: &ProblemTools,
    suite: &Suite,
    folders: &[Folder],
    validators: &Validators,
) {
    let version = validators.version;
    for folder in folders {
        // In the legacy format a test has no arguments of its own, so all in a folder have the same.
        let common = match (version, folder.tests.first()) {
            (Version::Modern, _) => validators.settings(folder, &Test::default()),
            (Version::Legacy, Some(&first)) => validators.settings(folder, &suite.tests[first]),
            (Version::Legacy, None) => String::new(),
        };
        let settings = format!("{}{common}", folder.settings);
        // DOMjudge refuses an empty file.
        if !settings.is_empty() {
            files.add_text(
                format!("{}/{}", folder.path, version.group_file()),
                settings,
            );
        }
        for (position, &index) in folder.tests.iter().enumerate() {
            let test = &suite.tests[index];
            let name = names::numbered(position, folder.tests.len(), &test.name);
            let stem = format!("{}/{name}", folder.path);
            let answer = match &*folder.path {
                "data/sample" => shown_answer(tools, test),
                _ => test.answer.clone(),
            };
            files.add(format!("{stem}.in"), test.input.clone());
            files.add(format!("{stem}.ans"), answer);
            for (name, contents) in &test.working_files {
                files.add(format!("{stem}.files/{}", name.display()), contents.clone());
            }
            let mut own = validators.settings(folder, test);
            if own == common {
                own.clear();
            }
            if !test.arguments.is_empty() {
                own += &format!("args: {}\n", yaml::value(&test.arguments[..]));
            }
            if !own.is_empty() && version == Version::Modern {
                files.add_text(format!("{stem}.yaml"), own);
            }
        }
    }
}

pub fn add_dialogues(files: &mut Files, dialogues: &[(String, String)], version: Version) {
    for (position, (name, text)) in dialogues.iter().enumerate() {
        let stem = format!(
            "data/sample/{}",
            names::numbered(position, dialogues.len(), name)
        );
        files.add_text(format!("{stem}.interaction"), text.clone());
        // Each sample has files to download: here, the two sides of the dialogue.
        for (ending, mark) in [("in", '<'), ("ans", '>')]
            .into_iter()
            .filter(|_| version == Version::Modern)
        {
            let side = text
                .split_inclusive('\n')
                .filter_map(|line| line.strip_prefix(mark));
            files.add_text(format!("{stem}.{ending}.download"), side.collect());
        }
    }
}

pub fn add_validator_tests(
    files: &mut Files,
    tools: &ProblemTools,
    version: Version,
) -> Result<()> {
    let all = &tools.problem.validator_tests;
    for (position, found) in all.iter().enumerate() {
        let opened = tools.open_validator_test(found);
        let (test, output) = opened.map_err(|error| error.within(&found.settings.name))?;
        let (_, name) = test.name.split_once('/').unwrap_or_default();
        let stem = format!(
            "{}{}/{}",
            version.validator_tests_prefix(),
            found.validity.folder(),
            names::numbered(position, all.len(), name)
        );
        files.add(format!("{stem}.in"), test.input);
        if let Some(output) = output {
            files.add(format!("{stem}.ans"), test.answer);
            files.add(format!("{stem}.out"), output);
        }
    }
    Ok(())
}
