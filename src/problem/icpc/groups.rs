//! Turns the settings of the test folders into a [`Scoring`].

use super::super::scoring::Scoring;
use super::super::scoring::legacy::{self, Grader, Mode};
use super::super::scoring::modern::{self, Aggregation};
use super::cases::Folder;
use super::package::Package;
use crate::error::{Error, Result};
use crate::problem::yaml::Node;

const LEGACY_KEYS: [&str; 5] = [
    "on_reject",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
];
const MODERN_KEYS: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];

/// `own_checker` says whether there is a program that could award scores.
pub fn scoring(package: &Package, data: &Folder, own_checker: bool) -> Result<Scoring> {
    let (old, new) = (data.find(&LEGACY_KEYS), data.find(&MODERN_KEYS));
    if !package.scored {
        if let Some(node) = new.or(data.find(&["accept_score"])) {
            node.warn(
                package.events,
                "scores are ignored, since problem.yaml does not say `type: scoring`",
            );
        }
        check_strict(data)?;
        return Ok(Scoring::PassFail);
    }
    if let Some(node) = data.find(&["scoring"]) {
        return Err(node.fault(
            "the `scoring` map of early drafts is not supported; write `max_score` and `score_aggregation`",
        ));
    }
    let as_legacy = if old.is_some() == new.is_some() {
        package.legacy
    } else {
        old.is_some()
    };
    if let Some(node) = if package.legacy { new } else { old } {
        let rules = if as_legacy { "legacy" } else { "2025-09" };
        node.warn(
            package.events,
            format!(
                "this key is from another version of the format; scores follow the {rules} rules"
            ),
        );
    }
    let (scoring, bounded) = if as_legacy {
        let checker_scores = own_checker && (!package.legacy || package.validation_has("score"));
        let mut grader = Grader {
            accept_score: 1.0,
            checker_scores,
            ..Grader::default()
        };
        if let Some(grading) = grading(package) {
            set_scores(&mut grader, grading)?;
            grader.carries_on = grading
                .get("on_reject")
                .map(Node::text)
                .transpose()?
                .is_some_and(|it| it != "first_error");
        }
        let data = legacy_group(data, grader, true)?;
        let bounded = data.is_bounded();
        (Scoring::Legacy(data), bounded)
    } else {
        let secret = modern_secret(package, data)?;
        let bounded = secret.max_score.is_some();
        (Scoring::Modern(secret), bounded)
    };
    if minimises(package)? {
        package
            .events
            .warn("a lower score is better in this problem, so the maximum shown is not the goal");
    } else if !bounded {
        package
            .events
            .warn("this problem's score has no upper bound, so the maximum shown is not the best possible");
    }
    Ok(scoring)
}

fn grading<'a>(package: &'a Package) -> Option<&'a Node> {
    package
        .settings
        .get("grading")
        .or(package.settings.get("scoring"))
}

pub fn minimises(package: &Package) -> Result<bool> {
    let objective = grading(package).and_then(|grading| grading.get("objective"));
    objective.map_or(Ok(false), |node| {
        node.choice(&[("max", false), ("min", true)])
    })
}

/// A pass-fail problem needs every test accepted, so flags that forgive a failure cannot be honoured.
fn check_strict(folder: &Folder) -> Result<()> {
    if let Some(node) = folder.get("grader_flags") {
        let forgiving = ["always_accept", "accept_if_any_accepted", "ignore_sample"];
        if let Some(flag) = node
            .words()?
            .iter()
            .find(|flag| forgiving.contains(&flag.as_str()))
        {
            return Err(node.fault(format!(
                "`{flag}` is not supported in a pass-fail problem; remove it, or set `type: scoring`"
            )));
        }
    }
    folder.folders.iter().try_for_each(check_strict)
}

fn legacy_group(folder: &Folder, mut grader: Grader, is_root: bool) -> Result<legacy::Group> {
    if let Some(settings) = &folder.settings {
        set_scores(&mut grader, settings)?;
    }
    if let Some(node) = folder.get("on_reject") {
        grader.carries_on = node.choice(&[("break", false), ("continue", true)])?;
    }
    if let Some(node) = folder.get("grader_flags") {
        set_flags(&mut grader, node)?;
    }
    grader.ignore_sample &= is_root;
    let groups = folder
        .folders
        .iter()
        .map(|inner| legacy_group(inner, grader, false))
        .collect::<Result<_>>()?;
    Ok(legacy::Group {
        name: folder.name.clone(),
        tests: folder.tests.clone(),
        groups,
        grader,
    })
}

