//! A machine pays for what its diagram uses, and no more.

use mmd2rs_tests::{Call, Order};

use crate::harness::{Built, Case, lint, play_compiled, play_interpreted};

/// States in a ring, where event `k` leads on from every state whose number is `k` modulo `events`.
fn ring(prefix: &str, states: usize, events: usize) -> String {
    let arrows = (0..states).map(|at| {
        format!(
            "{prefix}{at} --> {prefix}{} : E{}\n",
            (at + 1) % states,
            at % events
        )
    });
    format!("[*] --> {prefix}0\n{}", arrows.collect::<String>())
}

#[test]
fn a_flat_machine_of_256_states_is_one_byte() {
    let mut built = Built::uml("flat", &ring("S", 256, 2));
    built.code += "\nconst _: () = assert!(size_of::<Machine>() == 1);\n";
    lint::assert_clean("one-byte", &[built], lint::PUBLIC_2024);
}

#[test]
fn regions_cost_their_sum_and_not_their_product() {
    let regions: Vec<_> = (0..12)
        .map(|region| ring(&format!("R{region}S"), 8, 4))
        .collect();
    let mut parallel = Built::uml(
        "regions",
        &format!("[*] --> P\nstate P {{\n{}}}", regions.join("--\n")),
    );
    let flat = Built::uml("flat", &ring("S", 96, 4));
    let lines = [&parallel, &flat].map(|built| built.code.lines().count());
    assert!(lines[0] < lines[1] * 2, "{lines:?}");

    parallel.code += "\nconst _: () = assert!(size_of::<Machine>() == 12);\n";
    let calls = [
        Call::Start,
        Call::Dispatch("E0".into()),
        Call::Dispatch("E1".into()),
    ];
    let case = Case {
        built: parallel,
        scripts: vec![calls.map(Order::Call).to_vec()],
    };
    let expected: Vec<_> = (0..12).map(|region| format!("R{region}S2")).collect();
    assert_eq!(
        play_compiled("regions", &[case])[0][0][2].view.states,
        expected
    );
}

#[test]
fn only_a_small_machine_copies_an_inherited_arrow_to_each_state() {
    for (states, copies) in [(8, 8), (200, 1)] {
        let diagram = format!(
            "[*] --> P\nstate P {{\n{}}}\nP --> Off : Stop",
            ring("S", states, 2)
        );
        let code = Built::uml("inherited", &diagram).code;
        assert_eq!(code.matches("(arrows::P_TO_OFF)").count(), copies);
    }
}

#[test]
fn a_long_chain_of_choices_is_one_step() {
    const CHOICES: usize = 150;
    // The links are written backwards, so that each is declared a choice before it is mentioned.
    let links = (0..CHOICES).rev().map(|at| {
        format!(
            "state c{at} <<choice>>\nc{at} --> A : [stop]\nc{at} --> c{} : [else] / hop\n",
            at + 1
        )
    });
    let diagram = format!("[*] --> A\n{}A --> c0 : Go", links.collect::<String>());
    let calls = [Call::Start, Call::Dispatch("Go".into())];
    let cases = [Case {
        built: Built::uml("chain", &diagram),
        scripts: vec![calls.map(Order::Call).to_vec()],
    }];
    assert!(
        cases[0].built.code.contains("decide_waiting_choices"),
        "calls nest without bound"
    );
    let traces = play_compiled("chain", &cases).remove(0);
    assert_eq!(traces, play_interpreted(&cases[0]));
    let hops = traces[0][1].calls.iter().filter(|call| *call == "do hop");
    assert_eq!(hops.count(), CHOICES);
    assert_eq!(traces[0][1].view.states, [format!("c{CHOICES}")]);
}

