//! The value of `--shard`: `I/N`, or `auto` for the part that a scheduler's variables name.

use crate::judge::Shard;

/// Looks up a variable of the environment.
type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

pub fn parse(text: &str) -> Result<Shard, String> {
    if text == "auto" {
        return from_scheduler(&|name| std::env::var(name).ok().filter(|it| !it.is_empty()));
    }
    let numbers = text.split_once('/');
    numbers
        .and_then(|(index, count)| Shard::new(index.parse().ok()?, count.parse().ok()?))
        .ok_or_else(|| "write it as I/N with I from 1 to N, such as 2/3, or as auto".into())
}

fn from_scheduler(variables: Variables) -> Result<Shard, String> {
    let all = [
        ("a Slurm array", slurm_array(variables)?),
        ("a Slurm step", slurm_step(variables)?),
        ("a GitLab job", gitlab(variables)?),
        ("a Kubernetes job", kubernetes(variables)?),
    ];
    let found = all
        .into_iter()
        .filter_map(|(name, shard)| Some((name, shard?)));
    let (split, whole): (Vec<_>, Vec<_>) = found.partition(|(_, shard)| shard.count > 1);
    match (&split[..], &whole[..]) {
        ([(_, shard)], _) | ([], [(_, shard), ..]) => Ok(*shard),
        ([], []) => Err(
            "this is no Slurm array or step, parallel GitLab job or indexed Kubernetes job; \
            write the part as I/N"
                .into(),
        ),
        ([(one, _), (other, _), ..], _) => Err(format!(
            "this is a part of both {one} and {other}; write the part as I/N"
        )),
    }
}

fn number(variables: Variables, name: &str) -> Result<usize, String> {
    let text =
        variables(name).ok_or_else(|| format!("{name} is not set; write the part as I/N"))?;
    let number: Result<u32, _> = text.parse();
    number
        .map(|number| number as usize)
        .map_err(|_| format!("{name} is {text:?}, which is no whole number"))
}

/// The part that two variables name, where the first part has the index `first`.
fn part(
    variables: Variables,
    index: &str,
    first: usize,
    count: &str,
) -> Result<Option<Shard>, String> {
    let shard = Shard::new(
        number(variables, index)? + 1 - first,
        number(variables, count)?,
    );
    shard
        .map(Some)
        .ok_or_else(|| format!("{index} is out of the range that {count} gives"))
}

/// An array may start anywhere and have any step, as in `--array=10-40:10`.
fn slurm_array(variables: Variables) -> Result<Option<Shard>, String> {
    if variables("SLURM_ARRAY_TASK_ID").is_none() {
        return Ok(None);
    }
    let task = |name: &str| number(variables, &format!("SLURM_ARRAY_TASK_{name}"));
    let (id, count, first) = (task("ID")?, task("COUNT")?, task("MIN")?);
    let step = task("STEP").unwrap_or(1).max(1);
    let last = first + count.saturating_sub(1) * step;
    let is_even = task("MAX").unwrap_or(last) == last;
    let offset = id
        .checked_sub(first)
        .filter(|offset| is_even && offset % step == 0);
    let shard = offset.and_then(|offset| Shard::new(offset / step + 1, count));
    shard.map(Some).ok_or_else(|| {
        "the tasks of this Slurm array are not evenly spaced; submit it as --array=1-N".into()
    })
}

/// A batch script has `SLURM_PROCID` and `SLURM_NTASKS` too, but runs only once. Only `srun` sets the step's count.
fn slurm_step(variables: Variables) -> Result<Option<Shard>, String> {
    match variables("SLURM_STEP_NUM_TASKS") {
        Some(_) => part(variables, "SLURM_PROCID", 0, "SLURM_STEP_NUM_TASKS"),
        None => Ok(None),
    }
}

fn gitlab(variables: Variables) -> Result<Option<Shard>, String> {
    match variables("CI_NODE_INDEX") {
        Some(_) => part(variables, "CI_NODE_INDEX", 1, "CI_NODE_TOTAL"),
        None => Ok(None),
    }
}

fn kubernetes(variables: Variables) -> Result<Option<Shard>, String> {
    match (
        variables("JOB_COMPLETION_INDEX"),
        variables("JOB_COMPLETIONS"),
    ) {
        (None, _) => Ok(None),
        (Some(_), Some(_)) => part(variables, "JOB_COMPLETION_INDEX", 0, "JOB_COMPLETIONS"),
        (Some(_), None) => Err("Kubernetes does not tell a pod how many parts there are; \
            set JOB_COMPLETIONS in the pod's `env` to the job's `completions`"
            .into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The part, or the error, under variables written as `NAME=VALUE`. `@` stands for `SLURM_ARRAY_TASK_`.
    fn under(variables: &str) -> String {
        let variables = variables.replace('@', "SLURM_ARRAY_TASK_");
        let find = |name: &str| {
            let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
            pairs.find(|pair| pair.0 == name).map(|pair| pair.1.into())
        };
        from_scheduler(&find).map_or_else(|error| error, |it| format!("{}/{}", it.index, it.count))
    }

    #[test]
    fn each_scheduler_names_its_part() {
        for (variables, part) in [
            ("@ID=1 @MIN=1 @MAX=4 @STEP=1 @COUNT=4", "1/4"),
            ("@ID=3 @MIN=0 @MAX=3 @STEP=1 @COUNT=4", "4/4"),
            ("@ID=30 @MIN=10 @MAX=40 @STEP=10 @COUNT=4", "3/4"),
            (
                "@ID=2 @MIN=1 @COUNT=3 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1",
                "2/3",
            ),
            ("SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2", "1/2"),
            ("SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1", "1/1"),
            ("CI_NODE_INDEX=3 CI_NODE_TOTAL=3", "3/3"),
            ("JOB_COMPLETION_INDEX=0 JOB_COMPLETIONS=5", "1/5"),
        ] {
            assert_eq!(under(variables), part, "{variables}");
        }
    }

    #[test]
    fn a_part_is_never_guessed() {
        for (variables, cause) in [
            ("CI_NODE_TOTAL=1", "this is no Slurm array"),
            ("SLURM_PROCID=0 SLURM_NTASKS=4", "this is no Slurm array"),
            ("@ID=2 @MIN=1 @MAX=7 @STEP=1 @COUNT=3", "not evenly spaced"),
            ("@ID=2 @COUNT=3", "SLURM_ARRAY_TASK_MIN is not set"),
            ("CI_NODE_INDEX=0 CI_NODE_TOTAL=3", "out of the range"),
            ("CI_NODE_INDEX=x CI_NODE_TOTAL=3", "no whole number"),
            ("JOB_COMPLETION_INDEX=1", "set JOB_COMPLETIONS"),
            (
                "@ID=1 @MIN=1 @COUNT=2 CI_NODE_INDEX=1 CI_NODE_TOTAL=2",
                "both a Slurm array and a GitLab job",
            ),
        ] {
            assert!(under(variables).contains(cause), "{}", under(variables));
        }
    }
}
