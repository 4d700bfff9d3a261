//! Runs a program against an interactor.

use super::decision::{Case, Decision};
use super::tool::Tool;
use crate::blob::Blob;
use crate::engine::{Interactor, Job, Outcome, Request};
use crate::error::Result;
use crate::sandbox::Stop;

/// The file that a testlib interactor writes for the checker.
const RECORD: &str = "output";

pub struct Interaction {
    /// The program's, which holds the interactor's.
    pub outcome: Outcome,
    /// An error if the interactor failed.
    pub decision: Result<Decision>,
    /// The interactor ended on what the program had said, so nothing that the program did later matters.
    pub decided_first: bool,
    /// The interactor ran into one of its limits.
    pub interactor_stopped: bool,
    /// What a testlib interactor wrote for the checker.
    pub record: Blob,
}

/// The program waits while the interactor starts and thinks, so it gets more real time than `job` says;
/// and all of the interactor's time, if that turns out to have been the slow one.
pub fn interact(
    request: &Request,
    interactor: &Tool,
    case: &Case,
    job: &Job,
    is_tapped: bool,
) -> Result<Interaction> {
    let usual_wall = job.limits.wall;
    let attempt = |wall| {
        let mut job = job.clone();
        job.limits.wall = wall;
        converse(request, interactor, case, job, is_tapped)
    };
    let first = attempt(usual_wall * 2)?;
    let kept_it_waiting = first
        .outcome
        .interactor
        .iter()
        .any(|ended| ended.outcome.run.cpu > usual_wall / 2);
    if first.outcome.run.stop == Some(Stop::Wall) && kept_it_waiting && first.decision.is_ok() {
        return attempt(usual_wall * 2 + interactor.limits.time);
    }
    Ok(first)
}

fn converse(
    request: &Request,
    interactor: &Tool,
    case: &Case,
    mut job: Job,
    is_tapped: bool,
) -> Result<Interaction> {
    let mut own_job = interactor.judging_job(case);
    own_job.files_out.push(RECORD.into());
    // It must outlast a program that hangs or that waits for a core.
    own_job.limits.wall += job.limits.wall * 4;
    job.interactor = Some(Box::new(Interactor {
        job: own_job,
        accepting_code: interactor.protocol.success(),
        is_tapped,
    }));
    let outcome = request.run(&job)?;
    let ended = outcome
        .interactor
        .as_ref()
        .expect("a job with an interactor has its outcome");
    Ok(Interaction {
        decision: interactor.decide(&ended.outcome, case),
        decided_first: ended.decided_first,
        interactor_stopped: ended.outcome.run.stop.is_some(),
        record: ended.outcome.file(RECORD).cloned().unwrap_or_default(),
        outcome,
    })
}
