//! Every command, option, choice and default. A later release may only add to the snapshot.

use clap::{Arg, Command};
use std::path::Path;

fn commands() -> Vec<Command> {
    let mut root = mmd2rs::definition();
    root.build();
    let own = root.get_subcommands().filter(|it| it.get_name() != "help");
    [&root].into_iter().chain(own).cloned().collect()
}

fn choices(arg: &Arg) -> Vec<String> {
    let choices = arg.get_possible_values();
    choices.iter().map(|it| it.get_name().to_owned()).collect()
}

fn describe(command: &Command, arg: &Arg) -> String {
    let mut parts = Vec::from_iter(arg.get_short().map(|short| format!("-{short}")));
    parts.extend(arg.get_long().map(|long| format!("--{long}")));
    if arg.get_action().takes_values() {
        let names = arg.get_value_names().unwrap_or_default();
        parts.extend(names.iter().map(|name| format!("<{name}>")));
        let defaults = arg.get_default_values().iter();
        parts.extend(defaults.map(|it| format!("default={}", it.to_string_lossy())));
    }
    let traits = [
        (arg.is_required_set(), "required"),
        (
            matches!(arg.get_action(), clap::ArgAction::Append),
            "repeated",
        ),
        (arg.get_value_delimiter() == Some(','), "commas"),
        (arg.is_hide_set(), "hidden"),
    ];
    parts.extend(traits.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    let conflicts = command.get_arg_conflicts_with(arg).into_iter();
    parts.extend(conflicts.map(|other| format!("excludes={}", other.get_id())));
    let choices = Some(choices(arg)).filter(|all| !all.is_empty());
    match choices {
        Some(_) if arg.get_id() == "allow" => parts.push("[each warning]".to_owned()),
        Some(all) => parts.push(format!("[{}]", all.join(" "))),
        None => {}
    }
    format!("  {}\n", parts.join(" "))
}

#[test]
fn the_surface_is_pinned() {
    let mut text = String::new();
    for command in commands() {
        let mut lines = Vec::from_iter(options(&command).map(|it| describe(&command, it)));
        lines.sort();
        text += &format!("{}\n", command.get_name());
        text.extend(command.get_positionals().map(|it| describe(&command, it)));
        text.extend(lines);
    }
    insta::assert_snapshot!(text);
}

#[test]
fn every_option_is_in_the_docs() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let pages = mmd2rs_build::files::scan(&docs).unwrap().into_iter();
    let text: String = pages
        .map(|it| std::fs::read_to_string(it).unwrap())
        .collect();
    for command in commands() {
        for arg in options(&command).filter(|it| !it.is_hide_set()) {
            let long = arg.get_long().map(|long| format!("`--{long}"));
            assert!(text.contains(&long.unwrap()), "{arg}");
        }
    }
}

fn options(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|it| !it.is_positional())
}
