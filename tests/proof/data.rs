//! Payloads, variables and weights.

use std::collections::BTreeMap;
use std::time::Duration;

use mmd2rs_compiler::Options;
use mmd2rs_runtime::Outcome;
use mmd2rs_tests::{Call, Order, Sent};

use crate::harness::{Built, Case, lint, play_compiled, play_interpreted};
use crate::machines::{Parcel, counter, mailbox};

#[derive(Default)]
struct Office {
    stored: Vec<Parcel>,
    log: Vec<String>,
}

impl mailbox::Actions for Office {
    fn inspect(&mut self, parcel: &Parcel) {
        self.log.push(format!("inspect {}", parcel.0));
    }
    fn is_heavy(&self, parcel: &Parcel) -> bool {
        parcel.0 > 10
    }
    fn store(&mut self, parcel: Parcel) {
        self.stored.push(parcel);
    }
    fn forward(&mut self, parcel: Parcel) {
        self.log.push(format!("forward {}", parcel.0));
    }
    fn is_key(&self, bytes: &[u8]) -> bool {
        bytes == b"key"
    }
    fn log(&mut self, bytes: &[u8]) {
        self.log.push(format!("log {}", bytes.len()));
    }
    fn bump(&mut self, buffer: &mut [u8]) {
        buffer[0] += 1;
    }
}

fn deliver(weight: u32) -> mailbox::Event<'static> {
    mailbox::Event::Deliver {
        parcel: Parcel(weight),
    }
}

#[test]
fn a_choice_of_two_weights_compiles_without_a_warning() {
    let diagram = "state roll <<choice>>\n[*] --> roll\nroll --> Punch : 70%\nroll --> Kick : 30%";
    lint::assert_clean(
        "two-weights",
        &[Built::uml("roll", diagram)],
        lint::PUBLIC_2024,
    );
}

#[test]
fn a_payload_that_is_neither_clone_nor_debug_moves_into_an_action() {
    let office = &mut Office::default();
    let mut machine = mailbox::Machine::start(office);
    assert_eq!(machine.dispatch(deliver(50), office), Outcome::Transitioned);
    assert_eq!(machine.dispatch(deliver(2), office), Outcome::Deferred);
    let open = mailbox::Event::Packet { bytes: b"key" };
    assert_eq!(machine.dispatch(open, office), Outcome::Transitioned);
    assert!(matches!(office.stored[..], [Parcel(50)]));
    assert_eq!(
        office.log,
        ["inspect 50", "log 3", "log 3", "inspect 2", "forward 2"]
    );
    assert_eq!(format!("{:?}", deliver(1)), "Deliver");
}

#[test]
fn a_borrowed_payload_lasts_only_for_the_call() {
    let office = &mut Office::default();
    let mut machine = mailbox::Machine::start(office);
    _ = machine.dispatch(deliver(50), office);
    let mut bytes = b"iey".to_vec();
    assert!(!machine.can(&mailbox::Event::Packet { bytes: &bytes }, office));
    let fill = mailbox::Event::Fill { buffer: &mut bytes };
    assert_eq!(machine.dispatch(fill, office), Outcome::Handled);
    _ = machine.dispatch(mailbox::Event::Packet { bytes: &bytes }, office);
    drop(bytes);
    assert_eq!(machine.state(), mailbox::State::Open);
}

#[test]
fn variables_saturate() {
    use counter::Event::{Add, Scale};
    let mut machine = counter::Machine::start(&mut ());
    let mut after = |event| {
        machine.dispatch(event, &mut ());
        let vars = machine.vars();
        (vars.small, vars.signed, vars.size, vars.is_high)
    };
    assert_eq!(after(Add { amount: 10 }), (255, 8, 10, true));
    assert_eq!(after(Scale { factor: u64::MAX }), (254, i64::MAX, 10, true));
    assert_eq!(after(Add { amount: 1 }), (255, i64::MAX, 11, true));
    assert_eq!(after(Add { amount: i64::MIN }), (0, -1, 0, false));
    assert_eq!(after(Scale { factor: u64::MAX }), (0, i64::MIN, 0, false));
}

