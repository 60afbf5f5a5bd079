//! Writes a description as Mermaid.

use std::time::Duration;

use crate::description::*;

/// Returns the diagram's text, and notes in each arrow how it was written.
pub fn write(diagram: &mut Diagram) -> String {
    let mut writer = Writer {
        written: vec![Written::default(); diagram.arrows.len()],
        diagram,
        lines: vec!["stateDiagram-v2".to_owned(), "%% mmd2rs: uml".to_owned()],
    };
    writer.settings();
    writer.block(TOP);
    writer.rest();
    let Writer { lines, written, .. } = writer;
    for (arrow, written) in diagram.arrows.iter_mut().zip(written) {
        arrow.written = written;
    }
    lines.join("\n") + "\n"
}

/// Returns the lines of the settings, those of the top level's block, and those that cross blocks.
pub fn parts(diagram: &Diagram) -> [Vec<String>; 3] {
    let mut writer = Writer {
        written: vec![Written::default(); diagram.arrows.len()],
        diagram,
        lines: Vec::new(),
    };
    writer.settings();
    let settings = std::mem::take(&mut writer.lines);
    writer.block(TOP);
    let block = std::mem::take(&mut writer.lines);
    writer.rest();
    [settings, block, writer.lines]
}

struct Writer<'a> {
    diagram: &'a Diagram,
    lines: Vec<String>,
    written: Vec<Written>,
}

