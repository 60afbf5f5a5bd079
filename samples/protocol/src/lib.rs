//! A sensor's end of a connection.

#![no_std]
#![warn(clippy::pedantic)]

pub mod demo;
mod packet;

mmd2rs_runtime::include_machine!(pub mod link);

use core::time::Duration;

use link::{Event, Machine, Outcome};
pub use packet::Packet;

/// The radio below the link, and the application above it.
pub trait Port {
    fn transmit(&mut self, packet: &[u8]);
    fn deliver(&mut self, payload: &[u8]);
}

pub struct Link<P> {
    machine: Machine,
    wire: Wire<P>,
}

impl<P: Port> Link<P> {
    pub fn new(port: P) -> Self {
        let mut wire = Wire {
            port,
            sequence: 0,
            reading: None,
        };
        let machine = Machine::start(&mut wire);
        Self { machine, wire }
    }

    pub fn connect(&mut self) -> Outcome {
        self.machine.dispatch(Event::Connect, &mut self.wire)
    }

    /// Sends a reading. The outcome is `Deferred` if it must wait, a `Fault` if too many are
    /// waiting, and `Ignored` if the link is closed.
    pub fn send(&mut self, reading: u16) -> Outcome {
        self.machine
            .dispatch(Event::Send { reading }, &mut self.wire)
    }

    /// Handles a packet, or returns `None` if the bytes are nothing that a peer sends.
    pub fn receive(&mut self, bytes: &[u8]) -> Option<Outcome> {
        let event = match Packet::parse(bytes)? {
            Packet::Welcome { version } => Event::Welcome { version },
            Packet::Data { payload } => Event::Data { payload },
            Packet::Ack { sequence } => Event::Ack { sequence },
            Packet::Pong => Event::Pong,
            Packet::Bye => Event::Bye,
            Packet::Hello | Packet::Reading { .. } | Packet::Ping => return None,
        };
        Some(self.machine.dispatch(event, &mut self.wire))
    }

    pub fn elapse(&mut self, dt: Duration) -> Outcome {
        self.machine.update(dt, &mut self.wire)
    }

    pub const fn machine(&self) -> &Machine {
        &self.machine
    }

    pub const fn port(&mut self) -> &mut P {
        &mut self.wire.port
    }
}

/// The machine's actions.
struct Wire<P> {
    port: P,
    sequence: u8,
    /// The reading that is under way. It is kept until it is acknowledged, across a reconnection
    /// too.
    reading: Option<u16>,
}

impl<P: Port> link::Actions for Wire<P> {
    fn backoff(&self, retries: u8) -> Duration {
        Duration::from_millis(100 << retries.min(8))
    }

    fn send_hello(&mut self) {
        self.port.transmit(b"H");
    }

    fn send_ping(&mut self) {
        self.port.transmit(b"P");
    }

    fn hold_reading(&mut self, reading: u16) {
        self.sequence = self.sequence.wrapping_add(1);
        self.reading = Some(reading);
    }

    fn holds_reading(&self) -> bool {
        self.reading.is_some()
    }

    fn send_reading(&mut self) {
        if let Some([high, low]) = self.reading.map(u16::to_be_bytes) {
            self.port.transmit(&[b'R', self.sequence, high, low]);
        }
    }

    fn is_awaited(&self, sequence: &u8) -> bool {
        *sequence == self.sequence
    }

    fn forget_reading(&mut self) {
        self.reading = None;
    }

    fn deliver(&mut self, payload: &[u8]) {
        self.port.deliver(payload);
    }
}
