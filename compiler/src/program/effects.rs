//! What a block touches, which decides the signature of its procedure.

use std::collections::{BTreeMap, BTreeSet};

use super::{Condition, Flag, Inbox, Lanes, Procedure, Statement, Subject};
use crate::model::{Argument, Chart, Expr, Field, Length, MethodId};

#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub reads: bool,
    pub writes: bool,
    pub deferred: bool,
    pub registers: BTreeSet<Register>,
    /// It writes one of the registers.
    pub writes_registers: bool,
    /// It calls a method of `Actions` that takes `&self`, or one that takes `&mut self`.
    pub asks: bool,
    pub acts: bool,
    /// It calls a named action or question: those are what can fail or be awaited.
    pub named: bool,
    pub dt: bool,
    pub event: Option<Passing>,
    /// The payload fields that it needs, by name.
    pub fields: BTreeMap<String, (Field, Passing)>,
    pub answers: bool,
    pub abandons: bool,
    pub pushes: bool,
    pub pauses: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Passing {
    Borrowed,
    Owned,
}

/// A value that lasts for one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Register {
    Progress,
    Late,
    Entered,
    Before,
    Goal,
    Frame,
    Flag(Flag),
}

impl Effects {
    pub fn of(block: &[Statement], chart: &Chart, known: &[Procedure]) -> Self {
        let mut effects = Self::default();
        for statement in block {
            effects.statement(statement, chart, known);
        }
        effects
    }

    /// Of the statement alone, without the blocks inside it.
    pub(super) fn shallow(statement: &Statement, chart: &Chart, known: &[Procedure]) -> Self {
        let mut effects = Self::default();
        effects.own(statement, chart, known);
        effects
    }

    fn statement(&mut self, statement: &Statement, chart: &Chart, known: &[Procedure]) {
        self.own(statement, chart, known);
        for block in statement.blocks() {
            let mut inner = Self::of(block, chart, known);
            match statement {
                Statement::Switch(Subject::Event | Subject::BorrowedEvent, _) => {
                    inner.fields.clear()
                }
                Statement::Receive(..) => inner.event = None,
                _ => {}
            }
            self.merge(&inner);
        }
    }

    fn own(&mut self, statement: &Statement, chart: &Chart, known: &[Procedure]) {
        use Statement as S;
        match statement {
            S::If(condition, ..) => self.condition(condition, chart),
            S::Switch(subject, _) => self.subject(subject),
            S::Loop(_) | S::Break | S::Continue | S::Return | S::Set(..) | S::Atomic(_) => {}
            S::Answer(_) => self.answers = true,
            S::Call(procedure, _) => self.merge(&known[procedure.0].effects),
            S::Route(_) => {
                self.reads = true;
                self.event = self.event.max(Some(Passing::Borrowed));
            }
            S::Receive(Inbox::Raised(_), _) => {}
            S::Receive(Inbox::Caller, _) | S::NotifyRoute => self.acts = true,
            S::Receive(Inbox::Deferred, _) | S::OfferDeferred(_) => self.deferred = true,
            S::Do(method, arguments, _) => {
                (self.acts, self.named) = (true, true);
                self.arguments(*method, arguments, chart);
            }
            S::Notify(notice) => {
                use super::Notice::{FixedUpdate, Update};
                self.acts = true;
                self.dt |= matches!(notice, Update(_) | FixedUpdate(_));
            }
            S::Assign(_, value) => {
                self.writes = true;
                self.expr(value, chart);
            }
            S::SetFlag(flag, _) if flag.is_stored() => self.writes = true,
            S::SetFlag(flag, value) => {
                self.abandons |= *flag == Flag::Abandoned && *value;
                self.write(Register::Flag(*flag));
            }
            S::SetLane(lanes, ..) => self.write_lanes(*lanes),
            S::Pause(_) => (self.writes, self.pauses) = (true, true),
            S::CopyLanes { from, to, .. } => {
                self.read_lanes(*from);
                self.write_lanes(*to);
            }
            S::Stepped(_) | S::Round | S::Note(_) => self.write(Register::Progress),
            S::Fault(_) => {
                self.acts = true;
                self.write(Register::Progress);
            }
            S::StartTimer(_, length) => {
                self.writes = true;
                self.read(Register::Late);
                if let Length::Computed(method, arguments) = length {
                    self.asks = true;
                    self.arguments(*method, arguments, chart);
                }
            }
            S::StopTimer(_)
            | S::StopTimers
            | S::ForgiveTimers
            | S::Raise(..)
            | S::Owe(_)
            | S::DropOwed
            | S::ClearOwed
            | S::ClearStack => self.writes = true,
            S::AdvanceTime => {
                (self.writes, self.dt) = (true, true);
                self.write(Register::Late);
            }
            S::CatchUp => self.write(Register::Late),
            S::MarkEntered(_) => {
                self.read(Register::Late);
                self.write(Register::Entered);
            }
            S::WithShare(..) => {
                self.dt = true;
                self.read(Register::Entered);
            }
            S::Animate => (self.writes, self.acts) = (true, true),
            S::Defer(event, _) => {
                self.deferred = true;
                self.read(Register::Flag(Flag::Reoffering));
                for field in &chart[*event].fields {
                    self.field(field, Passing::Owned);
                }
            }
            S::Capture => {
                self.reads = true;
                self.read(Register::Late);
                self.write(Register::Frame);
            }
            S::Push | S::ResumeTimers => {
                self.pushes |= matches!(statement, S::Push);
                self.writes = true;
                self.read(Register::Frame);
            }
            S::Pop => {
                self.writes = true;
                self.write(Register::Frame);
                self.write(Register::Goal);
            }
        }
    }

