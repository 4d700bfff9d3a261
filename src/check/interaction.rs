//! Runs a program against an interactor.

use std::time::Duration;

use super::{Case, Decision, Tool};
use crate::blob::Blob;
use crate::error::{Context, Result};
use crate::program::Host;
use crate::sandbox::{self, Command, Lease, Limits, Party, Run, Stop};

pub struct Interaction {
    pub run: Run,
    /// An error if the interactor failed.
    pub decision: Result<Decision>,
    /// The interactor ended on what the program had said, so nothing that the program did later matters.
    pub decided_first: bool,
    /// The interactor ran into one of its limits.
    pub interactor_stopped: bool,
    /// What a testlib interactor wrote for the checker.
    pub record: Blob,
}

pub fn interact(
    host: &Host,
    interactor: &Tool,
    case: &Case,
    lease: &mut Lease,
    command: &Command,
    limits: &Limits,
) -> Result<Interaction> {
    // The program waits while the interactor starts and thinks, so it gets more real time; and all of the
    // interactor's, if that turns out to have been the slow one.
    let usual = *limits;
    let (first, busy) = attempt(
        host,
        interactor,
        case,
        lease,
        command,
        Limits {
            wall: usual.wall * 2,
            ..usual
        },
    )?;
    if first.run.stop == Some(Stop::Wall) && busy > usual.wall / 2 && first.decision.is_ok() {
        let patient = Limits {
            wall: usual.wall * 2 + interactor.limits.time,
            ..usual
        };
        return Ok(attempt(host, interactor, case, lease, command, patient)?.0);
    }
    Ok(first)
}

/// Also returns the interactor's CPU time.
fn attempt(
    host: &Host,
    interactor: &Tool,
    case: &Case,
    lease: &mut Lease,
    command: &Command,
    limits: Limits,
) -> Result<(Interaction, Duration)> {
    let mut own = interactor.checker_lease(host, case)?;
    let own_command = interactor.prepare(&mut own, case)?;
    // It must outlast a program that hangs or that waits for a core.
    let own_limits = Limits {
        wall: interactor.limits.wall + limits.wall * 4,
        ..interactor.limits
    };
    let dialogue = sandbox::converse(
        Party {
            lease: &mut own,
            command: &own_command,
            limits: &own_limits,
        },
        Party {
            lease,
            command,
            limits: &limits,
        },
        |run| interactor.objects(run),
    )?;
    let record = match std::fs::read(own.scratch().join("output")) {
        Ok(bytes) => Blob::from(bytes)
            .spilled()
            .doing("keep the interactor's output")?,
        Err(_) => Blob::default(),
    };
    let decision = interactor.decide(&dialogue.host, own.scratch(), case.full_points);
    Ok((
        Interaction {
            run: dialogue.guest,
            decision,
            decided_first: dialogue.host_decided,
            interactor_stopped: dialogue.host.stop.is_some(),
            record,
        },
        dialogue.host.cpu,
    ))
}
