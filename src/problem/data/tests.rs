//! Tests of reading test data, and the fixtures that the loaders' tests share.

use std::fs;
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use super::*;
use crate::event::{Event, Events};
use crate::problem::model::{Problem, Test, Tests};

/// A folder with these files.
pub fn folder<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// What a loader makes of a folder, and its warnings, one to a line.
pub fn load_with(
    load: fn(&Path, String, &Events) -> Result<Problem>,
    folder: &Path,
) -> Result<(Problem, String)> {
    let warnings = Arc::new(Mutex::new(String::new()));
    let sink = Arc::clone(&warnings);
    let events = Events(Arc::new(move |event| {
        if let Event::Warning(warning) = event {
            sink.lock().unwrap().push_str(&(warning + "\n"));
        }
    }));
    let problem = load(folder, "id".into(), &events)?;
    Ok((problem, warnings.lock().unwrap().clone()))
}

pub fn tests_of(problem: &Problem) -> &[Test] {
    let Tests::Given { tests, .. } = &problem.tests else { panic!("the tests are not given") };
    tests
}

pub fn names_of(problem: &Problem) -> Vec<&str> {
    tests_of(problem).iter().map(|test| test.name.as_str()).collect()
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, words: &str) {
    let error = result.err().unwrap_or_else(|| panic!("expected a refusal with `{words}`"));
    assert!(error.message.contains(words), "`{words}` is not in: {error}");
    assert_eq!(error.exit, crate::error::Exit::Usage, "{error}");
}

fn saved_and_read(bytes: &[u8]) -> (bool, Vec<u8>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let blob = read(file.path()).unwrap();
    (matches!(blob, Blob::Path(_)), blob.bytes().unwrap().to_vec())
}

#[test]
fn every_usual_encoding_reads_like_the_clean_file() {
    for lines in [1, 20_000] {
        let clean = "5 17 100000\n수빈\n".repeat(lines);
        let crlf = clean.replace('\n', "\r\n");
        let wide = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        for bytes in [
            format!("\u{feff}{clean}").into_bytes(),
            crlf.clone().into_bytes(),
            EUC_KR.encode(&clean).0.into_owned(),
            wide(&format!("\u{feff}{crlf}"), u16::to_be_bytes),
        ] {
            assert!(saved_and_read(&bytes).1 == clean.as_bytes(), "{:?}", &bytes[..12]);
        }
    }
}

#[test]
fn other_bytes_stay_untouched() {
    for bytes in
        [&b"\x01\x02\r\n\xff"[..], b"a\0\x01\0\x02\0", b"a\0b\r\n", b"\xc4pfel caf\xe9\n", b"a\rb\n", b""]
    {
        assert_eq!(saved_and_read(bytes).1, bytes);
    }
}

#[test]
fn a_clean_file_stays_on_disk_though_characters_straddle_the_buffer() {
    let text = "가나다\n".repeat(50_000).into_bytes();
    assert!(is_plain(&text[..]).unwrap());
    assert!(saved_and_read(&text) == (true, text));
}
