//! A stored submission as the JSON that a client asked for.

use std::time::{SystemTime, UNIX_EPOCH};

use chrono::DateTime;
use serde_json::{Map, Value, json};

use super::bytes::to_base64;
use super::parameters::{Parameters, bad_request};
use super::settings::{self, NOT_OFFERED};
use super::status::Status;
use super::submission::Submission;
use super::verdict::Verdict;
use crate::serve::queue::{State, Stored};
use crate::serve::refusal::Refusal;
use crate::text::visible;

const USUAL: [&str; 8] = [
    "token",
    "time",
    "memory",
    "stdout",
    "stderr",
    "compile_output",
    "message",
    "status",
];
const OF_THE_RESULT: [&str; 6] = [
    "status_id",
    "wall_time",
    "exit_code",
    "exit_signal",
    "created_at",
    "finished_at",
];
const OF_THE_REQUEST: [&str; 10] = [
    "source_code",
    "language_id",
    "language",
    "stdin",
    "expected_output",
    "compiler_options",
    "command_line_arguments",
    "additional_files",
    "callback_url",
    "redirect_stderr_to_stdout",
];

fn all_names() -> impl Iterator<Item = &'static str> {
    (USUAL.into_iter().chain(OF_THE_RESULT).chain(OF_THE_REQUEST))
        .chain(settings::ALL.map(|setting| setting.name))
        .chain(NOT_OFFERED.map(|(name, _)| name))
}

/// Which fields to show, and how.
pub struct Fields {
    names: Vec<&'static str>,
    pub is_base64: bool,
}

impl Fields {
    pub fn asked_by(parameters: &Parameters) -> Result<Self, Refusal> {
        let (mut names, mut unknown) = (Vec::new(), Vec::new());
        for asked in parameters
            .text("fields")
            .split(',')
            .filter(|it| !it.is_empty())
        {
            if asked != "*" && all_names().all(|name| name != asked) {
                unknown.push(asked);
            }
            let new = all_names()
                .filter(|name| (asked == "*" || asked == *name) && !names.contains(name));
            names.extend(new.collect::<Vec<_>>());
        }
        if !unknown.is_empty() {
            let unknown = visible(unknown.join(", ").as_bytes(), 300);
            return Err(bad_request(format!("invalid fields: [{unknown}]")));
        }
        Ok(Self {
            names: if names.is_empty() {
                USUAL.into()
            } else {
                names
            },
            is_base64: parameters.is_on("base64_encoded"),
        })
    }

    pub fn of(&self, stored: &Stored) -> Result<Value, Refusal> {
        let verdict = verdict_of(stored);
        // A client that polls for the status need not have the tests read each time.
        let is_of_the_result = |name| USUAL.contains(name) || OF_THE_RESULT.contains(name);
        let submission = match self.names.iter().all(is_of_the_result) {
            true => Submission::default(),
            false => Submission::open(&stored.request)?,
        };
        let mut shown = Map::new();
        for &name in &self.names {
            shown.insert(
                name.into(),
                self.value(name, stored, &submission, &verdict)?,
            );
        }
        Ok(shown.into())
    }

