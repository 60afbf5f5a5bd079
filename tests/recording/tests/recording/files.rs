//! Traces in files: shared, damaged, growing and out of date.

use crate::{Player, chart, diagram, play, read};
use mmd2rs_compiler::internals::outline::words;
use mmd2rs_recording_tests::{door, game};
use mmd2rs_runtime::record::{Recorded, TraceFile, TraceWriter};
use mmd2rs_tools::trace::{Occurrence, Reader};
use std::collections::BTreeMap;
use std::{fs, thread};

fn game_trace() -> String {
    let mut trace = String::new();
    let recorder = TraceWriter::new(&mut trace, "门");
    let actions = &mut Recorded::new(Player::default(), recorder);
    play(actions, game::Event::Start);
    trace
}

#[test]
fn threads_machines_and_instances_share_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/all.trace");
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let file = TraceFile::append(&path).unwrap();
                door::Machine::start(&mut Recorded::new((), file.instance("front\n")));
                let mut actions = Recorded::new(Player::default(), file);
                (0..20).for_each(|_| play(&mut actions, game::Event::Start));
                assert!(Recorded::into_parts(actions).1.take_error().is_none());
            });
        }
    });
    let trace = fs::read(&path).unwrap();
    let (records, reader) = read(&chart("game", &diagram("game")), &trace);
    let mut counts = BTreeMap::<_, usize>::new();
    for record in &records {
        assert!(record.time.is_some());
        *counts.entry(&record.instance).or_default() += 1;
    }
    let each = 20 * game_trace().lines().count();
    assert_eq!(Vec::from_iter(counts.into_values()), [each; 4]);
    assert_eq!(reader.skipped.damaged.count, 0);
    assert_eq!(reader.skipped.others, ["door".into()].into());
    let (doors, _) = read(&chart("door", &diagram("door")), &trace);
    assert_eq!((doors.len(), &*doors[0].instance), (4, "front\n"));
}

#[test]
fn a_file_that_cannot_be_opened_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let error = TraceFile::append(folder.path()).unwrap_err().to_string();
    assert!(error.contains(folder.path().to_str().unwrap()), "{error}");
}

#[test]
fn a_line_cut_anywhere_loses_only_itself() {
    let (chart, trace) = (chart("game", &diagram("game")), game_trace());
    let (whole, _) = read(&chart, trace.as_bytes());
    let line = trace.lines().find(|line| line.contains("take")).unwrap();
    for cut in 1..line.len() {
        let stump = &line.as_bytes()[..cut];
        let (records, reader) = read(&chart, &[stump, trace.as_bytes(), stump].concat());
        assert_eq!(records, whole, "cut at {cut}");
        assert!(reader.skipped.damaged.count > 0);
    }
}

#[test]
fn a_growing_trace_can_be_read_a_byte_at_a_time() {
    let (chart, trace) = (chart("game", &diagram("game")), game_trace());
    let (mut reader, mut records) = (Reader::new(&chart), Vec::new());
    for byte in trace.bytes() {
        reader.read(&[byte][..], |it| records.push(it)).unwrap();
    }
    assert_eq!(records, read(&chart, trace.as_bytes()).0);
    assert_eq!(records.len(), trace.lines().count());
}

#[test]
fn a_trace_outlives_a_restyling_but_not_a_change() {
    let (original, trace) = (diagram("game"), game_trace());
    let arrows = |diagram: &str| {
        let chart = chart("game", diagram);
        let (records, reader) = read(&chart, trace.as_bytes());
        let taken = records.iter().filter_map(|record| match record.occurrence {
            Occurrence::Take(arrow) => Some(words::arrow(&chart, arrow)),
            _ => None,
        });
        (taken.collect::<Vec<_>>(), reader.skipped.stale.count)
    };
    let timer = "  Playing --> Menu : after 1s\n";
    let moved = original.replace(timer, "").replace(
        "  [*] --> Menu\n",
        &format!("{timer}%% why\n[*]-->Menu\nclassDef hot fill:red\nclass Menu hot\n"),
    );
    assert_eq!(arrows(&moved), arrows(&original));
    for (from, to) in [("1s", "2s"), ("[ready]", "[!ready]"), ("beep", "boop")] {
        let stale = (vec![], trace.lines().count());
        assert_eq!(arrows(&original.replace(from, to)), stale);
    }
}
