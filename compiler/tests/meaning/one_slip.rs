//! One changed character gives the same machine or a diagnostic, unless it only changes a name.

use mmd2rs_compiler::internals::model::Chart;
use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::{Options, compile};

use crate::outline::{actions, arrows};

/// A sound diagram, in which the text between `«` and `»` may change.
const DIAGRAM: &str = "stateDiagram-v2
«%% mmd2rs: uml»
«%% mmd2rs: var hp: u8 = 100»
«%% mmd2rs: var n: i32 = -1»
«%% mmd2rs: event Hit(d: i32, hard: bool)»
«%% mmd2rs: capacity deferred 4, raised 16»
«%% mmd2rs: with serde, fallible»
«%% mmd2rs: never in(B) && n > -3»
state c <<choice>>
state \"[pop]\" as back
[*] --> A
A --> B : «Hit [d > -n && !hard] / hp -= 5, n = -d»
A --> c : «Jump, Fall [in(A) || n <= 2] / beep(n - 1, 3), raise Reset»
A --> C : «after 1.5s / n *= 2»
B --> A : «wait 200ms [hp != 0]»
B --> C : «Reset [else] / push»
C --> back : «Back»
C --> A : «after(backoff(n)) / n += 1_000, clear stack»
c --> A : «[weak] 12.5%»
c --> B : «[weak] 87.5%»
c --> B : «[else] / hp = hp + 1»
note right of A
«entry / open, n = 0»
«exit / shut»
«fixed update / step»
«do / spin»
«lock 0.75s»
«every 250ms / blink»
«Ping [ready] / pong»
«Tick / count»
«Order / defer»
end note
";

/// What the machine does, with the names of its events and methods left out.
fn meaning(chart: &Chart) -> String {
    let mut facts = arrows(chart);
    for (_, state) in chart.states() {
        let lists = [
            &state.entry,
            &state.exit,
            &state.update,
            &state.fixed_update,
        ];
        facts.extend(lists.map(|list| actions(chart, list)));
        facts.push(format!("{:?} {}", state.lock, state.deferrals.len()));
    }
    let settings = &chart.settings;
    facts.push(format!("{:?} {:?}", settings.with, settings.capacity));
    facts.extend(
        settings
            .never
            .iter()
            .map(|it| format!("{:?}", it.condition)),
    );
    facts.extend(
        chart
            .vars
            .iter()
            .map(|it| format!("{:?} {}", it.ty, it.initial)),
    );
    facts.extend(chart.events.iter().map(|it| it.fields.len().to_string()));
    let is_name = |word: &str| {
        let mut names =
            (chart.events.iter().map(|it| &it.name)).chain(chart.methods.iter().map(|it| &it.name));
        names.any(|name| name == word)
    };
    let text = facts.join("\n");
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let nameless = text.split_inclusive(is_gap).map(|piece| {
        let word = piece.trim_end_matches(is_gap);
        &piece[if is_name(word) { word.len() } else { 0 }..]
    });
    nameless.collect()
}

/// Returns the diagram's meaning, or `None` if it has a diagnostic.
fn read(text: &str) -> Option<String> {
    let text = text.replace(['«', '»'], "");
    let found = compile(
        "m.mmd",
        text.as_bytes(),
        &Options::new().stop_at(Stage::Chart),
    );
    let is_silent = found.diagnostics().next().is_none();
    is_silent.then(|| meaning(found.machines()[0].chart().unwrap()))
}

/// What may take the place of the character at `at`.
fn slips(at: usize) -> Vec<String> {
    let (before, rest) = DIAGRAM.split_at(at);
    let c = rest.chars().next().unwrap();
    let wide = char::from_u32(u32::from(c) + 0xFEE0).filter(|_| c != ' ');
    let mut slips = vec![
        wide.unwrap_or('\u{3000}').to_string(),
        format!("{c}\u{200b}"),
    ];
    let is_line = before.contains("note right");
    let others = match c {
        '-' => "‐‑‒–—―−﹣_",
        '*' => "×∗·",
        '<' | '>' => "≦≧‹›〈〉",
        '!' => "¬¡",
        '[' | ']' => "【】{}",
        '.' => ",;:'· ",
        // On an arrow, `Go, beep` and `Go beep` are sound labels of their own.
        '/' if is_line => ";:,.\\|÷⁄-? ",
        '/' | ',' => ";:\\|、÷",
        ':' => ";,.=∶ ",
        _ => "",
    };
    slips.extend(others.chars().map(String::from));
    let ends_unit = c == 's' && before.ends_with(|c: char| c.is_ascii_digit());
    if ends_unit || matches!(c, '%' | ':') {
        slips.push(String::new());
    }
    slips
}

#[test]
fn one_slip_never_changes_the_meaning_in_silence() {
    const SAMPLE: usize = 1_200;
    let sound = read(DIAGRAM).expect("the diagram itself is silent");
    let mut is_open = false;
    let mut cases = Vec::new();
    for (at, c) in DIAGRAM.char_indices() {
        match c {
            '«' | '»' => is_open = c == '«',
            _ if is_open => cases.extend(slips(at).into_iter().map(|slip| (at, slip))),
            _ => {}
        }
    }
    fastrand::Rng::with_seed(14).shuffle(&mut cases);
    let mut misread = Vec::new();
    for (at, slip) in cases.into_iter().take(SAMPLE) {
        let text = format!("{}{slip}{}", &DIAGRAM[..at], &DIAGRAM[at + 1..]);
        if read(&text).is_some_and(|meaning| meaning != sound) {
            let line = DIAGRAM[..at].matches('\n').count();
            misread.push(text.lines().nth(line).unwrap().to_owned());
        }
    }
    assert_eq!(misread, [""; 0]);
}

#[test]
fn no_run_of_slips_panics() {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "after", "lock", "every", "entry", "defer", "raise", "in", "n", "Go", "超", "1", "000", "５", "s", " ", " ",
        "\u{3000}", "\u{200b}", "/", "／", "–", "≧", "∉", "=", "&", ",", "，", ".", "_", "%", "[", "]", "［", "(", ")",
        "#58;", "#8211;", "<b>",
    ];
    let mut random = fastrand::Rng::with_seed(14);
    for _ in 0..500 {
        let mut text = || -> String {
            let pieces = 0..random.usize(1..7);
            pieces
                .map(|_| PIECES[random.usize(..PIECES.len())])
                .collect()
        };
        let lines = format!(
            "uml ;; % var n: i32 ;; state c <<choice>> ;; A --> c : {} ;; c --> A : {} ;; c --> B : 1 ;; A : {}",
            text(),
            text(),
            text()
        );
        let shown = || crate::rendered("m.mmd", crate::diagram(&lines).as_bytes(), None);
        assert!(std::panic::catch_unwind(shown).is_ok(), "{lines}");
    }
}
