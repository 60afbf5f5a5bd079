//! What the project's own tools and tests may use of the compiler, grouped by purpose.
//!
//! None of it is promised: any release may change it. The passes themselves are private, so an item
//! that is not listed here, and that no listed item exposes, can change without a look at the tools.

/// Running only some of the passes.
pub mod passes {
    pub use crate::api::{Stage, refuse_duplicates, report_used_once};
    pub use crate::check::design as check;
    pub use crate::drawing::read as read_drawing;
    pub use crate::lower::program as lower;
    pub use crate::resolve::{Context, chart as resolve};
}

/// The text of a file, and places in it.
pub mod source {
    pub use crate::source::{Decoder, MARKDOWN_EXTENSIONS, Source, Use};
    pub use crate::span::{Span, Text};
}

/// Making diagnostics, and showing a user's text safely.
pub mod diagnostic {
    pub use crate::diagnostic::{Check, Edit, meaning, nearest, picture, printable};
    pub use crate::source::render;
}

/// The sizes of input that the compiler accepts.
pub mod limits {
    pub use crate::limits::{
        FILE_BYTES, LABEL_BYTES, MARKDOWN_MARKS, NESTING, STATEMENTS, STATES, SUB_MACHINES,
    };
}

/// The rules that turn a diagram's words into Rust names.
pub mod names {
    pub use crate::names::{camel, event_key, last_segment, member, module};
}

/// The pieces of the diagram language that scripts share, and that an editor completes or renames.
pub mod language {
    pub use crate::label::{duration, integer};
    pub use crate::model::DERIVING;
    pub use crate::resolve::{SETTINGS, mentions};
}

/// What people mean by the labels of a plain diagram.
pub mod prose {
    pub use crate::prose::{
        comparison, find, has_path, is_action_line, is_field_list, lines, normalised, split,
        timeout,
    };
}

/// What Mermaid draws.
pub mod drawing {
    pub use crate::drawing::{
        Drawing, Edge, Endpoint, Note, Scope, Shape, ShapeId, ShapeKind, SubMachine, for_mermaid_11,
    };
}

/// The machine that a diagram means.
pub mod model {
    pub use crate::model::{
        Access, Action, Activity, ActivityId, ActivityResult, Argument, Arrow, ArrowId, Asyncness,
        Branch, Capacity, CarrierId, Chart, Comparison, Completion, CompletionId, DataField,
        DataId, Decision, Deferral, Drawn, Entry, Event, EventId, Expr, Field, FloatType, IntType,
        Leg, Length, Method, MethodId, MethodKind, Node, NodeId, NodeKind, Operator, Param,
        ParamId, Parameter, Pick, Place, Property, PropertyId, RegionId, Scalar, Source, State,
        TimerId, Trigger, Type, Var, VarId, Variant, Ways, With, Work, load_duration,
    };
}

/// A chart by names instead of positions, for comparing versions and for reading traces.
pub mod outline {
    pub use crate::outline::saved::{SavedTimer, saved_timers, saved_type};
    pub use crate::outline::{
        Arrow, Outlet, Outline, Share, Spelling, aspects, kind, tied_timers, words,
    };
}

/// Running a machine as its generated code would.
pub mod interpret {
    pub use crate::interpret::{
        Checkpoint, Data, Event, Failed, FieldRead, Frame, Host, Interpreter, Setup, Storage,
        Timer, TimerTag, Value, WorkId, as_field,
    };
    pub use crate::program::{Clock, Notice, Program, Queued};
}

/// What a machine's module offers and requires.
pub mod interface {
    pub use crate::plan::{Interface, OptionalItem, Purpose, TraitMethod};
}
