//! Uses release 0.1.0 as a user would. Never edit this program: see its README.

// Each scenario runs on today's generated code, and on what the release wrote.
#![allow(clippy::duplicate_mod)]

mod additions;
mod drivers;
mod recording;
mod tools;
mod typestate;

#[path = "."]
mod built {
    use mmd2rs_frozen as machines;
    pub mod scenarios;
}

#[path = "."]
mod released {
    #[allow(warnings, clippy::all)]
    mod machines {
        pub mod fighter {
            include!("generated/fighter.rs");
        }
        pub mod press {
            include!("generated/press.rs");
        }
        pub mod turnstile {
            include!("generated/turnstile.rs");
        }
    }
    pub mod scenarios;
}

fn main() {
    built::scenarios::run();
    released::scenarios::run();
    additions::run();
    drivers::run();
    recording::run();
    tools::run();
    typestate::run();
    println!("the promises of 0.1.0 hold");
}

#[test]
fn the_program_runs() {
    main();
}
