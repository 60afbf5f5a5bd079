//! A main loop, and a simulated peer for it to talk to. The same code runs on a PC and on the chip.

use core::time::Duration;

use crate::{Link, Packet, Port};

/// The peer's unit of time. It avoids `Duration`, since even its saturating sums can link a panic.
type Millis = u16;

/// How long the peer takes to answer.
const LATENCY: Millis = 30;
/// The numbers of the packets that do not reach the peer; it hears none after the last.
const LOST: [u32; 3] = [1, 4, 8];

pub trait Board {
    fn sleep(&mut self, time: Duration);
    fn print(&mut self, text: &[u8]);
}

/// Sends two readings, and runs until the link has given up.
pub fn run(board: impl Board) {
    let mut link = Link::new(Peer {
        board,
        now: 0,
        sent: 0,
        answer: None,
    });
    link.connect();
    link.send(215);
    link.send(230);
    loop {
        let arrival = link
            .port()
            .answer
            .map(|answer| Duration::from_millis(answer.wait.into()));
        let Some(wait) = link
            .machine()
            .next_timeout()
            .into_iter()
            .chain(arrival)
            .min()
        else {
            break;
        };
        let arrived = link.port().sleep(wait);
        // Time passes before the packet is handed over, so that the packet meets the state that
        // holds now.
        link.elapse(wait);
        if let Some(Answer { bytes, name, .. }) = arrived {
            link.port().log(&[b"<- ", name], None);
            link.receive(bytes.as_slice());
        }
    }
    link.port().log(&[b"closed, with no timer left"], None);
}

#[derive(Clone, Copy)]
enum Bytes {
    Fixed(&'static [u8]),
    Ack([u8; 2]),
}

impl Bytes {
    fn as_slice(&self) -> &[u8] {
        match self {
            Self::Fixed(bytes) => bytes,
            Self::Ack(bytes) => bytes,
        }
    }
}

#[derive(Clone, Copy)]
struct Answer {
    wait: Millis,
    name: &'static [u8],
    bytes: Bytes,
}

struct Peer<B> {
    board: B,
    now: Millis,
    sent: u32,
    answer: Option<Answer>,
}

impl<B: Board> Peer<B> {
    /// Gives the answer, if it has arrived by the end.
    fn sleep(&mut self, time: Duration) -> Option<Answer> {
        self.board.sleep(time);
        let time = time.as_millis().try_into().unwrap_or(Millis::MAX);
        self.now = self.now.saturating_add(time);
        self.answer.take_if(|answer| {
            answer.wait = answer.wait.saturating_sub(time);
            answer.wait == 0
        })
    }

    // Writes a line without `core::fmt`, which would be most of the firmware.
    fn log(&mut self, words: &[&[u8]], number: Option<u16>) {
        self.print_number(self.now);
        self.board.print(b" ms: ");
        for word in words {
            self.board.print(word);
        }
        if let Some(number) = number {
            self.print_number(number);
        }
        self.board.print(b"\n");
    }

    fn print_number(&mut self, number: u16) {
        if number >= 10 {
            self.print_number(number / 10);
        }
        self.board.print(&[b'0' + (number % 10) as u8]);
    }
}

impl<B: Board> Port for Peer<B> {
    fn transmit(&mut self, packet: &[u8]) {
        self.sent = self.sent.saturating_add(1);
        let (sent, value, name, bytes): (&[u8], _, &[u8], _) = match Packet::parse(packet) {
            Some(Packet::Hello) => (b"hello", None, b"welcome", Bytes::Fixed(b"W\x01")),
            Some(Packet::Reading { sequence, value }) => (
                b"reading ",
                Some(value),
                b"ack",
                Bytes::Ack([b'A', sequence]),
            ),
            _ if self.sent == 6 => (b"ping", None, b"data", Bytes::Fixed(b"Dheating on")),
            _ => (b"ping", None, b"pong", Bytes::Fixed(b"O")),
        };
        let is_lost = LOST.contains(&self.sent) || LOST.iter().all(|&lost| lost < self.sent);
        self.log(&[if is_lost { b"-x " } else { b"-> " }, sent], value);
        if !is_lost {
            let wait = LATENCY;
            self.answer = Some(Answer { wait, name, bytes });
        }
    }

    fn deliver(&mut self, payload: &[u8]) {
        self.log(&[b"delivered: ", payload], None);
    }
}
