//! Compiles generated modules, each with a driver that lets scripts be played on it.

use std::fs::{self, File};
use std::process::Command;

use mmd2rs_compiler::internals::model::{Asyncness, Chart, Method, MethodKind};
use mmd2rs_tests::Line;

use super::toolchain::{in_batches, run, scratch, tool};
use super::{Built, Case};

/// For each case, a trace for each script. `name` is that of a folder which no other test uses.
pub fn play_compiled(name: &str, cases: &[Case]) -> Vec<Vec<Vec<Line>>> {
    in_batches(cases, |batch, cases| {
        let folder = scratch(&format!("{name}-{batch}"));
        let (mut main, mut makers) = ("extern crate alloc;\n".to_owned(), String::new());
        for (at, case) in cases.iter().enumerate() {
            fs::write(folder.join(format!("m{at}.rs")), &case.built.code).unwrap();
            main += &format!(
                "mod m{at};\nmod d{at} {{ use super::m{at} as m;\n{} }}\n",
                driver(case)
            );
            makers += &format!("|| Box::new(d{at}::Driver(None)), ");
        }
        main += &format!("fn main() {{ mmd2rs_tests::serve(&[{makers}]); }}\n");
        fs::write(folder.join("main.rs"), main).unwrap();
        let scripts: Vec<_> = cases.iter().map(|case| &case.scripts).collect();
        let input = folder.join("scripts.json");
        fs::write(&input, serde_json::to_string(&scripts).unwrap()).unwrap();

        let flags = [
            "--edition=2024",
            "-Awarnings",
            "-Cstrip=symbols",
            "-Cdebug-assertions=off",
            "-Coverflow-checks=on",
            "-Ccodegen-units=1",
        ];
        let output = run(tool("rustc", &folder).args(flags).arg("main.rs"))
            .and_then(|_| run(Command::new(folder.join("main")).stdin(File::open(input).unwrap())))
            .unwrap_or_else(|said| panic!("{said}"));
        _ = fs::remove_file(folder.join("main"));
        let traces = String::from_utf8(output.stdout).unwrap();
        let traces = traces
            .lines()
            .map(|line| serde_json::from_str(line).unwrap());
        let traces: Vec<_> = traces.collect();
        assert_eq!(traces.len(), cases.len());
        traces
    })
}

const INTERRUPT: &str =
    "fn interrupt(&mut self, format: mmd2rs_tests::Format) -> Result<(), String> {
    if let Some(machine) = &mut self.0 { *machine = format.round_trip(machine)?; }
    Ok(())
}";

/// A save holds no stale bytes, so a machine that depends on none is equal to its restored self.
const INTERRUPT_AND_COMPARE: &str =
    "fn interrupt(&mut self, format: mmd2rs_tests::Format) -> Result<(), String> {
    let Some(machine) = &mut self.0 else { return Ok(()) };
    let restored = format.round_trip(machine)?;
    let before = std::mem::replace(machine, restored);
    let is_alike = std::collections::HashSet::from([before]).contains(machine);
    is_alike.then_some(()).ok_or(\"the restored machine differs\".to_owned())
}";

fn driver(case: &Case) -> String {
    let (built, chart) = (&case.built, &case.built.chart);
    format!(
        "use mmd2rs_tests::{{Call, Datum, Debugged, Failed, Payload, Sent, Subject, Token, View, World, executor}};
        use std::time::Duration;
        pub struct Driver(pub Option<m::Machine>);
        impl Subject for Driver {{ {} {} {} }}
        impl m::Actions for World {{ {} {} }}
        {}",
        super::calls::method(case),
        view(built),
        match chart.settings.derive("Machine", "Hash") {
            Some(_) => INTERRUPT_AND_COMPARE,
            None => if_so(chart.settings.with.serde, INTERRUPT),
        },
        chart.methods.iter().map(|method| required(chart, method)).collect::<String>(),
        hooks(built),
        event(chart),
    )
}

pub fn if_so(wanted: bool, text: &str) -> &str {
    if wanted { text } else { "" }
}

fn view(built: &Built) -> String {
    let superstates = "for state in m::Superstate::ALL {
        if machine.is_in(state) { view.superstates.push(state.to_string()); }
    }";
    let animation = "view.animation = Some(machine.animation().to_string());";
    let vars = built.chart.vars.iter();
    let vars = vars.map(|var| format!("view.vars.push(machine.vars().{}.to_string());", var.name));
    let properties = (built.chart.properties.iter())
        .map(|it| format!("view.properties.push(state.{}().to_string());", it.name));
    format!(
        "fn view(&self) -> Option<View> {{
            let Some(machine) = &self.0 else {{ return None }};
            let mut view = View::default();
            for state in machine.states() {{ view.states.push(state.to_string()); {} }}
            view.next_timeout = machine.next_timeout();
            view.is_finished = machine.is_finished();
            {} {} {} {}
            Some(view)
        }}",
        properties.collect::<String>(),
        if_so(built.code.contains("pub enum Superstate"), superstates),
        if_so(built.code.contains("pub const fn animation("), animation),
        vars.collect::<String>(),
        view_of_data(&built.chart),
    )
}

fn view_of_data(chart: &Chart) -> String {
    let mut statements = String::from(if_so(
        !chart.data.is_empty(),
        "view.owned.live = Token::live(); view.owned.is_poisoned = machine.is_poisoned();",
    ));
    for field in &chart.data {
        let (state, name) = (&chart[field.state].name, &field.name);
        statements += &format!(
            r#"if let Some(data) = machine.data::<m::data::{state}>() {{
                view.owned.fields.push(format!("{state}.{name}={{}}", data.{name}));
            }}"#
        );
    }
    statements
}

