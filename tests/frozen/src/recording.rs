//! The runtime's recorders.

use std::{env, fs, process};

use mmd2rs_frozen::turnstile::{Event, Machine};
use mmd2rs_runtime::record::{Record, Recorded, Recorder, TraceFile, TraceWriter, Tracing};

struct Log(Vec<String>);

impl Recorder for Log {
    fn record(&mut self, record: &Record<'_>) {
        self.0.push(format!("{}: {record}", record.machine()));
    }
}

fn pay<R: Recorder>(recorder: R) -> R {
    let mut actions = Recorded::new((), recorder);
    Machine::start(&mut actions).dispatch(Event::Coin, &mut actions);
    Recorded::into_parts(actions).1
}

pub fn run() {
    let Log(lines) = pay(Some(Log(Vec::new()))).unwrap();
    assert_eq!(lines[0], "turnstile: enter Locked");
    assert_eq!(lines[2], "turnstile: take Locked --> Unlocked : Coin");
    let trace = pay(TraceWriter::new(String::new(), 7)).into_inner();
    assert_eq!(trace.lines().count(), 4);
    pay(Tracing);

    let path = env::temp_dir().join(format!("mmd2rs-frozen-{}.trace", process::id()));
    let mut file = TraceFile::append(&path).unwrap();
    pay(&mut file);
    pay(file.instance("south"));
    assert!(file.take_error().is_none());
    drop(file);
    let written = fs::read_to_string(&path).unwrap();
    fs::remove_file(&path).unwrap();
    assert_eq!(
        (written.lines().count(), written.matches("south").count()),
        (8, 4)
    );
}
