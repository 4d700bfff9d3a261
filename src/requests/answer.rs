//! What a request is answered with.

use serde::Serialize;
use serde_json::value::RawValue;

/// A result or an error, with the `id` of the request.
#[derive(Serialize)]
pub struct Answer<'a, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<&'a RawValue>,
    #[serde(flatten)]
    pub body: T,
}
