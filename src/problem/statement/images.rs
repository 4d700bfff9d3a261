//! The images that a statement names. They leave with it, so that it needs no other file and gives none away.

use std::path::{Path, PathBuf};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use crate::blob::Blob;
use crate::problem::model::Test;
use crate::text;
use crate::units::ByteSize;

/// For all images of a statement together.
const ROOM: ByteSize = ByteSize::mib(16);

/// A browser runs no script of an SVG that is shown as an image, and loads nothing for it.
const TYPES: [(&str, &str); 6] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("svg", "image/svg+xml"),
];

/// What tells a reader that something is left out.
const NOT_SHOWN: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 40" width="200" height="40"><rect width="200" height="40" fill="#e6e9ed"/><text x="100" y="25" text-anchor="middle" font-family="sans-serif" font-size="14">An image is not shown</text></svg>"##;

pub struct Image {
    pub extension: &'static str,
    media_type: &'static str,
    pub bytes: Vec<u8>,
}

pub struct Images {
    /// The one that holds the statement.
    folder: PathBuf,
    /// The data of the tests that are no samples.
    hidden: Vec<Blob>,
    used: u64,
    pub warnings: Vec<String>,
}

impl Images {
    pub fn new(folder: &Path, tests: &[Test]) -> Self {
        let hidden = tests.iter().filter(|test| !test.sample).flat_map(|test| {
            let files = test.working_files.iter().map(|(_, blob)| blob);
            files.chain([&test.input, &test.answer]).cloned()
        });
        Self {
            folder: folder.to_owned(),
            hidden: hidden.collect(),
            used: 0,
            warnings: Vec::new(),
        }
    }

    /// The URL to put in place of `address`.
    pub fn embed(&mut self, address: &str) -> String {
        let image = self.take(address);
        let (media_type, bytes) = image.map_or(("image/svg+xml", NOT_SHOWN.into()), |it| {
            (it.media_type, it.bytes)
        });
        format!("data:{media_type};base64,{}", STANDARD.encode(bytes))
    }

    /// If there is none, a warning says why.
    pub fn take(&mut self, address: &str) -> Option<Image> {
        let image = match address.strip_prefix("data:") {
            Some(data) => decoded(data)
                .ok_or("it is no PNG, JPEG, GIF, WebP or SVG; save it as a file".into()),
            None => self.read(address),
        };
        let warn = |reason: &String| {
            let name = text::visible(address.as_bytes(), 100);
            self.warnings
                .push(format!("the image {name} is not shown: {reason}"));
        };
        image.inspect_err(warn).ok()
    }

    fn read(&mut self, address: &str) -> Result<Image, String> {
        let path = self
            .find(address)
            .ok_or("it is no file in the statement's folder; put a copy there")?;
        let extension = path.extension().unwrap_or_default();
        let (extension, media_type) = (TYPES.into_iter())
            .find(|(known, _)| extension.eq_ignore_ascii_case(known))
            .ok_or("convert it to PNG, JPEG, GIF, WebP or SVG")?;
        let bytes = text::read_bytes(&path, ROOM).map_err(|error| error.message)?;
        let size = bytes.len() as u64;
        let is_same =
            |blob: &Blob| blob.size() == size && blob.bytes().is_ok_and(|it| *it == bytes);
        if self.hidden.iter().any(is_same) {
            return Err("it is a hidden test's data".into());
        }
        if self.used + size > ROOM.0 {
            return Err(format!("the images together exceed {ROOM}; shrink them"));
        }
        self.used += size;
        Ok(Image {
            extension,
            media_type,
            bytes,
        })
    }

    /// The real path, with all links followed. LaTeX may leave out the extension.
    fn find(&self, address: &str) -> Option<PathBuf> {
        let folder = self.folder.canonicalize().ok()?;
        let name = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
        let completed = TYPES.map(|(extension, _)| format!("{name}.{extension}"));
        (std::iter::once(name.to_string()).chain(completed))
            .filter_map(|name| folder.join(name).canonicalize().ok())
            .find(|path| path.starts_with(&folder) && path.is_file())
    }
}

/// What a `data:` URL holds.
fn decoded(data: &str) -> Option<Image> {
    let (heading, payload) = data.split_once(',')?;
    let (extension, media_type) = (TYPES.into_iter()).find(|(_, it)| heading.starts_with(it))?;
    let mut bytes = Vec::from_iter(percent_encoding::percent_decode_str(payload));
    if heading.ends_with(";base64") {
        bytes.retain(|byte| !byte.is_ascii_whitespace());
        bytes = STANDARD.decode(bytes).ok()?;
    }
    Some(Image {
        extension,
        media_type,
        bytes,
    })
}
