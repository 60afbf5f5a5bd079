//! The picture. It only reads the game.

use macroquad::prelude::*;

use crate::actor::{ARENA, Body, RADIUS};
use crate::brute::Boss;
use crate::game::Game;
use crate::hero::Player;
use crate::world::BAT_REACH;
use crate::zombie::Zombie;
use crate::{boss, enemy, player, screens};

const GROUND: Color = Color::from_hex(0x1d_24_2b);
const GRID: Color = Color::from_hex(0x26_2f_38);
const SHADE: Color = Color::new(0.0, 0.0, 0.0, 0.45);
const HELP: &str = "WASD move   left click shoot   right click bat   P pause";

pub fn game(Game { screens, world, .. }: &Game) {
    ground();
    world.boss.iter().for_each(boss);
    world.zombies.iter().for_each(zombie);
    for bullet in &world.bullets {
        line(
            bullet.position - bullet.direction * 14.0,
            bullet.position,
            3.0,
            GOLD,
        );
    }
    player(&world.player);
    draw_text(format!("Score {}", world.score), 12.0, 26.0, 32.0, WHITE);
    centred(HELP, vec2(ARENA.x / 2.0, ARENA.y - 10.0), 16, GRAY);
    match screens.state() {
        screens::State::Playing => {}
        screens::State::Paused => banner("Paused", "P goes on"),
        screens::State::GameOver => banner("Game over", "Enter starts again"),
    }
}

fn ground() {
    clear_background(GROUND);
    for at in (50..ARENA.max_element() as u16).step_by(50).map(f32::from) {
        line(vec2(at, 0.0), vec2(at, ARENA.y), 1.0, GRID);
        line(vec2(0.0, at), vec2(ARENA.x, at), 1.0, GRID);
    }
}

fn zombie(Zombie { machine, mind, .. }: &Zombie) {
    let colour = Color::from_hex(match machine.state() {
        enemy::State::Seek => 0x7c_c4_5a,
        enemy::State::Flee => 0xe0_b0_4a,
        enemy::State::Rest => 0x9a_8c_c8,
    });
    let Body {
        position, facing, ..
    } = mind.body;
    for side in [-0.7, 0.7] {
        let shoulder = position + facing.perp() * RADIUS * side;
        line(shoulder, shoulder + facing * 22.0, 5.0, colour);
    }
    actor(&mind.body, &machine.state().to_string(), colour);
}

fn boss(boss: &Boss) {
    let position @ Vec2 { x, y } = boss.brute.position;
    let (radius, colour) = (boss.radius(), Color::from_hex(boss.colour()));
    if let Some(reach) = boss.brute.threat {
        draw_poly(x, y, 48, reach, 0.0, colour.with_alpha(0.2));
    }
    if let Some(target) = boss.target() {
        for arm in [vec2(20.0, 20.0), vec2(20.0, -20.0)] {
            line(target - arm, target + arm, 2.0, colour);
        }
    }
    draw_circle(x + 3.0, y + 4.0, radius, SHADE);
    draw_circle(x, y, radius, colour);
    let facing = (boss.brute.prey - position).normalize_or(Vec2::X);
    for side in [-0.35, 0.35] {
        let eye = position + (facing * 0.45 + facing.perp() * side) * radius;
        draw_circle(eye.x, eye.y, 4.0, GROUND);
    }

    let health = boss.machine.vars().health as f32 / boss::Vars::default().health as f32;
    let left = ARENA.x / 2.0 - 150.0;
    draw_rectangle(left, 12.0, 300.0, 8.0, DARKGRAY);
    draw_rectangle(left, 12.0, 300.0 * health, 8.0, colour);
    let states: Vec<_> = boss.machine.states().map(|it| it.to_string()).collect();
    centred(&states.join(", "), vec2(ARENA.x / 2.0, 36.0), 16, WHITE);
}

fn player(Player { machine, hero, .. }: &Player) {
    let Body {
        position, facing, ..
    } = hero.body;
    match hero.bat {
        Some(angle) => {
            let bat = Vec2::from_angle(angle).rotate(facing) * BAT_REACH;
            line(position, position + bat, 4.0, BEIGE);
            line(position + bat / 2.0, position + bat, 8.0, BEIGE);
        }
        None => line(position, position + facing * 28.0, 6.0, LIGHTGRAY),
    }
    let colour = match machine.state() {
        player::State::Hurt => RED,
        player::State::Dead => GRAY,
        _ => SKYBLUE,
    };
    actor(&hero.body, &machine.state().to_string(), colour);
}

/// The body, with its health and the name of its state.
fn actor(body: &Body, state: &str, colour: Color) {
    let Vec2 { x, y } = body.position;
    draw_circle(x + 3.0, y + 4.0, RADIUS, SHADE);
    draw_circle(x, y, RADIUS, colour);
    for side in [-5.0, 5.0] {
        let eye = body.position + body.facing * 6.0 + body.facing.perp() * side;
        draw_circle(eye.x, eye.y, 2.5, GROUND);
    }
    // The label goes below a body that is at the top wall, where it would be cut off.
    let top = if y < 55.0 { y + 42.0 } else { y - 34.0 };
    for point in 0..body.full_health {
        let left = x + 8.0 * point as f32 - 4.0 * body.full_health as f32;
        let colour = if point < body.health {
            colour
        } else {
            DARKGRAY
        };
        draw_rectangle(left, top + 5.0, 6.0, 4.0, colour);
    }
    centred(state, vec2(x, top), 16, WHITE);
}

fn banner(title: &str, hint: &str) {
    draw_rectangle(0.0, 0.0, ARENA.x, ARENA.y, SHADE);
    centred(title, ARENA / 2.0, 64, WHITE);
    centred(hint, ARENA / 2.0 + vec2(0.0, 40.0), 32, LIGHTGRAY);
}

fn centred(text: &str, at: Vec2, size: u16, colour: Color) {
    let left = at.x - measure_text(text, None, size, 1.0).width / 2.0;
    draw_text(text, left.round(), at.y.round(), f32::from(size), colour);
}

fn line(from: Vec2, to: Vec2, width: f32, colour: Color) {
    draw_line(from.x, from.y, to.x, to.y, width, colour);
}
