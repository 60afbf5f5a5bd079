use crate::{DOOR, Folder, markdown};

#[test]
fn wrong_usage_and_io_exit_with_2() {
    let folder = Folder::with(&[("door.mmd", DOOR)]);
    for (args, text) in [
        ("", "Usage"),
        ("chekc door.mmd", "'check'"),
        ("gone.mmd", "cannot read `gone.mmd`"),
        ("door.mmd --check", "--output"),
        ("door.mmd --with sered", "'serde'"),
        ("door.mmd --with async,async_local", "not both"),
        ("check door.mmd --allow syntax", "invalid value"),
        ("check door.mmd --renamed Walk", "two state ids"),
        ("paths door.mmd -o -", "needs a folder"),
        ("man -o -", "needs a folder"),
        ("diff door.mmd door.mmd --renamed A=Shut", "--with serde"),
        ("check - -", "only once"),
        ("check --fix -", "not standard input"),
        ("- --watch -o x.rs", "not standard input"),
    ] {
        folder.run(args).says(2, text);
    }
}

#[test]
fn colour_needs_a_terminal_or_the_option() {
    let folder = Folder::with(&[("bad.mmd", "stateDiagram-v2\nA -> B\n")]);
    for (args, is_coloured) in [
        ("check bad.mmd", false),
        ("check bad.mmd --color always", true),
        ("--color always check bad.mmd", true),
        ("--color=always bad.mmd", true),
    ] {
        let run = folder.run(args);
        assert_eq!(
            (run.status, run.stderr.contains('\x1b')),
            (1, is_coloured),
            "{args}"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_fault_and_hides_none() {
    let folder = Folder::with(&[("door.mmd", DOOR)]);
    let (bad, other) = ("stateDiagram-v2\nA -> B\n", DOOR.replace("Pull", "Slam"));
    for (args, input, status, is_quiet) in [
        ("parse -", DOOR, 0, true),
        ("parse -", bad, 1, false),
        ("diff door.mmd -", &other, 1, true),
        ("run door.mmd", "send Push\nexpect Shut", 1, false),
    ] {
        let mut child = folder.command(args).spawn().unwrap();
        drop(child.stdout.take());
        std::io::Write::write_all(&mut child.stdin.take().unwrap(), input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let ended = (output.status.code(), output.stderr.is_empty());
        assert_eq!(ended, (Some(status), is_quiet), "{args}");
    }
}

#[test]
fn completions_and_the_manual_know_the_options() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            folder
                .run(&format!("completions {shell}"))
                .quiet()
                .contains("deny-warnings")
        );
    }
    assert!(folder.run("man").quiet().contains(".TH mmd2rs 1"));
    folder.run("man -o man1").quiet();
    assert!(folder.read("man1/mmd2rs-generate.1").contains("standalone"));
}

#[test]
fn a_command_on_one_machine_asks_which() {
    let folder = Folder::with(&[("a.md", &(markdown("Front", DOOR) + &markdown("Loop", DOOR)))]);
    folder.run("explain a.md").says(2, "(front, loop)");
    let explained = folder.run("explain a.md#loop --format json").json();
    assert_eq!(explained[0]["machine"], "loop");
    assert_eq!(folder.run("parse a.md").json()[1]["machine"], "loop");
}
