use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// The pages whose examples are whole programs, which `src/lib.rs` runs as doctests.
const WHOLE: [&str; 7] = [
    "activities",
    "api",
    "data",
    "ecs",
    "submachines",
    "tuning",
    "tutorial",
];

fn main() -> Result<(), Box<dyn Error>> {
    let strict = mmd2rs_build::Builder::new().deny_warnings(true);
    for input in [
        "../../README.md",
        "../../docs/activities.md",
        "../../docs/api.md",
        "../../docs/data.md",
        "../../docs/ecs.md",
        "../../docs/games.md",
        "../../docs/submachines.md",
        "../../docs/tuning.md",
        "../../docs/tutorial.md",
        "diagrams",
    ] {
        strict.compile(input)?;
    }

    // Each other example goes in a file named like `games_1.rs`, and needs a test of that name.
    println!("cargo::rerun-if-changed=../../docs");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("no OUT_DIR")?);
    let mut names = Vec::new();
    for entry in fs::read_dir("../../docs")? {
        let page = entry?.path();
        let stem = page.file_stem().unwrap_or_default().to_string_lossy();
        if page.is_file() && !WHOLE.contains(&&*stem) {
            for (number, code) in (1..).zip(rust_blocks(&fs::read_to_string(&page)?)) {
                let name = format!("{stem}_{number}");
                fs::write(out.join(format!("{name}.rs")), format!("{{\n{code}}}"))?;
                names.push(name);
            }
        }
    }
    let all = format!("const _: &[fn()] = &[{}];", names.join(", "));
    Ok(fs::write(out.join("every_fragment.rs"), all)?)
}

fn rust_blocks(page: &str) -> Vec<String> {
    let (mut blocks, mut is_inside) = (Vec::<String>::new(), false);
    for event in Parser::new(page) {
        match (event, blocks.last_mut()) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), _) => {
                is_inside = language.starts_with("rust");
                blocks.extend(is_inside.then(String::new));
            }
            (Event::Text(text), Some(block)) if is_inside => block.push_str(&text),
            _ => is_inside = false,
        }
    }
    blocks
}
