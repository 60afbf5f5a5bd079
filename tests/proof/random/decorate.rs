//! Gives the states of a random diagram data, and has its labels use that data.
//!
//! A change that `check` may refuse is tried, and kept if it is accepted. Defaults are taken away last,
//! so a diagram ends up at the edge of what the compiler can prove.

use fastrand::Rng;
use mmd2rs_compiler::Options;
use mmd2rs_compiler::internals::passes::Stage;

use crate::harness::Built;
use mmd2rs_random::description::*;
use mmd2rs_random::text;

/// A list of actions.
#[derive(Clone, Copy)]
enum List {
    Arrow(usize),
    Initial(usize),
    Default(usize),
    Entry(usize),
    Exit(usize),
    Update(usize),
}

struct Decorator<'a> {
    rng: &'a mut Rng,
    diagram: &'a mut Diagram,
    options: Options,
}

/// Gives the states data. The diagram must have payloads, and the options must accept it.
pub fn add_data(diagram: &mut Diagram, rng: &mut Rng, options: &Options) {
    diagram.has_data = true;
    let lists = lists(diagram);
    let mut it = Decorator {
        rng,
        diagram,
        options: options.clone().stop_at(Stage::Chart),
    };
    for node in 0..it.diagram.nodes.len() {
        it.add_fields(node);
    }
    for &list in &lists {
        it.add_uses(list);
    }
    for arrow in 0..it.diagram.arrows.len() {
        it.add_guard(arrow);
    }
    for &list in &lists {
        it.add_move(list);
    }
    for node in 0..it.diagram.nodes.len() {
        for field in 0..it.diagram.nodes[node].data.len() {
            it.remove_default(node, field, &lists);
        }
    }
}

fn lists(diagram: &Diagram) -> Vec<List> {
    let mut lists = Vec::new();
    for (at, arrow) in diagram.arrows.iter().enumerate() {
        lists.extend((arrow.trigger != Trigger::Join).then_some(List::Arrow(at)));
    }
    for (at, region) in diagram.regions.iter().enumerate() {
        let is_written = diagram.nodes[region.initial.target].kind != Kind::Start;
        lists.extend(is_written.then_some(List::Initial(at)));
    }
    for (at, node) in diagram.nodes.iter().enumerate() {
        lists.extend(node.default.is_some().then_some(List::Default(at)));
        if node.kind == Kind::State {
            lists.extend([List::Entry(at), List::Exit(at), List::Update(at)]);
        }
    }
    lists
}

fn is_token(slot: &Slot) -> bool {
    TOKEN_NAMES.contains(&slot.name())
}

impl List {
    fn actions(self, diagram: &mut Diagram) -> &mut Vec<Action> {
        match self {
            Self::Arrow(at) => &mut diagram.arrows[at].actions,
            Self::Initial(region) => &mut diagram.regions[region].initial.actions,
            Self::Default(node) => &mut diagram.nodes[node].default.as_mut().unwrap().actions,
            Self::Entry(node) => &mut diagram.nodes[node].entry,
            Self::Exit(node) => &mut diagram.nodes[node].exit,
            Self::Update(node) => &mut diagram.nodes[node].update,
        }
    }

    /// The states that the list's arrow names as its targets or passes on its way in to them.
    fn entered(self, diagram: &Diagram) -> Vec<usize> {
        let (region, targets) = match self {
            Self::Arrow(at) => {
                let arrow = &diagram.arrows[at];
                (diagram.domain(arrow).unwrap_or(TOP), arrow.targets.clone())
            }
            Self::Initial(region) => (region, vec![diagram.regions[region].initial.target]),
            Self::Default(node) => {
                let node = &diagram.nodes[node];
                (node.region, vec![node.default.as_ref().unwrap().target])
            }
            _ => return Vec::new(),
        };
        let lineages = targets.into_iter().flat_map(|it| diagram.lineage(Some(it)));
        lineages.filter(|&it| diagram.holds(region, it)).collect()
    }

    /// Where an assignment to the name goes, even if a payload hides the field from other uses.
    fn assigned(self, diagram: &Diagram, name: &'static str) -> Slot {
        let slots = match self {
            Self::Arrow(at) => {
                let arrow = &diagram.arrows[at];
                fields_around(diagram, innermost(diagram, arrow), diagram.domain(arrow))
            }
            _ => self.slots(diagram),
        };
        let own = slots.into_iter().find(|slot| slot.name() == name);
        own.unwrap_or(Slot::Passing(name))
    }

