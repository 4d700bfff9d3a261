//! Takes one JSON POST from a browser extension, within a size and a time, and none from a web page.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use crate::text::visible;
use crate::units::ByteSize;

const LARGEST_HEAD: usize = 16 << 10;
const LARGEST_BODY: ByteSize = ByteSize::mib(2);
/// For a whole request, however slowly its bytes come.
const PATIENCE: Duration = Duration::from_secs(5);
const EXTENSION_SCHEMES: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

pub const OK: &str = "200 OK";
pub const BAD_REQUEST: &str = "400 Bad Request";
pub const SERVER_ERROR: &str = "500 Internal Server Error";
const FORBIDDEN: &str = "403 Forbidden";

pub struct Refusal {
    pub status: &'static str,
    pub reason: String,
}

impl Refusal {
    pub fn new(status: &'static str, reason: impl Into<String>) -> Self {
        Self {
            status,
            reason: reason.into(),
        }
    }
}

/// Reads from a stream until a deadline.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl<'a> Timed<'a> {
    fn new(stream: &'a TcpStream, patience: Duration) -> Self {
        Self {
            stream,
            deadline: Instant::now() + patience,
        }
    }
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now());
        self.stream
            .set_read_timeout(Some(left.ok_or(io::ErrorKind::TimedOut)?))?;
        self.stream.read(buffer)
    }
}

/// The request's body, or `None` for a connection on which nothing was sent.
pub fn read_json_post(stream: &TcpStream) -> Result<Option<Vec<u8>>, Refusal> {
    let unfinished = || {
        let reason = format!("it broke off, or took more than {} s", PATIENCE.as_secs());
        Refusal::new("408 Request Timeout", reason)
    };
    let mut reader = Timed::new(stream, PATIENCE);
    let (mut head, mut filled) = (vec![0; LARGEST_HEAD], 0);
    while filled < head.len() {
        match reader.read(&mut head[filled..]) {
            Ok(0) | Err(_) if filled == 0 => return Ok(None),
            Ok(0) | Err(_) => return Err(unfinished()),
            Ok(count) => filled += count,
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        let parsed = request
            .parse(&head[..filled])
            .map_err(|cause| Refusal::new(BAD_REQUEST, format!("it is not HTTP ({cause})")))?;
        if let httparse::Status::Complete(start) = parsed {
            let mut body = vec![0; admit(&request)?];
            let mut rest = head[start..filled].chain(reader);
            rest.read_exact(&mut body).map_err(|_| unfinished())?;
            return Ok(Some(body));
        }
    }
    Err(Refusal::new(
        "431 Request Header Fields Too Large",
        "its headers are too long",
    ))
}

/// The length of the body, if the request is one to take.
fn admit(request: &httparse::Request) -> Result<usize, Refusal> {
    let header = |name: &str| {
        let found = request
            .headers
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(name))?;
        Some(visible(found.value, 200).to_lowercase())
    };
    // Any page can post to a local port, but the browser then names the page in `Origin`.
    let is_extension = |origin: &String| {
        EXTENSION_SCHEMES
            .iter()
            .any(|scheme| origin.starts_with(scheme))
    };
    if let Some(origin) = header("origin").filter(|origin| !is_extension(origin)) {
        return Err(Refusal::new(
            FORBIDDEN,
            format!("it comes from the web page {origin}"),
        ));
    }
    // A page can also have its own domain resolve to this machine.
    let host = header("host").unwrap_or_default();
    if !matches!(host.split(':').next(), Some("localhost" | "127.0.0.1")) {
        return Err(Refusal::new(
            FORBIDDEN,
            format!("it is meant for the host `{host}`"),
        ));
    }
    if request.method != Some("POST") {
        return Err(Refusal::new("405 Method Not Allowed", "it is not a POST"));
    }
    // A page cannot send this type without asking first, and is never told yes.
    let kind = header("content-type").unwrap_or_default();
    if kind.split(';').next().map(str::trim) != Some("application/json") {
        return Err(Refusal::new(
            "415 Unsupported Media Type",
            "its Content-Type is not application/json",
        ));
    }
    match header("content-length").and_then(|length| length.parse::<u64>().ok()) {
        None => Err(Refusal::new(
            "411 Length Required",
            "it has no Content-Length",
        )),
        Some(length) if length > LARGEST_BODY.0 => Err(Refusal::new(
            "413 Content Too Large",
            format!("it is larger than {LARGEST_BODY}"),
        )),
        Some(length) => Ok(length as usize),
    }
}

/// A sender that has left needs no answer, so nothing here can fail.
pub fn respond(mut stream: &TcpStream, status: &str) {
    let response = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let _ = stream.write_all(response.as_bytes());
    let _ = stream.shutdown(Shutdown::Write);
    // Closing with unread bytes resets the connection, and the sender might lose the answer.
    let _ = io::copy(
        &mut Timed::new(stream, Duration::from_secs(1)),
        &mut io::sink(),
    );
}
