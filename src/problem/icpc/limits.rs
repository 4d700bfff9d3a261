//! A package's limits, from `problem.yaml` and from DOMjudge's own files.

use std::time::Duration;

use super::super::model::{Problem, TimeRule};
use super::package::{INI, Package};
use crate::error::{Error, Result};
use crate::problem::yaml::{self, Node};
use crate::sandbox::Limits;
use crate::text;
use crate::units::{ByteSize, duration_from_seconds, seconds};

const KEYS: &str = "time_limit time_resolution time_multipliers time_multiplier time_safety_margin memory output \
    code compilation_time compilation_memory validation_time validation_memory validation_output \
    validation_passes";

const UNAPPLIED: [&str; 5] = [
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_memory",
    "validation_output",
];

/// Stands in until the time limit is derived.
const PROVISIONAL_TIME: Duration = Duration::from_secs(10);

pub fn apply(package: &Package, problem: &mut Problem) -> Result<()> {
    let limits = package.settings.get("limits");
    limits.map_or(Ok(()), |limits| limits.check_keys(KEYS, package.events))?;
    let get = |key| limits.and_then(|limits| limits.get(key));
    let time = given_time(package, get("time_limit"))?;
    if time.is_none() {
        let multipliers = get("time_multipliers");
        multipliers.map_or(Ok(()), |node| {
            node.check_keys("ac_to_time_limit time_limit_to_tle", package.events)
        })?;
        let factor = multipliers
            .and_then(|node| node.get("ac_to_time_limit"))
            .or(get("time_multiplier"));
        problem.time_rule = Some(TimeRule {
            factor: factor.map_or(Ok(if package.legacy { 5.0 } else { 2.0 }), |node| {
                within(node, 1.0, 1000.0)
            })?,
            step: get("time_resolution").map_or(Ok(Duration::from_secs(1)), duration)?,
        });
    }
    let size = |key, default| {
        let mib = get(key).map_or(Ok(default), |node| within(node, 1.0, 1_048_576.0))?;
        Ok::<_, Error>(ByteSize::kib((mib * 1024.0) as u64))
    };
    problem.limits = Limits::new(
        time.unwrap_or(PROVISIONAL_TIME),
        size("memory", 2048.0)?,
        size("output", 8.0)?,
        1,
    );
    problem.limits.shared_output = !package.legacy;
    for key in UNAPPLIED {
        if let Some(node) = get(key) {
            node.warn(package.events, format!("the limit `{key}` is not applied"));
        }
    }
    problem.judge_time = get("validation_time").map_or(Ok(Duration::from_secs(60)), duration)?;
    Ok(())
}

/// A value from DOMjudge's settings, unless it is missing or empty.
pub fn ini_value(package: &Package, key: &str) -> Result<Option<String>> {
    let text = optional_file(package, INI)?.unwrap_or_default();
    let (_, value) = text
        .lines()
        .filter_map(|line| line.split_once('='))
        .rfind(|(name, _)| name.trim() == key)
        .unwrap_or_default();
    let value = match value.trim().split_at_checked(1) {
        Some((quote @ ("'" | "\""), rest)) => rest.split(quote).next(),
        _ => value.split(';').next().map(str::trim),
    };
    Ok(value.filter(|value| !value.is_empty()).map(String::from))
}

fn optional_file(package: &Package, name: &str) -> Result<Option<String>> {
    let path = package.folder.join(name);
    path.is_file()
        .then(|| text::read(&path, yaml::MOST_BYTES))
        .transpose()
}

fn given_time(package: &Package, own: Option<&Node>) -> Result<Option<Duration>> {
    let mut chosen = own.map(duration).transpose()?;
    for (file, value) in [
        (INI, ini_value(package, "timelimit")?),
        (".timelimit", optional_file(package, ".timelimit")?),
    ] {
        let Some(value) = value else { continue };
        let path = package.folder.join(file);
        let time = value
            .trim()
            .parse()
            .ok()
            .and_then(duration_from_seconds)
            .ok_or_else(|| {
                let value = text::visible(value.trim().as_bytes(), 40);
                Error::usage(format!(
                    "`{value}` is not a time limit; write seconds, like 2 or 0.5"
                ))
                .within(path.display())
            })?;
        let used = *chosen.get_or_insert(time);
        if used != time {
            let (time, used) = (seconds(time), seconds(used));
            package.events.warn(format!(
                "{} says {time}, but the package also says {used}, which is used",
                path.display()
            ));
        }
    }
    Ok(chosen)
}

fn duration(node: &Node) -> Result<Duration> {
    duration_from_seconds(node.number()?)
        .ok_or_else(|| node.fault("this time is out of range; write seconds from 0.001 to 86400"))
}

fn within(node: &Node, least: f64, most: f64) -> Result<f64> {
    let number = node.number()?;
    (least..=most)
        .contains(&number)
        .then_some(number)
        .ok_or_else(|| node.fault(format!("{number} is out of range; write {least} to {most}")))
}
