//! An editor with one document, talking to the real server over its standard streams.

use crate::Folder;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout};

pub struct Editor {
    child: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    version: u32,
    pub text: String,
    pub diagnostics: Vec<Value>,
    _folder: Folder,
}

impl Editor {
    pub fn open(name: &str, text: &str) -> Self {
        let nested = json!({ "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } });
        Self::start("lsp --stdio", &nested, name, text)
    }

    /// Starts the server and opens a document. `name` is a file's name, or a whole URI.
    pub fn start(args: &str, abilities: &Value, name: &str, text: &str) -> Self {
        let folder = Folder::with(&[]);
        let mut child = folder.command(args).spawn().unwrap();
        let mut editor = Self {
            output: BufReader::new(child.stdout.take().unwrap()),
            child,
            uri: match name.contains(':') {
                true => name.to_owned(),
                false => format!("file:///project/{name}"),
            },
            version: 1,
            text: text.to_owned(),
            diagnostics: Vec::new(),
            _folder: folder,
        };
        editor.request(
            "initialize",
            json!({ "capabilities": { "textDocument": abilities } }),
        );
        editor.notify("initialized", json!({}));
        let document = json!({ "uri": editor.uri, "languageId": "", "version": 1, "text": text });
        editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
        editor.await_diagnostics();
        editor
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_body(message.to_string().as_bytes());
    }

    pub fn send_body(&mut self, body: &[u8]) {
        self.send_raw(format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes());
        self.send_raw(body);
    }

    pub fn send_raw(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(
                self.output.read_line(&mut head).unwrap(),
                0,
                "the server has ended"
            );
        }
        let length = head.trim().strip_prefix("Content-Length: ").unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    pub fn await_diagnostics(&mut self) {
        let message = self.receive();
        assert_eq!(message["method"], "textDocument/publishDiagnostics");
        self.diagnostics = list(&message["params"]["diagnostics"]).to_vec();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Sends a request, and returns the whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        self.receive()
    }

    pub fn about(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// The result at the `|` of `marked`, which is a piece of the text.
    #[track_caller]
    pub fn at(&mut self, method: &str, marked: &str) -> Value {
        let response = self.about(method, json!({ "position": self.cursor(marked) }));
        assert_eq!(response["error"], Value::Null);
        response["result"].clone()
    }

    pub fn change(&mut self, text: &str) {
        self.text = text.to_owned();
        self.version += 1;
        let document = json!({ "uri": self.uri, "version": self.version });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
        self.await_diagnostics();
    }

    pub fn close(&mut self) {
        self.notify(
            "textDocument/didClose",
            json!({ "textDocument": { "uri": self.uri } }),
        );
        self.await_diagnostics();
    }

    #[track_caller]
    pub fn cursor(&self, marked: &str) -> Value {
        let (before, after) = marked.split_once('|').unwrap();
        self.position(self.text.find(&format!("{before}{after}")).unwrap() + before.len())
    }

    pub fn position(&self, offset: usize) -> Value {
        let lines: Vec<_> = self.text[..offset].split('\n').collect();
        let character = lines.last().unwrap().encode_utf16().count();
        json!({ "line": lines.len() - 1, "character": character })
    }

    fn span(&self, range: &Value) -> std::ops::Range<usize> {
        let offset = |position: &Value| {
            let mut all = (0..=self.text.len()).filter(|&at| self.text.is_char_boundary(at));
            all.find(|&at| self.position(at) == *position)
                .expect("a position in the text")
        };
        offset(&range["start"])..offset(&range["end"])
    }

    /// The line of a range, from 1, and its text.
    pub fn shown(&self, range: &Value) -> String {
        format!(
            "{} {}",
            range["start"]["line"].as_u64().unwrap() + 1,
            &self.text[self.span(range)]
        )
    }

    pub fn edited(&self, edits: &[Value]) -> String {
        let mut edits: Vec<_> = edits
            .iter()
            .map(|it| (self.span(&it["range"]), &it["newText"]))
            .collect();
        edits.sort_by_key(|(span, _)| span.start);
        let mut text = self.text.clone();
        for (span, new) in edits.into_iter().rev() {
            text.replace_range(span, new.as_str().unwrap());
        }
        text
    }

    pub fn after(&self, workspace_edit: &Value) -> String {
        self.edited(list(&workspace_edit["changes"][&self.uri]))
    }

    /// Ends the session, and returns the server's exit status and standard error.
    pub fn exit(mut self) -> (i32, String) {
        self.notify("exit", Value::Null);
        let output = self.child.wait_with_output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8(output.stderr).unwrap(),
        )
    }
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}
