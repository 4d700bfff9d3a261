//! Finds the labelled solutions of a spec, and what each must score.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;

use toml::Spanned;

use super::loader::Loader;
use crate::error::{Error, Result};
use crate::problem::label::{LABELS, Labelled, PARTIALLY_ACCEPTED, Rule, ScoreRule, entries};
use crate::problem::spec::{ExpectedScore, Spec};
use crate::problem::verdict::Verdict;
use crate::text;

impl Loader<'_> {
    pub fn submissions(&self, spec: &Spec) -> Result<Vec<Labelled>> {
        let mut submissions = labelled(&self.folder.join("submissions"))?;
        let mut stated = HashSet::new();
        for entry in &spec.submissions {
            let path = self.path(entry.file.get_ref(), &entry.file)?;
            let Some(submission) = submissions.iter_mut().find(|it| it.path == path) else {
                return Err(self.fault(
                    &entry.file,
                    "this is not a labelled submission; name a file or folder in submissions/<label>/",
                ));
            };
            if !stated.insert(path) {
                return Err(self.fault(&entry.file, "this submission has a score already"));
            }
            submission.score = Some(ScoreRule::Within(self.score_range(&entry.score)?));
        }
        Ok(submissions)
    }

    fn score_range(&self, score: &Spanned<ExpectedScore>) -> Result<RangeInclusive<f64>> {
        let ends = match score.get_ref() {
            ExpectedScore::Exactly(score) => &[*score; 2][..],
            ExpectedScore::Between(ends) => ends,
        };
        match *ends {
            [least, most] if 0.0 <= least && least <= most && most.is_finite() => Ok(least..=most),
            _ => Err(self.fault(
                score,
                "write a score of 0 or more, or the least and then the most, such as [20, 40]",
            )),
        }
    }
}

fn labelled(folder: &Path) -> Result<Vec<Labelled>> {
    let mut submissions = Vec::new();
    for group in entries(folder)?.iter().filter(|path| path.is_dir()) {
        let label = group.file_name().unwrap_or_default().to_string_lossy();
        let (rule, score) = demands(&label).ok_or_else(|| {
            let cure = text::nearest(&label, LABELS)
                .map_or_else(|| format!("one of {}", LABELS.join(", ")), str::to_owned);
            Error::usage(format!(
                "{} is not a known label; rename it to {cure}",
                group.display()
            ))
        })?;
        submissions.extend(entries(group)?.into_iter().map(|path| Labelled {
            score: score.clone(),
            ..Labelled::new(&label, path, rule.clone())
        }));
    }
    Ok(submissions)
}

fn demands(label: &str) -> Option<(Rule, Option<ScoreRule>)> {
    if label != PARTIALLY_ACCEPTED {
        return Some((Rule::of_label(label)?, None));
    }
    let any_verdict = Rule {
        permitted: Verdict::OF_A_RUN.to_vec(),
        ..Rule::requiring(&[])
    };
    Some((any_verdict, Some(ScoreRule::Partial)))
}
