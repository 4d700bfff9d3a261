//! A run as a value: all that decides what it does, and all that comes of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::ending::{Ended, Owner};
use super::io::Io;
use super::warmth::{self, Warmth};
use crate::blob::{Blob, NamedBlobs};
use crate::engine::libraries::Libraries;
use crate::hash::Hash;
use crate::sandbox::{Command, Limits, Run, Stop};
use crate::units::ByteSize;

/// Its key is the hash of its fields, so whatever can change an outcome must be one of them.
#[derive(Clone, Serialize)]
pub struct Job {
    /// The hash of the program's build and of the toolchain that runs it.
    pub program: Hash,
    /// What it may load beside its build.
    pub libraries: Vec<Arc<Libraries>>,
    pub command: Command,
    /// The positions in `command.argv` of names in the working directory that are passed as absolute paths.
    pub absolute_arguments: Vec<usize>,
    pub stdin: Blob,
    /// The file that holds `stdin` instead, and the one whose contents become the run's `stdout`.
    pub io: Io,
    /// What the working directory holds at the start. Of two files with one name, the later wins.
    pub files_in: NamedBlobs,
    /// Links to make there under names that no file has taken, and where they lead. They grant nothing.
    pub links: Vec<(PathBuf, PathBuf)>,
    /// The files to take from the working directory at the end, if they are there.
    pub files_out: Vec<PathBuf>,
    pub limits: Limits,
    pub timing: Timing,
    /// Tells apart runs that are otherwise equal and are each meant to happen.
    pub repetition: u32,
    /// Talks to the program in place of `stdin`.
    pub interactor: Option<Box<Interactor>>,
    /// The output that is likely, which need not be stored. It changes nothing about the run.
    #[serde(skip)]
    pub expected_output: Option<Blob>,
    /// Its outcome follows from the job, so an earlier one may stand for it.
    #[serde(skip)]
    pub is_repeatable: bool,
    /// Its memory limit is only a safeguard, far above what it is likely to take.
    #[serde(skip)]
    pub has_generous_limits: bool,
    /// Set if the run can be a fork of an interpreter that is already up.
    #[serde(skip)]
    pub warmth: Option<Arc<Warmth>>,
    /// It must be a fresh process all the same.
    #[serde(skip)]
    pub is_fresh: bool,
    /// The code with which it exits when all is well.
    #[serde(skip)]
    pub usual_exit: i32,
}

#[derive(Clone, Serialize)]
pub struct Interactor {
    pub job: Job,
    /// If it ends first in any other way than with this exit code, the program is stopped.
    pub accepting_code: i32,
    /// What the two say is noted, which slows them down.
    pub is_tapped: bool,
}

/// How a run's time is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Timing {
    /// Beside other runs.
    Shared,
    /// With a core of its own, and no other run of its request beside it.
    Alone,
    /// Beside other runs, under twice the time that counts. No busy machine explains a timeout then.
    Doubled,
}

impl Job {
    pub fn new(program: Hash, command: Command, limits: Limits) -> Self {
        Self {
            program,
            libraries: Vec::new(),
            command,
            absolute_arguments: Vec::new(),
            stdin: Blob::default(),
            io: Io::default(),
            files_in: Vec::new(),
            links: Vec::new(),
            files_out: Vec::new(),
            limits,
            timing: Timing::Shared,
            repetition: 0,
            interactor: None,
            expected_output: None,
            is_repeatable: true,
            has_generous_limits: false,
            warmth: None,
            is_fresh: false,
            usual_exit: 0,
        }
    }

    /// What the queue sets aside of a generous memory limit. If the machine then runs short after all, the
    /// run is made again.
    pub fn usual_share_of(limit: ByteSize) -> ByteSize {
        ByteSize(limit.0 / 4)
    }

    pub fn likely_memory(&self) -> ByteSize {
        let own = match self.has_generous_limits {
            true => Self::usual_share_of(self.limits.memory),
            false => self.limits.memory,
        };
        let interactors = self.interactor.iter().map(|it| it.job.likely_memory().0);
        ByteSize(interactors.fold(own.0, u64::saturating_add))
    }

    pub fn ended<'a>(&'a self, run: &'a Run, is_rejected: bool) -> Ended<'a> {
        Ended {
            run,
            limits: &self.limits,
            is_compiler: self.command.compiler,
            is_rejected,
        }
    }

