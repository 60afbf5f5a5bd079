//! `with typestate`.

use mmd2rs_frozen::gate::typed::{self, Failed, Open, Shut, ShutCode};
use mmd2rs_frozen::gate::{Actions, Machine, State};

#[derive(Default)]
struct Hinge {
    is_stuck: bool,
    is_blocked: bool,
}

impl Actions for Hinge {
    type Error = &'static str;

    fn swing(&mut self) -> Result<(), Self::Error> {
        (!self.is_stuck).then_some(()).ok_or("stuck")
    }
    fn is_clear(&self) -> bool {
        !self.is_blocked
    }
}

pub fn run() {
    let hinge = &mut Hinge::default();
    let shut: Shut = typed::start(hinge).unwrap();
    let shut = match shut.code(1, hinge).unwrap() {
        ShutCode::Shut(shut) => shut,
        ShutCode::Open(_) => panic!("the code is wrong"),
    };

    hinge.is_stuck = true;
    let Failed { error, machine } = shut.code(1234, hinge).unwrap_err();
    assert_eq!((error, machine.state()), ("stuck", State::Shut));
    let shut = Shut::try_from(Open::try_from(machine).unwrap_err()).unwrap();

    (hinge.is_stuck, hinge.is_blocked) = (false, true);
    let open = Open::try_from(Machine::from(shut.code(1234, hinge).unwrap())).unwrap();
    let open: Open = open.after_1500ms(hinge).unwrap().unwrap_err();
    assert_eq!(open.vars().visits, 1);
}
