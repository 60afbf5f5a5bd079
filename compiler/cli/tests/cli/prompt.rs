//! `run` at a terminal.

use crate::{Folder, Running};
use std::fs::File;
use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const KIOSK: &str = "\
stateDiagram-v2
%% mmd2rs: uml
state stock <<choice>>
[*] --> Idle
Idle --> stock : Order [paid]
stock --> Serving : plenty
stock --> Idle : none
Serving --> Idle : after(pour)
";

/// What the line editor prints once it has the terminal, and before any key counts.
const LISTENS: &str = "\x1b[?2004h";

struct Terminal {
    process: Running,
    keys: File,
    screen: Receiver<u8>,
}

impl Terminal {
    fn open(folder: &Folder) -> Self {
        let pty = nix::pty::openpty(None, None).unwrap();
        let end = || pty.slave.try_clone().unwrap();
        let mut command = folder.command("run kiosk.mmd --color never");
        command.stdin(end()).stdout(end()).stderr(end());
        command.env("TERM", "xterm");
        command.env("XDG_STATE_HOME", folder.path("state"));
        let (keys, (sender, screen)) = (File::from(pty.master), channel());
        let output = std::io::BufReader::new(keys.try_clone().unwrap()).bytes();
        std::thread::spawn(move || {
            output
                .map_while(Result::ok)
                .try_for_each(|it| sender.send(it))
        });
        let process = Running(command.spawn().unwrap());
        let mut terminal = Self {
            process,
            keys,
            screen,
        };
        terminal.types("", "in      Idle");
        terminal
    }

    /// Types the keys, and asserts that `wanted` is shown before the next prompt.
    #[track_caller]
    fn types(&mut self, keys: &str, wanted: &str) {
        self.keys.write_all(keys.as_bytes()).unwrap();
        let mut shown = Vec::new();
        while !shown.ends_with(LISTENS.as_bytes()) {
            match self.screen.recv_timeout(Duration::from_secs(120)) {
                Ok(byte) => shown.push(byte),
                Err(_) => panic!("no prompt after {}", String::from_utf8_lossy(&shown)),
            }
        }
        let shown = String::from_utf8_lossy(&shown);
        assert!(shown.contains(wanted), "{shown}");
    }

    fn ends_on(mut self, keys: &str) {
        self.keys.write_all(keys.as_bytes()).unwrap();
        assert!(self.process.0.wait().unwrap().success());
    }
}

#[test]
fn a_run_is_asked_undone_and_saved() {
    let folder = Folder::with(&[("kiosk.mmd", KIOSK)]);
    let mut terminal = Terminal::open(&folder);
    terminal.types("Order\r", "`paid` is false");
    terminal.types("sned Order\r", "did you mean `send`?");
    terminal.types("set pa\tt\t\r", "paid = true");
    terminal.types("Order\r", "stock? Plenty, None");
    terminal.types("Lots\r", "there is no answer `Lots`");
    terminal.types("None\r", "exit Idle, enter Idle");
    terminal.types("back\r", "in      Idle");
    // The question is asked again, and Ctrl-C gives up on it.
    terminal.types("Order\r", "stock? Plenty, None");
    terminal.types("\x03", "");
    terminal.types("Order\r", "stock? Plenty, None");
    terminal.types("Plenty\r", "how long is pour?");
    terminal.types("3s\r", "(3s left)");
    terminal.types("wait\r", "exit Serving, enter Idle");
    terminal.types("expect Serving\r", "no: the machine is in Idle");
    terminal.types("save kiosk.mmd\r", "is no script");
    terminal.types("save \"a run\"\r", "saved a run");
    terminal.types("save a run\r", "saved a run");
    terminal.ends_on("quit\r");
    assert_eq!(folder.read("kiosk.mmd"), KIOSK);
    let replayed = folder.pipe(folder.read("a run"), "run kiosk.mmd").quiet();
    assert!(replayed.contains("wait 3s\n  transitioned: exit Serving"));
}

#[test]
fn the_history_outlives_the_run() {
    let folder = Folder::with(&[("kiosk.mmd", KIOSK)]);
    let mut terminal = Terminal::open(&folder);
    terminal.types("set paid true\r", "paid = true");
    terminal.ends_on("\x04");
    Terminal::open(&folder).types("\x1b[A\r", "paid = true");
}
