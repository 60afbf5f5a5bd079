//! The cases on which two outside engines agree. `MMD2RS_CASES` names a file to use instead.

use std::time::Duration;

use mmd2rs_compiler::{Feature, Options};
use mmd2rs_tests::{Call, Line, Order};
use serde_json::Value;

use crate::harness::{
    Built, Case, assert_none, data, json_lines, play_compiled, play_interpreted, with,
};

fn written_cases() -> Vec<Value> {
    if let Some(path) = std::env::var_os("MMD2RS_CASES") {
        return json_lines(path.as_ref());
    }
    let files = ["conformance/scion.jsonl", "conformance/random-open.jsonl"];
    let cases = files.map(|file| json_lines(&data(file))).concat();
    assert_eq!(cases.len(), 228);
    cases
}

fn case(written: &Value, options: &Options) -> Case {
    let text = |field: &str| written[field].as_str().unwrap();
    let built = Built::new(text("name"), text("diagram"), options);
    let mut script = Vec::new();
    for step in written["steps"].as_array().unwrap() {
        for (guard, value) in step["set"].as_object().into_iter().flatten() {
            script.push(Order::Set(guard.clone(), value.as_bool().unwrap()));
        }
        script.push(Order::Call(
            match step["input"].as_str().unwrap().split_once(' ') {
                None => Call::Start,
                Some(("send", event)) => Call::Dispatch(event.into()),
                Some((_, time)) => Call::Update(Duration::from_secs(
                    time.trim_end_matches('s').parse().unwrap(),
                )),
            },
        ));
    }
    let scripts = vec![script];
    Case { built, scripts }
}

fn judge(written: &Value, trace: &[Line]) -> Option<String> {
    let steps = written["steps"].as_array().unwrap();
    assert_eq!(steps.len(), trace.len());
    steps
        .iter()
        .zip(trace)
        .enumerate()
        .find_map(|(at, (step, line))| {
            let is_pinned = |call: &&String| {
                ["enter ", "exit ", "do "]
                    .iter()
                    .any(|it| call.starts_with(it))
            };
            let calls = Value::from_iter(line.calls.iter().filter(is_pinned).cloned());
            let states = Value::from(line.view.states.clone());
            (step["calls"] != calls || step["states"] != states).then(|| {
                let (name, diagram) = (&written["name"], written["diagram"].as_str().unwrap());
                format!(
                    "{name}, step {at}:\n{diagram}{step}\nfound {} {states} {calls}",
                    line.result
                )
            })
        })
}

/// Plays the cases on compiled machines. Only one in `every` cases is taken, to save time.
fn pass_when_compiled(name: &str, features: &[Feature], every: usize) {
    let options = with(features);
    let written: Vec<_> = written_cases().into_iter().step_by(every).collect();
    let cases: Vec<_> = written.iter().map(|it| case(it, &options)).collect();
    let traces = play_compiled(name, &cases);
    let judged = written.iter().zip(traces);
    assert_none(
        judged
            .filter_map(|(it, traces)| judge(it, &traces[0]))
            .collect(),
    );
}

#[test]
#[ignore = "needs MMD2RS_DATA"]
fn interpreted() {
    let judged = |it: &Value| judge(it, &play_interpreted(&case(it, &Options::new()))[0]);
    assert_none(written_cases().iter().filter_map(judged).collect());
}

#[test]
#[ignore = "needs MMD2RS_DATA"]
fn compiled() {
    pass_when_compiled("conformance", &[], 1);
}

#[test]
#[ignore = "needs MMD2RS_DATA"]
fn with_fallible() {
    pass_when_compiled("conformance-fallible", &[Feature::Fallible], 1);
}

#[test]
#[ignore = "needs MMD2RS_DATA"]
fn with_async() {
    pass_when_compiled("conformance-async", &[Feature::Async], 1);
}

#[test]
#[ignore = "needs MMD2RS_DATA"]
fn with_async_and_fallible() {
    pass_when_compiled("conformance-both", &[Feature::Async, Feature::Fallible], 5);
}

#[test]
#[ignore = "needs MMD2RS_DATA"]
fn with_async_local() {
    pass_when_compiled("conformance-local", &[Feature::AsyncLocal], 5);
}
