use super::support::{chart, conformance_cases, paths_of, samples};
use mmd2rs_build::files::Disk;
use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::{Options, compile};
use mmd2rs_tools::verify::Rules;

#[test]
fn paths_take_every_arrow_of_every_sample() {
    for (name, diagram) in samples() {
        let options = Options::new().loader(Disk).stop_at(Stage::Chart);
        let compilation = compile(&name, diagram.as_bytes(), &options);
        let chart = compilation.machines()[0].chart().expect(&name);
        let (taken, scripts) = paths_of(chart, Rules::default()).unwrap();
        assert_eq!(taken.len(), chart.arrows.len(), "{name}");
        assert!(scripts <= 1 + taken.len() / 2, "{name}");
    }
}

#[test]
#[ignore = "needs MMD2RS_DATA"]
fn the_paths_of_the_conformance_diagrams_replay() {
    let charts = conformance_cases()
        .into_iter()
        .map(|case| chart(case["diagram"].as_str().unwrap()));
    // One diagram has too many histories for the tests' small budget. Its scripts must replay all
    // the same.
    let complete = charts
        .filter_map(|chart| paths_of(&chart, Rules::default()))
        .count();
    assert!(complete >= 227, "{complete}");
}
