//! What the player and the zombies have in common, two state types included.

use std::time::Duration;

use macroquad::math::Vec2;
use mmd2rs_runtime::Behavior;

pub const ARENA: Vec2 = Vec2::new(800.0, 500.0);
pub const RADIUS: f32 = 14.0;

pub struct Body {
    pub position: Vec2,
    /// The direction in which the body looks, as a vector of length 1.
    pub facing: Vec2,
    pub health: u32,
    pub full_health: u32,
}

impl Body {
    pub fn new(position: Vec2, health: u32) -> Self {
        Self {
            position,
            facing: Vec2::X,
            health,
            full_health: health,
        }
    }

    pub fn shift(&mut self, by: Vec2) {
        self.position = (self.position + by).clamp(Vec2::splat(RADIUS), ARENA - RADIUS);
    }

    /// Returns the direction to the point as a vector of length 1, or zero if the body stands on
    /// it.
    pub fn toward(&self, point: Vec2) -> Vec2 {
        (point - self.position).normalize_or_zero()
    }

    pub fn turn(&mut self, direction: Vec2) {
        self.facing = direction.try_normalize().unwrap_or(self.facing);
    }
}

/// What the shared states need of their context.
pub trait Actor {
    fn body(&mut self) -> &mut Body;
    /// The way that it would go: where the keys point, or toward its prey.
    fn heading(&self) -> Vec2;
}

/// The player's `Idle` and a zombie's `Rest`: standing still heals.
#[derive(Default)]
pub struct Rest {
    rested: Duration,
}

impl Rest {
    pub const TIME_TO_HEAL: Duration = Duration::from_millis(1500);
}

impl<C: Actor> Behavior<C> for Rest {
    fn enter(&mut self, _: &mut C) {
        self.rested = Duration::ZERO;
    }

    fn update(&mut self, dt: Duration, actor: &mut C) {
        self.rested += dt;
        if self.rested >= Self::TIME_TO_HEAL {
            self.rested -= Self::TIME_TO_HEAL;
            let body = actor.body();
            body.health = body.full_health.min(body.health + 1);
        }
    }
}

/// The player's `Walking` and a zombie's `Seek`. At a negative speed it is `Flee`.
pub struct Walk {
    pub speed: f32,
}

impl<C: Actor> Behavior<C> for Walk {
    fn fixed_update(&mut self, dt: Duration, actor: &mut C) {
        let step = actor.heading() * self.speed * dt.as_secs_f32();
        actor.body().shift(step);
        actor.body().turn(step);
    }
}
