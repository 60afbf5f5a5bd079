//! The player: an object for each state of `player.mmd`.

use std::collections::VecDeque;
use std::time::Duration;

use macroquad::math::Vec2;

use crate::actor::{ARENA, Actor, Body, Rest, Walk};
use crate::player::{Actions, Behavior, Behaviors, Event, Machine};
use crate::trace::Trace;

#[derive(Clone, Copy, Default)]
pub struct Input {
    pub direction: Vec2,
    /// The point in the arena at which the player aims.
    pub aim: Vec2,
    pub shoot: bool,
    pub swing: bool,
}

pub enum Attack {
    Shot,
    Blow,
}

/// The context of the player's states.
pub struct Hero {
    pub body: Body,
    pub input: Input,
    /// The bat's angle to the direction that the player faces, while it is out.
    pub bat: Option<f32>,
    /// An attack that the player has made, which the world must carry out.
    pub attack: Option<Attack>,
    events: VecDeque<Event>,
}

impl Actor for Hero {
    fn body(&mut self) -> &mut Body {
        &mut self.body
    }

    fn heading(&self) -> Vec2 {
        self.input.direction.normalize_or_zero()
    }
}

impl Actions for Hero {
    fn bleed(&mut self, from: Vec2, damage: u32) {
        self.body.health = self.body.health.saturating_sub(damage);
        self.body.turn(self.body.toward(from));
    }

    fn has_health(&self) -> bool {
        self.body.health > 0
    }

    fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }
}

/// Reads the input for both `Idle` and `Walking`.
struct Ready;

impl Behavior<Hero> for Ready {
    fn update(&mut self, _: Duration, hero: &mut Hero) {
        hero.events.push_back(match hero.input {
            Input { swing: true, .. } => Event::Swing,
            Input { shoot: true, .. } => Event::Shoot,
            Input {
                direction: Vec2::ZERO,
                ..
            } => Event::Stop,
            _ => Event::Move,
        });
    }
}

struct Shooting;

impl Behavior<Hero> for Shooting {
    fn enter(&mut self, hero: &mut Hero) {
        hero.body.turn(hero.body.toward(hero.input.aim));
        hero.attack = Some(Attack::Shot);
    }
}

/// The bat sweeps from one side to the other, and strikes as it passes the middle.
struct Swinging {
    has_struck: bool,
}

impl Behavior<Hero> for Swinging {
    fn enter(&mut self, hero: &mut Hero) {
        hero.body.turn(hero.body.toward(hero.input.aim));
        hero.bat = Some(-1.5);
        self.has_struck = false;
    }

    fn update(&mut self, dt: Duration, hero: &mut Hero) {
        hero.bat = hero.bat.map(|angle| angle + 10.0 * dt.as_secs_f32());
        if hero.bat >= Some(0.0) && !self.has_struck {
            hero.attack = Some(Attack::Blow);
            self.has_struck = true;
        }
    }

    fn fixed_update(&mut self, dt: Duration, hero: &mut Hero) {
        hero.body.shift(hero.body.facing * 60.0 * dt.as_secs_f32());
    }

    // This runs however the state is left, so a bite also puts the bat away.
    fn exit(&mut self, hero: &mut Hero) {
        hero.bat = None;
    }
}

/// The player reels back from a bite.
struct Hurt {
    speed: f32,
}

impl Behavior<Hero> for Hurt {
    fn enter(&mut self, _: &mut Hero) {
        self.speed = 400.0;
    }

    fn fixed_update(&mut self, dt: Duration, hero: &mut Hero) {
        hero.body
            .shift(-hero.body.facing * self.speed * dt.as_secs_f32());
        self.speed *= (-6.0 * dt.as_secs_f32()).exp();
    }
}

pub struct Player {
    pub machine: Machine,
    pub hero: Hero,
    states: Behaviors<(), Ready, Rest, Walk, Shooting, Swinging, Hurt>,
    trace: Trace,
}

impl Player {
    pub fn new() -> Self {
        let mut hero = Hero {
            body: Body::new(ARENA / 2.0, 5),
            input: Input::default(),
            bat: None,
            attack: None,
            events: VecDeque::new(),
        };
        let mut states = Behaviors::new()
            .with_ready(Ready)
            .with_idle(Rest::default())
            .with_walking(Walk { speed: 170.0 })
            .with_shooting(Shooting)
            .with_swinging(Swinging { has_struck: false })
            .with_hurt(Hurt { speed: 0.0 });
        let mut trace = Trace::new("player");
        let machine = Machine::start(&mut trace.of(&mut states.with(&mut hero)));
        Self {
            machine,
            hero,
            states,
            trace,
        }
    }

    pub fn update(&mut self, dt: Duration) {
        let states = &mut self.states.with(&mut self.hero);
        self.machine.update(dt, &mut self.trace.of(states));
    }

    pub fn fixed_update(&mut self, dt: Duration) {
        let states = &mut self.states.with(&mut self.hero);
        self.machine.fixed_update(dt, &mut self.trace.of(states));
    }

    pub fn bite(&mut self, from: Vec2, damage: u32) {
        let states = &mut self.states.with(&mut self.hero);
        self.machine
            .dispatch(Event::Bite { from, damage }, &mut self.trace.of(states));
    }
}
