//! The calls of a path as JSON, for a test that makes them on a compiled machine.

use mmd2rs_compiler::internals::interpret::Value;
use mmd2rs_compiler::internals::model::{Chart, FloatType};
use mmd2rs_tools::simulator::{Command, Reply, Simulator, Step};
use mmd2rs_tools::words::{self, bare};
use serde::{Serialize, Serializer};

/// The calls of one path. The simulator's history is played again while the JSON is written, so
/// that no path is in memory twice.
pub struct Steps<'a>(pub &'a Simulator);

#[derive(Serialize)]
struct Record<'a> {
    call: &'static str,
    event: Option<&'a str>,
    payload: Option<Payload<'a>>,
    nanos: Option<u128>,
    guards: Vec<Reading>,
    answers: Vec<Reading>,
    lengths: Vec<Reading>,
    weights: Vec<Reading>,
    draws: Vec<u32>,
    outcome: &'static str,
    states: Vec<&'a str>,
    calls: Vec<String>,
}

/// An event's fields, in written order.
struct Payload<'a>(Vec<(&'a str, Json)>);

#[derive(Serialize)]
struct Reading {
    name: String,
    arguments: Vec<Json>,
    returns: Json,
}

struct Json(Value);

impl Serialize for Steps<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let mut simulator = Simulator::of(self.0.model().clone());
        json.collect_seq(self.0.history().iter().filter_map(|command| {
            let step = simulator.execute(command).step?;
            Some(Record::new(self.0.chart(), command, &step))
        }))
    }
}

impl<'a> Record<'a> {
    fn new(chart: &'a Chart, command: &Command, step: &Step) -> Self {
        let (call, event, time) = match command {
            Command::Send(event) => ("send", Some(event), None),
            Command::Wait(dt) => ("wait", None, Some(dt)),
            Command::Skip(dt) => ("skip", None, Some(dt)),
            Command::FixedUpdate(dt) => ("fixed_update", None, Some(dt)),
            // A path makes no other call.
            _ => ("start", None, None),
        };
        let payload = event.map(|event| {
            let names = chart[event.id].fields.iter().map(|field| bare(&field.name));
            Payload(names.zip(event.payload.iter().cloned().map(Json)).collect())
        });
        let [mut guards, mut answers, mut lengths, mut weights] = [const { Vec::new() }; 4];
        for (method, arguments, reply) in &step.replies {
            let (list, returns) = match *reply {
                Reply::Guard(holds) => (&mut guards, Value::Bool(holds)),
                Reply::Length(length) => (&mut lengths, Value::Duration(length)),
                Reply::Value(ref weight) => (&mut weights, weight.clone()),
                _ => (&mut answers, Value::Opaque(reply.text(chart, *method))),
            };
            list.push(Reading {
                name: words::method(chart, *method),
                arguments: arguments.iter().cloned().map(Json).collect(),
                returns: Json(returns),
            });
        }
        Self {
            call,
            event: event.map(|event| &*chart[event.id].name),
            payload,
            nanos: time.map(|dt| dt.as_nanos()),
            guards,
            answers,
            lengths,
            weights,
            draws: step.draws.clone(),
            outcome: step.outcome_word(),
            states: step.states.iter().map(|&state| &*chart[state].id).collect(),
            calls: step.calls.iter().map(|call| call.text(chart)).collect(),
        }
    }
}

impl Serialize for Payload<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        json.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Bool(truth) => json.serialize_bool(truth),
            Value::Int(number) => json.serialize_i128(number),
            Value::Float(FloatType::F32, it) => json.serialize_f32(FloatType::load(it) as f32),
            Value::Float(FloatType::F64, it) => json.serialize_f64(FloatType::load(it)),
            Value::Duration(length) | Value::Dt(length) => json.serialize_u128(length.as_nanos()),
            Value::Opaque(ref text) if text != "_" => json.serialize_str(text),
            Value::Opaque(_) | Value::Unknown => json.serialize_none(),
        }
    }
}
