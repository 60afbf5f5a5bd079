//! Where a call can end: its procedure is run down every path that the caller could cause.
//!
//! Guards, answers, draws and history go every way, so the result errs toward too many endings and
//! never too few. The machine has one lane, no stack and no deferred events.

use std::collections::{BTreeMap, BTreeSet};

use mmd2rs_runtime::Outcome;
use mmd2rs_runtime::progress::STEP_LIMIT;

use crate::graph;
use crate::interpret::TooLarge;
use crate::model::{Chart, EventId, Expr, NodeId, RegionId};
use crate::program::{
    Arm, Condition, Flag, Inbox, Lanes, Owed, ProcedureId, Program, Slot, Statement, Subject,
};

/// How many statements all forecasts of a machine may run.
const BUDGET: usize = 1 << 22;

#[derive(Default)]
pub(super) struct Endings {
    /// The states in which the call can end after something has happened.
    pub states: BTreeSet<NodeId>,
    /// It can also come to nothing.
    pub refuses: bool,
}

/// What is known of a machine along one path.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Path {
    jump: Option<Jump>,
    event: Option<EventId>,
    active: Slot,
    before: Slot,
    goal: Slot,
    /// Those that the path has written or read.
    histories: BTreeMap<RegionId, Slot>,
    owed: Vec<Owed>,
    flags: [bool; Flag::COUNT],
    /// The outcome is neither `Guarded` nor `Ignored`.
    has_acted: bool,
    step_limit: StepLimit,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum StepLimit {
    #[default]
    Far,
    /// The path has been on a cycle.
    Possible,
    Reached,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Jump {
    Break,
    Continue,
    Return,
}

type Paths = Result<BTreeSet<Path>, TooLarge>;

pub(super) struct Forecaster<'a> {
    chart: &'a Chart,
    program: &'a Program,
    statements: usize,
    /// Of the forecast in hand.
    rounds: u32,
}

impl<'a> Forecaster<'a> {
    pub fn new(chart: &'a Chart, program: &'a Program) -> Self {
        Self {
            chart,
            program,
            statements: 0,
            rounds: 0,
        }
    }

    /// `from` is `None` for a machine that has not started.
    pub fn endings(
        &mut self,
        procedure: ProcedureId,
        from: Option<NodeId>,
        event: Option<EventId>,
    ) -> Result<Endings, TooLarge> {
        let layout = &self.program.layout;
        self.rounds = 0;
        let active = match from {
            Some(state) => layout.node(state).slots.start,
            None => layout.blank_lanes(self.chart)[0],
        };
        let start = Path {
            event,
            active,
            ..Path::default()
        };
        let mut endings = Endings::default();
        for path in self.statement(&Statement::call(procedure), start)? {
            if path.has_acted {
                endings.states.insert(layout.slots[path.active]);
            } else {
                endings.refuses = true;
            }
        }
        Ok(endings)
    }

    fn block(&mut self, block: &[Statement], path: Path) -> Paths {
        let (mut open, mut left) = (BTreeSet::from([path]), BTreeSet::new());
        for statement in block {
            for path in std::mem::take(&mut open) {
                for path in self.statement(statement, path)? {
                    match path.jump {
                        Some(_) => left.insert(path),
                        None => open.insert(path),
                    };
                }
            }
        }
        left.extend(open);
        Ok(left)
    }

