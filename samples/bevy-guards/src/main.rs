//! An intruder makes a noise. The lamp near him lights, one guard hunts him down, and the far one walks on.

mod guards;
mod machines;

use std::time::Duration;

use bevy_ecs::prelude::*;
use guards::Guard;
use machines::{Frame, advance, publish};

mmd2rs_runtime::include_machine!(mod guard);
mmd2rs_runtime::include_machine!(mod lamp);

const EARSHOT: f32 = 6.0;

/// A position in the level, which has only one dimension.
#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Intruder;

#[derive(Component)]
struct Torch;

#[derive(Resource, PartialEq)]
enum Shift {
    Watch,
    Break,
}

#[derive(Event)]
struct Noise {
    at: f32,
}

impl Noise {
    fn reaches(&self, position: &Position) -> bool {
        (position.0 - self.at).abs() < EARSHOT
    }
}

fn switch_on(noise: On<Noise>, mut lamps: Query<(&mut lamp::Machine, &Position)>) {
    for (mut machine, position) in &mut lamps {
        if noise.reaches(position) {
            machine.dispatch(lamp::Event::Motion, &mut ());
        }
    }
}

/// What has happened, as lines of text.
#[derive(Resource, Default)]
struct News(Vec<String>);

fn report(
    guards: Query<(&Name, &guard::State, &Position), Changed<guard::State>>,
    alerted: Query<&Name, Added<guard::markers::Alert>>,
    lamps: Query<&lamp::State, Changed<lamp::State>>,
    mut news: ResMut<News>,
) {
    for (name, state, Position(x)) in &guards {
        news.0.push(format!("{name} is {state} at {x}"));
    }
    for name in &alerted {
        news.0.push(format!("{name} calls out"));
    }
    for state in &lamps {
        news.0.push(format!("the lamp is {state}"));
    }
}

fn level() -> (World, Schedule) {
    let mut world = World::new();
    world.insert_resource(Frame(Duration::from_secs(1)));
    world.insert_resource(Shift::Watch);
    world.init_resource::<News>();
    world.add_observer(guards::hear);
    world.add_observer(switch_on);
    let mut schedule = Schedule::default();
    schedule.add_systems(
        (
            guards::wake,
            (guards::think, advance::<lamp::Machine>),
            guards::look,
            (publish::<guard::Machine>, publish::<lamp::Machine>),
            report,
        )
            .chain(),
    );
    (world, schedule)
}

/// Runs the schedule once, and returns the news.
fn frame(world: &mut World, schedule: &mut Schedule) -> String {
    world.flush();
    schedule.run(world);
    std::mem::take(&mut world.resource_mut::<News>().0).join(", ")
}

fn main() {
    let (mut world, mut schedule) = level();
    world.spawn((Guard, Name::new("Ada"), Position(0.0)));
    world.spawn((Guard, Name::new("Bo"), Position(20.0)));
    world.spawn((lamp::Machine::start(&mut ()), Position(4.0)));
    world.spawn((Intruder, Position(7.0)));
    for second in 0..7 {
        if second == 2 {
            world.trigger(Noise { at: 7.0 });
        }
        println!("{second} s: {}", frame(&mut world, &mut schedule));
    }
}

#[cfg(test)]
mod tests;
