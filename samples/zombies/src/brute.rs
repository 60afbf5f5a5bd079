//! The boss's body. `boss.mmd` makes all its decisions, and holds all its numbers.

use std::time::Duration;

use fastrand::Rng;
use macroquad::math::Vec2;

use crate::boss::{Actions, Event, Machine, State, data};
use crate::trace::Trace;

/// Something that the boss has done, which the world must carry out.
pub enum Deed {
    Wound(u32),
    Summon(u32),
    Reward(usize),
}

pub struct Brute {
    pub position: Vec2,
    pub prey: Vec2,
    /// How far the blow will reach, while the boss winds up for one.
    pub threat: Option<f32>,
    pub deeds: Vec<Deed>,
    dice: Rng,
}

impl Actions for Brute {
    fn distance(&self) -> f32 {
        self.position.distance(self.prey)
    }

    fn spot_prey(&mut self) -> Vec2 {
        self.prey
    }

    fn run_to(&mut self, dt: Duration, target: Vec2, speed: f32) {
        self.position = self.position.move_towards(target, speed * dt.as_secs_f32());
    }

    fn threaten(&mut self, reach: f32) {
        self.threat = Some(reach);
    }

    fn relent(&mut self) {
        self.threat = None;
    }

    fn strike(&mut self, reach: f32, damage: u32) {
        if self.distance() < reach {
            self.deeds.push(Deed::Wound(damage));
        }
    }

    fn summon(&mut self, zombies: u32) {
        self.deeds.push(Deed::Summon(zombies));
    }

    fn reward(&mut self, points: usize) {
        self.deeds.push(Deed::Reward(points));
    }

    fn random(&mut self) -> u32 {
        self.dice.u32(..)
    }
}

pub struct Boss {
    pub machine: Machine,
    pub brute: Brute,
    trace: Trace,
}

impl Boss {
    pub fn new(position: Vec2, prey: Vec2, dice: Rng) -> Self {
        let mut brute = Brute {
            position,
            prey,
            threat: None,
            deeds: Vec::new(),
            dice,
        };
        let mut trace = Trace::new("boss");
        let machine = Machine::start(&mut trace.of(&mut brute));
        Self {
            machine,
            brute,
            trace,
        }
    }

    pub fn update(&mut self, dt: Duration) {
        self.machine.update(dt, &mut self.trace.of(&mut self.brute));
    }

    pub fn fixed_update(&mut self, dt: Duration) {
        self.machine
            .fixed_update(dt, &mut self.trace.of(&mut self.brute));
    }

    pub fn send(&mut self, event: Event) {
        self.machine
            .dispatch(event, &mut self.trace.of(&mut self.brute));
    }

    /// Where it is running to, while it chases.
    pub fn target(&self) -> Option<Vec2> {
        Some(self.machine.data::<data::Chasing>()?.target)
    }

    pub fn radius(&self) -> f32 {
        let mut states = self.machine.states();
        states.find_map(State::radius).unwrap_or_default()
    }

    /// The colour of what it does, or else that of its phase, whose region comes first.
    pub fn colour(&self) -> u32 {
        let colours = self.machine.states().filter_map(State::colour);
        colours.last().unwrap_or_default()
    }
}
