//! A record as a line of a trace.

use core::fmt::{self, Display, Write};

use super::{Occurrence, Record, Recorder};

/// Writes a trace to a serial port, a `String` or anything else that takes text.
///
/// A line that the writer refuses is lost, and the machine goes on.
#[derive(Clone, Debug)]
pub struct TraceWriter<W, N = &'static str> {
    writer: W,
    instance: N,
}

impl<W: Write, N: Display> TraceWriter<W, N> {
    /// Makes a recorder that writes to `writer`. `instance` tells this machine from others of the
    /// same diagram in the trace.
    pub const fn new(writer: W, instance: N) -> Self {
        Self { writer, instance }
    }

    /// Gives the writer back.
    pub fn into_inner(self) -> W {
        self.writer
    }
}

impl<W: Write, N: Display> Recorder for TraceWriter<W, N> {
    fn record(&mut self, record: &Record<'_>) {
        _ = write_line(&mut self.writer, record, &self.instance, None);
    }
}

/// Writes a record as one object of JSON. It starts with `machine`, by which a reader finds it
/// after a damaged line.
pub(super) fn write_line(
    out: &mut dyn Write,
    record: &Record<'_>,
    instance: &dyn Display,
    micros: Option<u64>,
) -> fmt::Result {
    let (machine, fingerprint) = record.diagram;
    write!(out, "{{\"machine\":{}", Quoted(machine))?;
    write!(out, ",\"diagram\":\"{fingerprint}\"")?;
    write!(out, ",\"instance\":{}", Quoted(instance))?;
    if let Some(micros) = micros {
        write!(out, ",\"time\":{micros}")?;
    }
    match &record.occurrence {
        Occurrence::Enter(state) => write!(out, ",\"enter\":{}", Quoted(state))?,
        Occurrence::Exit(state) => write!(out, ",\"exit\":{}", Quoted(state))?,
        Occurrence::Fault(fault) => write!(out, ",\"fault\":\"{fault:?}\"")?,
        Occurrence::Refuse { event, outcome } => {
            let event = Quoted(event);
            write!(out, ",\"refuse\":{event},\"outcome\":\"{outcome}\"")?;
        }
        Occurrence::Take(arrow) => {
            let number = arrow.number;
            write!(out, ",\"take\":{number},\"arrow\":{}", Quoted(arrow))?;
            if let Some(event) = arrow.event {
                write!(out, ",\"event\":{}", Quoted(event))?;
            }
        }
    }
    out.write_str("}\n")
}

/// Displays as a string of JSON.
struct Quoted<T>(T);

impl<T: Display> Display for Quoted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        write!(Escaping(f), "{}", self.0)?;
        f.write_char('"')
    }
}

struct Escaping<'a>(&'a mut dyn Write);

impl Write for Escaping<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|c| match c {
            '"' | '\\' => write!(self.0, "\\{c}"),
            _ if c.is_control() => write!(self.0, "\\u{:04x}", u32::from(c)),
            _ => self.0.write_char(c),
        })
    }
}
