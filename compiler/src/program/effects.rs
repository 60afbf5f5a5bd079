//! What a block touches, which decides the signature of its procedure.

use super::{Condition, DataChange, Lanes, Notice, Procedure, Snapshot, Statement, Subject};
use crate::model::{Argument, Chart, Expr, Field, Length, MethodId, Parameter};

#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// The block changes the control state.
    pub writes: bool,
    /// The block uses what lasts for the whole call, such as the lateness or the deferred events.
    pub call: bool,
    /// The block calls a method of `Actions`.
    pub actions: bool,
    /// The block calls a named action or question, which are the methods that can fail or be
    /// awaited.
    pub named: bool,
    pub dt: bool,
    /// The block needs [`Lanes::Before`] from its caller.
    pub before: bool,
    /// The block needs [`Lanes::Goal`] from its caller.
    pub goal: bool,
    /// The block needs the step's [`Snapshot::Frame`] from its caller.
    pub frame: bool,
    /// The block needs the step's [`Snapshot::Timers`] from its caller.
    pub earlier_timers: bool,
    /// The payload fields that the block needs from its caller, sorted by name.
    pub fields: Vec<(Field, Passing)>,
    /// The names of the payload fields that the block lends to an action with `&mut`.
    pub changed: Vec<String>,
    /// The block returns an outcome.
    pub replies: bool,
    pub abandons: bool,
    pub pauses: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Passing {
    Borrowed,
    BorrowedMutably,
    Owned,
}

impl Passing {
    pub fn of(parameter: &Parameter) -> Self {
        match (parameter.borrowed, parameter.mutable) {
            (true, true) => Self::BorrowedMutably,
            (true, false) => Self::Borrowed,
            (false, _) => Self::Owned,
        }
    }
}

/// Gathers the effects of statements.
struct Survey<'a> {
    chart: &'a Chart,
    known: &'a [Procedure],
    found: Effects,
}

impl Effects {
    /// Returns the effects of a block. `known` must hold every procedure that the block calls.
    pub fn of(block: &[Statement], chart: &Chart, known: &[Procedure]) -> Self {
        let mut survey = Survey::new(chart, known);
        survey.block(block);
        survey.found
    }

    /// The effects of the statement alone, without those of the blocks inside it.
    pub(super) fn shallow(statement: &Statement, chart: &Chart, known: &[Procedure]) -> Self {
        let mut survey = Survey::new(chart, known);
        survey.statement(statement);
        survey.found
    }

    /// Returns how the block needs the payload field of this name, if it does.
    pub fn passing(&self, name: &str) -> Option<Passing> {
        let found = self.fields.iter().find(|(field, _)| field.name == name);
        found.map(|&(_, passing)| passing)
    }

    fn need(&mut self, field: &Field, passing: Passing) {
        if passing == Passing::BorrowedMutably {
            self.change(&field.name);
        }
        let passing = if field.is_copied() {
            Passing::Owned
        } else {
            passing
        };
        let place = (self.fields).partition_point(|(other, _)| other.name < field.name);
        match self.fields.get_mut(place) {
            Some((known, most)) if known.name == field.name => *most = passing.max(*most),
            _ => self.fields.insert(place, (field.clone(), passing)),
        }
    }

    fn change(&mut self, name: &String) {
        if !self.changed.contains(name) {
            self.changed.push(name.clone());
        }
    }

    fn merge(&mut self, other: &Self) {
        self.writes |= other.writes;
        self.call |= other.call;
        self.actions |= other.actions;
        self.named |= other.named;
        self.dt |= other.dt;
        self.before |= other.before;
        self.goal |= other.goal;
        self.frame |= other.frame;
        self.earlier_timers |= other.earlier_timers;
        self.replies |= other.replies;
        self.abandons |= other.abandons;
        self.pauses |= other.pauses;
        for (field, passing) in &other.fields {
            self.need(field, *passing);
        }
        for name in &other.changed {
            self.change(name);
        }
    }
}

impl<'a> Survey<'a> {
    fn new(chart: &'a Chart, known: &'a [Procedure]) -> Self {
        Self {
            chart,
            known,
            found: Effects::default(),
        }
    }

