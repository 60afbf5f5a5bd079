//! The real process, on a free loopback port and a database of its own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, io, thread};

use serde_json::Value;

pub struct Database(PathBuf);

impl Database {
    pub fn new(test: &str) -> Self {
        let name = format!("orders-{test}-{}", std::process::id());
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        Self(folder)
    }

    /// Runs SQL on the database. Call it only while no server runs, since a server locks the file.
    pub fn execute(&self, sql: &str) {
        let connection = rusqlite::Connection::open(self.0.join("orders.db")).unwrap();
        connection.execute_batch(sql).unwrap();
    }

    pub fn serve(&self, settings: &[(&str, &str)]) -> Server {
        let mut process = Command::new(env!("CARGO_BIN_EXE_order-service"))
            .env("ORDERS_DB", self.0.join("orders.db"))
            .env("ORDERS_ADDRESS", "127.0.0.1:0")
            .envs(settings.iter().copied())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let mut server = Server {
            process,
            address: String::new(),
        };
        let mut line = String::new();
        output.read_line(&mut line).unwrap();
        server.address = line
            .trim()
            .strip_prefix("listening on ")
            .unwrap()
            .to_owned();
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        server
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
    }
}

/// A running server. Dropping it kills the process, which gets no chance to tidy up.
pub struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn request(&self, method: &str, path: &str, body: &str) -> (u16, Value) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let request = format!(
            "{method} /orders{path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        let status = head.split(' ').nth(1).unwrap().parse().unwrap();
        (
            status,
            serde_json::from_str(body).unwrap_or_else(|_| body.into()),
        )
    }

    pub fn get(&self, path: &str) -> (u16, Value) {
        self.request("GET", path, "")
    }

    pub fn post(&self, path: &str, body: &str) -> (u16, Value) {
        self.request("POST", path, body)
    }

    /// A `GET` fires no timer, so only the service's own clock can end this wait.
    pub fn wait_for(&self, path: &str, state: &str) -> Value {
        for _ in 0..3000 {
            let (_, order) = self.get(path);
            if order["state"] == state {
                return order;
            }
            thread::sleep(Duration::from_millis(20));
        }
        panic!("never {state}: {}", self.get(path).1);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
