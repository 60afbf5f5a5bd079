mod fighter;
mod press;
mod turnstile;

use super::machines;

pub fn run() {
    fighter::run();
    press::run();
    turnstile::run();
}