impl Writer<'_> {
    fn settings(&mut self) {
        let size = self.diagram.capacity;
        let mut settings = vec![format!(
            "capacity stack {size}, deferred {size}, raised {size}"
        )];
        settings.extend(self.diagram.is_lean.then(|| "with lean".to_owned()));
        for (event, (name, _)) in EVENTS[..self.diagram.events].iter().enumerate() {
            let fields: Vec<_> = (self.diagram.fields(event))
                .iter()
                .map(|(name, ty)| format!("{name}: {ty}"))
                .collect();
            settings.push(format!("event {name}({})", fields.join(", ")));
        }
        if self.diagram.events > PLAIN_EVENTS {
            settings.push("use alloc::string::String".to_owned());
        }
        for (name, ty, _, first) in VARS.iter().filter(|_| self.diagram.has_vars) {
            settings.push(format!("var {name}: {ty} = {first}"));
        }
        if self.diagram.has_tuning {
            settings.push(format!("param {}: u8 = {}", PARAM.0, PARAM.1));
            settings.push(format!("property {}: i8 = {}", PROPERTY.0, PROPERTY.1));
        }
        for node in &self.diagram.nodes {
            settings.extend(node.is_weighted.then(|| format!("weighted {}", node.id)));
            for work in &node.work {
                let kind = if work.is_source { "source" } else { "activity" };
                let result = EVENTS[work.result].0;
                settings.push(format!("{kind} {}() -> {result}", work.name));
            }
        }
        if self.diagram.has_data {
            settings.push("use mmd2rs_tests::Token".to_owned());
        }
        for node in self.diagram.nodes.iter().filter(|it| !it.data.is_empty()) {
            let fields: Vec<_> = node.data.iter().map(data_field).collect();
            settings.push(format!("data {}({})", node.id, fields.join(", ")));
        }
        (self.lines).extend(settings.iter().map(|it| format!("%% mmd2rs: {it}")));
    }

    /// A block pulls in every state that it mentions, so it has only the arrows that touch its `[*]`.
    fn block(&mut self, region: usize) {
        let diagram = self.diagram;
        for node in diagram.regions[region]
            .nodes
            .iter()
            .map(|&it| &diagram.nodes[it])
        {
            let id = &node.id;
            self.lines.push(match node.kind {
                Kind::End | Kind::Joined | Kind::Start => continue,
                Kind::State | Kind::Final if node.regions.is_empty() => id.clone(),
                Kind::State | Kind::Final => format!("state {id} {{"),
                Kind::Choice | Kind::Question => format!("state {id} <<choice>>"),
                Kind::Shallow => format!("state \"[H]\" as {id}"),
                Kind::Deep => format!("state \"[H*]\" as {id}"),
                Kind::Pop => format!("state \"[pop]\" as {id}"),
            });
            for inner in &node.regions {
                self.block(*inner);
                let is_last = Some(inner) == node.regions.last();
                self.lines.push(if is_last { "}" } else { "--" }.to_owned());
            }
            if node.kind == Kind::Final {
                self.edge(id, "[*]", "");
            }
        }
        if !diagram.arrows_of(Source::Any(region)).is_empty() {
            self.lines.push(format!("state \"[any]\" as any{region}"));
        }
        let initial = &diagram.regions[region].initial;
        if diagram.nodes[initial.target].kind != Kind::Start {
            self.way("[*]", initial);
        }
        for (at, arrow) in diagram.arrows.iter().enumerate() {
            if self.is_in_block(arrow) && diagram.home(arrow.source) == region {
                self.arrow(at);
            }
        }
    }

    fn is_in_block(&self, arrow: &Arrow) -> bool {
        let is = |node: usize, kind| self.diagram.nodes[node].kind == kind;
        matches!(arrow.source, Source::Node(node) if is(node, Kind::Start))
            || arrow.targets.iter().any(|&target| is(target, Kind::End))
    }

    fn rest(&mut self) {
        let diagram = self.diagram;
        for arrow in diagram
            .arrows
            .iter()
            .filter(|it| it.trigger == Trigger::Join)
        {
            self.lines
                .push(format!("state {} <<join>>", self.source(arrow)));
        }
        for (at, arrow) in diagram.arrows.iter().enumerate() {
            if !self.is_in_block(arrow) {
                self.arrow(at);
            }
        }
        for node in &diagram.nodes {
            if let Some(default) = &node.default {
                self.way(&node.id, default);
            }
            let moments = [
                ("entry", &node.entry),
                ("exit", &node.exit),
                ("update", &node.update),
                ("fixed update", &node.fixed_update),
            ];
            for (moment, list) in moments.into_iter().filter(|(_, list)| !list.is_empty()) {
                self.note(&node.id, &format!("{moment} {}", actions(list)));
            }
            if let Some((resumed, list)) = &node.guarded_entry {
                let not = if *resumed { "" } else { "!" };
                self.note(&node.id, &format!("entry [{not}resumed] {}", actions(list)));
            }
            for deferral in &node.deferrals {
                let guard = deferral
                    .guard
                    .iter()
                    .map(|it| format!(" [{}]", self.guard(it)));
                let mut line = format!(
                    "{}{} / defer",
                    EVENTS[deferral.event].0,
                    String::from_iter(guard)
                );
                line.extend(deferral.is_latest_only.then_some(", latest only"));
                line.extend(deferral.limit.map(|it| format!(", for{}", length(it))));
                self.note(&node.id, &line);
            }
            for work in &node.work {
                self.note(&node.id, &format!("do / {}", work.name));
            }
            if let Some(value) = node.property {
                self.note(&node.id, &format!("{} = {value}", PROPERTY.0));
            }
            if let Some(length) = node.lock {
                self.note(&node.id, &format!("lock {}", duration(length)));
            }
        }
    }

    fn source(&self, arrow: &Arrow) -> String {
        match arrow.source {
            Source::Any(region) => format!("any{region}"),
            Source::Node(node) => match &self.diagram.nodes[node] {
                node if arrow.trigger == Trigger::Join => format!("join{}", node.id),
                node if node.kind == Kind::Start => "[*]".to_owned(),
                node => node.id.clone(),
            },
        }
    }

    fn target(&self, node: usize) -> String {
        let Diagram { nodes, regions, .. } = self.diagram;
        match (nodes[node].kind, regions[nodes[node].region].owner) {
            (Kind::End, _) => "[*]".to_owned(),
            (Kind::Joined, Some(owner)) => format!("join{}", nodes[owner].id),
            _ => nodes[node].id.clone(),
        }
    }

    fn arrow(&mut self, at: usize) {
        let arrow = &self.diagram.arrows[at];
        let (source, label) = (self.source(arrow), self.label(at));
        let mut target = format!("fork{at}");
        match arrow.targets[..] {
            [] => self.note(&source, &label),
            [only] => target = self.target(only),
            _ => {
                self.lines.push(format!("state {target} <<fork>>"));
                for &branch in &arrow.targets {
                    self.edge(&target, &self.target(branch), "");
                }
            }
        }
        if !arrow.targets.is_empty() {
            self.edge(&source, &target, &label);
        }
        let line = self.lines.len();
        self.written[at] = Written {
            source,
            target,
            label,
            line,
        };
    }

    fn label(&self, at: usize) -> String {
        let arrow = &self.diagram.arrows[at];
        let trigger = match (arrow.trigger, arrow.source) {
            (Trigger::Event(event), _) => EVENTS[event].0.to_owned(),
            (Trigger::Timer(timer), _) => {
                format!(
                    "{}{}",
                    if timer.repeats { "every" } else { "after" },
                    length(timer)
                )
            }
            (_, Source::Node(node)) if self.diagram.nodes[node].kind == Kind::Question => {
                format!("way{at}")
            }
            _ => String::new(),
        };
        let guard = match &arrow.guard {
            Some(guard) => format!("[{}]", self.guard(guard)),
            None if arrow.is_else => "[else]".to_owned(),
            None => String::new(),
        };
        let share = arrow.weight.map_or(String::new(), |it| format!("{it}%"));
        let weight = arrow.relative_weight.as_ref().map_or(share, operand);
        let mut parts = vec![trigger, guard, weight, actions(&arrow.actions)];
        if arrow.targets.is_empty() && arrow.actions.is_empty() {
            parts.push("/ (ignore)".to_owned());
        }
        parts.retain(|part| !part.is_empty());
        parts.join(" ")
    }

    fn guard(&self, guard: &Guard) -> String {
        match guard {
            Guard::Method(name, arguments) => call(name, arguments),
            Guard::In(state) => format!("in({})", self.diagram.nodes[*state].id),
            Guard::Compare(left, sign, right) => {
                format!("{} {sign} {}", operand(left), operand(right))
            }
            Guard::Not(inner) => format!("!({})", self.guard(inner)),
            Guard::And(left, right) => format!("({}) && ({})", self.guard(left), self.guard(right)),
            Guard::Or(left, right) => format!("{} || {}", self.guard(left), self.guard(right)),
        }
    }

    fn way(&mut self, from: &str, way: &Way) {
        self.edge(from, &self.target(way.target), &actions(&way.actions));
    }

    fn edge(&mut self, from: &str, to: &str, label: &str) {
        let colon = if label.is_empty() { "" } else { " : " };
        self.lines.push(format!("{from} --> {to}{colon}{label}"));
    }

    fn note(&mut self, id: &str, line: &str) {
        self.lines.push(format!("note right of {id} : {line}"));
    }
}