    fn value(
        &self,
        name: &str,
        stored: &Stored,
        submission: &Submission,
        verdict: &Verdict,
    ) -> Result<Value, Refusal> {
        let output = |bytes: &[u8]| self.text(name, Some(bytes).filter(|it| !it.is_empty()));
        let seconds = |time: Option<f64>| json!(time.map(|time| format!("{time:.3}")));
        let limit = |seconds: f64| json!(format!("{seconds:?}"));
        let settings = &submission.settings;
        Ok(match name {
            "token" => json!(stored.token.to_string()),
            "status" => verdict.status.shown(),
            "status_id" => json!(verdict.status.id()),
            "stdout" => output(&verdict.stdout)?,
            "stderr" => output(&verdict.stderr)?,
            "compile_output" => output(&verdict.compile_output)?,
            "message" => output(verdict.message.as_bytes())?,
            "time" => seconds(verdict.time),
            "wall_time" => seconds(verdict.wall_time),
            "memory" => json!(verdict.memory),
            "exit_code" => json!(verdict.exit_code),
            "exit_signal" => json!(verdict.exit_signal),
            "created_at" => json!(date(stored.created_at)),
            "finished_at" => json!(stored.finished_at.and_then(date)),
            "source_code" => self.text(name, submission.source_code.as_deref())?,
            "stdin" => self.text(name, submission.stdin.as_deref())?,
            "expected_output" => self.text(name, submission.expected_output.as_deref())?,
            "language_id" => json!(submission.language_id),
            "language" => json!({"id": submission.language_id, "name": submission.dialect()?.name}),
            "compiler_options" => json!(submission.compiler_options),
            "command_line_arguments" => json!(submission.command_line_arguments),
            "additional_files" => json!(submission.additional_files.as_deref().map(to_base64)),
            "callback_url" => json!(submission.callback_url),
            "cpu_time_limit" => limit(settings.cpu_time_limit),
            "cpu_extra_time" => limit(settings.cpu_extra_time),
            "wall_time_limit" => limit(settings.wall_time_limit),
            "memory_limit" => json!(settings.memory_limit),
            "stack_limit" => json!(settings.stack_limit),
            "max_processes_and_or_threads" => json!(settings.max_processes_and_or_threads),
            "max_file_size" => json!(settings.max_file_size),
            "number_of_runs" => json!(settings.number_of_runs),
            "redirect_stderr_to_stdout" => json!(settings.redirect_stderr_to_stdout),
            // The switches that are not offered.
            _ => json!(false),
        })
    }

    fn text(&self, name: &str, bytes: Option<&[u8]>) -> Result<Value, Refusal> {
        if self.is_base64 {
            return Ok(json!(bytes.map(to_base64)));
        }
        let text = bytes.map(str::from_utf8).transpose();
        let not_text = |_| {
            bad_request(format!(
                "{name} cannot be converted to UTF-8; ask with base64_encoded=true"
            ))
        };
        Ok(json!(text.map_err(not_text)?))
    }
}

pub fn verdict_of(stored: &Stored) -> Verdict {
    let internal_error = |message| Verdict::new(Status::InternalError, message);
    match &stored.state {
        State::Queued => Verdict::new(Status::InQueue, ""),
        State::Running => Verdict::new(Status::Processing, ""),
        State::Failed(message) => internal_error(message.clone()),
        State::Finished(bytes) => serde_json::from_slice(bytes).unwrap_or_else(|cause| {
            internal_error(format!("cannot read the stored verdict: {cause}"))
        }),
    }
}

/// The official SDK reads only dates with a fraction of at most six digits.
fn date(time: SystemTime) -> Option<String> {
    let since = time.duration_since(UNIX_EPOCH).ok()?;
    let date = DateTime::from_timestamp(since.as_secs() as i64, 0)?.naive_utc();
    Some(format!("{date:?}.{:03}Z", since.subsec_millis()))
}

/// What is sent to a submission's `callback_url`.
pub fn callback_body(stored: &Stored) -> Vec<u8> {
    let fields = Fields {
        names: USUAL.into(),
        is_base64: true,
    };
    let shown = fields
        .of(stored)
        .unwrap_or_else(|refusal| json!({"error": refusal.message}));
    shown.to_string().into()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::serve::queue::Token;

    /// These bytes are in users' databases.
    #[test]
    fn what_was_stored_is_still_read() {
        let stored = Stored {
            token: Token::nil(),
            request: br#"{"language_id":71,"stdin":"MQ==","settings":{"cpu_time_limit":2.5}}"#
                .into(),
            state: State::Finished(
                br#"{"status":"wrong_answer","stdout":"Mg==","time":0.01,"later":1}"#.into(),
            ),
            created_at: UNIX_EPOCH + Duration::from_secs(86_401),
            finished_at: None,
        };
        let fields = Fields {
            names: all_names().collect(),
            is_base64: false,
        };
        let shown = fields.of(&stored).unwrap();
        let names = [
            "stdin",
            "cpu_time_limit",
            "memory_limit",
            "status_id",
            "stdout",
            "time",
            "created_at",
        ];
        assert_eq!(
            json!(names.map(|name| &shown[name])),
            json!([
                "1",
                "2.5",
                128000,
                4,
                "2",
                "0.010",
                "1970-01-02T00:00:01.000Z"
            ])
        );
        let switches = shown
            .as_object()
            .unwrap()
            .values()
            .filter(|it| it.is_boolean());
        assert_eq!(switches.count(), NOT_OFFERED.len() + 1);
    }
}
