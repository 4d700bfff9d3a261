//! Makes zip files for tests.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

/// Contents that start with `->` make a symbolic link.
pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        let options = SimpleFileOptions::default();
        if let Some(target) = contents.strip_prefix(b"->") {
            archive
                .add_symlink(*name, str::from_utf8(target).unwrap(), options)
                .unwrap();
        } else {
            archive.start_file(*name, options).unwrap();
            archive.write_all(contents).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}
