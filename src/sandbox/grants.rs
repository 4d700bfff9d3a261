//! The paths that a launcher's runs may use, and the Landlock ruleset that holds them.
//!
//! Runs of one program share a ruleset, and each adds a rule for its own folder in `/proc`. That shows no
//! run to another. Enforcing copies the rules into a new domain, so later rules never reach it. An earlier
//! rule is tied to the inode of a process that has been reaped, and a process that gets the same id gets
//! another inode.

use std::ffi::CString;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::landlock::{self, Grant, Ruleset};
use super::state::LauncherState;
use super::wire::{self, Start};
use super::{procfs, system};

/// Every run copies the dead rules of the runs before it, so a ruleset is replaced after this many.
const RUNS_PER_RULESET: u32 = 16;

pub struct Grants {
    always: Vec<Grant>,
    /// Compilers do not get these, so that a source cannot include an endless file.
    devices: Vec<Grant>,
    requested: Vec<Grant>,
    /// The request and the list of paths that `requested` was opened for.
    request: Option<(u64, Vec<u8>)>,
    /// The real paths of all three lists.
    real_paths: Vec<PathBuf>,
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
            request: None,
            real_paths: Vec::new(),
            shared: None,
        })
    }

    /// The ruleset for the run that was last prepared, or `None` without Landlock.
    pub fn ruleset(&self) -> Option<&Ruleset> {
        self.shared.as_ref().map(|shared| &shared.ruleset)
    }

    /// Whether that run may read the file with this real path.
    pub fn cover(&self, file: &Path) -> bool {
        self.real_paths.iter().any(|path| file.starts_with(path))
    }

    /// Whether the file with this real path lies in the scratch folder, which is the first grant.
    pub fn is_in_scratch(&self, file: &Path) -> bool {
        (self.real_paths.first()).is_some_and(|scratch| file.starts_with(scratch))
    }

    pub fn prepare(&mut self, state: &LauncherState, start: &Start) -> io::Result<()> {
        if state.features.landlock == 0 {
            return Ok(());
        }
        let request = self.request.as_ref().map(|(id, paths)| (*id, &paths[..]));
        if request != Some((start.request, start.grants)) {
            self.shared = None;
            let open = |path| {
                Grant::open(path, landlock::READ)
                    .map_err(|cause| io::Error::other(format!("{path:?}: {cause}")))
            };
            self.requested = wire::strings(start.grants)
                .map(open)
                .collect::<io::Result<_>>()?;
            self.real_paths = [&self.always, &self.devices, &self.requested]
                .into_iter()
                .flatten()
                .map(|grant| procfs::real_path(grant.fd.as_fd()))
                .collect::<io::Result<_>>()?;
            self.request = Some((start.request, start.grants.to_vec()));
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
        self.shared = Some(shared);
        Ok(())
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
