//! The language server: the open documents, and which module answers each request.

mod complete;
mod diagnostics;
mod document;
mod hover;
mod navigate;
mod protocol;
mod rename;
mod symbols;

pub use document::Reading;

use crate::console::{Failure, Result};
use document::Document;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use protocol::{Params, Refusal};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub fn serve(reading: Reading) -> Result {
    let (connection, threads) = Connection::stdio();
    let outcome = converse(connection, reading);
    // After a failure the reading thread may wait for input for ever.
    if matches!(outcome, Ok(Ending::Exit { .. } | Ending::Hangup)) {
        threads.join().map_err(broken)?;
    }
    match outcome? {
        Ending::Exit {
            was_shut_down: false,
        } => Err(Failure::Failed(
            "the editor sent `exit` without `shutdown`".to_owned(),
        )),
        _ => Ok(()),
    }
}

enum Ending {
    Exit { was_shut_down: bool },
    Hangup,
}

fn broken(error: impl std::fmt::Display) -> Failure {
    Failure::Usage(format!("cannot talk to the editor: {error}"))
}

fn converse(connection: Connection, reading: Reading) -> Result<Ending> {
    let (id, client) = connection.initialize_start().map_err(broken)?;
    connection
        .initialize_finish(id, protocol::introduction())
        .map_err(broken)?;
    let nests = "/capabilities/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport";
    let mut server = Server {
        reading,
        nests_symbols: client.pointer(nests) == Some(&Value::Bool(true)),
        is_shut_down: false,
        documents: BTreeMap::new(),
        changed: BTreeMap::new(),
    };
    let send = |message: Message| {
        // An editor that has stopped reading also stops writing, which ends the loop.
        let _ = connection.sender.send(message);
    };
    loop {
        // Changes that are already waiting make it needless to read the earlier ones.
        let waiting = connection.receiver.try_recv().ok();
        if !matches!(waiting, Some(Message::Notification(_))) {
            server.read_changes().into_iter().for_each(send);
        }
        match waiting.or_else(|| connection.receiver.recv().ok()) {
            None => return Ok(Ending::Hangup),
            Some(Message::Notification(notice)) if notice.method == "exit" => {
                return Ok(Ending::Exit {
                    was_shut_down: server.is_shut_down,
                });
            }
            Some(Message::Notification(notice)) => server.note(notice),
            Some(Message::Request(request)) => send(server.respond(request).into()),
            Some(Message::Response(_)) => {}
        }
    }
}

struct Server {
    reading: Reading,
    nests_symbols: bool,
    is_shut_down: bool,
    documents: BTreeMap<String, Document>,
    /// Not yet read. `None` for a document that was closed.
    changed: BTreeMap<String, Option<Change>>,
}

struct Change {
    /// The file name under which it is compiled.
    name: String,
    text: String,
    version: Value,
}

impl Server {
    fn note(&mut self, Notification { method, params }: Notification) {
        let document = &params["textDocument"];
        let Some(uri) = document["uri"].as_str() else {
            return;
        };
        let (name, text) = match method.as_str() {
            "textDocument/didOpen" => {
                let is_markdown = document["languageId"] == "markdown";
                (protocol::file_name(uri, is_markdown), &document["text"])
            }
            "textDocument/didChange" => {
                let name = match (self.changed.get(uri), self.documents.get(uri)) {
                    (Some(Some(change)), _) => change.name.clone(),
                    (None, Some(open)) => open.source().name().to_owned(),
                    _ => return,
                };
                let latest = params["contentChanges"]
                    .as_array()
                    .and_then(|all| all.last());
                (name, latest.map_or(&Value::Null, |change| &change["text"]))
            }
            "textDocument/didClose" => {
                self.changed.insert(uri.to_owned(), None);
                return;
            }
            _ => return,
        };
        if let Some(text) = text.as_str() {
            let (text, version) = (text.to_owned(), document["version"].clone());
            self.changed.insert(
                uri.to_owned(),
                Some(Change {
                    name,
                    text,
                    version,
                }),
            );
        }
    }

    /// Compiles what has changed, and gives the diagnostics to publish.
    fn read_changes(&mut self) -> Vec<Message> {
        let mut messages = Vec::new();
        for (uri, change) in std::mem::take(&mut self.changed) {
            let mut params = json!({ "uri": uri, "diagnostics": [] });
            if let Some(Change {
                name,
                text,
                version,
            }) = change
            {
                let read = |text| Document::new(&uri, &name, text, &self.reading);
                // A fault of ours in one version must not end the user's session.
                let document = catch_unwind(AssertUnwindSafe(|| read(&text)));
                let document = document.unwrap_or_else(|_| read(""));
                params["diagnostics"] = diagnostics::all(&document);
                params["version"] = version;
                self.documents.insert(uri, document);
            } else {
                self.documents.remove(&uri);
            }
            let method = "textDocument/publishDiagnostics".to_owned();
            messages.push(Notification::new(method, params).into());
        }
        messages
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        let answer = if self.is_shut_down {
            Err(Refusal(
                ErrorCode::InvalidRequest,
                "the server is shut down".to_owned(),
            ))
        } else if method == "shutdown" {
            self.is_shut_down = true;
            Ok(Value::Null)
        } else {
            catch_unwind(AssertUnwindSafe(|| self.answer(&method, params))).unwrap_or_else(|_| {
                Err(Refusal(
                    ErrorCode::InternalError,
                    format!("`{method}` met a fault in mmd2rs"),
                ))
            })
        };
        match answer {
            Ok(result) => Response::new_ok(id, result),
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn answer(&self, method: &str, params: Value) -> protocol::Answer {
        let handler: fn(&Document, &Params) -> protocol::Answer = match method {
            "textDocument/codeAction" => diagnostics::fixes,
            "textDocument/completion" => complete::complete,
            "textDocument/definition" => navigate::definition,
            "textDocument/documentHighlight" => navigate::highlights,
            "textDocument/documentSymbol" if self.nests_symbols => symbols::nested,
            "textDocument/documentSymbol" => symbols::flat,
            "textDocument/hover" => hover::hover,
            "textDocument/prepareRename" => rename::prepare,
            "textDocument/references" => navigate::references,
            "textDocument/rename" => rename::rename,
            _ => {
                return Err(Refusal(
                    ErrorCode::MethodNotFound,
                    format!("unknown method `{method}`"),
                ));
            }
        };
        let params: Params = serde_json::from_value(params)
            .map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))?;
        match self.documents.get(&params.text_document.uri) {
            Some(document) => handler(document, &params),
            None => Ok(Value::Null),
        }
    }
}
