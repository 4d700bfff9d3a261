//! `hideseek doctor`

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::Serialize;

use super::output::Plain;
use crate::engine::{Language, Request};
use crate::error::{Exit, Result};
use crate::report;
use crate::sandbox::{self, Seccomp};
use crate::units::ByteSize;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    output: Plain,
}

#[derive(Serialize)]
struct Finding {
    name: String,
    status: Status,
    /// What was found and, for a fault, the cure.
    message: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Debug)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    /// Grading works without it.
    Missing,
    Warning,
    Fault,
}

fn finding(name: &str, status: Status, message: impl Into<String>) -> Finding {
    Finding {
        name: name.into(),
        status,
        message: message.into(),
    }
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Exit> {
    arguments.output.check_paths()?;
    let mut findings = kernel(request);
    findings.push(timing());
    // The built-in standards share their compiler, which need not know them all.
    let languages = request
        .engine
        .languages
        .all()
        .par_iter()
        .filter(|language| {
            !language.hello.is_empty() && (language.standard.is_empty() || language.is_users)
        });
    findings.par_extend(languages.map(|language| toolchain(request, language)));
    let row = |it: &Finding| {
        vec![
            format!("{:?}", it.status).to_lowercase(),
            it.name.clone(),
            it.message.clone(),
        ]
    };
    let body = serde_json::json!({"isolation": request.isolation().ok(), "findings": findings});
    arguments.output.emit("doctor", &body, || {
        report::table(&findings.iter().map(row).collect::<Vec<_>>())
    })?;
    Ok(if findings.iter().any(|it| it.status == Status::Fault) {
        Exit::Rejected
    } else {
        Exit::Success
    })
}

fn kernel(request: &Request) -> Vec<Finding> {
    let mut findings = vec![finding(
        "kernel",
        Status::Ok,
        format!("{}, as user {}", sandbox::kernel(), sandbox::user_id()),
    )];
    match request.engine.sandbox.features() {
        Err(error) => findings.push(finding("sandbox", Status::Fault, error.message)),
        Ok(features) => {
            if features.landlock > 0 {
                findings.push(finding(
                    "Landlock",
                    Status::Ok,
                    format!("version {}", features.landlock),
                ));
            }
            findings.extend(match features.seccomp {
                Seccomp::Listener => Some(finding("seccomp", Status::Ok, "with user notification")),
                Seccomp::PerRun => Some(finding(
                    "seccomp",
                    Status::Warning,
                    "no listener can be had, so each run installs a filter, which is slower; \
                     use Linux 5.7 or later, outside any supervisor that holds the listener",
                )),
                Seccomp::Missing => None,
            });
            if features.seccomp == Seccomp::Listener && !features.can_trace {
                findings.push(finding(
                    "ptrace",
                    Status::Warning,
                    "denied, so in a program that handles signals, calls such as `fork` and `kill` can \
                     fail with EINTR; set `kernel.yama.ptrace_scope` to 0 or 1, and run outside any \
                     debugger or container profile that forbids `ptrace`",
                ));
            }
            if !features.fixes_addresses {
                findings.push(finding(
                    "addresses",
                    Status::Warning,
                    "randomisation cannot be turned off, so a program that reads what it never wrote \
                     may get another verdict each time; allow `personality` in the container's profile",
                ));
            }
            let faults = features.faults();
            findings.extend(
                faults
                    .is_empty()
                    .then(|| finding("isolation", Status::Ok, "full")),
            );
            findings.extend(
                faults
                    .into_iter()
                    .map(|fault| finding("isolation", Status::Fault, fault)),
            );
        }
    }
    findings.push(
        match Some(ByteSize(sandbox::ceilings().stack))
            .filter(|&ceiling| ceiling < ByteSize::mib(1024))
        {
            Some(ceiling) => finding(
                "stack",
                Status::Warning,
                format!("at most {ceiling}; raise it with `ulimit -Hs unlimited`"),
            ),
            None => finding("stack", Status::Ok, "may grow to the memory limit"),
        },
    );
    findings.push(finding(
        "cache",
        Status::Ok,
        request.engine.cache.root.display().to_string(),
    ));
    findings
}

fn toolchain(request: &Request, language: &Arc<Language>) -> Finding {
    match request
        .locate(language)
        .and_then(|program| request.prove(language).map(|()| program))
    {
        Ok(program) => finding(
            &language.name,
            Status::Ok,
            format!("{} ran in the sandbox", program.display()),
        ),
        Err(error) if error.lacks_toolchain() => {
            finding(&language.name, Status::Missing, error.message)
        }
        Err(error) => finding(
            &language.name,
            Status::Fault,
            error.message.replace('\n', " "),
        ),
    }
}

/// Times one fixed piece of work several times.
fn timing() -> Finding {
    let block = vec![1u8; 4 << 20];
    let started = Instant::now();
    let mut times: Vec<Duration> = (0..21)
        .map(|_| {
            let before = sandbox::thread_cpu_time();
            (0..8)
                .for_each(|_| _ = std::hint::black_box(blake3::hash(std::hint::black_box(&block))));
            sandbox::thread_cpu_time() - before
        })
        .collect();
    let share = times
        .iter()
        .sum::<Duration>()
        .div_duration_f64(started.elapsed());
    times.sort();
    let spread = times[18].div_duration_f64(times[2]) - 1.0;
    let measured = format!(
        "the same work varies by {:.0}% in CPU time, and got {:.0}% of a core",
        spread * 100.0,
        share.min(1.0) * 100.0
    );
    if spread < 0.2 && share > 0.8 {
        return finding("timing", Status::Ok, measured);
    }
    finding(
        "timing",
        Status::Warning,
        measured + "; stop other work, lower -j, or keep limits at 3 times the solutions' time",
    )
}