    /// What the list's actions can name.
    fn slots(self, diagram: &Diagram) -> Vec<Slot> {
        match self {
            Self::Arrow(at) => {
                let arrow = &diagram.arrows[at];
                slots_of_arrow(diagram, arrow, diagram.domain(arrow))
            }
            Self::Initial(region) => fields_around(diagram, diagram.regions[region].owner, None),
            Self::Default(node) | Self::Entry(node) | Self::Exit(node) | Self::Update(node) => {
                fields_around(diagram, Some(node), None)
            }
        }
    }
}

/// The fields of the node and around it, once all in the region `left` has been exited.
fn fields_around(diagram: &Diagram, node: Option<usize>, left: Option<usize>) -> Vec<Slot> {
    let mut slots = Vec::new();
    for state in diagram.lineage(node) {
        let is_left = left.is_some_and(|region| diagram.holds(region, state));
        slots.extend(diagram.nodes[state].data.iter().map(|it| match is_left {
            true => Slot::Passing(it.name),
            false => Slot::Own(state, it.name),
        }));
    }
    slots
}

/// The arrow's source, or for `[any]` the composite around it.
fn innermost(diagram: &Diagram, arrow: &Arrow) -> Option<usize> {
    match arrow.source {
        Source::Node(node) => Some(node),
        Source::Any(region) => diagram.regions[region].owner,
    }
}

fn slots_of_arrow(diagram: &Diagram, arrow: &Arrow, left: Option<usize>) -> Vec<Slot> {
    let source = innermost(diagram, arrow);
    let mut slots = fields_around(diagram, source, left);
    let mut event = match arrow.trigger {
        Trigger::Event(event) => Some(event),
        _ => None,
    };
    if let Some(choice) = source.filter(|&it| diagram.nodes[it].kind.is_choice()) {
        // `check` refuses a field of the state before the choice, unless every way there leaves it.
        let way_in = diagram.arrows.iter().find(|it| it.targets == [choice]);
        if let Some(Source::Node(earlier)) = way_in.map(|it| it.source) {
            let mut more = fields_around(diagram, Some(earlier), Some(TOP));
            more.retain(|it| slots.iter().all(|known| known.name() != it.name()));
            slots.extend(more);
        }
        event = diagram.nodes[choice].carries;
        if event.is_none() {
            let mut payloads = Vec::new();
            (0..diagram.events).for_each(|event| payloads.extend(diagram.fields(event)));
            slots.retain(|slot| payloads.iter().all(|(name, _)| *name != slot.name()));
        }
    }
    for (name, ty) in event.map_or(Vec::new(), |it| diagram.fields(it)) {
        slots.retain(|slot| slot.name() != name);
        slots.extend((ty == "Token").then_some(Slot::Payload(name)));
    }
    slots
}

/// The name tells the argument, so that no method has two signatures.
fn call(verb: &str, slot: Slot, access: Access) -> (String, Vec<Operand>) {
    let name = format!("{verb}_{}", slot.name());
    (name, vec![Operand::Data(slot, access)])
}

fn method(verb: &str, slot: Slot, access: Access) -> Action {
    let (name, arguments) = call(verb, slot, access);
    Action::Method(name, arguments)
}

fn made(slot: Slot) -> Action {
    let name = format!("make_{}", slot.name());
    Action::Store(slot, Stored::Returned(name, Vec::new()))
}

