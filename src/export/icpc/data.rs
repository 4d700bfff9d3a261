//! Writes `data/`: the tests, and the arguments that validators get for them.

use super::groups::Folder;
use super::validators::Validators;
use super::{names, yaml};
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
    for folder in folders {
        let common = validators.settings(folder, &Test::default());
        let settings = format!("{}{common}", folder.settings);
        // DOMjudge refuses an empty file.
        if !settings.is_empty() {
            files.add_text(format!("data/{}/test_group.yaml", folder.path), settings);
        }
        for (position, &index) in folder.tests.iter().enumerate() {
            let test = &suite.tests[index];
            let name = names::numbered(position, folder.tests.len(), &test.name);
            let stem = format!("data/{}/{name}", folder.path);
            let answer = match &*folder.path {
                "sample" => shown_answer(tools, test),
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
            if !own.is_empty() {
                files.add_text(format!("{stem}.yaml"), own);
            }
        }
    }
}
