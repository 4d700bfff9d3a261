//! A file in a validator's folder.

use std::path::PathBuf;

pub struct File {
    /// Within the validator's folder.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub executable: bool,
}

impl File {
    pub(super) fn plain(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.into(),
            bytes: bytes.into(),
            executable: false,
        }
    }

    pub(super) fn script(path: &str, text: String) -> Self {
        Self {
            executable: true,
            ..Self::plain(path, text)
        }
    }
}
