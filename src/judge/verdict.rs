//! From a run's measurements to its verdict. No process is started here.

use super::judged::Judged;
use crate::check::{Decision, Interaction, last_lines};
use crate::engine::Program;
use crate::error::{Error, Result};
use crate::problem::Verdict;
use crate::sandbox::{Ending, Limits, Run, Stop};
use crate::text;

/// JE, unless the error is from outside.
pub fn of_error(error: Error) -> Result<Judged> {
    if error.is_from_outside() {
        return Err(error);
    }
    Ok(error.into())
}

/// `decision` is `None` only for a run that has a [`fault`].
pub fn of_run(
    run: &Run,
    limits: &Limits,
    out_of_memory: bool,
    decision: Option<Result<Decision>>,
) -> Result<Judged> {
    let mut judged = match decision {
        Some(Err(error)) => of_error(error)?,
        // A thread can die of it and leave the exit code 0.
        Some(Ok(decision)) if out_of_memory && !decision.is_accepted() => {
            Judged::new(ran_out(limits))
        }
        Some(Ok(decision)) => decision.into(),
        None => {
            Judged::new(fault(run, limits, out_of_memory).expect("only a fault leaves no decision"))
        }
    };
    if let Some(refusal) = run.refused.filter(|_| judged.verdict != Verdict::Ac) {
        judged.message += &format!("; the sandbox did not let it {refusal}");
    }
    Ok(judged)
}

/// What gives an interaction its verdict.
pub enum Arbiter {
    Interactor,
    /// The program's crash or broken limit.
    ProgramsFault,
    /// The interactor accepted, which leaves the last word to a checker if there is one.
    Checker,
}

pub fn arbiter(talk: &Interaction, program_ended_well: bool) -> Arbiter {
    match &talk.decision {
        Ok(decision) if !decision.is_accepted() && talk.decided_first => Arbiter::Interactor,
        Ok(_) if !program_ended_well => Arbiter::ProgramsFault,
        // It tripped over the end of its input, after the program had already failed by itself.
        Err(_) if !talk.decided_first && !talk.interactor_stopped && !program_ended_well => {
            Arbiter::ProgramsFault
        }
        Ok(decision) if decision.is_accepted() => Arbiter::Checker,
        _ => Arbiter::Interactor,
    }
}

/// Whether it exited within its limits with 0, or with the code that the test expects. Runtimes also exit
/// with 1 or 2 on an uncaught error, which may not pass for that code.
pub fn ended_well(run: &Run, limits: &Limits, exit: u8, program: &Program) -> bool {
    let is_expected = || run.ending == Ending::Exited(exit.into()) && !program.crashed(&run.stderr);
    run.exceeded(limits).is_none() && (run.ending == Ending::Exited(0) || is_expected())
}

/// The verdict and its reason, unless the run ended well and the checker decides.
pub fn fault(run: &Run, limits: &Limits, out_of_memory: bool) -> Option<(Verdict, String)> {
    let verdict = match run.exceeded(limits) {
        Some(Stop::Memory) => Verdict::Mle,
        Some(Stop::Cpu | Stop::Wall) => Verdict::Tle,
        Some(Stop::Output | Stop::Scratch) => Verdict::Ole,
        Some(Stop::Tasks | Stop::Cancelled) => Verdict::Re,
        None if run.ending == Ending::Exited(0) => return None,
        None if out_of_memory => return Some(ran_out(limits)),
        None => {
            let said = text::visible(telling_line(&run.stderr), 160);
            return Some((
                Verdict::Re,
                if said.is_empty() {
                    run.ending.to_string()
                } else {
                    format!("{}: {said}", run.ending)
                },
            ));
        }
    };
    run.exceeded(limits)
        .map(|stop| (verdict, stop.describe(limits)))
}

