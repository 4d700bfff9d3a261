//! What a test gives a solution beside its input, and how the solution must end.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::blob::NamedBlobs;
use crate::error::{Context, Error, Result};
use crate::text;
use crate::units::ByteSize;
use crate::walk::blobs_in;

/// It is serialised only for its hash.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Invocation {
    pub arguments: Vec<String>,
    pub files: NamedBlobs,
    pub exit: u8,
}

impl Invocation {
    pub fn is_plain(&self) -> bool {
        self.arguments.is_empty() && self.files.is_empty() && self.exit == 0
    }

    /// From the `NAME.args` and `NAME.files/` beside a loose test's input.
    pub fn beside(input: &Path) -> Result<Self> {
        let mut invocation = Self::default();
        let [words, folder]: [PathBuf; 2] = ["args", "files"].map(|it| input.with_extension(it));
        if words.symlink_metadata().is_ok() {
            let split = shlex::split(&text::read(&words, ByteSize::mib(1))?.replace("\r\n", "\n"));
            invocation.arguments =
                split
                    .filter(|it| !it.concat().contains('\0'))
                    .ok_or_else(|| {
                        Error::usage(format!(
                            "{} has an open quote; write the arguments as in a shell",
                            words.display()
                        ))
                    })?;
        }
        if folder.is_dir() {
            invocation.files = blobs_in(&folder).reading(&folder)?;
        }
        Ok(invocation)
    }
}
