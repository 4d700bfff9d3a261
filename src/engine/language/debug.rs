//! Debug builds, which check for undefined behaviour as they run.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use crate::sandbox::Limits;
use crate::units::ByteSize;

/// How a language's debug build differs from its normal one.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DebugBuild {
    /// These are added to the compiler's command.
    pub flags: Vec<String>,
    /// Each of these is added unless the source holds the text beside it.
    pub flags_unless: BTreeMap<String, String>,
    /// These are put beside the source.
    pub files: BTreeMap<String, String>,
    /// These words are taken out of the compiler's command.
    pub without: Vec<String>,
    pub run_env: Vec<String>,
    /// The advice for a machine on which such a build does not work.
    pub install: String,
}

impl DebugBuild {
    pub fn command(&self, normal: &[String], source: &str) -> Vec<String> {
        let kept = normal.iter().filter(|word| !self.without.contains(word));
        let fitting = (self.flags_unless.iter()).filter(|(_, text)| !source.contains(*text));
        let flags = self.flags.iter().chain(fitting.map(|(flag, _)| flag));
        kept.chain(flags).cloned().collect()
    }
}

/// The limits of a debug run. The checks cost time and memory, so these only end a program that runs away.
pub fn safety_limits(limits: Limits) -> Limits {
    let memory = limits.memory.0.saturating_mul(3);
    Limits {
        memory: ByteSize(memory.saturating_add(ByteSize::mib(512).0)),
        ..limits.with_time(limits.time * 10 + Duration::from_secs(10))
    }
}