/// The verdict on a run that exited with 0 after an uncaught error had ended one of its threads.
pub fn of_thread_crash(run: &Run) -> Judged {
    let said = text::visible(telling_line(&run.stderr), 160);
    Judged::new((Verdict::Re, format!("a thread crashed: {said}")))
}

fn ran_out(limits: &Limits) -> (Verdict, String) {
    (
        Verdict::Mle,
        format!(
            "its runtime ran out of memory under the limit of {}",
            limits.memory
        ),
    )
}

/// The last line of standard error that names an error, else the last that is not a stack frame or a runtime's footer.
fn telling_line(stderr: &[u8]) -> &[u8] {
    let noise: [&[u8]; 6] = [
        b"\t",
        b"    at ",
        b"note: run with",
        b"Node.js v",
        b"goroutine ",
        b"main.",
    ];
    let mut lines = last_lines(stderr, 40).rsplit(|&byte| byte == b'\n');
    let telling = |line: &&[u8]| {
        line.iter().any(u8::is_ascii_alphanumeric)
            && !noise.iter().any(|start| line.starts_with(start))
    };
    let names_error = |line: &&[u8]| {
        line.split(|&byte| byte == b':')
            .next()
            .is_some_and(|head| head.ends_with(b"Error"))
    };
    lines
        .clone()
        .find(names_error)
        .or_else(|| lines.find(telling))
        .unwrap_or(last_lines(stderr, 1))
        .trim_ascii()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::units::ByteSize;

    fn verdict(
        ending: Ending,
        stop: Option<Stop>,
        cpu_ms: u64,
        mib: u64,
        out_of_memory: bool,
    ) -> Option<Verdict> {
        let limits = Limits::new(
            Duration::from_millis(250),
            ByteSize::mib(512),
            ByteSize::mib(1),
            1,
        );
        let (cpu, memory) = (Duration::from_millis(cpu_ms), ByteSize::mib(mib));
        let run = Run {
            ending,
            stop,
            cpu,
            wall: cpu,
            memory,
            refused: None,
            conditions: Default::default(),
            stdout: Default::default(),
            stderr: Vec::new(),
        };
        fault(&run, &limits, out_of_memory).map(|(verdict, _)| verdict)
    }

    #[test]
    fn exactly_at_the_limits_is_within_them() {
        assert_eq!(verdict(Ending::Exited(0), None, 250, 512, false), None);
        assert_eq!(
            verdict(Ending::Exited(0), None, 251, 512, false),
            Some(Verdict::Tle)
        );
        assert_eq!(
            verdict(Ending::Exited(0), None, 250, 513, false),
            Some(Verdict::Mle)
        );
    }

    #[test]
    fn the_limit_that_stopped_it_wins_then_memory_then_time_then_the_crash() {
        let crash = Ending::Signalled(11);
        assert_eq!(
            verdict(crash, Some(Stop::Cpu), 280, 600, false),
            Some(Verdict::Tle)
        );
        assert_eq!(
            verdict(crash, Some(Stop::Output), 280, 600, false),
            Some(Verdict::Ole)
        );
        assert_eq!(verdict(crash, None, 280, 600, false), Some(Verdict::Mle));
        assert_eq!(verdict(crash, None, 280, 1, false), Some(Verdict::Tle));
        assert_eq!(verdict(crash, None, 1, 1, true), Some(Verdict::Mle));
        assert_eq!(
            verdict(Ending::Exited(137), None, 1, 1, false),
            Some(Verdict::Re)
        );
    }

    #[test]
    fn the_quoted_line_is_the_cause_and_not_a_stack_frame() {
        assert_eq!(
            telling_line(b"Error: ENOENT\n    at open {\n  path: 'x'\n}\n\nNode.js v20"),
            b"Error: ENOENT"
        );
        assert_eq!(
            telling_line(b"debug\nException in thread \"main\" X\n\tat Main.main(Main.java:1)\n"),
            b"Exception in thread \"main\" X"
        );
    }
}
