//! A running viewer, and requests to it as the page makes them.

use crate::{Folder, Running};
use serde_json::{Value, json};
use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};

pub struct Viewer {
    _server: Running,
    pub address: SocketAddr,
    pub folder: Folder,
}

impl Viewer {
    pub fn of(diagram: &str) -> Self {
        Self::start(Folder::with(&[("door.mmd", diagram)]), "view door.mmd")
    }

    pub fn start(folder: Folder, args: &str) -> Self {
        let mut child = folder.command(args).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let address = line
            .trim_start_matches("http://")
            .trim_end_matches("/\n")
            .parse()
            .unwrap();
        Self {
            _server: Running(child),
            address,
            folder,
        }
    }

    /// The status and the body. `head` has `\n` for line breaks, and `PORT` for the viewer's.
    pub fn raw(&self, head: &str, body: &str) -> (u16, String) {
        let head = format!("{head}\nContent-Length: {}\n\n", body.len());
        let response = io::read_to_string(self.send(&head, body)).unwrap();
        (
            response[9..12].parse().unwrap(),
            response.split_once("\r\n\r\n").unwrap().1.to_owned(),
        )
    }

    /// Sends a request like `raw`, but with `head` as it is, and leaves the response unread.
    pub fn send(&self, head: &str, body: &str) -> TcpStream {
        let head = head
            .replace("PORT", &self.address.port().to_string())
            .replace('\n', "\r\n");
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.write_all((head + body).as_bytes()).unwrap();
        stream
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        self.raw(&format!("GET {path} HTTP/1.1\nHost: 127.0.0.1:PORT"), "")
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.get(path).1).unwrap()
    }

    pub fn act(&self, act: Value) -> Value {
        let head = "POST /act HTTP/1.1\nHost: 127.0.0.1:PORT\nContent-Type: application/json";
        serde_json::from_str(&self.raw(head, &act.to_string()).1).unwrap()
    }

    /// Sends a script's line to the viewer, and returns the state afterwards.
    pub fn obey(&self, line: &str) -> Value {
        self.act(json!({ "act": "command", "line": line }))["state"].take()
    }

    /// Waits for a state that meets the condition.
    #[track_caller]
    pub fn until(&self, holds: impl Fn(&Value) -> bool) -> Value {
        let mut state = self.json("/state");
        while !holds(&state) {
            let next = self.json(&format!("/state?after={}", state["revision"]));
            assert_ne!(
                next["revision"], state["revision"],
                "nothing more happens: {state:#}"
            );
            state = next;
        }
        state
    }
}

/// Where the page says that the machine is.
pub fn place(state: &Value) -> &str {
    state["scene"]["facts"][0][1].as_str().unwrap_or_default()
}

pub fn says(state: &Value, text: &str) -> bool {
    (["problems", "notices"].iter()).any(|list| state[list].to_string().contains(text))
}
