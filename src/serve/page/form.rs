//! What a person puts into the form.

use axum::extract::Multipart;
use axum::extract::multipart::MultipartError;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::json;

use crate::serve::refusal::Refusal;

/// It can be read back from a stored request.
#[derive(Default, Deserialize)]
pub struct Draft {
    pub language: String,
    pub source: String,
}

impl Draft {
    /// A file takes the place of the text, which may be left over from the last submission. What could be read
    /// is kept when the form is refused, so that nobody has to type it again.
    pub async fn fill_from(&mut self, mut form: Multipart) -> Result<(), Refusal> {
        let unreadable = |cause: MultipartError| Refusal::new(cause.status(), cause.body_text());
        let refused = |message| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, message);
        let mut file = None;
        while let Some(field) = form.next_field().await.map_err(unreadable)? {
            match field.name() {
                Some("language") => self.language = field.text().await.map_err(unreadable)?,
                // A browser sends every line end as CRLF, which a shell script, for one, does not survive.
                Some("source") => {
                    self.source = field
                        .text()
                        .await
                        .map_err(unreadable)?
                        .replace("\r\n", "\n")
                }
                Some("file") if field.file_name().is_some_and(|name| !name.is_empty()) => {
                    file = Some(field.bytes().await.map_err(unreadable)?);
                }
                _ => {}
            }
        }
        if let Some(bytes) = file {
            // A guess at its encoding could change what the program prints.
            let text = String::from_utf8(bytes.into());
            self.source = text.map_err(|_| {
                refused("the file is not text in UTF-8; save it so, or paste the source")
            })?;
        }
        match (self.language.as_str(), self.source.trim()) {
            ("", _) => Err(refused("choose a language")),
            (_, "") => Err(refused("the source is empty; paste it, or choose its file")),
            _ => Ok(()),
        }
    }

    /// The body of the `POST /grade` that it stands for.
    pub fn request(&self, problem: &str) -> Vec<u8> {
        let request = json!({"problem": problem, "language": self.language, "source": self.source});
        request.to_string().into_bytes()
    }
}