    fn subject(&mut self, subject: &Subject) {
        match subject {
            Subject::Lane(lanes, _) => self.read_lanes(*lanes),
            Subject::Local(_) => {}
            Subject::Event => self.event = Some(Passing::Owned),
            Subject::BorrowedEvent => self.event = self.event.max(Some(Passing::Borrowed)),
            Subject::Owed => self.reads = true,
            Subject::DueTimer => {
                self.reads = true;
                self.write(Register::Late);
            }
            Subject::Question(_) => (self.acts, self.named) = (true, true),
            Subject::Draw => self.acts = true,
        }
    }

    fn condition(&mut self, condition: &Condition, chart: &Chart) {
        use Condition as C;
        match condition {
            C::Holds(guard) => self.expr(guard, chart),
            C::At(lanes, ..) => self.read_lanes(*lanes),
            C::AtMost(..) => {}
            C::Flag(flag) if !flag.is_stored() => self.read(Register::Flag(*flag)),
            C::Exhausted => self.read(Register::Progress),
            C::Flag(_)
            | C::Running(_)
            | C::TimerDue
            | C::StackEmpty
            | C::StackFull
            | C::HasOwed => {
                self.reads = true;
            }
            C::HasDeferredToOffer | C::DeferredFull => self.deferred = true,
            C::Not(inner) => self.condition(inner, chart),
            C::All(parts) | C::Any(parts) => {
                for part in parts {
                    self.condition(part, chart);
                }
            }
        }
    }

    fn expr(&mut self, expr: &Expr, chart: &Chart) {
        match expr {
            Expr::Bool(_) | Expr::Int(..) => {}
            Expr::Var(_) | Expr::In(_) => self.reads = true,
            Expr::Field(field) => self.field(field, Passing::Borrowed),
            Expr::Call(method, arguments) => {
                self.asks = true;
                self.arguments(*method, arguments, chart);
            }
            Expr::Not(value) | Expr::Convert { value, .. } => self.expr(value, chart),
            Expr::All(parts) | Expr::Any(parts) => {
                for part in parts {
                    self.expr(part, chart);
                }
            }
            Expr::Compare(_, left, right) | Expr::Arithmetic(_, _, left, right) => {
                self.expr(left, chart);
                self.expr(right, chart);
            }
        }
    }

    fn arguments(&mut self, method: MethodId, arguments: &[Argument], chart: &Chart) {
        for (argument, parameter) in arguments.iter().zip(&chart[method].parameters) {
            match argument {
                Argument::Field(field) if parameter.borrowed => {
                    self.field(field, Passing::Borrowed)
                }
                Argument::Field(field) => self.field(field, Passing::Owned),
                Argument::Value(value) => self.expr(value, chart),
                Argument::Elapsed => self.dt = true,
            }
        }
    }

    fn field(&mut self, field: &Field, passing: Passing) {
        let passing = if field.is_copied() {
            Passing::Owned
        } else {
            passing
        };
        let entry = self.fields.entry(field.name.clone());
        let (_, most) = entry.or_insert_with(|| (field.clone(), passing));
        *most = passing.max(*most);
    }

    fn read(&mut self, register: Register) {
        self.registers.insert(register);
    }

    fn write(&mut self, register: Register) {
        self.writes_registers = true;
        self.read(register);
    }

    fn read_lanes(&mut self, lanes: Lanes) {
        match lanes {
            Lanes::Active | Lanes::History(_) => self.reads = true,
            Lanes::Before => self.read(Register::Before),
            Lanes::Goal => self.read(Register::Goal),
            Lanes::Target => {}
        }
    }

    fn write_lanes(&mut self, lanes: Lanes) {
        match lanes {
            Lanes::Active | Lanes::History(_) => self.writes = true,
            Lanes::Before => self.write(Register::Before),
            Lanes::Goal => self.write(Register::Goal),
            Lanes::Target => {}
        }
    }

    fn merge(&mut self, other: &Self) {
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.deferred |= other.deferred;
        self.registers.extend(&other.registers);
        self.writes_registers |= other.writes_registers;
        self.asks |= other.asks;
        self.acts |= other.acts;
        self.named |= other.named;
        self.dt |= other.dt;
        self.event = self.event.max(other.event);
        self.answers |= other.answers;
        self.abandons |= other.abandons;
        self.pushes |= other.pushes;
        self.pauses |= other.pauses;
        for (field, passing) in other.fields.values() {
            self.field(field, *passing);
        }
    }
}