fn required(chart: &Chart, method: &Method) -> String {
    let (name, with) = (&method.name, chart.settings.with);
    let (mut parameters, mut arguments) = (String::new(), String::new());
    let mut changes = String::new();
    for (at, parameter) in method.parameters.iter().enumerate() {
        let ty = &parameter.ty.elided;
        let borrow = if_so(parameter.borrowed, "&").to_owned() + if_so(parameter.mutable, "mut ");
        parameters += &format!(", p{at}: {borrow}{ty}");
        changes += if_so(parameter.mutable, &format!("Datum::change(p{at});"));
        arguments += &match ty.ends_with("Duration") {
            true => format!("&Debugged(&p{at}), "),
            false => format!("&p{at}, "),
        };
    }
    let asked = format!("{name:?}, &[{arguments}]");
    let (returns, result, value) = match &method.kind {
        MethodKind::Guard => {
            return format!(
                "fn {name}(&self{parameters}) -> bool {{ World::guard(self, {asked}) }}\n"
            );
        }
        MethodKind::Length => {
            return format!(
                "fn {name}(&self{parameters}) -> Duration {{ World::length(self, {asked}) }}\n"
            );
        }
        MethodKind::Query => panic!("no script answers the query {name}"),
        MethodKind::Condition => return String::new(),
        MethodKind::Action => (
            (method.returns.as_ref()).map_or("()".to_owned(), |ty| ty.elided.clone()),
            format!("{{ {changes} World::act(self, {asked}) }}"),
            if_so(method.returns.is_some(), ".map(|()| Datum::make())").to_owned(),
        ),
        MethodKind::Question { answer, variants } => {
            let all = variants
                .iter()
                .map(|variant| format!("m::{answer}::{}, ", variant.name));
            (
                format!("m::{answer}"),
                format!("World::ask(self, {name:?}, {})", variants.len()),
                format!(".map(|at| [{}][at])", all.collect::<String>()),
            )
        }
    };
    let is_async = with.asyncness != Asyncness::Blocking;
    format!(
        "{} fn {name}(&mut self{parameters}) -> {} {{ let result = {result}; {} {value} {} }}\n",
        if_so(is_async, "async"),
        if with.fallible {
            format!("Result<{returns}, Failed>")
        } else {
            returns
        },
        if is_async {
            "World::pause(self, result).await"
        } else {
            "result"
        },
        if_so(!with.fallible, ".unwrap()"),
    )
}

fn hooks(built: &Built) -> String {
    let (chart, names) = (&built.chart, &built.chart.hooks);
    let mut hooks = String::from(if_so(chart.settings.with.fallible, "type Error = Failed;"));
    let mut hook = |name: &str, parameter: &str, arguments: &str| {
        if built.code.contains(&format!("fn {name}(")) {
            hooks += &format!(
                "fn {name}(&mut self, {parameter}) {{ World::hook(self, {arguments}) }}\n"
            );
        }
    };
    for (node, state) in chart.states() {
        let (id, own) = (&chart[node].id, &state.hooks);
        hook(&own.enter, "", &format!(r#""enter", {id:?}, &[]"#));
        hook(&own.exit, "", &format!(r#""exit", {id:?}, &[]"#));
        for (name, kind) in [(&own.update, "update"), (&own.fixed_update, "fixed_update")] {
            hook(
                name,
                "dt: Duration",
                &format!(r#"{kind:?}, {id:?}, &[&Debugged(&dt)]"#),
            );
        }
    }
    let of_states = [
        (&names.on_enter, "on_enter"),
        (&names.on_exit, "on_exit"),
        (&names.on_animation, "on_animation"),
    ];
    for (name, kind) in of_states {
        hook(
            name,
            "state: m::State",
            &format!("{kind:?}, &state.to_string(), &[]"),
        );
    }
    hook(
        &names.on_fault,
        "fault: m::Fault",
        r#""on_fault", &format!("{fault:?}"), &[]"#,
    );
    hook(
        &names.on_transition,
        "it: m::Transition<m::EventKind>",
        r#""on_transition", it.source, &[&it.target, match &it.event { Some(kind) => kind, None => &"-" }, &it.line, &it.label]"#,
    );
    if built
        .code
        .contains(&format!("fn {}(&mut self) -> u32", names.random))
    {
        hooks += &format!(
            "fn {}(&mut self) -> u32 {{ World::draw(self) }}\n",
            names.random
        );
    }
    hooks
        + &format!(
            "fn {}(&mut self) -> Option<Event> {{ Some(event(&World::next_event(self)?)) }}",
            names.next_event
        )
}

fn event(chart: &Chart) -> String {
    let arms = chart.events.iter().map(|event| {
        let fields = event.fields.iter().enumerate();
        let fields =
            fields.map(|(at, field)| format!("{}: Payload::read(&sent.1[{at}]), ", field.name));
        format!(
            "{0:?} => Event::{0} {{ {1} }},",
            event.name,
            fields.collect::<String>()
        )
    });
    let mut fields = chart.events.iter().flat_map(|event| &event.fields);
    format!(
        r#"type Event = m::Event{};
        fn event(sent: &Sent) -> Event {{ match sent.0.as_str() {{ {} _ => panic!("no such event") }} }}"#,
        if_so(fields.any(|field| field.ty.is_borrowed()), "<'static>"),
        arms.collect::<String>(),
    )
}