impl Decorator<'_> {
    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    /// Keeps the change if `check` accepts it, and says whether it does.
    fn attempt(&mut self, change: impl FnOnce(&mut Self)) -> bool {
        let before = self.diagram.clone();
        change(self);
        let text = text::write(self.diagram);
        let Err(errors) = Built::try_new("attempt", &text, &self.options) else {
            return true;
        };
        let fair = [
            "unfilled-data",
            "invalid-move",
            "unsupported-data",
            "unknown-name",
        ];
        for line in errors.lines().filter(|line| line.starts_with("error")) {
            let is_fair = fair.iter().any(|check| line.contains(check));
            assert!(is_fair, "this is refused:\n{text}\n{errors}");
        }
        *self.diagram = before;
        false
    }

    fn insert(&mut self, list: List, actions: Vec<Action>) {
        let all = list.actions(self.diagram);
        let place = self.rng.usize(..=all.len());
        all.splice(place..place, actions);
    }

    /// States that can be active together get different names, so it is plain which value is carried.
    fn add_fields(&mut self, state: usize) {
        let diagram = &*self.diagram;
        let node = &diagram.nodes[state];
        if !matches!(node.kind, Kind::State | Kind::Final) {
            return;
        }
        let around = diagram.lineage(Some(state));
        let mut names = [&TOKEN_NAMES[..], &NUMBER_NAMES].concat();
        for (at, other) in diagram.nodes.iter().enumerate() {
            if around.contains(&at) || diagram.lies_beside(node.region, at) {
                names.retain(|&name| other.data.iter().all(|it| it.name != name));
            }
        }
        let percent = if node.regions.is_empty() { 35 } else { 22 };
        names.retain(|_| self.chance(percent));
        self.rng.shuffle(&mut names);
        let has_default = true;
        let fields = names
            .into_iter()
            .map(|name| DataField { name, has_default });
        self.attempt(|it| it.diagram.nodes[state].data.extend(fields));
    }

    fn add_uses(&mut self, list: List) {
        let slots = list.slots(self.diagram);
        let is_update = matches!(list, List::Update(_));
        let pushes = list.actions(self.diagram).contains(&Action::Push);
        let mut actions = Vec::new();
        while !slots.is_empty() && self.chance(if is_update { 12 } else { 45 }) {
            let slot = self.rng.choice(&slots).copied().unwrap();
            let lent = self.rng.choice(&slots).copied().unwrap();
            // After a `push`, an assignment could mean the data on the stack or that of the next state.
            let may_assign = !matches!(slot, Slot::Payload(_)) && !pushes;
            actions.push(match self.rng.u8(..8) {
                _ if is_update => method("tick", slot, Access::Mutable),
                0 | 1 if may_assign && !is_token(&slot) => Action::Store(slot, Stored::Incremented),
                0 if may_assign => made(slot),
                1 if may_assign => {
                    let (name, lent) = call(&format!("{}_from", slot.name()), lent, Access::Borrow);
                    Action::Store(slot, Stored::Returned(name, lent))
                }
                0..5 => method("change", slot, Access::Mutable),
                _ if is_token(&slot) => method("look", slot, Access::Borrow),
                _ => method("show", slot, Access::Plain),
            });
        }
        // The state that takes such a value may lie behind a choice, a history or an initial arrow.
        let name = self.rng.choice(TOKEN_NAMES).unwrap();
        let leads_on = !list.entered(self.diagram).is_empty() && !pushes;
        if leads_on && slots.iter().all(|it| it.name() != name) && self.chance(35) {
            let slot = list.assigned(self.diagram, name);
            self.attempt(|it| it.insert(list, vec![made(slot)]));
        }
        if !actions.is_empty() {
            self.attempt(|it| {
                (actions.into_iter()).for_each(|action| it.insert(list, vec![action]))
            });
        }
    }

    fn add_guard(&mut self, at: usize) {
        let arrow = self.diagram.arrows[at].clone();
        let slot = self.rng.choice(slots_of_arrow(self.diagram, &arrow, None));
        let (Some(guard), None, Some(slot)) = (arrow.guard, arrow.weight, slot) else {
            return;
        };
        if arrow.trigger == Trigger::Join || self.chance(40) {
            return;
        }
        let test = if is_token(&slot) {
            let (name, arguments) = call("likes", slot, Access::Plain);
            Guard::Method(name, arguments)
        } else {
            Guard::Compare(Operand::Data(slot, Access::Plain), "<", Operand::Number(3))
        };
        let join = self.rng.choice([Guard::And, Guard::Or]).unwrap();
        self.attempt(|it| it.diagram.arrows[at].guard = Some(join(test.into(), guard.into())));
    }

    fn add_move(&mut self, list: List) {
        let mut slots = list.slots(self.diagram);
        slots.retain(|slot| match (*slot, list) {
            (Slot::Own(state, _), List::Exit(exited)) => state == exited && is_token(slot),
            (Slot::Passing(_), _) => is_token(slot),
            _ => false,
        });
        let percent = if matches!(list, List::Exit(_)) {
            20
        } else {
            50
        };
        let Some(slot) = self.rng.choice(slots).filter(|_| self.chance(percent)) else {
            return;
        };
        let entered = list.entered(self.diagram).into_iter();
        let next = entered.flat_map(|state| &self.diagram.nodes[state].data);
        let mut next = next.map(|field| Slot::Passing(field.name));
        let action = match next.find(|it| is_token(it) && *it != slot) {
            Some(next) if self.chance(40) => Action::Store(next, Stored::Moved(slot)),
            _ => method("keep", slot, Access::Move),
        };
        self.attempt(|it| it.insert(list, vec![action]));
    }

    /// If the field needs its default, tries again with an assignment on the arrows that lack a value.
    fn remove_default(&mut self, state: usize, field: usize, lists: &[List]) {
        let name = self.diagram.nodes[state].data[field].name;
        let remove = |it: &mut Self| it.diagram.nodes[state].data[field].has_default = false;
        if self.attempt(remove) || self.chance(40) {
            return;
        }
        self.attempt(|it| {
            remove(it);
            for &list in lists {
                let has_value = list
                    .slots(it.diagram)
                    .iter()
                    .any(|slot| slot.name() == name);
                if !has_value && list.entered(it.diagram).contains(&state) {
                    it.insert(list, vec![made(Slot::Passing(name))]);
                }
            }
        });
    }
}
