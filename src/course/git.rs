//! When a student's files were last committed. The repository's own configuration and hooks could
//! run commands, so Git is given an empty repository that only borrows the student's objects.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::text;
use crate::units::ByteSize;

/// The time of the last commit that changed one of `files`, in seconds since 1970. `scratch` is a
/// folder that may be made.
pub fn last_change(repository: &Path, files: &[&Path], scratch: &Path) -> Option<i64> {
    let git = repository.join(".git");
    let commit = head(&git)?;
    fs::create_dir_all(scratch.join("refs")).ok()?;
    fs::write(scratch.join("HEAD"), &commit).ok()?;
    let output = Command::new("git")
        .env_clear()
        .env("PATH", std::env::var_os("PATH")?)
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("GIT_DIR", scratch)
        .env(
            "GIT_OBJECT_DIRECTORY",
            git.join("objects").canonicalize().ok()?,
        )
        .current_dir(scratch)
        .args([
            "--bare",
            "--literal-pathspecs",
            "rev-list",
            "--first-parent",
        ])
        .args(["--max-count=1", "--timestamp", &commit, "--"])
        .args(files)
        .stdin(Stdio::null())
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    let (time, _) = str::from_utf8(&output.stdout).ok()?.split_once(' ')?;
    time.parse().ok()
}

/// The id of the commit that is checked out.
fn head(git: &Path) -> Option<String> {
    let read = |name: &str| {
        let path = Some(git.join(name)).filter(|path| path.is_file())?;
        text::read(&path, ByteSize::mib(1)).ok()
    };
    let packed = |branch: &str| {
        let refs = read("packed-refs")?;
        let mut lines = refs.lines().filter_map(|line| line.split_once(' '));
        Some(lines.find(|(_, name)| *name == branch)?.0.to_owned())
    };
    let head = read("HEAD")?;
    let commit = match head.trim().strip_prefix("ref: ") {
        Some(branch) => read(branch).or_else(|| packed(branch))?,
        None => head,
    };
    let commit = commit.trim();
    (commit.len() == 40 && commit.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then(|| commit.into())
}
