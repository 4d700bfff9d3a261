//! Makes a traced process carry out system calls of the launcher's choosing.
//!
//! The process was stopped just after a system call. It is sent back to that instruction with other values
//! in its registers, so it runs none of its own code, and its memory stays as it is.

use std::io;

use libc::{c_int, c_long};

use super::key::{FilterKey, checked};
use super::tracer::{self, CALL_BOUNDARY};

/// The registers are known only for this processor.
pub const IS_SUPPORTED: bool = cfg!(target_arch = "x86_64");

#[derive(Clone, Copy)]
pub struct Puppet {
    pub pid: i32,
    /// As they were when it was stopped.
    registers: libc::user_regs_struct,
}

fn lost() -> io::Error {
    io::Error::other("the process did not stop where it should")
}

impl Puppet {
    /// It must be traced, and about to stop for `PTRACE_INTERRUPT` within a system call.
    pub fn catch(pid: i32) -> io::Result<Self> {
        if next_stop(pid)?.1 != libc::PTRACE_EVENT_STOP {
            return Err(lost());
        }
        Ok(Self {
            pid,
            registers: tracer::registers(pid),
        })
    }

    /// The child that it has just made, which has the same registers.
    pub fn child(&self, pid: i32) -> io::Result<Self> {
        Self::catch(pid).map(|_| Self { pid, ..*self })
    }

    /// Starts a call. With the key as its fifth argument, it passes the filter.
    pub fn begin(&self, number: c_long, arguments: [u64; 4], key: FilterKey) -> io::Result<()> {
        tracer::set_registers(self.pid, calling(self.registers, number, arguments, key.0))?;
        self.resume()?;
        match next_stop(self.pid)? {
            (CALL_BOUNDARY, 0) => self.resume(),
            _ => Err(lost()),
        }
    }

    /// Waits for the call's result.
    pub fn finish(&self) -> io::Result<i64> {
        loop {
            match next_stop(self.pid)? {
                (CALL_BOUNDARY, 0) => break,
                (_, libc::PTRACE_EVENT_FORK) => self.resume()?,
                _ => return Err(lost()),
            }
        }
        match result(&tracer::registers(self.pid)) {
            error @ -4095..0 => Err(io::Error::from_raw_os_error(-error as i32)),
            value => Ok(value),
        }
    }

    pub fn call(&self, number: c_long, arguments: [u64; 4], key: FilterKey) -> io::Result<i64> {
        self.begin(number, arguments, key)?;
        self.finish()
    }

    /// Lets it go on from where it was stopped, with 0 as the result of that call. No register keeps the key.
    pub fn release(self) -> io::Result<()> {
        tracer::set_registers(self.pid, returning_zero(self.registers))?;
        tracer::request(libc::PTRACE_CONT, self.pid, 0, 0)
            .then_some(())
            .ok_or_else(lost)
    }

    fn resume(&self) -> io::Result<()> {
        tracer::request(libc::PTRACE_SYSCALL, self.pid, 0, 0)
            .then_some(())
            .ok_or_else(lost)
    }
}

/// Waits for the process's next report without reaping it, so that its id stays the launcher's to kill.
/// Returns the signal and the event of its stop.
fn next_stop(pid: i32) -> io::Result<(c_int, c_int)> {
    let wait = |flags| {
        // SAFETY: all-zero is a valid `siginfo_t`, which `waitid` fills in for a child.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            checked(libc::waitid(
                libc::P_PID,
                pid as u32,
                &mut info,
                flags | libc::WSTOPPED | libc::__WALL,
            ))?;
            io::Result::Ok((info.si_code, info.si_status()))
        }
    };
    wait(libc::WEXITED | libc::WNOWAIT)?;
    let (code, status) = wait(libc::WNOHANG)?;
    (code == libc::CLD_TRAPPED)
        .then_some((status & 0xff, status >> 8))
        .ok_or_else(lost)
}

/// Kills and reaps a child of the launcher, traced or not.
pub fn destroy(pid: i32) {
    // SAFETY: the calls take numbers, and `waitpid` only writes to `status`.
    unsafe {
        libc::kill(pid, libc::SIGKILL);
        let mut status = 0;
        loop {
            tracer::request(libc::PTRACE_CONT, pid, 0, 0);
            if libc::waitpid(pid, &mut status, libc::__WALL) != pid || !libc::WIFSTOPPED(status) {
                return;
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
use x86_64::{calling, result, returning_zero};

#[cfg(target_arch = "x86_64")]
mod x86_64 {
    use libc::user_regs_struct as Registers;

    const INSTRUCTION_LENGTH: u64 = 2;
    /// With this for the current call, the kernel restarts none.
    const NO_CALL: u64 = u64::MAX;

    pub fn calling(
        stopped: Registers,
        number: i64,
        [rdi, rsi, rdx, r10]: [u64; 4],
        r8: u64,
    ) -> Registers {
        let rip = stopped.rip - INSTRUCTION_LENGTH;
        Registers {
            rip,
            rax: number as u64,
            orig_rax: NO_CALL,
            rdi,
            rsi,
            rdx,
            r10,
            r8,
            ..stopped
        }
    }

    pub fn returning_zero(stopped: Registers) -> Registers {
        Registers {
            rax: 0,
            orig_rax: NO_CALL,
            ..stopped
        }
    }

    pub fn result(registers: &Registers) -> i64 {
        registers.rax as i64
    }
}

#[cfg(not(target_arch = "x86_64"))]
use unsupported::{calling, result, returning_zero};

#[cfg(not(target_arch = "x86_64"))]
mod unsupported {
    use libc::user_regs_struct as Registers;

    pub fn calling(_: Registers, _: i64, _: [u64; 4], _: u64) -> Registers {
        unreachable!("no puppet is made on this processor")
    }

    pub fn returning_zero(_: Registers) -> Registers {
        unreachable!("no puppet is made on this processor")
    }

    pub fn result(_: &Registers) -> i64 {
        unreachable!("no puppet is made on this processor")
    }
}
