//! Plays a few presses of a gamepad, and prints where the hero is after each.

mod states;

use std::collections::VecDeque;
use std::time::Duration;

use hero::{Actions, Behaviors, Event, Machine};
use states::{Ducking, Jumping, OnFoot, Running, Standing};

mmd2rs_runtime::include_machine!(mod hero);

const FRAME: Duration = Duration::from_millis(20);

/// What the player holds down.
#[derive(Clone, Copy, Default)]
struct Input {
    /// The stick's position, from -1 for left to 1 for right.
    stick: f32,
    duck: bool,
}

const NOTHING: Input = Input {
    stick: 0.0,
    duck: false,
};
const RIGHT: Input = Input {
    stick: 1.0,
    ..NOTHING
};
const DUCK: Input = Input {
    duck: true,
    ..NOTHING
};

/// The context: all that the states share.
#[derive(Default)]
struct Hero {
    input: Input,
    x: f32,
    y: f32,
    speed: f32,
    is_low: bool,
    events: VecDeque<Event>,
}

impl Hero {
    fn send(&mut self, event: Event) {
        self.events.push_back(event);
    }
}

impl Actions for Hero {
    fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }
}

struct Player {
    machine: Machine,
    states: Behaviors<OnFoot, Standing, Running, Jumping, Ducking>,
    hero: Hero,
}

impl Player {
    fn new() -> Self {
        let mut states = Behaviors {
            on_foot: OnFoot,
            standing: Standing,
            running: Running,
            jumping: Jumping::default(),
            ducking: Ducking,
        };
        let mut hero = Hero::default();
        let machine = Machine::start(&mut states.with(&mut hero));
        Self {
            machine,
            states,
            hero,
        }
    }

    fn press_jump(&mut self) {
        self.machine
            .dispatch(Event::Jump, &mut self.states.with(&mut self.hero));
    }

    fn hold(&mut self, input: Input, frames: u32) {
        self.hero.input = input;
        for _ in 0..frames {
            self.machine
                .update(FRAME, &mut self.states.with(&mut self.hero));
        }
    }
}

fn main() {
    let mut player = Player::new();
    let presses = [
        ("jump", NOTHING, 24),
        ("jump", RIGHT, 12),
        ("right", RIGHT, 40),
        ("duck", DUCK, 10),
        ("nothing", NOTHING, 1),
    ];
    for (name, input, frames) in presses {
        if name == "jump" {
            player.press_jump();
        }
        player.hold(input, frames);
        let Hero { x, y, is_low, .. } = player.hero;
        let (state, head) = (player.machine.state(), if is_low { "down" } else { "up" });
        println!("{name:>7} for {frames:2} frames: {state:8} at ({x:.2}, {y:.2}), head {head}");
    }
}

#[cfg(test)]
mod tests;
