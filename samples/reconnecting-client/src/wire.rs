//! The client's I/O. A source is dropped around each step, so a line that is half read or half written
//! is kept in the state's data and never in a future.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::{future, mem};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};

use crate::client::{Activities, Event};

/// The most bytes in a line from the server, with its line break.
const LONGEST_LINE: usize = 64 * 1024;

pub struct Server {
    /// A host and a port, such as `localhost:7000`.
    pub address: String,
}

impl Activities for Server {
    async fn connect(&self) -> io::Result<(Reader, Writer)> {
        let (incoming, outgoing) = TcpStream::connect(&self.address).await?.into_split();
        let reader = Reader {
            stream: BufReader::new(incoming),
            line: Vec::new(),
        };
        let writer = Writer {
            stream: outgoing,
            unsent: VecDeque::new(),
        };
        Ok((reader, writer))
    }

    async fn receive(&self, reader: &mut Reader) -> Event {
        match reader.read_line().await.and_then(|line| parse(&line)) {
            Ok(event) => event,
            Err(error) => Event::Failed { error },
        }
    }

    async fn transmit(&self, writer: &mut Writer) -> io::Error {
        match writer.stream.write_all_buf(&mut writer.unsent).await {
            // There is nothing left to write. Only a step can queue more, and `run` calls this
            // source again after each step.
            Ok(()) => future::pending().await,
            Err(error) => error,
        }
    }
}

fn parse(line: &str) -> io::Result<Event> {
    match line {
        "welcome" => Ok(Event::Welcome),
        "pong" => Ok(Event::Pong),
        _ if line.starts_with("reply ") => Ok(Event::Reply {
            body: line["reply ".len()..].to_owned(),
        }),
        _ => Err(ErrorKind::InvalidData.into()),
    }
}

pub struct Reader {
    stream: BufReader<OwnedReadHalf>,
    line: Vec<u8>,
}

impl Reader {
    async fn read_line(&mut self) -> io::Result<String> {
        let room = LONGEST_LINE - self.line.len();
        let mut limited = (&mut self.stream).take(room as u64);
        limited.read_until(b'\n', &mut self.line).await?;
        match mem::take(&mut self.line).as_slice() {
            [line @ .., b'\n'] => Ok(String::from_utf8_lossy(line).into_owned()),
            line if line.len() == LONGEST_LINE => Err(ErrorKind::InvalidData.into()),
            _ => Err(ErrorKind::UnexpectedEof.into()),
        }
    }
}

pub struct Writer {
    stream: OwnedWriteHalf,
    unsent: VecDeque<u8>,
}

impl Writer {
    /// Leaves the line for `transmit`. An action that awaited the write would hold up timers and `Stop`
    /// for as long as the server does not read.
    pub(crate) fn queue(&mut self, line: &str) {
        self.unsent.extend(line.as_bytes());
        self.unsent.push_back(b'\n');
    }
}