fn length(timer: Timer) -> String {
    (timer.length).map_or("(span)".to_owned(), |it| format!(" {}", duration(it)))
}

fn duration(length: Duration) -> String {
    match length.as_millis() {
        0 => format!("{}ns", length.as_nanos()),
        millis => format!("{millis}ms"),
    }
}

fn data_field(&DataField { name, has_default }: &DataField) -> String {
    match (NUMBER_NAMES.contains(&name), has_default) {
        (true, true) => format!("{name}: u8 = {DEFAULT_NUMBER}"),
        (true, false) => format!("{name}: u8"),
        (false, true) => format!("{name}: Token = Token::numbered()"),
        (false, false) => format!("{name}: Token"),
    }
}

fn actions(actions: &[Action]) -> String {
    let each = actions.iter().map(|action| match action {
        Action::Method(name, arguments) => call(name, arguments),
        Action::Assign(var, sign, value) => format!("{} {sign} {}", VARS[*var].0, operand(value)),
        Action::Store(slot, value) => match value {
            Stored::Returned(name, arguments) => {
                let arguments = Vec::from_iter(arguments.iter().map(operand)).join(", ");
                format!("{} = {name}({arguments})", slot.name())
            }
            Stored::Moved(from) => format!("{} = move {}", slot.name(), from.name()),
            Stored::Incremented => format!("{} += 1", slot.name()),
        },
        Action::Raise(event) => format!("raise {}", EVENTS[*event].0),
        Action::Push => "push".to_owned(),
        Action::ClearStack => "clear stack".to_owned(),
    });
    let slash = if actions.is_empty() { "" } else { "/ " };
    format!("{slash}{}", Vec::from_iter(each).join(", "))
}

fn call(name: &str, arguments: &[Operand]) -> String {
    match Vec::from_iter(arguments.iter().map(operand)).join(", ") {
        list if list.is_empty() => name.to_owned(),
        list => format!("{name}({list})"),
    }
}

fn operand(operand: &Operand) -> String {
    match *operand {
        Operand::Number(number) => number.to_string(),
        Operand::Var(var) => VARS[var].0.to_owned(),
        Operand::Param => PARAM.0.to_owned(),
        Operand::Field(name) => name.to_owned(),
        Operand::Borrowed(name) => format!("&{name}"),
        Operand::Data(slot, Access::Plain) => slot.name().to_owned(),
        Operand::Data(slot, Access::Borrow) => format!("&{}", slot.name()),
        Operand::Data(slot, Access::Mutable) => format!("&mut {}", slot.name()),
        Operand::Data(slot, Access::Move) => format!("move {}", slot.name()),
    }
}
