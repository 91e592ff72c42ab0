//! Turns events into rows, and rows back into events.

use jiff::Timestamp;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, Row, ToSql, params};

use crate::event::Recorded;
use crate::{CallEvent, Event, RoutingEvent, TokenUsage};

pub(super) fn insert(connection: &Connection, events: &[Recorded]) -> rusqlite::Result<()> {
    let mut routings = connection.prepare_cached(
        "INSERT INTO routings (
            time, host, door, encoder_ran, routing_ran, bypassed_routing, capped, pick_source,
            selected_server_count, total_latency_ms, llm_latency_ms, llm_input_tokens,
            llm_output_tokens, llm_total_tokens, selective_tools_were_empty,
            selective_fetch_had_error, fell_back_to_full_tool_list, fallback_reason, tools_shown,
            tools_available, tokens_shown, tokens_available, failed_servers, servers, intents,
            top_tools, query, profiles
        ) VALUES (
            ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?
        )",
    )?;
    let mut calls = connection.prepare_cached(
        "INSERT INTO calls (
            time, host, server, tool, name, duration_ms, outcome, result_bytes, rank, offered,
            profiles, learned
        ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    for Recorded {
        event,
        profiles,
        learned,
    } in events
    {
        let profiles = (!profiles.is_empty()).then_some(List(&**profiles));
        match event {
            Event::Routing(event) => routings.execute(params![
                event.time.as_microsecond(),
                event.host,
                event.door,
                event.encoder_ran,
                event.routing_ran,
                event.bypassed_routing,
                event.capped,
                event.pick_source,
                event.selected_server_count,
                event.total_latency_ms,
                event.llm_router_latency_ms,
                event.llm_router_usage.map(|usage| usage.input_tokens),
                event.llm_router_usage.map(|usage| usage.output_tokens),
                event.llm_router_usage.map(|usage| usage.total_tokens),
                event.selective_tools_were_empty,
                event.selective_fetch_had_error,
                event.fell_back_to_full_tool_list,
                event.fallback_reason,
                event.tools_shown,
                event.tools_available,
                event.tokens_shown,
                event.tokens_available,
                List(&event.failed_servers),
                List(&event.servers),
                List(&event.intents),
                List(&event.top_tools),
                event.query,
                profiles,
            ]),
            Event::Call(event) => calls.execute(params![
                event.time.as_microsecond(),
                event.host,
                event.server,
                event.tool,
                event.name,
                event.duration_ms,
                event.outcome,
                event.result_bytes.cast_signed(),
                event.rank,
                event.offered,
                profiles,
                learned,
            ]),
        }?;
    }
    Ok(())
}

pub(crate) fn routing(row: &Row<'_>) -> rusqlite::Result<RoutingEvent> {
    let llm_router_usage = match row.get("llm_total_tokens")? {
        Some(total_tokens) => Some(TokenUsage {
            input_tokens: row.get("llm_input_tokens")?,
            output_tokens: row.get("llm_output_tokens")?,
            total_tokens,
        }),
        None => None,
    };
    Ok(RoutingEvent {
        time: row.get::<_, Time>("time")?.0,
        host: row.get("host")?,
        door: row.get("door")?,
        query: row.get("query")?,
        intents: row.get::<_, List<_>>("intents")?.0,
        encoder_ran: row.get("encoder_ran")?,
        routing_ran: row.get("routing_ran")?,
        bypassed_routing: row.get("bypassed_routing")?,
        capped: row.get("capped")?,
        pick_source: row.get("pick_source")?,
        selected_server_count: row.get("selected_server_count")?,
        servers: row.get::<_, List<_>>("servers")?.0,
        total_latency_ms: row.get("total_latency_ms")?,
        llm_router_latency_ms: row.get("llm_latency_ms")?,
        llm_router_usage,
        selective_tools_were_empty: row.get("selective_tools_were_empty")?,
        selective_fetch_had_error: row.get("selective_fetch_had_error")?,
        fell_back_to_full_tool_list: row.get("fell_back_to_full_tool_list")?,
        fallback_reason: row.get("fallback_reason")?,
        failed_servers: row.get::<_, List<_>>("failed_servers")?.0,
        tools_shown: row.get("tools_shown")?,
        tools_available: row.get("tools_available")?,
        tokens_shown: row.get("tokens_shown")?,
        tokens_available: row.get("tokens_available")?,
        top_tools: row.get::<_, List<_>>("top_tools")?.0,
    })
}

pub(crate) fn call(row: &Row<'_>) -> rusqlite::Result<CallEvent> {
    Ok(CallEvent {
        time: row.get::<_, Time>("time")?.0,
        host: row.get("host")?,
        server: row.get("server")?,
        tool: row.get("tool")?,
        name: row.get("name")?,
        duration_ms: row.get("duration_ms")?,
        outcome: row.get("outcome")?,
        result_bytes: row.get::<_, i64>("result_bytes")?.cast_unsigned(),
        rank: row.get("rank")?,
        offered: row.get("offered")?,
    })
}

pub(crate) fn recorded(row: &Row<'_>, event: impl Into<Event>) -> rusqlite::Result<Recorded> {
    let profiles: Option<List<Vec<String>>> = row.get("profiles")?;
    let event = event.into();
    Ok(Recorded {
        learned: matches!(event, Event::Call(_)) && row.get("learned")?,
        event,
        profiles: profiles.map(|list| list.0.into()).unwrap_or_default(),
    })
}

struct Time(Timestamp);

impl FromSql for Time {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Timestamp::from_microsecond(value.as_i64()?)
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

/// Names, stored as a JSON array.
pub(crate) struct List<T>(pub T);

impl<T: AsRef<[String]> + ?Sized> ToSql for List<&T> {
    fn to_sql(&self, cell: Assign<'_>) -> rusqlite::Result<()> {
        serde_json::to_string(self.0.as_ref())
            .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))?
            .to_sql(cell)
    }
}

impl FromSql for List<Vec<String>> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?)
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

/// Stores an enum as the word that it has in JSON.
macro_rules! stored_as_word {
    ($($name:ty),+) => {$(
        impl ToSql for $name {
            fn to_sql(&self, cell: Assign<'_>) -> rusqlite::Result<()> {
                crate::event::word(self).to_sql(cell)
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                let word = serde::de::value::StrDeserializer::new(value.as_str()?);
                serde::Deserialize::deserialize(word)
                    .map_err(FromSqlError::other::<serde::de::value::Error>)
            }
        }
    )+};
}

stored_as_word!(
    crate::Door,
    crate::PickSource,
    crate::FallbackReason,
    crate::CallOutcome
);
