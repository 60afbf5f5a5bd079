//! An object for each state. It reads the input, and sends the event that leaves its state.

use std::time::Duration;

use crate::Hero;
use crate::hero::{Behavior, Event};

pub const RUN_SPEED: f32 = 4.0;
const JUMP_SPEED: f32 = 6.0;
const GRAVITY: f32 = 24.0;

/// The composite's object does what `Standing` and `Running` have in common.
pub struct OnFoot;

impl Behavior<Hero> for OnFoot {
    fn update(&mut self, _: Duration, hero: &mut Hero) {
        if hero.input.duck {
            hero.send(Event::Duck);
        }
    }
}

pub struct Standing;

impl Behavior<Hero> for Standing {
    fn enter(&mut self, hero: &mut Hero) {
        hero.speed = 0.0;
    }

    fn update(&mut self, _: Duration, hero: &mut Hero) {
        if hero.input.stick != 0.0 {
            hero.send(Event::Run);
        }
    }
}

pub struct Running;

impl Behavior<Hero> for Running {
    fn update(&mut self, dt: Duration, hero: &mut Hero) {
        hero.speed = hero.input.stick * RUN_SPEED;
        hero.x += hero.speed * dt.as_secs_f32();
        if hero.input.stick == 0.0 {
            hero.send(Event::Stop);
        }
    }
}

/// In the air, the hero keeps the speed with which he took off.
#[derive(Default)]
pub struct Jumping {
    upward: f32,
}

impl Behavior<Hero> for Jumping {
    fn enter(&mut self, _: &mut Hero) {
        self.upward = JUMP_SPEED;
    }

    fn update(&mut self, dt: Duration, hero: &mut Hero) {
        let dt = dt.as_secs_f32();
        hero.x += hero.speed * dt;
        hero.y += self.upward * dt;
        self.upward -= GRAVITY * dt;
        if hero.y < 0.0 {
            hero.y = 0.0;
            hero.send(Event::Land);
        }
    }
}

pub struct Ducking;

impl Behavior<Hero> for Ducking {
    fn enter(&mut self, hero: &mut Hero) {
        hero.is_low = true;
    }

    fn update(&mut self, _: Duration, hero: &mut Hero) {
        if !hero.input.duck {
            hero.send(Event::Rise);
        }
    }

    fn exit(&mut self, hero: &mut Hero) {
        hero.is_low = false;
    }
}
