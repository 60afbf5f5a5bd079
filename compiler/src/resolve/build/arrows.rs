//! Turns the arrows of the sketch into the chart's arrows, timers, completions and entries.

use std::collections::{BTreeMap, HashMap};

use super::Builder;
use super::calls::Role;
use super::payloads::Payload;
use super::scope::{Named, Purpose, Visible};
use crate::drawing::Endpoint;
use crate::label::{self, Term};
use crate::model::{
    Arrow, ArrowId, Completion, CompletionId, Drawn, Entry, Event, EventId, Expr, Leg, Length,
    MethodKind, NodeId, NodeKind, Scalar, Source, Timer, TimerId, Trigger,
};
use crate::order::Order;
use crate::resolve::sketch::{self, Cue, Kind, Origin};
use crate::span::Span;

/// The timers and completions made so far. The arrows of one state that have the same cue share one.
type Triggers<'a> = HashMap<(NodeId, &'a Cue), Trigger>;

impl<'a> Builder<'a> {
    pub(super) fn add_arrows(&mut self) {
        let sketch = self.sketch;
        let mut arrows: Vec<_> = sketch.arrows.iter().collect();
        arrows.order_by_key(|arrow| arrow.span.start);
        let mut triggers = Triggers::new();
        let mut choices = BTreeMap::<_, Vec<_>>::new();
        let mut ranked = Vec::new();
        for arrow in arrows {
            let vertex = match arrow.from {
                Origin::Vertex(vertex) => vertex,
                Origin::Start(index) => {
                    let region = self.regions[index];
                    self.chart[region].initial = self.entry(arrow);
                    self.add_actions(
                        Leg::Initial(region),
                        &arrow.label,
                        Some(&Payload::default()),
                    );
                    continue;
                }
            };
            let source = match (sketch.vertices[vertex].kind, self.nodes[vertex]) {
                (Kind::Choice, Some(node)) => {
                    choices.entry(node).or_default().push(arrow);
                    continue;
                }
                (Kind::History { deep }, Some(node)) => {
                    self.chart[node].kind = NodeKind::History {
                        deep,
                        default: Some(self.entry(arrow)),
                    };
                    self.add_actions(Leg::Default(node), &arrow.label, Some(&Payload::default()));
                    continue;
                }
                (_, Some(node)) => Source::Node(node),
                (_, None) => Source::Any(self.regions[sketch.vertices[vertex].region]),
            };
            let payload = self.payload(&arrow.cue);
            let trigger = self.trigger(arrow, source, &mut triggers);
            let condition = arrow.label.condition();
            let visible = self.visible_from(source, Purpose::Guard, Some(&payload));
            let mut guard = condition.map(|term| self.guard(term, visible));
            if arrow.is_wildcard() {
                guard = self.yielding_to_deferrals(source, trigger, guard);
            }
            let id = self.add_arrow(arrow, source, trigger, Some(&payload));
            self.chart[id].guard = self.yielding_to_joins(&arrow.cue, guard);
            ranked.push((arrow.is_tried_last(), arrow.label.is_else(), id));
        }
        ranked.order();
        for (_, _, id) in ranked {
            self.list(id);
        }
        let payloads = self.payloads_at_choices();
        for (choice, branches) in choices {
            let decision = self.decision(choice, &branches, payloads.get(&self.vertices[choice.0]));
            self.chart[choice].kind = NodeKind::Choice(decision);
        }
    }

    /// Adds to the guard of an arrow for `*` that its state does not defer the event.
    fn yielding_to_deferrals(
        &mut self,
        source: Source,
        trigger: Trigger,
        guard: Option<Expr>,
    ) -> Option<Expr> {
        let mut parts = Vec::new();
        if let Source::Node(state) = source {
            for deferral in &self.state(state).deferrals {
                if trigger == Trigger::Event(deferral.event) {
                    parts.extend(deferral.guard.clone().map(|it| Expr::Not(Box::new(it))));
                }
            }
        }
        parts.extend(guard);
        Expr::all(parts)
    }

    /// Adds to the guard of a composite's completion arrow that no join is under way in the composite.
    /// A join's final states finish their regions too, so the arrow could otherwise take the join's place.
    fn yielding_to_joins(&self, cue: &Cue, guard: Option<Expr>) -> Option<Expr> {
        let composite = match *cue {
            Cue::Completion(index) if index >= self.sketch.join_count => {
                self.sketch.completions[index].0
            }
            _ => return guard,
        };
        let mut parts = Vec::new();
        for ends in &self.sketch.vertices[composite].joins {
            let are_active = self.targets(ends).into_iter().map(Expr::In).collect();
            parts.extend(Expr::all(are_active).map(|all| Expr::Not(Box::new(all))));
        }
        parts.extend(guard);
        Expr::all(parts)
    }

    /// Appends the arrow to those that its source tries.
    fn list(&mut self, id: ArrowId) {
        match self.chart[id].source {
            Source::Node(node) => self.state(node).arrows.push(id),
            Source::Any(region) => self.chart[region].any.push(id),
        }
    }

