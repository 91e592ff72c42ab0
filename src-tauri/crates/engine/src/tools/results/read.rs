//! `read_result`: reading on, searching, and taking a JSON Pointer.

use std::sync::Arc;

use memchr::memmem;
use serde_json::value::RawValue;

use super::kept::{KEPT_FOR, Kept, KeptResults};
use super::page::Page;
use crate::tools::Call;
use crate::tools::own::READ_RESULT;
use crate::wire::content::error_result;
use crate::wire::{Json, Object};

/// What is shown on each side of a match.
const CONTEXT_BYTES: usize = 100;
/// So much of the model's words is repeated in an error, which keeps to the limit too.
const QUOTED_CHARS: usize = 24;

pub(in crate::tools) async fn answer(kept: &Arc<KeptResults>, call: Call<'_>) -> Json {
    let arguments = Object::of(call.arguments.as_deref());
    let Some(id) = arguments.text("id") else {
        return error_result(&format!(
            "{READ_RESULT} needs the \"id\" that a shortened result gave."
        ));
    };
    let Some(whole) = kept.get(call.session.results_owner, id.trim()) else {
        let minutes = KEPT_FOR.as_secs() / 60;
        return error_result(&format!(
            "The result {} has expired, or was not given to this connection. A result is kept for {minutes} minutes after it was last read, or until newer ones need its room. Call the tool again.",
            quoted(&id)
        ));
    };
    let reader = call.session.view().name_in_host(READ_RESULT);
    let read = move || match page(&whole, id.trim(), &arguments, &reader) {
        Ok(page) => page.to_result(),
        Err(message) => error_result(&message),
    };
    call.session.search.services.blocking(read).await
}

fn page(whole: &Kept, id: &str, arguments: &Object, reader: &str) -> Result<Page, String> {
    // Models fill in every optional argument with an empty one.
    let given = |key| arguments.text(key).filter(|text| !text.is_empty());
    let pointed = given("pointer").map(|it| point(whole, &it)).transpose()?;
    let text = pointed.as_ref().map_or(&*whole.text, |part| part.get());
    let offset = offset_in(arguments)?;
    if offset > text.len() {
        return Err(format!(
            "The offset is past the end, which is at {}.",
            text.len()
        ));
    }
    let reader = match pointed {
        Some(_) => &format!("{reader}, with this pointer and"),
        None => reader,
    };
    Ok(match given("search") {
        Some(wanted) => search(text, &wanted, offset, whole.limit, id),
        None => Page::of(text, offset, whole.limit, Some(id), [reader, ""]),
    })
}

/// Models also send 500.0 and "500".
fn offset_in(arguments: &Object) -> Result<usize, String> {
    let Some(raw) = arguments
        .raw("offset")
        .filter(|raw| !["null", "\"\""].contains(&raw.get()))
    else {
        return Ok(0);
    };
    let number = raw.get().trim_matches('"').parse::<f64>().ok();
    let whole_number = number.filter(|it| *it >= 0.0 && it.fract() == 0.0);
    (whole_number.map(|it| it as usize))
        .ok_or_else(|| "The offset must be a number of bytes.".to_owned())
}

/// Into the text if that is JSON, or else into the structured content.
fn point(whole: &Kept, pointer: &str) -> Result<Json, String> {
    let steps = (pointer.strip_prefix('/')).ok_or("A pointer starts with /, as /items/0 does.")?;
    if let Some(structured) = whole.structured.as_ref().filter(|_| steps.is_empty()) {
        return Ok(structured.clone());
    }
    let text = serde_json::from_str::<&RawValue>(&whole.text).ok();
    let mut outcome = Err("The result is not JSON, so use offset or search.".to_owned());
    for root in whole.structured.as_deref().into_iter().chain(text).rev() {
        outcome = steps.split('/').try_fold(root.to_owned(), |value, step| {
            member(&value, &step.replace("~1", "/").replace("~0", "~"))
        });
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

/// Values stay raw, so that large numbers stay whole.
fn member(value: &RawValue, step: &str) -> Result<Json, String> {
    let missing = |instead: String| format!("The result has no {} there; {instead}.", quoted(step));
    if let Some(mut object) = Object::parse(value) {
        return object.take(step).ok_or_else(|| {
            let keys: Vec<_> = object
                .iter()
                .take(4)
                .map(|(key, _)| format!("{key:.16}"))
                .collect();
            missing(format!("its first keys are {}", keys.join(", ")))
        });
    }
    let items: Vec<&RawValue> = serde_json::from_str(value.get())
        .map_err(|_| missing("that is a single value".to_owned()))?;
    let item = step.parse().ok().and_then(|index: usize| items.get(index));
    item.map(|item| (*item).to_owned())
        .ok_or_else(|| missing(format!("that is a list of {}", items.len())))
}

/// Each match with its surroundings, after their offset. ASCII letters match in either case.
fn search(text: &str, wanted: &str, offset: usize, limit: usize, id: &str) -> Page {
    let [haystack, needle] = [text, wanted].map(str::to_ascii_lowercase);
    let found = memmem::find_iter(&haystack.as_bytes()[offset..], &needle).map(|at| offset + at);
    let count = found.clone().count();
    let note = |next: Option<usize>| {
        let more = next.map(|next| format!(" To search on, give offset {next}."));
        format!(
            "[Matches: {count}. Each passage follows its offset.{}]",
            more.unwrap_or_default()
        )
    };
    // It is measured with the longest note that it can get.
    let mut page = Page {
        id: Some(id.to_owned()),
        size: text.len(),
        offset,
        next_offset: Some(text.len()),
        note: note(Some(text.len())),
        text: String::new(),
    };
    let (mut room, mut shown_to) = (limit.saturating_sub(page.bytes()), 0);
    page.next_offset = None;
    for at in found {
        if at + needle.len() <= shown_to {
            continue;
        }
        // With a small limit, the first match must fit even if every byte needs an escape.
        let context = CONTEXT_BYTES.min(limit / 40);
        let start = text.floor_char_boundary(at.saturating_sub(context));
        shown_to = text.floor_char_boundary(at + needle.len().min(context) + context);
        let line = format!("{start}: {}\n", &text[start..shown_to]);
        let Some(left) = room.checked_sub(crate::wire::json(&line).get().len()) else {
            page.next_offset = Some(at);
            break;
        };
        room = left;
        page.text += &line;
    }
    page.note = note(page.next_offset);
    page
}

fn quoted(text: &str) -> String {
    format!("{:?}", format!("{text:.QUOTED_CHARS$}"))
}
