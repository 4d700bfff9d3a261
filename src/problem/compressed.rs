//! Lets `1.in.gz` stand for `1.in`, wherever that is missing.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::blob::Blob;
use crate::error::{Context, Error, Result};
use crate::event::Events;
use crate::lfs;
use crate::units::ByteSize;

/// The first four are unpacked. The others are known so that no test is passed over.
const EXTENSIONS: [&str; 14] = [
    "gz", "bz2", "xz", "zst", "zip", "7z", "rar", "tgz", "lz4", "lz", "lzma", "br", "Z", "GZ",
];
const LARGEST: ByteSize = ByteSize::mib(1024);

/// The name of the file inside, if this is the name of a compressed one.
pub fn plain_name(name: &str) -> Option<&str> {
    let (plain, extension) = name.rsplit_once('.')?;
    EXTENSIONS.contains(&extension).then_some(plain)
}

/// The file that holds what belongs at `path`.
pub fn stored(path: &Path) -> PathBuf {
    if path.symlink_metadata().is_ok() {
        return path.into();
    }
    let with = |extension: &&str| {
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".{extension}"));
        PathBuf::from(name)
    };
    let mut packed = EXTENSIONS.iter().map(with);
    packed
        .find(|it| it.symlink_metadata().is_ok())
        .unwrap_or_else(|| path.into())
}

/// The plain path of a file. A file that is there both plain and compressed counts once, so its copy has none.
pub fn stands_for(path: &Path) -> Option<PathBuf> {
    if plain_name(&path.to_string_lossy()).is_none() {
        return Some(path.into());
    }
    Some(path.with_extension("")).filter(|plain| stored(plain) == path)
}

pub fn unpack(path: &Path) -> Result<Blob> {
    lfs::open(path).reading(path)?;
    let mut file = BufReader::new(File::open(path).reading(path)?);
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let (mut room, mut is_damaged) = (LARGEST.0, false);
    let unpacked = Blob::written_by(|sink| {
        // A failure to write is the machine's, and any other the file's.
        let mut copy = |source: io::Result<Box<dyn Read + '_>>| {
            is_damaged = true;
            let (mut source, mut buffer) = (source?, [0; 1 << 16]);
            while let count @ 1.. = source.read(&mut buffer)? {
                let too_large = || io::Error::other(format!("it holds more than {LARGEST}"));
                room = room.checked_sub(count as u64).ok_or_else(too_large)?;
                sink.write_all(&buffer[..count])
                    .inspect_err(|_| is_damaged = false)?;
            }
            is_damaged = false;
            Ok(())
        };
        match extension.to_str() {
            Some("gz") => copy(Ok(Box::new(flate2::bufread::MultiGzDecoder::new(file)))),
            Some("bz2") => copy(Ok(Box::new(bzip2::bufread::MultiBzDecoder::new(file)))),
            Some("xz") => copy(Ok(Box::new(lzma_rust2::XzReader::new(file, true)))),
            // The decoder reads one frame, and a file may have several.
            Some("zst") => loop {
                let frame = ruzstd::decoding::StreamingDecoder::new(&mut file);
                copy(frame.map(|it| Box::new(it) as _).map_err(io::Error::other))?;
                if file.fill_buf()?.is_empty() {
                    break Ok(());
                }
            },
            _ => copy(Err(io::Error::other("only gz, bz2, xz and zst are read"))),
        }
    });
    unpacked.map_err(|cause| {
        let message = format!("cannot unpack {}: {cause}", path.display());
        match is_damaged {
            true => Error::usage(message + "; put the plain file in its place"),
            false => Error::machine(message),
        }
    })
}

/// Whether this is the name of an archive of several files.
pub fn is_bundle(name: &str) -> bool {
    let endings = [".zip", ".7z", ".rar", ".tgz", ".tar"];
    let ends = |name: &str| endings.iter().any(|it| name.ends_with(it));
    ends(name) || plain_name(name).is_some_and(ends)
}

pub fn warn_of_bundles(folder: &Path, names: &[String], events: &Events) {
    if !names.is_empty() {
        events.warn(format!(
            "{}: any tests in {} are left out; unpack them to have them run",
            folder.display(),
            crate::text::visible(names.join(", ").as_bytes(), 1000)
        ));
    }
}
