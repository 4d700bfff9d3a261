//! The paths that a launcher's runs may use, and the Landlock ruleset that holds them.
//!
//! Runs of one program share a ruleset, and each adds a rule for its own folder in `/proc`. That shows no
//! run to another. Enforcing copies the rules into a new domain, so later rules never reach it. An earlier
//! rule is tied to the inode of a process that has been reaped, and a process that gets the same id gets
//! another inode.

use std::ffi::CString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::landlock::{self, Grant, Ruleset};
use super::state::LauncherState;
use super::system;
use super::wire::{self, Start};

/// Every run copies the dead rules of the runs before it, so a ruleset is replaced after this many.
const RUNS_PER_RULESET: u32 = 16;

pub struct Grants {
    always: Vec<Grant>,
    /// Compilers do not get these, so that a source cannot include an endless file.
    devices: Vec<Grant>,
    requested: Vec<Grant>,
    /// The list of paths that `requested` was opened from.
    request: Vec<u8>,
    shared: Option<SharedRuleset>,
}

struct SharedRuleset {
    ruleset: Ruleset,
    for_compiler: bool,
    runs: u32,
}

impl Grants {
    pub fn new(state: &LauncherState) -> io::Result<Self> {
        let open =
            |path: &Path, rights| Grant::open(&CString::new(path.as_os_str().as_bytes())?, rights);
        let mut always = vec![
            open(&state.scratch.path, landlock::SCRATCH)?,
            Grant::open(c"/dev/null", landlock::SINK)?,
        ];
        always.extend(
            system::libraries()
                .iter()
                .filter_map(|path| open(path, landlock::READ).ok()),
        );
        let devices = [c"/dev/zero", c"/dev/random", c"/dev/urandom"];
        let devices = devices
            .iter()
            .filter_map(|path| Grant::open(path, landlock::READ).ok())
            .collect();
        Ok(Self {
            always,
            devices,
            requested: Vec::new(),
            request: Vec::new(),
            shared: None,
        })
    }

    /// Returns the ruleset for the next run, or `None` without Landlock.
    pub fn ruleset(
        &mut self,
        state: &LauncherState,
        start: &Start,
    ) -> io::Result<Option<&Ruleset>> {
        if state.features.landlock == 0 {
            return Ok(None);
        }
        if self.request != start.grants {
            self.shared = None;
            let open = |path| {
                Grant::open(path, landlock::READ)
                    .map_err(|cause| io::Error::other(format!("{path:?}: {cause}")))
            };
            self.requested = wire::strings(start.grants)
                .map(open)
                .collect::<io::Result<_>>()?;
            self.request = start.grants.to_vec();
        }
        let mut shared = match self.shared.take() {
            Some(shared)
                if shared.for_compiler == start.compiler && shared.runs < RUNS_PER_RULESET =>
            {
                shared
            }
            _ => self.build(state, start.compiler)?,
        };
        shared.runs += 1;
        Ok(Some(&self.shared.insert(shared).ruleset))
    }

    fn build(&self, state: &LauncherState, for_compiler: bool) -> io::Result<SharedRuleset> {
        let ruleset = Ruleset::new(state.key, state.features.landlock)?;
        let devices = if for_compiler { &[][..] } else { &self.devices };
        for grant in self.always.iter().chain(devices).chain(&self.requested) {
            ruleset.add(grant)?;
        }
        Ok(SharedRuleset {
            ruleset,
            for_compiler,
            runs: 0,
        })
    }
}
