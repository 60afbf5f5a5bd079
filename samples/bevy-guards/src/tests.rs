use super::guard::markers::{Alert, Chasing, Patrolling, Searching};
use super::*;

struct Scene {
    world: World,
    schedule: Schedule,
}

impl Scene {
    /// Makes a scene and runs its first frame, after which Ada is at 1 and Bo at 21.
    fn new() -> Self {
        let (mut world, schedule) = level();
        world.spawn((Guard, Name::new("Ada"), Position(0.0)));
        world.spawn((Guard, Name::new("Bo"), Position(20.0)));
        let mut scene = Self { world, schedule };
        scene.frame();
        scene
    }

    fn frame(&mut self) -> String {
        frame(&mut self.world, &mut self.schedule)
    }

    fn after_noise(&mut self) -> String {
        self.world.trigger(Noise { at: 3.0 });
        self.frame()
    }

    fn count<C: Component>(&mut self) -> usize {
        self.world.query::<&C>().iter(&self.world).count()
    }

    /// Makes a scene in which Ada has seen an intruder, and has not yet moved.
    fn chase() -> (Self, Entity) {
        let mut scene = Self::new();
        let intruder = scene.world.spawn((Intruder, Position(7.0))).id();
        scene.after_noise();
        // `Alert` stays, so she does not call out again.
        assert_eq!(scene.frame(), "Ada is Chasing at 1");
        (scene, intruder)
    }
}

#[test]
fn guards_are_found_by_state_and_by_composite() {
    let mut scene = Scene::new();
    let counts = |it: &mut Scene| {
        [
            it.count::<Patrolling>(),
            it.count::<Alert>(),
            it.count::<Searching>(),
        ]
    };
    assert_eq!(counts(&mut scene), [2, 0, 0]);
    scene.after_noise();
    assert_eq!(counts(&mut scene), [1, 1, 1]);
    (0..2).for_each(|_| _ = scene.frame());
    assert_eq!(counts(&mut scene), [2, 0, 0]);
}

#[test]
fn changed_fires_neither_for_a_running_timer_nor_for_a_self_arrow() {
    let mut scene = Scene::new();
    assert_eq!(scene.after_noise(), "Ada is Searching at 1, Ada calls out");
    assert_eq!(scene.after_noise(), "");
    assert_eq!(scene.frame(), "");
    assert_eq!(scene.frame(), "Ada is Patrolling at 1");
    assert_eq!(scene.frame(), "");
}

#[test]
fn an_arrest_despawns_the_intruder_and_the_torch() {
    let (mut scene, _) = Scene::chase();
    assert_eq!(scene.frame(), "");
    assert_eq!([scene.count::<Intruder>(), scene.count::<Torch>()], [1, 1]);
    assert_eq!(scene.frame(), "Ada is Patrolling at 7");
    assert_eq!([scene.count::<Intruder>(), scene.count::<Torch>()], [0, 0]);
}

#[test]
fn a_chase_ends_when_its_intruder_is_gone() {
    let (mut scene, intruder) = Scene::chase();
    scene.world.despawn(intruder);
    assert_eq!(scene.frame(), "Ada is Searching at 1");
    assert_eq!([scene.count::<Chasing>(), scene.count::<Torch>()], [0, 1]);
}

#[test]
fn a_guard_on_a_break_hears_nothing() {
    let mut scene = Scene::new();
    scene.world.insert_resource(Shift::Break);
    assert_eq!(scene.after_noise(), "");
}

#[test]
fn the_same_systems_serve_a_lamp() {
    let (mut world, mut schedule) = level();
    world.spawn((lamp::Machine::start(&mut ()), Position(0.0)));
    world.trigger(Noise { at: 1.0 });
    let news = [(); 3].map(|()| frame(&mut world, &mut schedule));
    assert_eq!(news, ["the lamp is Lit", "the lamp is Dark", ""]);
}
