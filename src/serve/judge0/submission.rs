//! A valid request, as it is stored. Later releases read it, so a field is never renamed and a new one has a default.

use serde::{Deserialize, Serialize};

use super::bytes::Bytes;
use super::dialect::{Dialect, Kind};
use super::settings::Settings;
use super::zip;
use crate::engine::Files;
use crate::error::{Context, Error, Result};
use crate::hash::{Hash, Hasher};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Submission {
    pub language_id: u32,
    pub source_code: Option<Bytes>,
    pub stdin: Option<Bytes>,
    pub expected_output: Option<Bytes>,
    pub compiler_options: Option<String>,
    pub command_line_arguments: Option<String>,
    pub additional_files: Option<Bytes>,
    pub callback_url: Option<String>,
    pub settings: Settings,
}

impl Submission {
    pub fn open(stored: &[u8]) -> Result<Self> {
        serde_json::from_slice(stored).doing("read the stored submission")
    }

    pub fn dialect(&self) -> Result<&'static Dialect> {
        let id = self.language_id;
        Dialect::with_id(id)
            .ok_or_else(|| Error::judge(format!("this release knows no language {id}")))
    }

    pub fn options(&self) -> &str {
        self.compiler_options.as_deref().unwrap_or_default().trim()
    }

    pub fn zip(&self) -> &[u8] {
        self.additional_files.as_deref().unwrap_or_default()
    }

    /// The zip's files and the source, which wins a name that both have.
    pub fn files(&self, dialect: &Dialect) -> Result<Files, String> {
        let mut files = match self.zip() {
            [] => Files::new(),
            bytes => zip::unpack(bytes, &dialect.source_file)?,
        };
        if let Some(source) = self
            .source_code
            .as_ref()
            .filter(|_| dialect.kind != Kind::Project)
        {
            files.insert(dialect.source_file.clone().into(), source.to_vec());
        }
        Ok(files)
    }

    /// Equal for the submissions of one program.
    pub fn program_key(&self) -> Hash {
        let source = self.source_code.as_deref().unwrap_or_default();
        let mut hasher = Hasher::default();
        hasher.add(self.language_id.to_le_bytes()).add(source);
        hasher.add(self.options()).add(self.zip()).finish()
    }

    /// Equal for the submissions that one build serves. A script is no part of its build.
    pub fn build_key(&self) -> Result<Hash> {
        let dialect = self.dialect()?;
        Ok(match dialect.kind {
            Kind::Interpreted => Hasher::default().add(&dialect.name).finish(),
            _ => self.program_key(),
        })
    }
}