fn set_scores(grader: &mut Grader, settings: &Node) -> Result<()> {
    grader.accept_score = settings
        .get("accept_score")
        .map_or(Ok(grader.accept_score), Node::number)?;
    grader.reject_score = settings
        .get("reject_score")
        .map_or(Ok(grader.reject_score), Node::number)?;
    if let Some(range) = settings.get("range") {
        let ends: Option<Vec<f64>> = range
            .words()?
            .iter()
            .map(|word| word.parse().ok())
            .collect();
        grader.ceiling = match ends.as_deref() {
            Some(&[least, most]) if least <= most => most.is_finite().then_some(most),
            _ => {
                return Err(
                    range.fault("write `range` as the least and the greatest score, like `0 100`")
                );
            }
        };
    }
    Ok(())
}

fn set_flags(grader: &mut Grader, flags: &Node) -> Result<()> {
    *grader = Grader {
        mode: Mode::Sum,
        always_accept: false,
        accept_if_any_accepted: false,
        ignore_sample: false,
        ..*grader
    };
    for flag in flags.words()? {
        match flag.as_str() {
            "sum" => grader.mode = Mode::Sum,
            "avg" => grader.mode = Mode::Avg,
            "min" => grader.mode = Mode::Min,
            "max" => grader.mode = Mode::Max,
            "worst_error" | "first_error" | "no_errors" => grader.always_accept = false,
            "always_accept" => grader.always_accept = true,
            "accept_if_any_accepted" => grader.accept_if_any_accepted = true,
            "ignore_sample" => grader.ignore_sample = true,
            _ => {
                return Err(flags.fault(format!(
                    "the default grader has no flag `{flag}`; correct or remove it"
                )));
            }
        }
    }
    Ok(())
}

fn modern_secret(package: &Package, data: &Folder) -> Result<modern::Group> {
    let fault = |message: &str| Error::usage(message).within(package.folder.display());
    let named = |name: &str| data.folders.iter().find(|folder| folder.name == name);
    let folder =
        named("secret").ok_or_else(|| fault("samples earn no score; put tests in data/secret"))?;
    let sample = modern::Group {
        name: "sample".into(),
        tests: 0..folder.tests.start,
        groups: Vec::new(),
        aggregation: Aggregation::PassFail,
        max_score: Some(0.0),
        requires: Vec::new(),
    };
    let mut earlier = vec![sample];
    let mut secret = modern_group(folder, Aggregation::Sum, Some(100.0), &earlier)?;
    for inner in &folder.folders {
        if let Some(node) = inner
            .folders
            .iter()
            .find_map(|deeper| deeper.find(&MODERN_KEYS))
        {
            return Err(
                node.fault("groups within groups are not supported; move this one to data/secret")
            );
        }
        if inner.settings.is_some() {
            earlier.push(modern_group(inner, Aggregation::PassFail, None, &earlier)?);
        }
    }
    secret.groups = earlier.split_off(1);
    let grouped: usize = secret.groups.iter().map(|group| group.tests.len()).sum();
    if grouped != 0 && grouped != secret.tests.len() {
        return Err(fault(
            "data/secret has groups and tests outside them; put each test in a folder with a test_group.yaml",
        ));
    }
    Ok(secret)
}

fn modern_group(
    folder: &Folder,
    usual: Aggregation,
    usual_max: Option<f64>,
    earlier: &[modern::Group],
) -> Result<modern::Group> {
    let aggregations = [
        ("pass-fail", Aggregation::PassFail),
        ("sum", Aggregation::Sum),
        ("min", Aggregation::Min),
    ];
    let aggregation = folder
        .get("score_aggregation")
        .map_or(Ok(usual), |node| node.choice(&aggregations))?;
    let max_score = match folder.get("max_score") {
        None => usual_max,
        Some(node) if node.text()? == "unbounded" => None,
        Some(node) if node.number()? < 0.0 => {
            return Err(node.fault("`max_score` is negative; write 0 or more"));
        }
        Some(node) => Some(node.number()?),
    };
    if let (Aggregation::PassFail, None, Some(settings)) =
        (aggregation, max_score, &folder.settings)
    {
        return Err(settings.fault("a pass-fail group needs its points; add `max_score`"));
    }
    let mut requires = Vec::new();
    if let Some(node) = folder.get("require_pass") {
        for name in node.words()? {
            let required = earlier
                .iter()
                .find(|group| group.name == name && group.aggregation == Aggregation::PassFail);
            let required = required.ok_or_else(|| {
                node.fault(format!(
                    "`{name}` is not an earlier pass-fail group; name one, like sample or secret/group1"
                ))
            })?;
            requires.extend(required.requires.iter().chain([&required.tests]).cloned());
        }
    }
    requires.sort_by_key(|tests| (tests.start, tests.end));
    requires.dedup();
    let (name, tests) = (folder.name.clone(), folder.tests.clone());
    Ok(modern::Group {
        name,
        tests,
        groups: Vec::new(),
        aggregation,
        max_score,
        requires,
    })
}
