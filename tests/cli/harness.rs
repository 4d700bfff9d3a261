//! A folder to work in, a way to run the binary there, and assertions on what it did.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_hideseek");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// An empty working folder with a private `TMPDIR`.
pub struct Desk {
    root: TempDir,
}

impl Desk {
    pub fn new() -> Self {
        let desk = Self {
            root: tempfile::Builder::new().prefix("desk-").tempdir().unwrap(),
        };
        for folder in [desk.path(""), desk.temporary()] {
            fs::create_dir(folder).unwrap();
        }
        desk
    }

    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join("work").join(name)
    }

    pub fn temporary(&self) -> PathBuf {
        self.root().join("tmp")
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn write_executable(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        self.write(name, contents);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Any program, set up to run here. All tests share one build cache.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
            .env("TMPDIR", self.temporary())
            .env("XDG_CONFIG_HOME", self.root().join("config"))
            .env("XDG_STATE_HOME", self.root().join("state"));
        command.env(
            "HIDESEEK_CACHE",
            Path::new(env!("CARGO_TARGET_TMPDIR"))
                .join(format!("cache-{}", rustix::process::geteuid().as_raw())),
        );
        // On an older kernel, the tests that need no isolation still run.
        command.env("HIDESEEK_SANDBOX", "auto");
        for name in [
            "HIDESEEK_LANGUAGES",
            "HIDESEEK_CACHE_SIZE",
            "HIDESEEK_TOKEN",
            "HIDESEEK_ADMIN_TOKEN",
            "GITHUB_STEP_SUMMARY",
            "CLICOLOR_FORCE",
        ] {
            command.env_remove(name);
        }
        command
    }

    /// `hideseek` with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    pub fn run_with_input(&self, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        // It may refuse its arguments without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap().into()
    }
}

/// A command that goes on until it is ended, with both of its streams as one.
pub struct Running {
    child: std::process::Child,
    lines: std::sync::mpsc::Receiver<String>,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = command
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, lines) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = std::io::BufRead::lines(std::io::BufReader::new(reader));
            lines.try_for_each(|line| sender.send(line.ok()?).ok())
        });
        Self { child, lines }
    }

    /// What it prints from now on, up to the end of the first line with this text.
    #[track_caller]
    pub fn until(&self, text: &str) -> String {
        let mut printed = String::new();
        while !printed.contains(text) {
            match self.lines.recv_timeout(std::time::Duration::from_secs(120)) {
                Ok(line) => printed += &(line + "\n"),
                Err(_) => panic!("no {text:?} in\n{printed}"),
            }
        }
        printed
    }

    /// Sends Ctrl-C, and returns the exit code.
    pub fn interrupt(self) -> Option<i32> {
        self.signal(Signal::INT);
        self.wait()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Returns the exit code.
    pub fn wait(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("all output is UTF-8");
        let outcome = Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        };
        assert!(
            !outcome.stderr.contains("panicked at src/"),
            "{}",
            outcome.stderr
        );
        outcome
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("no JSON in\n{}\n{}", self.stdout, self.stderr))
    }

    /// The verdicts of all submissions in a JSON report, separated by spaces; `-` is none.
    #[track_caller]
    pub fn verdicts(self, expected: &str) -> Self {
        let report = self.json();
        let found: Vec<&str> = report["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["verdict"].as_str().unwrap_or("-"))
            .collect();
        assert_eq!(found.join(" "), expected, "\n{report:#}\n{}", self.stderr);
        self
    }
}

/// Says that a test is skipped, past the capture of its output.
/// Under `HIDESEEK_TEST_STRICT`, which `.ci/run` sets, the test fails instead.
pub fn skip(reason: &str) {
    assert!(
        std::env::var_os("HIDESEEK_TEST_STRICT").is_none(),
        "{reason}"
    );
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr()
        .write_all(format!("skipped in {test}: {reason}\n").as_bytes())
        .unwrap();
}

/// Whether these programs are on `PATH`. A missing one skips the test, and under `.ci/run` fails it.
pub fn have(programs: &[&str]) -> bool {
    let search = std::env::var_os("PATH").unwrap_or_default();
    let missing = programs
        .iter()
        .find(|name| !std::env::split_paths(&search).any(|folder| folder.join(name).is_file()));
    if let Some(name) = missing {
        skip(&format!("{name} is not installed"));
    }
    missing.is_none()
}

/// Whether this kernel gives full isolation; if not, the test is skipped.
pub fn have_isolation() -> bool {
    static FULL: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        let desk = Desk::new();
        !desk
            .run("grade 1697 missing.c --sandbox strict")
            .stderr
            .contains("strict sandbox cannot")
    });
    if !*FULL {
        skip("this kernel lacks Landlock or seccomp");
    }
    *FULL
}