    fn entry(&self, arrow: &sketch::Arrow<'_>) -> Entry {
        Entry {
            targets: self.targets(&arrow.to),
            actions: Vec::new(),
            span: Some(arrow.span),
        }
    }

    /// Adds an arrow to the chart. The caller sets its guard, if it has one.
    pub(super) fn add_arrow(
        &mut self,
        arrow: &sketch::Arrow<'_>,
        source: Source,
        trigger: Trigger,
        payload: Option<&Payload>,
    ) -> ArrowId {
        let id = |end: Endpoint| {
            end.shape
                .map_or("[*]", |it| &self.sketch.drawing.shapes[it].id)
                .to_owned()
        };
        let drawn = arrow.drawn.map(|drawn| Drawn {
            source: id(drawn.from),
            target: id(drawn.to),
            event: if let Cue::Event(event) = arrow.cue {
                Some(event)
            } else {
                None
            },
            label: arrow
                .text()
                .map(|text| text.value.clone())
                .unwrap_or_default(),
            line: drawn.line,
        });
        self.chart.arrows.push(Arrow {
            source,
            trigger,
            guard: None,
            actions: Vec::new(),
            targets: self.targets(&arrow.to),
            drawn,
            span: arrow.span,
        });
        let id = ArrowId(self.chart.arrows.len() - 1);
        self.add_actions(Leg::Arrow(id), &arrow.label, payload);
        id
    }

    fn trigger(
        &mut self,
        arrow: &'a sketch::Arrow<'a>,
        source: Source,
        known: &mut Triggers<'a>,
    ) -> Trigger {
        let found = match (&arrow.cue, source, arrow.label.triggers.get(arrow.trigger)) {
            (Cue::Nothing, ..) => Some(Trigger::Always),
            (Cue::Event(event), ..) => Some(Trigger::Event(*event)),
            (cue @ Cue::Timer(_), Source::Node(state), Some(label::Trigger::Timer(timer))) => {
                // Each arrow's length is typed, even for a shared timer, so that every call is recorded.
                self.length(state, timer).map(|length| {
                    let shared = known.entry((state, cue));
                    *shared.or_insert_with(|| self.add_timer(state, timer, length))
                })
            }
            (cue @ Cue::Completion(index), Source::Node(state), _) => Some(
                *known
                    .entry((state, cue))
                    .or_insert_with(|| self.add_completion(state, *index)),
            ),
            _ => None,
        };
        found.unwrap_or_else(|| self.unknown_trigger(arrow.span))
    }

    /// Returns a new event that stands in for a trigger with a mistake, so that the checks still
    /// see the arrow.
    fn unknown_trigger(&mut self, span: Span) -> Trigger {
        self.chart.events.push(Event {
            name: String::new(),
            label: None,
            fields: Vec::new(),
            span,
        });
        Trigger::Event(EventId(self.chart.events.len() - 1))
    }

    pub(super) fn length(&mut self, state: NodeId, timer: &label::Timer) -> Option<Length> {
        let no_fields = Payload::default();
        let visible = Visible::on(Some(state), Purpose::Timer, Some(&no_fields));
        let term = match &timer.length {
            label::Length::Fixed(length) => return Some(Length::Fixed(*length)),
            label::Length::Value(term) => term,
            label::Length::Computed(call) if self.is_held_length(call, visible) => {
                &Term::of_call(call.clone())
            }
            label::Length::Computed(call) => {
                self.warn_of_method_like_value(call, visible.purpose);
                let (method, arguments) = self.call(call, Role::of(MethodKind::Length), visible)?;
                return Some(Length::Computed(method, arguments));
            }
        };
        let value = self.value(term, visible, None)?;
        self.cast(value, Scalar::Duration, term.span)
            .map(Length::Value)
    }

    /// Whether the words in `after(..)` name a value. Those that name a variable of another type than
    /// `Duration` are a method.
    fn is_held_length(&self, call: &label::Call, visible: Visible<'_>) -> bool {
        match self
            .named(&call.name, visible)
            .filter(|_| call.arguments.is_none())
        {
            Some(Named::Var(var)) => self.chart[var].ty == Scalar::Duration,
            _ => self.reads_value(call, visible),
        }
    }

    fn add_timer(&mut self, state: NodeId, timer: &label::Timer, length: Length) -> Trigger {
        let id = TimerId(self.chart.timers.len());
        self.chart.timers.push(Timer {
            state,
            length,
            repeats: timer.repeats,
            limits_deferral: false,
            span: timer.written.span,
        });
        self.state(state).timers.push(id);
        Trigger::Timer(id)
    }

    fn add_completion(&mut self, state: NodeId, index: usize) -> Trigger {
        let finals = self.sketch.completions[index]
            .1
            .iter()
            .map(|finals| self.targets(finals))
            .collect();
        self.chart.completions.push(Completion {
            state,
            finals,
            is_join: index < self.sketch.join_count,
        });
        Trigger::Completion(CompletionId(self.chart.completions.len() - 1))
    }
}
