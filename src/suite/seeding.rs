//! Finds the generators whose output does not follow from their arguments.

use std::thread::sleep;
use std::time::{Duration, SystemTime};

use super::recipe::generator_output;
use super::repeatable::stream;
use super::tools::ProblemTools;
use crate::check::Tool;
use crate::error::{Context, Result, own_result};
use crate::hash::Hash;
use crate::parallel;
use crate::problem::{Generator, Plan};

/// A generator that prints the same for this many seeds ignores them.
const SEEDS: u32 = 16;
/// The clock that `time()` reads may be behind by a tick.
const TICK: Duration = Duration::from_millis(20);

/// One message for each such generator.
pub fn seeding_faults(tools: &ProblemTools, plan: &Plan) -> Result<Vec<String>> {
    let used = plan
        .generators
        .iter()
        .filter(|it| it.count > 0 && tools.can_answer());
    let faults = parallel::map(used, |generator| {
        // One that fails is reported when its tests are made.
        own_result(fault(tools, generator)).map(|found| found.ok().flatten())
    })?;
    Ok(faults.into_iter().flatten().collect())
}

fn fault(tools: &ProblemTools, generator: &Generator) -> Result<Option<String>> {
    let tool = tools.generator(&generator.program)?;
    let output = |turn| output(tools, generator, &tool, turn);
    let (first, since) = (output(0)?, SystemTime::now());
    let find = || {
        // `srand(time(0))` repeats itself within a second.
        let nanos = since
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default()
            .subsec_nanos();
        let next_second = Duration::from_secs(1) - Duration::from_nanos(nanos.into()) + TICK;
        sleep(next_second.saturating_sub(since.elapsed().unwrap_or_default()));
        if output(0)? != first {
            return Ok(Some(
                "prints another input on each run with the same arguments, so its tests cannot be made again; \
                 seed it only from `{seed}` in its `args`",
            ));
        }
        if generator.count == 1 || !generator.arguments.iter().any(|it| it.contains("{seed}")) {
            return Ok(None);
        }
        for turn in 1..SEEDS {
            if output(turn)? != first {
                return Ok(None);
            }
        }
        Ok(Some(
            "prints the same input for every seed; seed it from that argument, or set `count = 1`",
        ))
    };
    let key = (
        "seeding",
        tool.identity(),
        &generator.arguments,
        generator.count,
        first.as_bytes(),
    );
    let (fault, _): (Option<String>, _) = tools
        .request
        .remember(&key, || Ok((find()?.map(String::from), Vec::new())))?;
    Ok(fault.map(|fault| format!("{} {fault}", tool.role)))
}

fn output(tools: &ProblemTools, generator: &Generator, tool: &Tool, turn: u32) -> Result<Hash> {
    let (index, mut rng) = (turn % generator.count + 1, stream(turn.into(), "seeding"));
    let (input, _) = generator_output(tools, generator, tool, index, &mut rng)?;
    input.hash().doing("read an input")
}