    fn statement(&mut self, statement: &Statement, mut path: Path) -> Paths {
        use Statement as S;
        self.statements += 1;
        if self.statements > BUDGET {
            return Err(TooLarge);
        }
        let program = self.program;
        if let Some(region) = history_read(statement).filter(|it| !path.histories.contains_key(it))
        {
            return self.with_each_history(statement, region, &path);
        }
        match statement {
            S::If(condition, then, otherwise) => {
                let holds = self.holds(condition, &path);
                let mut paths = BTreeSet::new();
                for (way, block) in [(true, then), (false, otherwise)] {
                    if holds != Some(!way) {
                        let mut path = path.clone();
                        if way && *condition == Condition::Exhausted {
                            path.step_limit = StepLimit::Reached;
                        }
                        paths.extend(self.block(block, path)?);
                    }
                }
                return Ok(paths);
            }
            S::Switch(subject, arms) => return self.switch(subject, arms, path),
            S::Loop(body) => return self.repeat(body, path),
            S::Call(procedure, _) => {
                let paths = self.block(&program[*procedure].body, path)?.into_iter();
                return Ok(paths.map(|path| Path { jump: None, ..path }).collect());
            }
            S::Atomic(body) => {
                let paths = self.block(body, path.clone())?.into_iter();
                return Ok(paths.map(|after| after.committed_over(&path)).collect());
            }
            S::Receive(Inbox::Raised(event), body) => {
                path.event = Some(*event);
                return self.block(body, path);
            }
            S::Route(body) => {
                if let Some(route) = path
                    .event
                    .and_then(|event| program.route(event, path.active))
                {
                    path.goal = route.to;
                    return self.block(body, path);
                }
            }
            S::WithShare(_, body) => return self.block(body, path),
            S::Raise(_, full) if path.owed.len() >= program.layout.raised_capacity => {
                return self.block(full, path);
            }
            S::Raise(event, _) => path.owed.push(Owed::Raised(*event)),
            S::Owe(owed) if path.owed.contains(owed) => {}
            S::Owe(owed) => path.owed.push(*owed),
            S::DropOwed => path.owed = path.owed.into_iter().skip(1).collect(),
            S::ClearOwed => path.owed.clear(),
            S::Break => path.jump = Some(Jump::Break),
            S::Continue => path.jump = Some(Jump::Continue),
            S::Return | S::Answer(_) => path.jump = Some(Jump::Return),
            S::SetFlag(flag, value) => path.flags[*flag as usize] = *value,
            S::SetLane(lanes, _, slot) => *path.lane_mut(*lanes) = *slot,
            S::Pause(choice) => path.active = program.layout.node(*choice).slots.start,
            S::CopyLanes { from, to, .. } => *path.lane_mut(*to) = *path.lane_mut(*from),
            S::Stepped(outcome) | S::Note(outcome) => {
                path.has_acted |= !matches!(outcome, Outcome::Guarded | Outcome::Ignored);
            }
            S::Fault(_) => path.has_acted = true,
            // These change nothing that a path knows.
            S::Set(..) | S::Do(..) | S::Notify(_) | S::Assign(..) | S::Round | S::Animate => {}
            S::StartTimer(..) | S::StopTimer(_) | S::StopTimers | S::ForgiveTimers => {}
            S::AdvanceTime | S::CatchUp | S::MarkEntered(_) | S::NotifyRoute => {}
            // No typed call has these.
            S::Receive(..) | S::Defer(..) | S::OfferDeferred(_) => {}
            S::Capture | S::Push | S::Pop | S::ResumeTimers | S::ClearStack => {}
        }
        Ok([path].into())
    }

    fn with_each_history(&mut self, statement: &Statement, region: RegionId, path: &Path) -> Paths {
        let layout = &self.program.layout;
        let slots = layout.region(region).slots.clone();
        let states = slots.filter(|&slot| self.chart[layout.slots[slot]].is_simple());
        let mut paths = BTreeSet::new();
        for slot in states.chain([layout.vacant()]).collect::<Vec<_>>() {
            let mut path = path.clone();
            path.histories.insert(region, slot);
            paths.extend(self.statement(statement, path)?);
        }
        Ok(paths)
    }

    fn switch(&mut self, subject: &Subject, arms: &[Arm], path: Path) -> Paths {
        let layout = &self.program.layout;
        let value = match subject {
            Subject::Lane(lanes, _) => path.lane(*lanes),
            Subject::Event | Subject::BorrowedEvent => path.event.map(|event| event.0),
            Subject::Owed => path.owed.first().map(|&owed| layout.owed_index(owed)),
            Subject::Question(_) | Subject::Draw | Subject::Local(_) | Subject::DueTimer => {
                let mut paths = BTreeSet::new();
                for arm in arms {
                    paths.extend(self.block(&arm.body, path.clone())?);
                }
                let is_exhaustive = matches!(subject, Subject::Question(_) | Subject::Draw);
                paths.extend((!is_exhaustive).then_some(path));
                return Ok(paths);
            }
        };
        let arm = value.and_then(|value| Arm::covering(arms, value as u64));
        self.block(arm.map_or(&[], |arm| &arm.body), path)
    }

    /// A path that can come back to itself can also be stopped by the step limit.
    fn repeat(&mut self, body: &[Statement], first: Path) -> Paths {
        let (cycling, mut ends) = self.explore(body, vec![first])?;
        let cycling = cycling
            .into_iter()
            .filter(|path| path.step_limit == StepLimit::Far);
        let cycled = cycling.map(|path| Path {
            step_limit: StepLimit::Possible,
            ..path
        });
        ends.extend(self.explore(body, cycled.collect())?.1);
        Ok(ends)
    }

