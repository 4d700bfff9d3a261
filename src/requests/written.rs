//! A request as it is written, and what is wrong with it before anything is run.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::problem::Credit;
use crate::text;
use crate::units::ByteSize;

const LONGEST_ID: ByteSize = ByteSize::kib(64);
const LARGEST_SOURCE: ByteSize = ByteSize::mib(4);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GradeRequest {
    /// It comes back as it was written, also if it is a number too large for any type.
    pub id: Option<Box<RawValue>>,
    pub language: String,
    pub source: String,
    pub problem: Option<String>,
    pub tests: Option<Vec<WrittenTest>>,
    pub time: Option<Box<RawValue>>,
    pub memory: Option<Box<RawValue>>,
    pub checker: Option<Box<RawValue>>,
    pub interactor: Option<WrittenProgram>,
    pub function: Option<String>,
    pub groups: Option<Vec<WrittenGroup>>,
    pub fail_fast: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenTest {
    pub name: Option<String>,
    pub input: String,
    pub output: Option<String>,
    pub group: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenGroup {
    pub name: String,
    pub points: f64,
    #[serde(default)]
    pub score: Credit,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenProgram {
    pub language: String,
    pub source: String,
    #[serde(default)]
    pub protocol: Protocol,
}

fn is_too_long(id: &RawValue) -> bool {
    id.get().len() as u64 > LONGEST_ID.0
}

impl GradeRequest {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let mut reader = serde_json::Deserializer::from_slice(json);
        let request: Self = serde_path_to_error::deserialize(&mut reader)
            .map_err(|cause| Error::usage(text::visible(cause.to_string().as_bytes(), 400)))?;
        reader
            .end()
            .map_err(|cause| Error::usage(cause.to_string()))?;
        if request.source.len() as u64 > LARGEST_SOURCE.0 {
            return Err(Error::usage(format!(
                "`source` is larger than {LARGEST_SOURCE}"
            )));
        }
        if request.id.as_deref().is_some_and(is_too_long) {
            return Err(Error::usage(format!("`id` is longer than {LONGEST_ID}")));
        }
        if request.problem.is_some() == request.tests.is_some() {
            return Err(Error::usage("give either `problem` or `tests`"));
        }
        Ok(request)
    }

    /// The `id` of a request that may be wrong in other ways.
    pub fn id_in(json: &[u8]) -> Option<Box<RawValue>> {
        #[derive(Deserialize)]
        struct Identified {
            id: Option<Box<RawValue>>,
        }
        serde_json::from_slice::<Identified>(json)
            .ok()?
            .id
            .filter(|id| !is_too_long(id))
    }

    /// The first of its keys that says how to judge, which a named problem says itself.
    pub fn first_setting(&self) -> Option<&'static str> {
        let keys = [
            ("time", self.time.is_some()),
            ("memory", self.memory.is_some()),
            ("checker", self.checker.is_some()),
            ("interactor", self.interactor.is_some()),
            ("function", self.function.is_some()),
            ("groups", self.groups.is_some()),
        ];
        keys.into_iter()
            .find_map(|(key, is_given)| is_given.then_some(key))
    }
}
