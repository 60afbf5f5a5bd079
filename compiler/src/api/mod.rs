//! The compiler's entry point, which turns a file's bytes into its machines.

mod expansion;
mod inner_messages;
mod library;
mod loader;
mod naming;
mod options;
mod passes;
mod renames;

pub use inner_messages::report_used_once;
pub use loader::Loader;
pub use naming::refuse_duplicates;
pub use options::{Options, Stage};

use crate::diagnostic::{Diagnostic, Severity, picture};
use crate::drawing::Drawing;
use crate::model::Chart;
use crate::source::{self, Position, Source};
use crate::span::Span;
use crate::syntax;
use expansion::Expansion;
use library::Library;
use std::ops::Range;
use std::path::PathBuf;
use std::thread;

/// The result of compiling one file.
#[derive(Clone, Debug)]
pub struct Compilation {
    source: Source,
    /// The diagnostics that belong to no machine. They say why the file has none, or why a diagram
    /// is left out.
    findings: Vec<Diagnostic>,
    machines: Vec<Machine>,
    /// The diagrams that others use, and that are no machines by themselves.
    parts: Vec<Machine>,
    /// A path that is the same for all paths to the file.
    identity: PathBuf,
    used_files: Vec<PathBuf>,
}

/// The result of compiling one diagram.
#[derive(Clone, Debug)]
pub struct Machine {
    name: String,
    /// Where the machine gets its name: at its `name` setting, or else at its header.
    named_at: Span,
    extent: Span,
    text: String,
    diagnostics: Vec<Diagnostic>,
    drawing: Option<Drawing>,
    /// The drawing with its sub-machines inside it, if it has any.
    expanded: Option<Drawing>,
    /// The range of the source's uses that belong to this machine.
    uses: Range<usize>,
    chart: Option<Chart>,
    code: Option<String>,
}

/// Compiles every state diagram in a Mermaid, Markdown, Rust, reStructuredText or AsciiDoc file.
///
/// `file_name` names the machines that do not name themselves, tells the format by its
/// extension, and is shown in diagnostics. `bytes` are UTF-8 or UTF-16. Nothing is read or written:
/// the files of sub-machines come from [`Options::loader`].
pub fn compile(file_name: &str, bytes: &[u8], options: &Options) -> Compilation {
    // syn and prettyplease recurse, and the caller's stack may be small.
    const STACK_BYTES: usize = 64 << 20;
    let work = || compile_here(file_name, bytes, options);
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES);
        match thread.spawn_scoped(scope, work) {
            Ok(thread) => (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => work(),
        }
    })
}

fn compile_here(file_name: &str, bytes: &[u8], options: &Options) -> Compilation {
    let (mut source, undecodable) = Source::decode(file_name, bytes);
    let named = match undecodable {
        Some(error) => Err(Box::new(error)),
        None => syntax::diagrams(&source, !options.skips_special_blocks)
            .and_then(|all| naming::name(all, options.only.as_deref())),
    };
    let mut machines = Vec::new();
    let mut findings = Vec::new();
    let named = named.unwrap_or_else(|error| {
        findings.push(*error);
        Vec::new()
    });
    let loader = options.loader.as_deref().unwrap_or(&loader::NoFiles);
    let mut expansion = Expansion::new(Library::new(loader, &source), options.uml);
    let has_common = named.iter().any(|it| !it.diagram.is_special);
    for named in named {
        // A diagram in a special block, such as an admonition, may be only an illustration. So if
        // it has no setting and the file has ordinary blocks too, its errors do not fail the file.
        let text = &source.text()[named.diagram.excerpt.span().range()];
        let is_optional = has_common && named.diagram.is_special && !text.contains("mmd2rs:");
        let machine = passes::run(&mut source, named, options, &mut expansion);
        let error = (machine.diagnostics.iter()).find(|it| it.severity() == Severity::Error);
        match error.filter(|_| is_optional) {
            Some(_)
                if options
                    .allowed
                    .iter()
                    .any(|it| it == picture::SKIPPED_DIAGRAM.name) => {}
            Some(error) => findings.push(skipped(error)),
            None => machines.push(machine),
        }
    }
    let mut compilation = Compilation {
        source,
        findings,
        machines,
        parts: Vec::new(),
        identity: expansion.library.own,
        used_files: expansion.library.paths,
    };
    report_used_once(&mut [&mut compilation]);
    compilation
}

fn skipped(error: &Diagnostic) -> Diagnostic {
    let message = format!("this diagram is left out: {}", error.message);
    (picture::SKIPPED_DIAGRAM.at(error.primary.span, message))
        .help("to make it count, give it a setting such as `%% mmd2rs: name player`")
}

impl Compilation {
    /// Returns the file's machines in written order, including those with errors.
    pub fn machines(&self) -> &[Machine] {
        &self.machines
    }

    /// Returns the diagnostics of the file itself, and then those of its machines in source order.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let of_machines = self.machines.iter().flat_map(Machine::diagnostics);
        self.findings.iter().chain(of_machines)
    }

    /// Whether any diagnostic is an error. If none is, there is at least one machine, and each has
    /// its code.
    pub fn has_errors(&self) -> bool {
        (self.diagnostics()).any(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    /// Returns the machines, and then the diagrams that work only as sub-machines.
    #[doc(hidden)]
    pub fn diagrams(&self) -> impl Iterator<Item = &Machine> {
        self.machines.iter().chain(&self.parts)
    }

    /// Returns the other files that the `machine` lines name, directly or not, whether or not they
    /// could be loaded.
    pub fn used_files(&self) -> &[PathBuf] {
        &self.used_files
    }

    /// Returns the name of the file into which one of its diagnostics points. That may be a file of
    /// a sub-machine.
    pub fn file_name(&self, diagnostic: &Diagnostic) -> &str {
        self.source.file_at(diagnostic.primary.span).name()
    }

    /// Returns where one of its diagnostics points, in the file that [`file_name`](Self::file_name)
    /// gives.
    pub fn position(&self, diagnostic: &Diagnostic) -> Position {
        self.source.position(diagnostic.primary.span.start)
    }

    /// Draws one of its diagnostics with the lines involved, in ANSI colours if `color` is set.
    ///
    /// Control characters from the file or its name are replaced, so the result is safe to print.
    pub fn render(&self, diagnostic: &Diagnostic, color: bool) -> String {
        source::render(&self.source, diagnostic, color)
    }

    #[doc(hidden)]
    pub fn source(&self) -> &Source {
        &self.source
    }
}

impl Machine {
    /// The name of its module: a Rust identifier, with `r#` if it is a keyword.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The body of its module, unless it has an error.
    pub fn code(&self) -> Option<&str> {
        self.code.as_deref()
    }

    /// Returns the machine's diagnostics, in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Returns the drawing, or `None` after a syntax error.
    #[doc(hidden)]
    pub fn drawing(&self) -> Option<&Drawing> {
        self.drawing.as_ref()
    }

    /// The drawing that the chart is made from, which has the diagrams of its sub-machines inside it.
    #[doc(hidden)]
    pub fn expanded_drawing(&self) -> Option<&Drawing> {
        self.expanded.as_ref().or(self.drawing.as_ref())
    }

    /// Returns the chart, or `None` after an error.
    #[doc(hidden)]
    pub fn chart(&self) -> Option<&Chart> {
        self.chart.as_ref()
    }

    /// The diagram alone, without Markdown around it. Spans refer to the [`Source`], not to this.
    #[doc(hidden)]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the diagram is in the [`Source`].
    #[doc(hidden)]
    pub fn extent(&self) -> Span {
        self.extent
    }
}
