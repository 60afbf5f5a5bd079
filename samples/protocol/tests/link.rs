//! The link's behaviour, on a PC.

use std::time::Duration;

use protocol::demo::{self, Board};
use protocol::link::{Fault, Outcome, State, Superstate};
use protocol::{Link, Port};

#[derive(Default)]
struct Air {
    sent: Vec<Vec<u8>>,
    delivered: Vec<*const [u8]>,
}

impl Port for Air {
    fn transmit(&mut self, packet: &[u8]) {
        self.sent.push(packet.to_vec());
    }

    fn deliver(&mut self, payload: &[u8]) {
        self.delivered.push(payload);
    }
}

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn sent(link: &mut Link<Air>) -> Vec<Vec<u8>> {
    std::mem::take(&mut link.port().sent)
}

fn open() -> Link<Air> {
    let mut link = Link::new(Air::default());
    link.connect();
    link.receive(b"W\x01");
    assert_eq!(sent(&mut link), [b"H"]);
    link
}

#[test]
fn a_payload_is_delivered_without_a_copy() {
    let (mut link, buffer) = (open(), *b"Dhello");
    link.receive(&buffer);
    assert_eq!(link.port().delivered, [&raw const buffer[1..]]);
}

#[test]
fn readings_wait_their_turn_until_there_is_no_room() {
    let mut link = Link::new(Air::default());
    assert_eq!(link.send(9), Outcome::Ignored);
    link.connect();
    for reading in 1..=4 {
        assert_eq!(link.send(reading), Outcome::Deferred);
    }
    assert_eq!(link.send(5), Outcome::Fault(Fault::DeferredFull));
    sent(&mut link);

    link.receive(b"W\x01");
    for number in 1..=4 {
        link.receive(&[b'A', number - 1]);
        assert_eq!(
            sent(&mut link),
            [[b'R', number, 0, number]],
            "a stale ack frees nothing"
        );
        link.receive(&[b'A', number]);
    }
    assert!(link.machine().is_in(State::Ready));
}

#[test]
fn any_packet_keeps_the_link_alive() {
    let mut link = open();
    link.elapse(ms(499));
    link.receive(b"D");
    assert_eq!(link.machine().next_timeout(), Some(ms(500)));
    link.elapse(ms(699));
    assert_eq!(sent(&mut link), [b"P"]);
    link.receive(b"O");
    assert!(link.machine().is_in(State::Heard));
}

#[test]
fn a_reading_survives_a_reconnection() {
    let mut link = open();
    link.send(7);
    link.elapse(ms(700));
    assert!(link.machine().is_in(State::Connecting));
    sent(&mut link);
    link.receive(b"W\x01");
    assert_eq!(sent(&mut link), [[b'R', 1, 0, 7]]);
}

#[test]
fn connecting_backs_off_and_gives_up() {
    let mut link = Link::new(Air::default());
    link.connect();
    assert_eq!(link.receive(b"W\x02"), Some(Outcome::Guarded));
    for wait in [100, 200, 400] {
        assert_eq!(link.machine().next_timeout(), Some(ms(wait)));
        link.elapse(ms(wait));
    }
    assert_eq!(sent(&mut link), [b"H"; 3]);
    assert_eq!(link.machine().next_timeout(), None);
}

#[test]
fn noise_changes_nothing() {
    let mut link = open();
    let before = link.machine().clone();
    for noise in [&b""[..], b"A", b"A12", b"H", b"\xff\x00", b"BB"] {
        assert_eq!(link.receive(noise), None);
    }
    assert_eq!(link.machine(), &before);
    link.receive(b"B");
    assert!(!link.machine().is_in(Superstate::Open));
}

/// A board that prints into a buffer, which has room for the whole transcript from the start.
struct Screen<'a>(&'a mut Vec<u8>);

impl Board for Screen<'_> {
    fn sleep(&mut self, _: Duration) {}

    fn print(&mut self, text: &[u8]) {
        self.0.extend(text);
    }
}

#[test]
fn the_demo_prints_its_transcript_and_never_allocates() {
    let mut shown = Vec::new();
    let reserving = allocation_counter::measure(|| shown.reserve(4096));
    let running = allocation_counter::measure(|| demo::run(Screen(&mut shown)));
    assert_eq!(
        String::from_utf8_lossy(&shown),
        include_str!("../transcript.txt")
    );
    assert_eq!((reserving.count_total, running.count_total), (1, 0));
}
