//! `lsp` and `view`.

use crate::session::{Session, find};
use serde_json::{Value, json};

#[test]
fn lsp() {
    let session = Session::new();
    let document = json!({"uri": "file:///project/slips.mmd", "languageId": "mermaid",
        "version": 1, "text": session.read("slips.mmd")});
    let messages = [
        json!({"id": 1, "method": "initialize", "params": {"capabilities": {}}}),
        json!({"method": "initialized", "params": {}}),
        json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}),
        json!({"id": 2, "method": "shutdown"}),
        json!({"method": "exit"}),
    ];
    let framed = messages.map(|mut message| {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        format!("Content-Length: {}\r\n\r\n{body}", body.len())
    });
    for args in [
        "lsp",
        "lsp --stdio --uml --allow dead-end --with serde --renamed A=B",
    ] {
        let (out, _) = session.pipe(&framed.concat(), args, 0);
        let bodies = out.split("\r\n\r\n").skip(1).map(|rest| {
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
            values.next().unwrap().unwrap()
        });
        let answers: Value = bodies.collect();
        let abilities = &find(&answers, json!({"id": 1}))["result"]["capabilities"];
        for feature in [
            "codeAction",
            "completion",
            "definition",
            "documentSymbol",
            "hover",
            "references",
            "rename",
        ] {
            let ability = &abilities[format!("{feature}Provider")];
            assert!(ability.is_object() || ability == true, "{feature}");
        }
        let published = find(
            &answers,
            json!({"method": "textDocument/publishDiagnostics"}),
        );
        let slip = json!({"code": "syntax", "severity": 1, "range": {"start": {"line": 2, "character": 7}}});
        find(&published["params"]["diagnostics"], slip);
    }
}

#[cfg(feature = "view")]
#[test]
fn view() {
    use crate::session::Running;
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::{SocketAddr, TcpStream};

    let session = Session::new();
    session.run("view door.mmd --output door.svg", 0);
    assert!(session.read("door.svg").contains("<svg"));
    let svg = session.run("view lamps.md#desk_lamp --uml --allow dead-end -o -", 0);
    assert!(svg.contains("Pull"));
    session.run("view slips.mmd -o slips.svg", 1);

    let mut viewer = Running(session.spawn("view door.mmd --trace door.trace --no-open"));
    let mut url = String::new();
    let mut output = BufReader::new(viewer.0.stdout.as_mut().unwrap());
    output.read_line(&mut url).unwrap();
    let rest = url.trim().strip_prefix("http://").unwrap();
    let (address, path) = rest.split_at(rest.find('/').unwrap());
    let address: SocketAddr = address.parse().unwrap();
    assert!(address.ip().is_loopback());
    let (mut stream, mut page) = (TcpStream::connect(address).unwrap(), String::new());
    let request = format!("GET {path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_to_string(&mut page).unwrap();
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("<html"));
    // The first viewer has that port.
    let (_, why) = session.pipe("", &format!("view door.mmd --port {}", address.port()), 2);
    assert!(why.contains(&address.port().to_string()));
}
