//! The launcher's children: which of them belong to the run, and waiting for those and for all that it traces.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::key::checked;
use super::run::Ending;
use super::{procfs, puppet};
use crate::units::ByteSize;

/// The launcher's children that stand by, and belong to no run.
static SPARED: Mutex<Vec<i32>> = Mutex::new(Vec::new());

fn spared() -> MutexGuard<'static, Vec<i32>> {
    SPARED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn spare(pid: i32) {
    spared().push(pid);
}

pub fn is_spared(pid: i32) -> bool {
    spared().contains(&pid)
}

/// Ends a child that was spared, unless it has ended and its id may be another's.
pub fn dismiss(pid: i32) {
    if is_spared(pid) {
        spared().retain(|&other| other != pid);
        puppet::destroy(pid);
    }
}

/// All of the launcher's other children.
pub fn of_the_run() -> Vec<i32> {
    let mut children = procfs::children(std::process::id() as i32);
    children.retain(|&pid| !is_spared(pid));
    children
}

/// Every process of the run. The launcher adopts orphans, so these are all among its descendants.
pub fn processes(first: i32) -> Vec<i32> {
    let mut found = of_the_run();
    if !found.contains(&first) {
        found.push(first);
    }
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        found.extend(procfs::children(pid));
        next += 1;
    }
    found
}

/// Whether the child has stopped or ended. The report stays to be taken.
pub fn has_report(pid: i32) -> bool {
    let options = WaitIdOptions::EXITED
        | WaitIdOptions::STOPPED
        | WaitIdOptions::NOHANG
        | WaitIdOptions::NOWAIT;
    Pid::from_raw(pid).is_none_or(|pid| !matches!(waitid(WaitId::Pid(pid), options), Ok(None)))
}

pub struct Report {
    pub pid: i32,
    pub status: i32,
    /// Only the launcher's own children have this. Whatever else it traces is charged to its real parent.
    pub end: Option<End>,
}

pub struct End {
    pub ending: Ending,
    pub cpu: Duration,
    pub peak: ByteSize,
    /// How long its main thread waited for a core. It is known only of a traced run's first process.
    pub waited: Duration,
}

/// Takes one report, or none if `flags` say not to wait. Fails with `ECHILD` when nobody is left.
pub fn next_report(flags: i32, tracing: bool, first: i32) -> io::Result<Option<Report>> {
    let flags = flags | libc::__WALL;
    let (mut wanted, mut own, mut waited) = (-1, true, Duration::ZERO);
    if tracing {
        // Who a process's parent was cannot be looked up once it has been reaped.
        // SAFETY: all-zero is a valid `siginfo_t`, which `waitid` fills in for a child or leaves alone.
        let (pid, code) = unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            checked(libc::waitid(
                libc::P_ALL,
                0,
                &mut info,
                flags | libc::WEXITED | libc::WNOWAIT,
            ))?;
            (info.si_pid(), info.si_code)
        };
        if pid == 0 {
            return Ok(None);
        }
        wanted = pid;
        if pid == first && code != libc::CLD_TRAPPED {
            waited = procfs::time_without_core(&[pid]);
        }
        own = pid == first || (code != libc::CLD_TRAPPED && procfs::is_own_child(pid));
    }
    let mut status = 0;
    // SAFETY: all-zero is a valid `rusage`, and `wait4` only writes to the variables given.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(wanted, &mut status, flags, &mut usage), usage)
    };
    match checked(pid) {
        Ok(0) => return Ok(None),
        // A thread that was seen a moment ago has taken over its process's id by `exec`.
        Err(_) if tracing => return Ok(None),
        result => result?,
    };
    // Somebody has killed one that stands by, which is nothing to the run.
    if is_spared(pid) {
        match libc::WIFSTOPPED(status) {
            true => dismiss(pid),
            false => spared().retain(|&other| other != pid),
        }
        return next_report(flags, tracing, first);
    }
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let end = (own && !libc::WIFSTOPPED(status)).then(|| End {
        ending: match libc::WIFEXITED(status) {
            true => Ending::Exited(libc::WEXITSTATUS(status)),
            false => Ending::Signalled(libc::WTERMSIG(status)),
        },
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak: ByteSize::kib(usage.ru_maxrss as u64),
        waited,
    });
    Ok(Some(Report { pid, status, end }))
}
