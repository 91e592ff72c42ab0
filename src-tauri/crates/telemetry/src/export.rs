//! Events as JSON Lines, and as CSV that is safe to open in a spreadsheet.

use std::io::{self, Write};

use serde_json::Value;

use crate::Event;
use crate::event::Recorded;

/// Each column's place in an event's JSON. Its last part is its heading.
const COLUMNS: &[&str] = &[
    "/event",
    "/time",
    "/host",
    "/door",
    "/query",
    "/intents",
    "/encoderRan",
    "/routingRan",
    "/bypassedRouting",
    "/capped",
    "/pickSource",
    "/selectedServerCount",
    "/servers",
    "/totalLatencyMs",
    "/llmRouterLatencyMs",
    "/llmRouterUsage/inputTokens",
    "/llmRouterUsage/outputTokens",
    "/llmRouterUsage/totalTokens",
    "/selectiveToolsWereEmpty",
    "/selectiveFetchHadError",
    "/fellBackToFullToolList",
    "/fallbackReason",
    "/failedServers",
    "/toolsShown",
    "/toolsAvailable",
    "/tokensShown",
    "/tokensAvailable",
    "/topTools",
    "/server",
    "/tool",
    "/name",
    "/durationMs",
    "/outcome",
    "/resultBytes",
    "/rank",
    "/offered",
];

/// What a spreadsheet takes for the start of a formula, with the full-width forms.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub(crate) fn json_line(event: &Recorded, mut out: impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut out, event)?;
    out.write_all(b"\n")
}

pub(crate) struct Sheet<W: Write>(csv::Writer<W>);

impl<W: Write> Sheet<W> {
    pub(crate) fn new(out: W) -> io::Result<Self> {
        let mut sheet = Self(csv::Writer::from_writer(out));
        sheet.row(COLUMNS.iter().filter_map(|path| path.rsplit('/').next()))?;
        Ok(sheet)
    }

    pub(crate) fn add(&mut self, event: &Event) -> io::Result<()> {
        let event = serde_json::to_value(event)?;
        self.row(COLUMNS.iter().map(|path| cell(event.pointer(path))))
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }

    fn row(&mut self, cells: impl Iterator<Item = impl AsRef<[u8]>>) -> io::Result<()> {
        // The crate's own conversion hides the kind, which tells a closed pipe from a failure.
        self.0
            .write_record(cells)
            .map_err(|error| match error.kind() {
                csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
                _ => error.into(),
            })
    }
}

fn cell(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => as_text(text),
        Some(Value::Array(items)) => {
            let names: Vec<_> = items.iter().filter_map(Value::as_str).collect();
            as_text(&names.join(", "))
        }
        Some(other) => other.to_string(),
    }
}

/// A leading apostrophe makes a spreadsheet show a would-be formula as text.
fn as_text(text: &str) -> String {
    if text.starts_with(char::is_control) || text.trim_start().starts_with(FORMULA_STARTS) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}