    /// The paths at the head of the loop that lie on a cycle, and those that leave it.
    fn explore(
        &mut self,
        body: &[Statement],
        mut heads: Vec<Path>,
    ) -> Result<(Vec<Path>, BTreeSet<Path>), TooLarge> {
        let mut numbers: BTreeMap<_, _> = heads.iter().cloned().zip(0..).collect();
        let (mut successors, mut ends) = (Vec::new(), BTreeSet::new());
        while let Some(head) = heads.get(successors.len()) {
            // So only a cycle can reach the step limit.
            self.rounds += 1;
            if self.rounds > STEP_LIMIT / 2 {
                return Err(TooLarge);
            }
            let mut next = Vec::new();
            for mut path in self.block(body, head.clone())? {
                match path.jump.take() {
                    Some(Jump::Break) => _ = ends.insert(path),
                    jump @ Some(Jump::Return) => _ = ends.insert(Path { jump, ..path }),
                    Some(Jump::Continue) | None => {
                        next.push(*numbers.entry(path).or_insert_with_key(|path| {
                            heads.push(path.clone());
                            heads.len() - 1
                        }));
                    }
                }
            }
            successors.push(next);
        }
        let heads = heads.into_iter().zip(graph::on_cycles(&successors));
        let cycling = heads.filter_map(|(head, cycles)| cycles.then_some(head));
        Ok((cycling.collect(), ends))
    }

    /// `None` if it can go either way.
    fn holds(&self, condition: &Condition, path: &Path) -> Option<bool> {
        use Condition as C;
        let holds = |part| self.holds(part, path);
        match condition {
            C::Holds(guard) => self.guard(guard, path),
            C::At(lanes, _, slots) => Some(slots.contains(&path.lane(*lanes)?)),
            C::Flag(flag) => Some(path.flags[*flag as usize]),
            C::Exhausted => match path.step_limit {
                StepLimit::Far => Some(false),
                StepLimit::Possible => None,
                StepLimit::Reached => Some(true),
            },
            C::HasOwed => Some(!path.owed.is_empty()),
            C::Not(inner) => Some(!holds(inner)?),
            C::All(parts) => settled_by(false, parts.iter().map(holds)),
            C::Any(parts) => settled_by(true, parts.iter().map(holds)),
            _ => None,
        }
    }

    fn guard(&self, guard: &Expr, path: &Path) -> Option<bool> {
        let holds = |part| self.guard(part, path);
        match guard {
            Expr::Bool(value) => Some(*value),
            Expr::In(state) => {
                Some((self.program.layout.node(*state).slots).contains(&path.active))
            }
            Expr::Not(inner) => Some(!holds(inner)?),
            Expr::All(parts) => settled_by(false, parts.iter().map(holds)),
            Expr::Any(parts) => settled_by(true, parts.iter().map(holds)),
            _ => None,
        }
    }
}

/// `&&` is settled by one `false`, and `||` by one `true`.
fn settled_by(decisive: bool, parts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut answer = Some(!decisive);
    for part in parts {
        match part {
            Some(value) if value == decisive => return part,
            Some(_) => {}
            None => answer = None,
        }
    }
    answer
}

fn history_read(statement: &Statement) -> Option<RegionId> {
    match *statement {
        Statement::If(Condition::At(Lanes::History(region), ..), ..)
        | Statement::Switch(Subject::Lane(Lanes::History(region), _), _)
        | Statement::CopyLanes {
            from: Lanes::History(region),
            ..
        } => Some(region),
        _ => None,
    }
}

impl Path {
    fn lane(&self, lanes: Lanes) -> Option<Slot> {
        match lanes {
            Lanes::Active => Some(self.active),
            Lanes::Before => Some(self.before),
            Lanes::Goal | Lanes::Target => Some(self.goal),
            Lanes::History(region) => self.histories.get(&region).copied(),
        }
    }

    fn lane_mut(&mut self, lanes: Lanes) -> &mut Slot {
        match lanes {
            Lanes::Active => &mut self.active,
            Lanes::Before => &mut self.before,
            Lanes::Goal | Lanes::Target => &mut self.goal,
            Lanes::History(region) => self.histories.entry(region).or_default(),
        }
    }

    /// The end of an atomic block that began with `earlier`.
    fn committed_over(mut self, earlier: &Self) -> Self {
        if self.flags[Flag::Abandoned as usize] {
            self.active = earlier.active;
            self.histories.clone_from(&earlier.histories);
            self.owed.clone_from(&earlier.owed);
            self.flags[Flag::Unsettled as usize] = earlier.flags[Flag::Unsettled as usize];
        }
        self
    }
}
