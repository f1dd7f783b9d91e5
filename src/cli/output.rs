//! Results to standard output; errors and warnings to standard error.

use std::collections::BTreeSet;
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::Mutex;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource, Report,
};
use serde::Serialize;
use serde_json::json;

use super::interrupt::STOPPED;
use super::shared::SharedOptions;
use crate::render::text::Text;
use crate::render::text::errors::{hint, in_one_line};
use crate::support::error::{Error, Result};
use crate::support::io::source::Place;
use crate::support::sync::locked;

/// A longer line is cut down to the part around the mistake.
const WIDEST_EXCERPT: usize = 120;

/// How a command that met no error ended; the value is the exit code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Done = 0,
    FaultFound = 1,
    /// It printed what it had when it met a limit.
    Stopped = STOPPED as isize,
}

/// [`emit`] for a result that has a text of its own.
pub(super) fn show(shared: &SharedOptions, result: &(impl Serialize + Text)) -> Result<()> {
    emit(shared, result, || result.text())
}

/// Prints `value` under `--json`, and otherwise the text for people.
pub(super) fn emit(
    shared: &SharedOptions,
    value: &impl Serialize,
    text: impl FnOnce() -> String,
) -> Result<()> {
    let text = match shared.json {
        true => {
            serde_json::to_string_pretty(value).map_err(|error| Error::input(error.to_string()))?
        }
        false => text(),
    };
    stream(|out| writeln!(out, "{}", text.trim_end()))
}

/// Writes to standard output. A reader that has gone away, as `head` does, is no error.
pub(super) fn stream(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io("write to", Path::new("standard output"), &error))
        }
        _ => Ok(()),
    }
}

/// A warning or a word on progress.
pub(super) fn note(message: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// Says that `files` were written, if they were.
pub(super) fn wrote(files: &str, folder: Option<&Path>) {
    folder.iter().for_each(|folder| note(&format!("wrote {files} to {}", folder.display())));
}

/// Prints each warning once, though it may come with the request and again with the result.
pub(super) fn warn(warnings: &[String]) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut given = locked(&GIVEN);
    warnings
        .iter()
        .filter(|&warning| given.insert(warning.clone()))
        .for_each(|warning| note(&format!("warning: {warning}")));
}

pub(super) fn error(shared: &SharedOptions, error: &Error) {
    let place = error.place().map(Place::outermost);
    let mut message = error.message().to_owned();
    if let Some(place) = place.as_ref().filter(|place| place.source.text().contains('\n')) {
        message = format!("{place}: {message}");
    }
    let mut diagnostic = MietteDiagnostic::new(format!("error: {message}"));
    diagnostic.help = error.advice(hint);
    let report = match place.map(excerpt) {
        Some(place) => {
            let source = NamedSource::new(place.source.name(), place.source.text().to_owned());
            Report::new(diagnostic.with_label(LabeledSpan::underline(place.span)))
                .with_source_code(source)
        }
        None => Report::new(diagnostic),
    };
    let colour = std::io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mut theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::none() };
    theme.characters.error = String::new();
    let handler =
        GraphicalReportHandler::new_themed(theme).with_context_lines(1).with_wrap_lines(false);
    let mut text = String::new();
    match handler.render_report(&mut text, report.as_ref()) {
        Ok(()) => note(text.trim()),
        Err(_) => note(&format!("error: {error}")),
    }
    if shared.json {
        json_error(&in_one_line(error));
    }
}

pub(super) fn json_error(message: &str) {
    // The exit code already tells of the failure.
    let _ = stream(|out| writeln!(out, "{:#}", json!({ "error": message })));
}

/// The same place, in a text that is short enough to show.
fn excerpt(place: Place) -> Place {
    let text = place.source.text();
    let start = text.floor_char_boundary(place.span.start);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
    if line_end - line_start <= WIDEST_EXCERPT {
        return place.source.place(start..place.span.end.clamp(start, line_end));
    }
    let first = text.floor_char_boundary(start.saturating_sub(WIDEST_EXCERPT / 2)).max(line_start);
    let last = text.floor_char_boundary(first + WIDEST_EXCERPT).min(line_end);
    let short = crate::support::io::source::Source::inline("excerpt", &text[first..last]);
    short.place(start - first..place.span.end.clamp(start, last) - first)
}