    /// Surveys a block backwards, so that a statement which supplies a value cancels the later
    /// needs for it.
    fn block(&mut self, block: &[Statement]) {
        for statement in block.iter().rev() {
            for (index, inner) in statement.blocks().into_iter().enumerate() {
                let mut inner = Effects::of(inner, self.chart, self.known);
                match statement {
                    Statement::Switch(Subject::Event | Subject::BorrowedEvent, _) => {
                        inner.fields.clear();
                        inner.changed.clear();
                    }
                    Statement::Pop(..) if index == 0 => inner.goal = false,
                    _ => {}
                }
                self.found.merge(&inner);
            }
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        use Statement as S;
        let found = &mut self.found;
        match statement {
            S::If(condition, ..) => self.condition(condition),
            S::Switch(subject, _) => self.subject(subject),
            S::Loop(_) | S::Break | S::Return | S::Set(..) | S::IfTabled(_) => {}
            S::Answer(_) | S::Note(_) | S::ClearWeights(_) => {}
            S::Weigh { weight, .. } => self.expr(weight),
            S::Call(procedure, _) | S::Delegate(procedure) => {
                found.merge(&self.known[procedure.0].effects);
            }
            S::Reply(_) | S::ReplyNoted => found.replies = true,
            S::Defer(event) | S::Buffer(event, _) => {
                found.writes |= matches!(statement, S::Buffer(..));
                found.replies = true;
                found.call = true;
                for field in &self.chart[*event].fields {
                    found.need(field, Passing::Owned);
                }
            }
            S::Fault(_) => {
                found.call = true;
                found.actions = true;
            }
            S::Abandon => {
                found.call = true;
                found.abandons = true;
            }
            S::Do(method, arguments, _) | S::Compute(_, method, arguments, _) => {
                found.named = true;
                self.method_call(*method, arguments);
            }
            S::Store(_, value, _) => {
                found.call = true;
                self.argument(value, Passing::Owned);
            }
            S::Data(change) => {
                found.call = true;
                found.frame |= *change == DataChange::Push;
            }
            S::Notify(notice) => {
                found.actions = true;
                found.dt |= matches!(notice, Notice::Update(_) | Notice::FixedUpdate(_));
            }
            S::NotifyTabled(_) => found.actions = true,
            S::Assign(_, value) => {
                found.writes = true;
                self.expr(value);
            }
            S::Pause(_) => {
                found.writes = true;
                found.pauses = true;
            }
            S::Record { from, .. } => {
                found.writes = true;
                self.lanes(*from);
            }
            S::Recall(_) => found.goal = false,
            S::Take(Snapshot::Lanes) | S::TakeEmpty(Snapshot::Lanes) => found.before = false,
            S::Take(Snapshot::Timers) | S::TakeEmpty(Snapshot::Timers) => {
                found.earlier_timers = false
            }
            S::TakeEmpty(Snapshot::Frame) => found.frame = false,
            S::Take(Snapshot::Frame) => {
                found.frame = false;
                found.call = true;
            }
            S::StartTimer(timer) => {
                found.writes = true;
                found.call = true;
                match &self.chart[*timer].length {
                    Length::Computed(method, arguments) => self.method_call(*method, arguments),
                    Length::Value(length) => self.expr(length),
                    Length::Fixed(_) | Length::Stopwatch => {}
                }
            }
            S::Continue | S::MarkEntered(_) => found.call = true,
            S::WithShare(..) => {
                found.dt = true;
                found.call = true;
            }
            S::Animate => {
                found.writes = true;
                found.actions = true;
            }
            S::Push => {
                found.writes = true;
                found.frame = true;
            }
            S::StartLock(_) | S::ResumeTimers => {
                found.writes = true;
                found.call = true;
            }
            S::SetLane(..)
            | S::FollowTabled
            | S::StopTimer(_)
            | S::StopTimers
            | S::StopActivity(_)
            | S::SetAnimationWaits(_)
            | S::Raise(..)
            | S::Complete(_)
            | S::Pop(..)
            | S::ClearStack => found.writes = true,
        }
    }

    fn subject(&mut self, subject: &Subject) {
        match subject {
            Subject::Lane(lanes, _) => self.lanes(*lanes),
            Subject::Question(_) => {
                self.found.actions = true;
                self.found.named = true;
            }
            Subject::Draw | Subject::Weights => self.found.actions = true,
            _ => {}
        }
    }

    fn condition(&mut self, condition: &Condition) {
        match condition {
            Condition::Holds(guard) => self.expr(guard),
            Condition::At(lanes, ..) => self.lanes(*lanes),
            Condition::Abandoned | Condition::Exhausted | Condition::HasData(_) => {
                self.found.call = true
            }
            Condition::Not(inner) => self.condition(inner),
            Condition::All(parts) | Condition::Any(parts) => {
                for part in parts {
                    self.condition(part);
                }
            }
            _ => {}
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Field(field) => self.found.need(field, Passing::Borrowed),
            Expr::Call(method, arguments) => return self.method_call(*method, arguments),
            Expr::Param(_) => self.found.actions = true,
            Expr::Data(_) | Expr::Elapsed(_) => self.found.call = true,
            Expr::ElapsedBeforeStep(_) => {
                self.found.call = true;
                self.found.earlier_timers = true;
            }
            _ => {}
        }
        for part in expr.parts() {
            self.expr(part);
        }
    }

    fn method_call(&mut self, method: MethodId, arguments: &[Argument]) {
        self.found.actions = true;
        for (argument, parameter) in arguments.iter().zip(&self.chart[method].parameters) {
            self.argument(argument, Passing::of(parameter));
        }
    }

    fn argument(&mut self, argument: &Argument, passing: Passing) {
        match argument {
            Argument::Field(field) => self.found.need(field, passing),
            Argument::Data(..) => self.found.call = true,
            Argument::Value(value) => self.expr(value),
            Argument::Dt => self.found.dt = true,
        }
    }

    fn lanes(&mut self, lanes: Lanes) {
        self.found.before |= lanes == Lanes::Before;
        self.found.goal |= lanes == Lanes::Goal;
    }
}
