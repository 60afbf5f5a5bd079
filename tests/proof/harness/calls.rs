//! The part of a driver that makes a script's calls.

use std::collections::{BTreeSet, HashMap};
use std::mem::discriminant;

use mmd2rs_compiler::internals::model::{Asyncness, With};
use mmd2rs_tests::{Call, Order};

use super::driver::if_so;
use super::{Built, Case};

/// `Subject::call`, with arms for only the calls that the scripts make, since each takes time to compile.
pub fn method(case: &Case) -> String {
    let calls = case
        .scripts
        .iter()
        .flatten()
        .filter_map(|order| match order {
            Order::Call(call) => Some((discriminant(call), call)),
            _ => None,
        });
    let kinds: HashMap<_, _> = calls.collect();
    let arms: BTreeSet<_> = kinds.values().map(|call| arm(&case.built, call)).collect();
    format!(
        "fn call(&mut self, call: &Call, world: &mut World) -> Result<String, Failed> {{
            let Some(machine) = &mut self.0 else {{
                self.0 = Some({});
                return Ok(String::new());
            }};
            Ok(match call {{ {} _ => panic!() }})
        }}",
        checked(case.built.chart.settings.with, "m::Machine::start(world)"),
        String::from_iter(arms),
    )
}

pub fn awaited(with: With, call: &str) -> String {
    match with.asyncness {
        Asyncness::Blocking => call.to_owned(),
        _ => format!("executor::finish(std::pin::pin!({call}))?"),
    }
}

fn checked(with: With, call: &str) -> String {
    awaited(with, call) + if_so(with.fallible, "?")
}

fn arm(built: &Built, call: &Call) -> String {
    let with = built.chart.settings.with;
    let shown = |call| format!(r#"format!("{{:?}}", {})"#, checked(with, call));
    let silent = |statement: &str| format!("{statement}; String::new()");
    let resume = |states| silent(&format!("*machine = m::Machine::resume({states}).unwrap()"));
    let (pattern, body) = match call {
        Call::Start => ("Start", "panic!()".to_owned()),
        Call::Dispatch(_) => ("Dispatch(sent)", dispatch(built)),
        Call::TryDispatch(_) => ("TryDispatch(sent)", try_dispatch(with)),
        Call::Can(_) => (
            "Can(sent)",
            "machine.can(&event(sent), world).to_string()".to_owned(),
        ),
        Call::Update(_) => ("Update(dt)", shown("machine.update(*dt, world)")),
        Call::FixedUpdate(_) => ("FixedUpdate(dt)", shown("machine.fixed_update(*dt, world)")),
        Call::Skip(_) => ("Skip(dt)", silent("machine.skip(*dt)")),
        Call::Resume => ("Resume", RESUME_REFUSES.to_owned() + &resume("&states")),
        Call::ResumeIn(_) => ("ResumeIn(id)", resume("&[id.parse().unwrap()]")),
        Call::Run(_) => ("Run(prompts)", run(built)),
    };
    format!("Call::{pattern} => {{ {body} }}\n")
}

/// Every activity and source must have no parameters, and a result without a payload.
fn run(built: &Built) -> String {
    let methods = built.chart.activities.iter().map(|it| {
        let (name, is_source) = (&it.name, it.is_source);
        format!("async fn {name}(&self) {{ self.work({name:?}, {is_source}).await }}\n")
    });
    format!(
        "impl m::Activities for mmd2rs_tests::workshop::Workshop {{ {} }}
        let shop = &mmd2rs_tests::workshop::Workshop::default();
        let inbox = &mut m::inbox_fn(|_| shop.poll_inbox().map(|sent| Some(event(&sent))));
        shop.serve(prompts, std::pin::pin!(machine.run(world, shop, inbox, &executor::StoppedClock)))?",
        String::from_iter(methods),
    )
}

/// Statements that check that `resume` refuses the active states with one too few or one too many.
const RESUME_REFUSES: &str = "
    let mut states: Vec<_> = machine.states().collect();
    states.reverse();
    assert!(m::Machine::resume(&states[1..]).is_err(), \"{states:?}\");
    for extra in m::State::ALL {
        assert!(m::Machine::resume(&[&states[..], &[extra]].concat()).is_err(), \"{extra}\");
    }";

/// Returns the statements for a `dispatch`. Where they exist, it also checks that dispatching with
/// `()` and `State::next` give the same result.
fn dispatch(built: &Built) -> String {
    let with = built.chart.settings.with;
    let (mut before, mut after) = (super::twins::checks(built), String::new());
    let mut fields = built.chart.events.iter().flat_map(|event| &event.fields);
    if built.code.contains("impl Actions for ()") && fields.all(|it| it.ty.scalar.is_some()) {
        let plain = awaited(with, "plain.dispatch(event(sent), &mut ())");
        let unwrap = if_so(with.fallible, ".unwrap()");
        before += &format!("let mut plain = machine.clone(); let quiet = {plain}{unwrap};");
        after += r#"assert_eq!((quiet, &plain), (outcome, &*machine), "without hooks");"#;
    }
    if built.code.contains("pub const fn next(") {
        before += "let next = machine.state().next(event(sent).kind());
            let is_settled = machine.next_timeout() != Some(Duration::ZERO);";
        after += r#"let moved = (outcome != m::Outcome::Ignored).then(|| machine.state());
            if is_settled && !world.has_sent() { assert_eq!(next, moved, "State::next"); }"#;
    }
    format!(
        r#"let is_idle = world.is_idle();
        {before}
        let outcome = {};
        if is_idle {{ {after} }}
        format!("{{outcome:?}}")"#,
        checked(with, "machine.dispatch(event(sent), world)"),
    )
}

fn try_dispatch(with: With) -> String {
    format!(
        r#"match {} {{
            Ok(outcome) => format!("{{outcome:?}}"),
            Err(m::TryError::Action(_)) => return Err(Failed),
            Err(error) => error.to_string(),
        }}"#,
        awaited(with, "machine.try_dispatch(event(sent), world)"),
    )
}
