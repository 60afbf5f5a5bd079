//! The part of a driver that holds `with behaviors` and `with typestate` to the plain calls. Before
//! each `dispatch`, copies of the machine and its caller go each way, and must end alike.

use mmd2rs_compiler::internals::model::{Event, Node, With};
use mmd2rs_compiler::internals::names;

use super::Built;
use super::calls::awaited;
use super::driver::if_so;

/// Returns the checks as statements, which need `machine`, `sent` and `world` in scope.
pub fn checks(built: &Built) -> String {
    let (chart, with) = (&built.chart, built.chart.settings.with);
    let mut deferrals = chart.states().flat_map(|(_, state)| &state.deferrals);
    let is_clone = deferrals.all(|it| {
        chart[it.event]
            .fields
            .iter()
            .all(|it| it.ty.scalar.is_some())
    });
    let mut checks = String::new();
    if with.behaviors && is_clone {
        let calls = [
            "dispatch(event(sent), actions)",
            "update(Duration::from_secs(1), actions)",
            "fixed_update(Duration::from_secs(1), actions)",
        ];
        checks.extend(calls.map(|call| through_behaviors(with, call)));
    }
    if with.typestate {
        let simple = chart.nodes.iter().filter(|node| node.is_simple());
        let arms: String = simple.map(|node| typed_moves(built, node)).collect();
        checks += &format!("{LAND} match machine.state() {{ {arms} }}");
    }
    format!("if world.is_idle() {{ {checks} }}")
}

fn value(with: With, call: &str) -> String {
    awaited(with, call) + if_so(with.fallible, ".unwrap()")
}

fn through_behaviors(with: With, call: &str) -> String {
    let call = value(with, &format!("copy.{call}"));
    format!(
        "let (mut copy, mut caller) = (machine.clone(), world.clone());
        let actions = &mut caller;
        let outcome = {call};
        let expected = (outcome, copy, caller);
        let (mut copy, mut caller, mut objects) = (machine.clone(), world.clone(), m::Behaviors::new());
        let actions = &mut objects.with(&mut caller);
        let outcome = {call};
        assert_eq!((outcome, copy, caller), expected, \"behaviors\");"
    )
}

/// A value's `Debug` text begins with the name of its type or variant.
const LAND: &str = "fn land(state: impl std::fmt::Debug + Into<m::Machine>) -> m::Machine {
    let shown = format!(\"{state:?}\");
    let machine: m::Machine = state.into();
    assert_eq!(shown.split([' ', '(']).next().unwrap(), format!(\"{:?}\", machine.state()));
    assert_ne!(machine.next_timeout(), Some(Duration::ZERO), \"work is owed\");
    machine
}";

/// The name of each move of the state's type, and whether it can be refused.
fn methods<'a>(code: &'a str, state: &Node) -> Vec<(&'a str, bool)> {
    let block = code.split_once(&format!("\nimpl typed::{} {{", state.name));
    let block = block.map_or("", |(_, rest)| rest.split_once("\n}").unwrap().0);
    let methods = block.split(" fn ").skip(1).filter_map(|method| {
        let signature = method.split_once('{')?.0;
        Some((signature.split_once("<A")?.0, signature.contains("Self")))
    });
    methods.collect()
}

fn typed_moves(built: &Built, state: &Node) -> String {
    let (with, name) = (built.chart.settings.with, &state.name);
    let mut methods = methods(&built.code, state);
    let make = |(method, refuses): (&str, bool), arguments: &str| {
        let moved = value(with, &format!("state.{method}({arguments} &mut caller)"));
        let moved = if refuses {
            moved
        } else {
            format!("Ok::<_, m::typed::{name}>({moved})")
        };
        format!(
            "{{ let state = m::typed::{name}::try_from(machine.clone()).unwrap();
            let moved = {moved};
            (moved.is_ok(), moved.map_or_else(land, land)) }}"
        )
    };
    let mut arms = String::new();
    for Event { name, fields, .. } in &built.chart.events {
        let fields: String = fields.iter().map(|it| format!("{},", it.name)).collect();
        let found = methods.iter().position(|it| it.0 == names::member(name));
        let made = found.map_or("(false, machine.clone())".to_owned(), |at| {
            make(methods.remove(at), &fields)
        });
        arms += &format!("m::Event::{name} {{ {fields} }} => {made},");
    }
    // A timer's method has no twin, but must give the type of the state that it ends in.
    let others: String = methods.into_iter().map(|it| make(it, "") + ";").collect();
    format!(
        "m::State::{name} if machine.next_timeout() == Some(Duration::ZERO) => {{}}
        m::State::{name} => {{
            let (mut copy, mut plain, mut caller) = (machine.clone(), world.clone(), world.clone());
            let outcome = {};
            let found = match event(sent) {{ {arms} }};
            let has_moved = !matches!(outcome, m::Outcome::Guarded | m::Outcome::Ignored);
            if !plain.has_sent() {{
                assert_eq!(found, (has_moved, copy), \"typestate\");
                assert!(!has_moved || caller == plain, \"{{caller:?}} {{plain:?}}\");
            }}
            {others}
        }}",
        value(with, "copy.dispatch(event(sent), &mut plain)"),
    )
}