#[test]
fn mixed_types_saturate_only_when_they_are_assigned() {
    let diagram = "%% mmd2rs: var total: u32\n%% mmd2rs: var debt: i8\n%% mmd2rs: event Add(d: u8)\n\
        [*] --> A\nA --> A : Add [100 * d > total] / total += d * 100, debt = 2 - d * d";
    let add = |d: &str| Call::Dispatch(Sent("Add".into(), vec![d.into()]));
    let calls = [Call::Start, add("5"), add("4"), add("200")];
    let cases = [Case {
        built: Built::uml("mixed", diagram),
        scripts: vec![calls.map(Order::Call).to_vec()],
    }];
    let traces = play_compiled("mixed", &cases).remove(0);
    assert_eq!(traces, play_interpreted(&cases[0]));
    let vars: Vec<_> = traces[0]
        .iter()
        .map(|line| line.view.vars.join(" "))
        .collect();
    assert_eq!(vars, ["0 0", "500 -23", "500 -23", "20500 -128"]);
    lint::assert_clean("mixed", &cases.map(|case| case.built), lint::PUBLIC_2024);
}

#[test]
fn a_machine_can_be_resumed_only_where_its_states_say_it_all() {
    for (can_resume, lines) in [
        (true, "A --> B : after 1s"),
        (true, "A --> B : Go / raise Go"),
        (false, "%% mmd2rs: var n: u8\nA --> B : Go / n += 1"),
        (false, "A --> B : after(backoff)"),
        (false, "A --> B : Go\nnote right of A : Stop / defer"),
        (
            false,
            "state \"[pop]\" as back\nA --> B : Go / push\nB --> back : Go",
        ),
    ] {
        let built = Built::uml("resume", &format!("[*] --> A\n{lines}"));
        assert_eq!(
            built.code.contains("pub const fn resume("),
            can_resume,
            "{lines}"
        );
    }
}

/// The driver also checks that `resume` refuses each set with one state too few or too many.
#[test]
fn a_machine_with_regions_resumes_only_in_a_state_of_each() {
    let diagram =
        "[*] --> P\nstate P {\n[*] --> A\n--\n[*] --> Q\nstate Q {\n[*] --> B\n--\n[*] --> C\n}\n}";
    let cases = [Case {
        built: Built::uml("regions", diagram),
        scripts: vec![[Call::Start, Call::Resume].map(Order::Call).to_vec()],
    }];
    let resumed = &play_compiled("resumed", &cases)[0][0][1];
    assert_eq!(resumed.result, "");
    assert_eq!(resumed.view.states, ["A", "B", "C"]);
}

const ENEMY: &str = include_str!("enemy.mmd");

#[test]
fn evenly_spaced_draws_give_exactly_the_weights() {
    let script = |is_cornered| {
        let mut script = ["weak", "close"]
            .map(|it| Order::Set(it.to_owned(), is_cornered))
            .to_vec();
        script.push(Order::Call(Call::Start));
        for hundredth in 0..100_u64 {
            // The least draw of each hundredth, which is where a bound that is off by one shows.
            script.push(Order::Draw((hundredth << 32).div_ceil(100) as u32));
            script.push(Order::Call(Call::Dispatch("Hit".into())));
            script.push(Order::Draw(
                (((hundredth + 1) << 32).div_ceil(100) - 1) as u32,
            ));
            script.push(Order::Call(Call::Update(Duration::from_secs(2))));
        }
        script
    };
    let built = Built::new("enemy", ENEMY, &Options::new());
    let cases = [Case {
        built,
        scripts: vec![script(false), script(true)],
    }];
    let traces = play_compiled("enemy", &cases).remove(0);
    assert_eq!(traces, play_interpreted(&cases[0]));
    for (trace, weights) in traces.iter().zip([[60, 25, 15], [5, 80, 15]]) {
        for first in [1, 2] {
            let mut counts = BTreeMap::<_, u32>::new();
            for line in trace[first..].iter().step_by(2) {
                *counts.entry(line.view.states[0].as_str()).or_default() += 1;
            }
            assert_eq!(["Seek", "Flee", "Rest"].map(|state| counts[state]), weights);
        }
    }
}
