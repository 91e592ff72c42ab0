//! Reads what a model asks `find_tools` for: one query, or a phrase for each step.

use mcp_router_routing::abridge;
use serde_json::Value;

use super::own::FIND_TOOLS;
use crate::limits::MAX_QUERY_CHARS;
use crate::wire::Object;

pub(super) const MAX_PHRASES: usize = 10;

#[derive(Debug, PartialEq)]
pub(super) struct Asked {
    /// It may be empty.
    pub query: String,
    /// Each line of `query` is a step.
    pub has_steps: bool,
}

/// An error is worded for the model.
pub(super) fn read(arguments: &Object) -> Result<Asked, String> {
    let [query, queries] = ["query", "queries"].map(|key| arguments.get(key).unwrap_or_default());
    let mut phrases = list_of(queries)?;
    match query {
        Value::Array(_) => phrases.extend(list_of(query)?),
        Value::String(query) if phrases.is_empty() => {
            let has_steps = false;
            return Ok(Asked { query, has_steps });
        }
        // Beside a list it is the whole task, or one more step. Either way it is worth a search.
        Value::String(query) if phrases.len() < MAX_PHRASES => phrases.push(query),
        _ => {}
    }
    if phrases.len() > MAX_PHRASES {
        let count = phrases.len();
        return Err(format!(
            "{FIND_TOOLS} takes up to {MAX_PHRASES} \"queries\", and got {count}. Search for the first steps now, and the rest later."
        ));
    }
    let one_line = |phrase: &String| {
        let short = abridge(phrase, MAX_QUERY_CHARS / MAX_PHRASES - 2);
        short.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let mut lines: Vec<_> = phrases.iter().map(one_line).collect();
    lines.retain(|line| !line.is_empty());
    if lines
        .split_last()
        .is_some_and(|(last, rest)| rest.contains(last))
    {
        lines.pop();
    }
    Ok(Asked {
        query: lines.join("\n"),
        has_steps: !lines.is_empty(),
    })
}

/// Models also send a list as a string: of JSON, or with a phrase on each line.
fn list_of(value: Value) -> Result<Vec<String>, String> {
    let phrases = match value {
        Value::Null => Ok(Vec::new()),
        Value::String(text) if text.trim_start().starts_with('[') => serde_json::from_str(&text),
        Value::String(text) => Ok(text.lines().map(String::from).collect()),
        list => serde_json::from_value(list),
    };
    let mut phrases: Vec<String> = phrases.map_err(|_| {
        r#""queries" must be a list of strings, one for each step, such as ["find the invoice", "send an email"]."#
    })?;
    phrases.retain(|phrase| !phrase.trim().is_empty());
    Ok(phrases)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn steps(arguments: Value) -> Result<(String, bool), String> {
        let asked = read(&Object::of(Some(&crate::wire::json(&arguments))))?;
        Ok((asked.query, asked.has_steps))
    }

    #[test]
    fn each_way_to_send_two_steps_gives_the_same() {
        for arguments in [
            json!({"queries": ["a b", "c"]}),
            json!({"queries": [" a\nb", "", "c"], "query": ""}),
            json!({"queries": r#" ["a b", "c"]"#}),
            json!({"queries": "a b\r\nc"}),
            json!({"query": ["a b", "c"]}),
            json!({"queries": ["a b"], "query": "c"}),
            json!({"queries": ["a b", "c"], "query": "c"}),
        ] {
            assert_eq!(
                steps(arguments.clone()),
                Ok(("a b\nc".into(), true)),
                "{arguments}"
            );
        }
    }

    #[test]
    fn an_empty_list_leaves_the_query() {
        for queries in [json!([]), json!([" "]), json!("[]"), json!(""), json!(null)] {
            let arguments = json!({"queries": queries, "query": "a\nb"});
            assert_eq!(steps(arguments), Ok(("a\nb".into(), false)));
        }
    }

    #[test]
    fn anything_else_is_refused_with_the_right_form() {
        for queries in [
            json!([1]),
            json!([["a"]]),
            json!({"a": 1}),
            json!("['a'"),
            json!(2),
        ] {
            let refusal = steps(json!({"queries": queries})).unwrap_err();
            assert!(refusal.contains("list of strings"), "{refusal}");
        }
        let refusal = steps(json!({"queries": vec!["a"; 11]})).unwrap_err();
        assert!(refusal.contains("up to 10") && refusal.contains("got 11"));
    }

    #[test]
    fn ten_long_phrases_stay_ten() {
        let long = |at| format!("{at} {}", "é word ".repeat(5000));
        let (query, _) = steps(json!({"queries": (0..10).map(long).collect::<Vec<_>>()})).unwrap();
        assert!(query.lines().count() == 10 && query.len() <= MAX_QUERY_CHARS);
    }
}