    /// What the machine did to either side of a dialogue spoils the whole.
    pub fn owner(&self, outcome: &Outcome, is_rejected: bool) -> Owner {
        let pair = self.interactor.iter().zip(&outcome.interactor);
        pair.map(|(interactor, ended)| interactor.job.owner(&ended.outcome, false))
            .fold(self.ended(&outcome.run, is_rejected).owner(), Owner::max)
    }

    /// Those of both sides of a dialogue.
    pub fn warmths(&self) -> impl Iterator<Item = &Arc<Warmth>> {
        self.warmth
            .iter()
            .chain(self.interactor.iter().flat_map(|it| &it.job.warmth))
    }

    /// Whether the run that is about to begin should be warm.
    pub fn takes_warm_turn(&self) -> bool {
        let fresh_sides = self.warmths().filter(|it| !it.take_turn()).count();
        fresh_sides == 0 && !self.is_fresh && self.timing == Timing::Shared
    }

    /// Whether a warm run with this outcome would count.
    pub fn is_clear(&self, outcome: &Outcome) -> bool {
        let mut pair = self.interactor.iter().zip(&outcome.interactor);
        warmth::is_clear(&outcome.run, &self.limits, self.usual_exit)
            && pair.all(|(interactor, ended)| interactor.job.is_clear(&ended.outcome))
    }

    /// Whether the outcome might have been another on a machine with nothing else to do.
    pub fn load_may_explain(&self, outcome: &Outcome) -> bool {
        let run = &outcome.run;
        let had_a_core_to_itself = run.wall <= run.cpu.mul_f64(1.2) + Duration::from_millis(10);
        let timed_out = run.exceeded(&self.limits) == Some(Stop::Cpu);
        let own = run.stop == Some(Stop::Wall)
            || (timed_out && self.timing != Timing::Doubled && !had_a_core_to_itself);
        let pair = self.interactor.as_ref().zip(outcome.interactor.as_ref());
        own || pair
            .is_some_and(|(interactor, ended)| interactor.job.load_may_explain(&ended.outcome))
    }
}

/// `Bytes` is a position in a list of blobs while the outcome is in the store.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outcome<Bytes = Blob> {
    pub run: Run<Bytes>,
    /// Those of the job's `files_out` that existed.
    pub files: Vec<(PathBuf, Bytes)>,
    /// The names of a few files that the program made. The job's output file is among them if it was made.
    pub made_files: Vec<String>,
    pub interactor: Option<Box<InteractorOutcome<Bytes>>>,
    /// It comes from the store.
    #[serde(skip)]
    pub reused: bool,
    /// Where `Request::keep` puts it, if it may be kept.
    #[serde(skip)]
    pub place: Option<Place>,
}

#[derive(Debug, Clone)]
pub struct Place {
    pub key: Hash,
    pub expected_output: Option<Blob>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct InteractorOutcome<Bytes = Blob> {
    pub outcome: Outcome<Bytes>,
    /// It ended on what it had read, and not because its input was closed.
    pub decided_first: bool,
    /// It is empty unless the run was tapped.
    #[serde(default)]
    pub transcript: String,
}

impl Outcome {
    pub fn new(run: Run, files: NamedBlobs) -> Self {
        Self {
            run,
            files,
            made_files: Vec::new(),
            interactor: None,
            reused: false,
            place: None,
        }
    }

    pub fn was_warm(&self) -> bool {
        self.run.conditions.was_warm || self.interactor.iter().any(|it| it.outcome.was_warm())
    }

    pub fn file(&self, name: &str) -> Option<&Blob> {
        self.files
            .iter()
            .find(|(path, _)| path.as_os_str() == name)
            .map(|(_, contents)| contents)
    }
}

impl<A> Outcome<A> {
    pub fn map_bytes<B>(self, convert: &mut impl FnMut(A) -> B) -> Outcome<B> {
        Outcome {
            run: self.run.map_stdout(&mut *convert),
            files: self
                .files
                .into_iter()
                .map(|(name, bytes)| (name, convert(bytes)))
                .collect(),
            made_files: self.made_files,
            interactor: self.interactor.map(|ended| {
                let outcome = ended.outcome.map_bytes(convert);
                Box::new(InteractorOutcome {
                    outcome,
                    decided_first: ended.decided_first,
                    transcript: ended.transcript,
                })
            }),
            reused: self.reused,
            place: self.place,
        }
    }
}
