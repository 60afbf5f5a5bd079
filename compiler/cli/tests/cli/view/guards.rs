//! Whom the viewer answers, and with what. Every request goes to the viewer that the test started.

use super::client::{Viewer, place};
use crate::{DOOR, Folder};
use std::io::{self, Read};
use std::net::Ipv4Addr;

const PUSH: &str = r#"{"act":"command","line":"send Push"}"#;

#[test]
fn it_listens_on_loopback() {
    // The viewer prints its socket's own address, so this shows where it listens.
    assert_eq!(Viewer::of(DOOR).address.ip(), Ipv4Addr::LOCALHOST);
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let viewer = Viewer::of(DOOR);
    let post = |headers: &str| {
        viewer
            .raw(
                &format!("POST /act HTTP/1.1\n{headers}\nContent-Type: application/json"),
                PUSH,
            )
            .0
    };
    for headers in [
        "Accept: */*",
        "Host: other.example:PORT",
        "Host: localhost.other.example:PORT",
        "Host: 127.0.0.1:PORT.other.example",
        "Host: 127.0.0.1:PORT\nHost: other.example",
        "Host: other.example:PORT\nOrigin: http://other.example:PORT",
        "Host: 127.0.0.1:PORT\nOrigin: http://other.example",
        "Host: 127.0.0.1:PORT\nOrigin: http://127.0.0.1",
        "Host: 127.0.0.1:PORT\nOrigin: null",
        "Host: 127.0.0.1:PORT\nSec-Fetch-Site: cross-site",
    ] {
        assert_eq!(post(headers), 403, "{headers}");
        for path in ["/board", "/state", "/script"] {
            assert_eq!(
                viewer.raw(&format!("GET {path} HTTP/1.1\n{headers}"), "").0,
                403,
                "{headers}"
            );
        }
    }
    let form = "POST /act HTTP/1.1\nHost: 127.0.0.1:PORT\nContent-Type: text/plain";
    assert_eq!(viewer.raw(form, PUSH).0, 415);
    assert_eq!(place(&viewer.json("/state")), "Shut");
    assert_eq!(
        post("Host: localhost:PORT\nOrigin: http://localhost:PORT"),
        200
    );
    assert_eq!(place(&viewer.json("/state")), "Open");
}

#[test]
fn no_other_file_is_served() {
    let viewer = Viewer::of(DOOR);
    viewer.folder.write("private.txt", "private");
    let absolute = format!("/{}", viewer.folder.path("private.txt").display()).replace(' ', "%20");
    for path in [
        "/private.txt",
        "/door.mmd",
        "/main.js/../private.txt",
        "/%2e/private.txt",
        &absolute,
    ] {
        assert_eq!(viewer.get(path).0, 404, "{path}");
    }
    assert_eq!(viewer.get("/main.js").0, 200);
}

#[test]
fn malformed_requests_do_not_stop_it() {
    let viewer = Viewer::of(DOOR);
    assert_eq!(viewer.raw("hello", "").0, 400);
    let head = "POST /act HTTP/1.1\nHost: 127.0.0.1:PORT\nContent-Type: application/json";
    assert_eq!(viewer.raw(head, "{\"act\":").0, 400);
    assert_eq!(viewer.raw(&format!("{head}\nContent-Length: 9"), "").0, 400);
    assert_eq!(place(&viewer.obey("send Push")), "Open");
}

#[test]
fn a_long_body_is_read_up_to_the_limit() {
    let viewer = Viewer::of(DOOR);
    let head = "POST /act HTTP/1.1\nHost: 127.0.0.1:PORT\nContent-Type: application/json";
    let padded = " ".repeat(500_000) + PUSH;
    assert_eq!(viewer.raw(head, &padded).0, 200);
    assert_eq!(place(&viewer.json("/state")), "Open");
    let mut stream = viewer.send(&format!("{head}\nContent-Length: 2000000\n\n"), "{");
    let mut status = [0; 12];
    stream.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");
}

#[test]
fn the_page_cannot_be_framed_or_load_from_elsewhere() {
    let viewer = Viewer::of(DOOR);
    let stream = viewer.send("GET / HTTP/1.1\nHost: 127.0.0.1:PORT\n\n", "");
    let response = io::read_to_string(stream).unwrap();
    let (head, _) = response.split_once("\r\n\r\n").unwrap();
    for part in [
        "content-security-policy: default-src 'none'; script-src 'self';",
        "frame-ancestors 'none'",
        "cross-origin-resource-policy: same-origin",
        "x-content-type-options: nosniff",
        "cache-control: no-store",
    ] {
        assert!(head.contains(part), "{head}");
    }
}

#[test]
fn a_printed_picture_cannot_steer_a_terminal() {
    let diagram =
        "stateDiagram-v2\n[*] --> A\u{9b}2J\nA\u{9b}2J --> B\u{202e}C : Go\x1b[0m ##[error]\n";
    let folder = Folder::with(&[("a.mmd", diagram)]);
    let svg = folder.run("view a.mmd -o -").stdout;
    assert!(
        svg.contains("A&#x9b;2J") && svg.contains("B&#x202e;C"),
        "{svg}"
    );
    assert!(!svg.contains(['\u{9b}', '\u{202e}', '\x1b']) && !svg.contains("##["));
    folder.run("view a.mmd -o a.svg");
    assert_eq!(folder.read("a.svg"), svg);
}