/// The driver checks that `State::next` agrees with each `dispatch`.
#[test]
fn a_machine_too_large_for_a_table_searches_its_rows() {
    const SIZE: usize = 260;
    let built = Built::uml("large", &ring("S", SIZE, SIZE));
    assert!(built.code.contains("sparse"));
    let mut script = vec![Order::Call(Call::Start)];
    for at in 0..SIZE {
        let events = [at + 1, at + SIZE - 1, at].map(|it| format!("E{}", it % SIZE));
        script.extend(events.map(|it| Order::Call(Call::Dispatch(it.as_str().into()))));
    }
    let cases = [Case {
        built,
        scripts: vec![script],
    }];
    let traces = play_compiled("large", &cases).remove(0);
    assert_eq!(traces, play_interpreted(&cases[0]));
    for lines in traces[0][1..].chunks(3) {
        let results: Vec<_> = lines.iter().map(|line| &line.result).collect();
        assert_eq!(results, ["Ignored", "Ignored", "Transitioned"]);
    }
}

/// Each of `count` states can be reached from any other, and every third one is final.
fn from_anywhere(count: usize) -> String {
    let mut text = "state \"[any]\" as any\n[*] --> S1\n".to_owned();
    for at in 0..count {
        text += &format!("any --> S{at} : E{at}\n");
        if at % 3 == 2 {
            text += &format!("S{at} --> [*]\n");
        }
    }
    text
}

/// The driver checks that `State::next` agrees with each `dispatch`.
#[test]
fn arrows_from_anywhere_cost_their_sum() {
    let [small, large] =
        [100, 1000].map(|count| Built::uml("any", &from_anywhere(count)).code.len());
    assert!(large < 12 * small, "{small} and {large} bytes");

    let cases = [20, 300].map(|count| {
        let mut script = vec![Order::Call(Call::Start)];
        for from in [0, 1, 2, count - 1] {
            for event in [0, 1, 2, 7, count - 1] {
                script.push(Order::Call(Call::ResumeIn(format!("S{from}"))));
                script.push(Order::Call(Call::Dispatch(
                    format!("E{event}").as_str().into(),
                )));
            }
        }
        Case {
            built: Built::uml(&format!("any-{count}"), &from_anywhere(count)),
            scripts: vec![script],
        }
    });
    for traces in play_compiled("any", &cases) {
        let results: Vec<_> = traces[0][2..]
            .iter()
            .step_by(2)
            .map(|line| &line.result)
            .collect();
        assert_eq!(results[..2], ["Ignored", "Transitioned"]);
        assert_eq!(results[10..15], ["Ignored"; 5], "S2 is final");
    }
}

/// Event `En` leads from outside to the second state of region `n`.
fn into_each_region(count: usize) -> String {
    let regions: Vec<_> = (0..count)
        .map(|at| format!("[*] --> A{at}\nB{at}\n"))
        .collect();
    let mut text = format!("[*] --> Out\nstate P {{\n{}}}\n", regions.join("--\n"));
    for at in 0..count {
        text += &format!("Out --> B{at} : E{at}\n");
    }
    text + "P --> Out : Leave"
}

#[test]
fn arrows_into_many_regions_share_the_starts_of_the_others() {
    let [small, large] =
        [40, 320].map(|count| Built::uml("into", &into_each_region(count)).code.len());
    assert!(large < 11 * small, "{small} and {large} bytes");

    const COUNT: usize = 37;
    let mut script = vec![Order::Call(Call::Start)];
    for at in 0..COUNT {
        let events = [format!("E{at}"), "Leave".to_owned()];
        script.extend(events.map(|it| Order::Call(Call::Dispatch(it.as_str().into()))));
    }
    let cases = [Case {
        built: Built::uml("into", &into_each_region(COUNT)),
        scripts: vec![script],
    }];
    let traces = play_compiled("into", &cases).remove(0);
    assert_eq!(traces, play_interpreted(&cases[0]));
    for (target, line) in traces[0][1..].iter().step_by(2).enumerate() {
        let state = |at| format!("{}{at}", if at == target { "B" } else { "A" });
        assert_eq!(line.view.states, (0..COUNT).map(state).collect::<Vec<_>>());
    }
}

#[test]
fn a_cycle_is_found_through_a_shared_start() {
    for (source, can_loop) in [("A20", true), ("B20", false)] {
        let cycle = format!("\nOut --> B0 : [go]\n{source} --> Out : [back]");
        let code = Built::uml("cycle", &(into_each_region(37) + &cycle)).code;
        assert_eq!(code.contains("this machine can fault"), can_loop);
    }
}
