use mmd2rs_build::{Builder, Feature};

fn main() -> mmd2rs_build::Result<()> {
    mmd2rs_build::compile("diagrams")?;
    mmd2rs_build::compile_or_fail("design.md#review");
    Builder::new()
        .uml(true)
        .with(Feature::Async)
        .with(Feature::Fallible)
        .compile("design.md#upload")?;
    Builder::default()
        .uml(true)
        .with(Feature::AsyncLocal)
        .with(Feature::Serde)
        .renamed("Dark", "Off")
        .allow("unreachable-state")
        .deny_warnings(false)
        .compile_or_fail("design.md#lamp");
    Ok(())
}
