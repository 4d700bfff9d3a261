//! The verdict on one test with all that led to it, and its short form for reports.

use std::time::Duration;

use super::record::TestResult;
use crate::blob::Blob;
use crate::check::{Decision, Ruling, Score};
use crate::engine::stderr_excerpt;
use crate::error::Error;
use crate::problem::{Test, Verdict};
use crate::sandbox::{Ending, Run};
use crate::text;

#[derive(Debug, Clone)]
pub struct Judged {
    pub verdict: Verdict,
    pub message: String,
    pub diff: String,
    pub award: Option<Score>,
    /// All that the checker wrote for the judges.
    pub judge_message: String,
    /// The fault and its line, if standard error tells them.
    pub finding: Option<String>,
    /// None if the judge failed before the program ran.
    pub run: Option<Run>,
    /// The names of a few files that the program made.
    pub made_files: Vec<String>,
    /// What was said, if the run was tapped.
    pub dialogue: String,
    /// It is a rejection that a busy machine may explain, and must not be reused.
    pub is_doubtful: bool,
}

impl From<Decision> for Judged {
    fn from(
        Decision {
            ruling,
            award,
            judge_message,
        }: Decision,
    ) -> Self {
        let (verdict, message, diff) = match ruling {
            Ruling::Accepted => (Verdict::Ac, String::new(), String::new()),
            Ruling::Wrong { message, diff } => (Verdict::Wa, message, diff),
        };
        Self {
            verdict,
            message,
            diff,
            award,
            judge_message,
            finding: None,
            run: None,
            made_files: Vec::new(),
            dialogue: String::new(),
            is_doubtful: false,
        }
    }
}

impl From<Error> for Judged {
    fn from(error: Error) -> Self {
        Self::new((Verdict::Je, error.message.replace('\n', " ")))
    }
}

impl Judged {
    /// Whether it might have been another on a machine with nothing else to do.
    pub(super) fn load_may_explain(&self) -> bool {
        match self.verdict {
            Verdict::Tle => true,
            Verdict::Ac | Verdict::Je => false,
            _ => self.run.as_ref().is_some_and(Run::was_starved),
        }
    }

    pub(super) fn new((verdict, message): (Verdict, String)) -> Self {
        Self {
            verdict,
            message,
            diff: String::new(),
            award: None,
            judge_message: String::new(),
            finding: None,
            run: None,
            made_files: Vec::new(),
            dialogue: String::new(),
            is_doubtful: false,
        }
    }

    pub fn record(self, test: &Test) -> TestResult {
        let Self {
            verdict,
            message,
            diff,
            award,
            finding,
            run,
            is_doubtful,
            ..
        } = self;
        let mut result = TestResult {
            verdict: Some(verdict),
            message,
            diff,
            award,
            finding,
            is_doubtful,
            ..TestResult::of(test)
        };
        if verdict != Verdict::Ac {
            result.input = excerpt(&test.input, 6, 100);
        }
        let Some(run) = run else { return result };
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
        (result.cpu_ms, result.wall_ms, result.memory_kib) = (
            milliseconds(run.cpu),
            milliseconds(run.wall),
            run.memory.as_kib(),
        );
        match run.ending {
            Ending::Exited(code) => result.exit_code = Some(code),
            Ending::Signalled(signal) => result.signal = Some(signal),
        }
        if verdict != Verdict::Ac {
            result.stderr = stderr_excerpt(&run.stderr, 6, 140);
        }
        result
    }
}

impl TestResult {
    pub fn of(test: &Test) -> Self {
        Self {
            name: test.name.clone(),
            sample: test.sample,
            ..Self::default()
        }
    }
}

/// The beginning of a blob, safe to show.
pub fn excerpt(blob: &Blob, lines: usize, width: usize) -> String {
    const READ: u64 = 16 << 10;
    let head = blob.slice(0, READ).unwrap_or_default();
    let shown = text::visible_lines(&head, lines, width);
    if head.len() as u64 == READ && !shown.ends_with("\n…") {
        shown + "\n…"
    } else {
        shown
    }
}
