//! Tests of unpacking, on archives made here.

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;
use crate::problem::data::tests::assert_refused;

/// Contents that start with `->` make a link.
fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(io::Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, contents) in entries {
        if let Some(target) = contents.strip_prefix("->") {
            zip.add_symlink(name, target, options).unwrap();
        } else {
            zip.start_file(
                name,
                options.unix_permissions(if *name == "run" { 0o755 } else { 0o644 }),
            )
            .unwrap();
            zip.write_all(contents.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

fn saved(bytes: &[u8]) -> tempfile::NamedTempFile {
    let mut file = tempfile::Builder::new().suffix(".ZIP").tempfile().unwrap();
    file.write_all(bytes).unwrap();
    file
}

fn unpacked(bytes: &[u8]) -> Result<(TemporaryFolder, PathBuf)> {
    let file = saved(bytes);
    assert!(is_archive(file.path()));
    unpack(file.path(), Encoding::default())
}

/// Overwrites the bytes at `offset` from each `mark`.
fn patched(mut bytes: Vec<u8>, mark: &[u8], offset: usize, with: &[u8]) -> Vec<u8> {
    for at in memchr::memmem::find_iter(&bytes, mark).collect::<Vec<_>>() {
        bytes[at + offset..][..with.len()].copy_from_slice(with);
    }
    bytes
}

const DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";

#[test]
fn the_root_is_past_the_wrapping_folder_and_inner_links_work() {
    let entries = [
        ("p/b/1.in", "->../1.in"),
        ("p\\1.in", "5"),
        ("__MACOSX/p/._1.in", ""),
        (".DS_Store", ""),
    ];
    let (_folder, root) = unpacked(&zipped(&entries)).unwrap();
    assert!(root.ends_with("p"));
    assert_eq!(fs::read(root.join("b/1.in")).unwrap(), b"5");
    let (_folder, root) = unpacked(&zipped(&[("data/secret/1.in", "")])).unwrap();
    assert!(root.join("data").is_dir());
}

#[test]
fn korean_names_and_execute_bits_survive() {
    use std::os::unix::fs::PermissionsExt;
    let bytes = patched(
        zipped(&[("XXXX.in", ""), ("run", "")]),
        b"XXXX",
        0,
        &encoding_rs::EUC_KR.encode("예제").0,
    );
    let (_folder, root) = unpacked(&bytes).unwrap();
    assert!(root.join("예제.in").is_file());
    assert_ne!(
        root.join("run").metadata().unwrap().permissions().mode() & 0o100,
        0
    );
}

#[test]
fn nothing_leaves_the_folder() {
    let outside = tempfile::tempdir().unwrap();
    let (link, file) = (
        format!("->{}", outside.path().display()),
        format!("{}/x", outside.path().display()),
    );
    for name in ["../x", "a/../../x", "..\\x", &file] {
        assert_refused(
            unpacked(&zipped(&[(name, "")])),
            "leaves the archive's folder",
        );
    }
    assert_refused(unpacked(&zipped(&[("a", &link)])), "not in the archive");
    assert_refused(
        unpacked(&zipped(&[("a", "->."), ("b", "->a/..")])),
        "not in the archive",
    );
    assert_refused(unpacked(&zipped(&[("a", &link), ("a/x", "")])), "clashes");
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
}

#[test]
fn limits_hold_even_if_the_directory_lies() {
    let within = |bytes: &[u8]| {
        let (file, top) = (saved(bytes), tempfile::tempdir().unwrap());
        extract(
            file.reopen().unwrap(),
            top.path(),
            Bounds {
                size: ByteSize(10),
                entries: 2,
                depth: 2,
            },
            Encoding::default(),
        )
    };
    assert!(within(&zipped(&[("a/b", "12345"), ("c", "12345")])).is_ok());
    assert_refused(
        within(&zipped(&[("a", ""), ("b", ""), ("c", "")])),
        "more than 2 entries",
    );
    assert_refused(within(&zipped(&[("a/b/c", "")])), "more than 2 levels");
    let large = zipped(&[("a", "12345678901")]);
    assert_refused(within(&large), "more than 10 B");
    assert_refused(
        within(&patched(large, DIRECTORY_ENTRY, 24, &[1])),
        "the archive",
    );
}

#[test]
fn encrypted_and_damaged_archives_are_named() {
    let good = zipped(&[("1.in", "contents")]);
    assert_refused(
        unpacked(&patched(good.clone(), DIRECTORY_ENTRY, 8, &[1])),
        "encrypted",
    );
    assert_refused(unpacked(&good[..good.len() / 2]), "damaged");
    assert_refused(
        unpacked(&patched(good, b"contents", 0, b"C")),
        "1.in: the archive is damaged",
    );
}
