//! `manifest.toml`: the order of the tests, each file's hash and origin, and what they were made from.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::libraries::LibraryHashes;
use crate::blob::Blob;
use crate::parallel;
use crate::problem::Test;
use crate::text;
use crate::transcode;
use crate::units::ByteSize;

pub const FILE: &str = "manifest.toml";
pub const FORMAT: u32 = 1;
const HEADING: &str = "# Written by `hideseek gen`. Hashes are BLAKE3.\n";

/// Tests and the manifest that describes them, in the same order.
pub struct GeneratedTests {
    pub tests: Vec<Test>,
    pub manifest: Manifest,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub generator: u32,
    pub made_from: String,
    #[serde(default, skip_serializing_if = "LibraryHashes::is_empty")]
    pub libraries: LibraryHashes,
    pub tests: Vec<ListedTest>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListedTest {
    pub name: String,
    pub origin: TestOrigin,
    pub input: String,
    pub answer: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TestOrigin {
    Sample,
    Case,
    Edge,
    Random,
    Generator,
    Chosen,
}

impl ListedTest {
    pub fn test(&self, input: Blob, answer: Blob) -> Test {
        Test {
            name: self.name.clone(),
            input,
            answer,
            sample: self.origin == TestOrigin::Sample,
            ..Test::default()
        }
    }

    /// The names and hashes of its two files.
    pub fn files(&self) -> [(String, &str); 2] {
        let [input, answer] = file_names(&self.name);
        [(input, &self.input), (answer, &self.answer)]
    }
}

fn file_names(test: &str) -> [String; 2] {
    ["in", "ans"].map(|extension| format!("{test}.{extension}"))
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, String> {
        let text =
            text::read(&folder.join(FILE), ByteSize::mib(256)).map_err(|error| error.message)?;
        let manifest: Self = toml::from_str(&text)
            .map_err(|error| format!("{FILE} is damaged: {}", error.message()))?;
        if manifest.format > FORMAT {
            return Err(format!(
                "{FILE} has format {}, which needs a newer hideseek",
                manifest.format
            ));
        }
        match manifest
            .tests
            .iter()
            .find(|entry| entry.name.contains(['/', '\0']))
        {
            Some(entry) => Err(format!(
                "{FILE} names the test {:?}, which is not in its folder",
                entry.name
            )),
            None => Ok(manifest),
        }
    }

    /// Whether `gen` wrote the file, even if it no longer parses.
    pub fn is_ours(folder: &Path) -> bool {
        let text = text::read(&folder.join(FILE), ByteSize::mib(256)).unwrap_or_default();
        text.contains(HEADING) || text.contains("\nmade_from = ")
    }

    /// The name and hash of each file that the folder's manifest lists. One that no longer parses, as after
    /// a merge conflict, still gives the names, with empty hashes.
    pub fn files(folder: &Path) -> Vec<(String, String)> {
        let tests = Self::read(folder)
            .map(|manifest| manifest.tests)
            .unwrap_or_default();
        if !tests.is_empty() {
            return tests
                .iter()
                .flat_map(ListedTest::files)
                .map(|(name, hash)| (name, hash.to_owned()))
                .collect();
        }
        let damaged = std::fs::read_to_string(folder.join(FILE)).unwrap_or_default();
        let named = damaged
            .lines()
            .filter_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'));
        named
            .filter(|name| !name.contains('/'))
            .flat_map(file_names)
            .map(|name| (name, String::new()))
            .collect()
    }

    pub fn text(&self) -> String {
        HEADING.to_owned() + &toml::to_string(self).expect("a manifest is plain data")
    }

    /// The tests, if every file has its hash.
    pub fn load(self, folder: &Path) -> Result<GeneratedTests, String> {
        let load = |entry: &ListedTest| -> Result<Test, String> {
            // They are copied, since `gen` may renew the folder while they are in use.
            let [input, answer] = entry.files().map(|(name, hash)| {
                let copy = open(folder, &name, hash)?.spilled();
                copy.map_err(|cause| format!("{name} cannot be read: {cause}"))
            });
            Ok(entry.test(input?, answer?))
        };
        Ok(GeneratedTests {
            tests: parallel::map(&self.tests, load)?,
            manifest: self,
        })
    }
}

/// The file if it has this hash, else how it differs.
pub fn open(folder: &Path, name: &str, hash: &str) -> Result<Blob, String> {
    let unreadable = |cause: std::io::Error| match cause.kind() {
        std::io::ErrorKind::NotFound => format!("{name} is missing"),
        _ => format!("{name} cannot be read: {cause}"),
    };
    let blob = crate::lfs::open(&folder.join(name)).map_err(unreadable)?;
    if blob.hash().map_err(unreadable)?.to_hex().as_str() == hash {
        return Ok(blob);
    }
    let tidied = transcode::tidied(&blob).map_err(unreadable)?;
    let converted =
        tidied.is_some_and(|tidied| tidied.hash().is_ok_and(|own| own.to_hex().as_str() == hash));
    Err(if converted {
        format!(
            "{name} has gained CRLF line ends or a BOM (for Git, mark the folder `-text` in .gitattributes)"
        )
    } else {
        format!("{name} has changed")
    })
}
