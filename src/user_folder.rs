//! Where the user's cache and configuration are.

use std::path::PathBuf;

/// hideseek's folder under an XDG base directory.
pub fn user_folder(variable: &str, fallback: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable)
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    Some(
        named
            .or_else(|| Some(std::env::home_dir()?.join(fallback)))?
            .join("hideseek"),
    )
}
