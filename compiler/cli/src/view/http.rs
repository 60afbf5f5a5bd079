//! As much HTTP as one page needs: a request for each connection, with limits.
//!
//! `httparse` does the parsing. The server crates that are kept up bring an async runtime, which
//! is more to build than the rest of the viewer needs.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

const LONGEST_HEAD: u64 = 64 << 10;
const LONGEST_BODY: usize = 1 << 20;
const PATIENCE: Duration = Duration::from_secs(20);

/// The page loads nothing from elsewhere, runs no script but its own, and cannot be framed.
const HEADERS: &str = "Cache-Control: no-store\r\n\
    Connection: close\r\n\
    Content-Security-Policy: default-src 'none'; script-src 'self'; connect-src 'self'; \
    img-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n";

pub struct Request<'a> {
    pub method: &'a str,
    pub path: &'a str,
    pub query: &'a str,
    pub body: Vec<u8>,
    headers: &'a [httparse::Header<'a>],
}

impl Request<'_> {
    /// Every value that it is given.
    pub fn header(&self, name: &str) -> Vec<&str> {
        let named = self
            .headers
            .iter()
            .filter(|it| it.name.eq_ignore_ascii_case(name));
        named
            .map(|it| std::str::from_utf8(it.value).unwrap_or("\u{fffd}"))
            .collect()
    }
}

pub struct Response {
    status: &'static str,
    media_type: &'static str,
    body: String,
}

impl Response {
    pub fn ok(media_type: &'static str, body: impl Into<String>) -> Self {
        Self {
            status: "200 OK",
            media_type,
            body: body.into(),
        }
    }

    pub fn refuse(status: &'static str, why: &str) -> Self {
        Self {
            status,
            media_type: "text/plain",
            body: format!("{why}\n"),
        }
    }
}

pub fn answer(
    mut stream: &TcpStream,
    respond: impl FnOnce(&Request<'_>) -> Response,
) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let Response {
        status,
        media_type,
        body,
    } = exchange(BufReader::new(stream), respond)?;
    let message = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {media_type}; charset=utf-8\r\n\
         Content-Length: {}\r\n{HEADERS}\r\n{body}",
        body.len()
    );
    stream.write_all(message.as_bytes())
}

fn exchange(
    mut input: impl BufRead,
    respond: impl FnOnce(&Request<'_>) -> Response,
) -> io::Result<Response> {
    let malformed = || {
        Ok(Response::refuse(
            "400 Bad Request",
            "the request is malformed",
        ))
    };
    let (mut head, mut limited) = (Vec::new(), input.by_ref().take(LONGEST_HEAD));
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        if limited.read_until(b'\n', &mut head)? == 0 {
            return malformed();
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut parsed = httparse::Request::new(&mut headers);
    let (Ok(httparse::Status::Complete(_)), Some(method), Some(target)) =
        (parsed.parse(&head), parsed.method, parsed.path)
    else {
        return malformed();
    };
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let mut request = Request {
        method,
        path,
        query,
        body: Vec::new(),
        headers: parsed.headers,
    };
    let length = match request.header("content-length")[..] {
        [] => Some(0),
        [length] => length.parse().ok(),
        _ => None,
    };
    match length {
        None => return malformed(),
        Some(length @ ..=LONGEST_BODY) => request.body.resize(length, 0),
        Some(_) => {
            return Ok(Response::refuse(
                "413 Content Too Large",
                "the request is too long",
            ));
        }
    }
    input.read_exact(&mut request.body)?;
    Ok(respond(&request))
}
