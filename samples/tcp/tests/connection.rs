//! The exchanges of RFC 9293, sections 3.5 and 3.6, and what stray segments do to them.

use std::time::Duration;

use tcp::connection::{Event, State, data};
use tcp::{Flags, Notice, Peer, Segment, Seq, exchange};

const TWO_MSL: Duration = Duration::from_secs(240);

fn peers() -> (Peer, Peer) {
    (Peer::new(Seq(100)), Peer::new(Seq(300)))
}

/// Connects two peers. The next sequence number of A is then 101, and that of B is 301.
fn established() -> (Peer, Peer) {
    let (mut a, mut b) = peers();
    b.handle(Event::PassiveOpen);
    a.handle(Event::ActiveOpen);
    exchange(&mut a, &mut b);
    (a, b)
}

/// Hands the peer a segment, and returns its answers.
fn inject(peer: &mut Peer, flags: Flags, seq: u32, ack_number: u32) -> Vec<String> {
    peer.host.outbox.clear();
    let s = Segment::new(flags, Seq(seq), Seq(ack_number));
    peer.handle(Event::Arrive { s });
    peer.host.outbox.drain(..).map(|s| s.to_string()).collect()
}

#[test]
fn two_peers_open_and_close_a_connection() {
    let (mut a, mut b) = peers();
    b.handle(Event::PassiveOpen);
    a.handle(Event::ActiveOpen);
    assert_eq!(
        exchange(&mut a, &mut b),
        [
            "SYN seq=100 -> B is SynReceived",
            "SYN seq=300 ack=101 -> A is Established",
            "seq=101 ack=301 -> B is Established",
        ]
    );
    a.handle(Event::Close);
    assert_eq!(
        exchange(&mut a, &mut b),
        [
            "FIN seq=101 ack=301 -> B is CloseWait",
            "seq=301 ack=102 -> A is FinWait2",
        ]
    );
    b.handle(Event::Close);
    assert_eq!(
        exchange(&mut a, &mut b),
        [
            "FIN seq=301 ack=102 -> A is TimeWait",
            "seq=102 ack=302 -> B is Closed",
        ]
    );
    assert!(a.machine.data::<data::Paired>().is_some());
    assert!(b.machine.data::<data::Paired>().is_none());
    assert!(a.host.notices.is_empty() && b.host.notices.is_empty());
}

#[test]
fn both_open_at_once() {
    let (mut a, mut b) = peers();
    a.handle(Event::ActiveOpen);
    b.handle(Event::ActiveOpen);
    assert_eq!(
        exchange(&mut a, &mut b),
        [
            "SYN seq=100 -> B is SynReceived",
            "SYN seq=300 -> A is SynReceived",
            "SYN seq=100 ack=301 -> B is SynReceived",
            "SYN seq=300 ack=101 -> A is SynReceived",
            "seq=101 ack=301 -> B is Established",
            "seq=301 ack=101 -> A is Established",
        ]
    );
}

#[test]
fn both_close_at_once() {
    let (mut a, mut b) = established();
    a.handle(Event::Close);
    b.handle(Event::Close);
    assert_eq!(
        exchange(&mut a, &mut b),
        [
            "FIN seq=101 ack=301 -> B is Closing",
            "FIN seq=301 ack=101 -> A is Closing",
            "seq=102 ack=302 -> B is TimeWait",
            "seq=302 ack=102 -> A is TimeWait",
        ]
    );
}

#[test]
fn time_wait_lasts_two_lifetimes_from_the_last_fin() {
    let (mut a, _) = established();
    a.handle(Event::Close);
    assert_eq!(inject(&mut a, Flags::FinAck, 301, 102), ["seq=102 ack=302"]);
    a.machine.update(TWO_MSL / 2, &mut a.host);
    assert_eq!(a.machine.next_timeout(), Some(TWO_MSL / 2));

    // The ACK was lost, so the FIN comes again.
    assert_eq!(inject(&mut a, Flags::FinAck, 301, 102), ["seq=102 ack=302"]);
    a.machine.update(TWO_MSL / 2, &mut a.host);
    assert_eq!(a.machine.state(), State::TimeWait);
    a.machine.update(TWO_MSL / 2, &mut a.host);
    assert_eq!(a.machine.state(), State::Closed);
}

#[test]
fn a_closed_port_refuses() {
    let (mut a, mut b) = peers();
    a.handle(Event::ActiveOpen);
    assert_eq!(
        exchange(&mut a, &mut b),
        [
            "SYN seq=100 -> B is Closed",
            "RST seq=0 ack=101 -> A is Closed"
        ]
    );
    assert_eq!(a.host.notices, [Notice::Refused]);
}

#[test]
fn an_abort_resets_the_other_end() {
    let (mut a, mut b) = established();
    a.handle(Event::Abort);
    assert_eq!(exchange(&mut a, &mut b), ["RST seq=101 -> B is Closed"]);
    assert_eq!(b.host.notices, [Notice::Reset]);
}

#[test]
fn a_reset_in_the_handshake_returns_only_a_listener_to_listening() {
    for (open, state) in [
        (Event::PassiveOpen, State::Listen),
        (Event::ActiveOpen, State::Closed),
    ] {
        let mut b = Peer::new(Seq(300));
        b.handle(open);
        assert_eq!(inject(&mut b, Flags::Syn, 90, 0), ["SYN seq=300 ack=91"]);
        assert_eq!(inject(&mut b, Flags::Ack, 91, 999), ["RST seq=999"]);
        assert!(inject(&mut b, Flags::Rst, 91, 0).is_empty());
        assert_eq!(b.machine.state(), state);
    }
}

#[test]
fn a_peer_that_has_restarted_clears_the_half_open_connection() {
    let (_, mut b) = established();
    let mut a = Peer::new(Seq(400));
    a.handle(Event::ActiveOpen);
    assert_eq!(
        exchange(&mut a, &mut b),
        [
            "SYN seq=400 -> B is Established",
            "seq=301 ack=101 -> A is SynSent",
            "RST seq=101 -> B is Closed",
        ]
    );
}

#[test]
fn stray_segments_do_not_end_a_connection() {
    let (mut a, _) = established();
    let challenge = ["seq=101 ack=301"];
    assert!(inject(&mut a, Flags::Rst, 300, 0).is_empty());
    assert_eq!(inject(&mut a, Flags::Rst, 302, 0), challenge);
    assert_eq!(inject(&mut a, Flags::FinAck, 300, 101), challenge);
    assert_eq!(inject(&mut a, Flags::FinAck, 301, 102), challenge);
    assert_eq!(a.machine.state(), State::Established);
}

#[test]
fn sequence_numbers_wrap_around() {
    let mut a = Peer::new(Seq(u32::MAX));
    let mut b = Peer::new(Seq(u32::MAX - 1));
    b.handle(Event::PassiveOpen);
    a.handle(Event::ActiveOpen);
    exchange(&mut a, &mut b);
    b.handle(Event::Close);
    assert_eq!(
        exchange(&mut a, &mut b),
        [
            "FIN seq=4294967295 ack=0 -> A is CloseWait",
            "seq=0 ack=0 -> B is FinWait2",
        ]
    );
}
