//! Shortens a long request, and keeps the question in it.

use crate::query::looks_pasted;
use crate::text;

/// Of a request longer than this, only the ends are looked at.
const READ_BYTES: usize = 256 << 10;

/// At most `max_bytes` of a request. Pasted lines go first, from the middle outwards. If that is
/// not enough, the ends are kept, where people put their question.
///
/// ```
/// let log = "    at main (app.js:1)\n".repeat(500);
/// let short = mcp_router_routing::abridge(&format!("{log}file a bug about this\n{log}"), 1000);
/// assert!(short.len() <= 1000 && short.contains("file a bug about this"));
/// ```
pub fn abridge(request: &str, max_bytes: usize) -> String {
    if request.len() <= max_bytes {
        return request.into();
    }
    let request = ends(request, READ_BYTES);
    let (mut fenced, mut lines) = (false, Vec::new());
    for line in request.split_inclusive('\n') {
        let is_fence = line.matches("```").count() == 1;
        lines.push((line, !is_fence && (fenced || looks_pasted(line))));
        fenced ^= is_fence;
    }
    let typed = lines.iter().filter(|(_, is_pasted)| !is_pasted);
    let spare = max_bytes.saturating_sub(typed.map(|(line, _)| line.len()).sum());
    // A question that is rich in code looks pasted.
    let spare = spare.max(max_bytes / 4);
    let pasted_bytes = |(line, is_pasted): &(&str, bool)| if *is_pasted { line.len() } else { 0 };
    let total: usize = lines.iter().map(pasted_bytes).sum();
    let (mut kept, mut before) = (String::new(), 0);
    for entry @ (line, is_pasted) in &lines {
        // A question may share its line with the paste, so the line at each edge is kept in part.
        let head = (spare / 2).saturating_sub(before);
        before += pasted_bytes(entry);
        let tail = (spare / 2).saturating_sub(total - before);
        if !is_pasted || head + tail >= line.len() {
            kept += line;
            continue;
        }
        if head > 0 {
            kept.extend([text::cut(line, head - 1), "\n"]);
        }
        kept += &line[line.ceil_char_boundary(line.len() - tail)..];
    }
    ends(&kept, max_bytes)
}

fn ends(request: &str, max_bytes: usize) -> String {
    if request.len() <= max_bytes {
        return request.into();
    }
    let half = max_bytes.saturating_sub(1) / 2;
    let tail = request.ceil_char_boundary(request.len() - half);
    format!("{}\n{}", text::cut(request, half), &request[tail..])
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUESTION: &str = "please open an issue about this";

    #[test]
    fn the_question_is_kept_wherever_it_stands() {
        let trace = "2026-03-01T09:30:00Z ERROR é=7 at f (a.js:1)\n".repeat(400);
        let fenced = format!("```\n{}```\n", "plain words in a fence\n".repeat(900));
        let one_line = "{\"é\":1},".repeat(3000);
        let prose = "the service did not answer in time\n".repeat(600);
        for request in [
            format!("{trace}{QUESTION}"),
            format!("{QUESTION}\n{trace}"),
            format!("{trace}{QUESTION}\n{trace}"),
            format!("{fenced}{QUESTION}\n{fenced}"),
            format!("{one_line} {QUESTION}"),
            format!("{QUESTION} {one_line}"),
            format!("{prose}{QUESTION}"),
            format!("{}{QUESTION}", trace.repeat(30)),
        ] {
            for max_bytes in [200, 4000, 8000] {
                let short = abridge(&request, max_bytes);
                assert!(
                    short.len() <= max_bytes && short.contains(QUESTION),
                    "{short}"
                );
            }
        }
    }
}
