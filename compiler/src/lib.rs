//! Compiles Mermaid state diagrams to Rust, without touching the file system.
//!
//! A build script wants `mmd2rs-build` instead. This crate is for tools.
//!
//! ```
//! use mmd2rs_compiler::{Options, compile};
//!
//! let diagram = "stateDiagram-v2\n[*] --> Locked\nLocked --> Open : Coin\n";
//! let compilation = compile("turnstile.mmd", diagram.as_bytes(), &Options::new());
//! for diagnostic in compilation.diagnostics() {
//!     eprint!("{}", compilation.render(diagnostic, false));
//! }
//! assert!(!compilation.has_errors());
//! assert_eq!(compilation.machines()[0].name(), "turnstile");
//! ```

mod api;
mod check;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod drawing;
#[doc(hidden)]
pub mod emit;
mod feature;
mod graph;
#[doc(hidden)]
pub mod interpret;
#[doc(hidden)]
pub mod label;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod lower;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod names;
#[doc(hidden)]
pub mod outline;
#[doc(hidden)]
pub mod program;
mod report;
#[doc(hidden)]
pub mod resolve;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod span;
mod syntax;

pub use api::{Compilation, Machine, Options, compile};
#[doc(hidden)]
pub use api::{Stage, refuse_duplicates};
#[doc(inline)]
pub use diagnostic::{Diagnostic, Severity};
pub use feature::Feature;
#[doc(inline)]
pub use source::Position;

#[doc(hidden)]
pub const MARKDOWN_EXTENSIONS: [&str; 4] = ["md", "markdown", "mdx", "qmd"];
