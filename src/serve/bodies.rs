//! Takes a request's whole body before its route sees it, within a limit for each and one for all together.

use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::{Extension, Router};
use http_body_util::BodyExt;
use tokio::sync::Semaphore;

use super::connections::Peer;
use super::refusal::Refusal;
use crate::units::ByteSize;

/// All bodies together may be this many times as large as one.
const AT_ONCE: usize = 16;
/// This much of each body does not count, so that large ones cannot keep out ordinary ones.
const FREE: usize = 128 << 10;

struct Budget {
    largest: ByteSize,
    bytes: Semaphore,
}

pub fn limited(routes: Router, largest: ByteSize) -> Router {
    let bytes = Semaphore::new(AT_ONCE * largest.0 as usize);
    routes
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn_with_state(
            Arc::new(Budget { largest, bytes }),
            take,
        ))
}

async fn take(
    State(budget): State<Arc<Budget>>,
    Extension(peer): Extension<Arc<Peer>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    peer.await_client();
    let (head, mut body) = request.into_parts();
    let (mut bytes, mut permits) = (Vec::new(), Vec::new());
    loop {
        if (bytes.len() as u64).saturating_add(body.size_hint().lower()) > budget.largest.0 {
            let message = format!("the request is larger than {}", budget.largest);
            return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message));
        }
        let Some(frame) = body.frame().await else {
            break;
        };
        let frame =
            frame.map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "the request broke off"))?;
        let data = frame.into_data().unwrap_or_default();
        bytes.extend_from_slice(&data);
        if bytes.len() > FREE {
            let permit = budget.bytes.try_acquire_many(data.len() as u32);
            permits.push(permit.map_err(|_| {
                Refusal::busy("the server holds too many large requests; try again later")
            })?);
        }
    }
    peer.await_server();
    let response = next.run(Request::from_parts(head, Body::from(bytes))).await;
    peer.await_client();
    Ok(response)
}
