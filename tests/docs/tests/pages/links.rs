use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag};

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let entries = |folder| {
        fs::read_dir(root.join(folder))
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let samples = entries("samples").filter(|path| path.is_dir());
    let samples = samples.map(|sample| sample.join("README.md"));
    let docs = entries("docs").filter(|path| path.is_file());
    docs.chain(samples)
        .chain(["README.md", "samples/README.md"].map(|page| root.join(page)))
        .collect()
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    fs::read_to_string(page).unwrap().lines().any(|line| {
        let title = line
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-");
        let kept = title
            .chars()
            .filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter));
        line.starts_with('#') && kept.eq(anchor.chars())
    })
}

#[test]
fn every_link_within_the_project_leads_somewhere() {
    let (mut links, mut broken) = (0, Vec::new());
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            if dest_url.contains("://") {
                continue;
            }
            links += 1;
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            if !target.exists() || !anchor.is_empty() && !has_heading(&target, anchor) {
                broken.push(format!("{}: {dest_url}", page.display()));
            }
        }
    }
    assert!(links > 0 && broken.is_empty(), "{broken:#?}");
}
