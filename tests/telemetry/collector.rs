//! A listener on loopback that takes OTLP, and gives it back as JSON.

use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode};
use axum::{Router, routing};
use mcp_router_testkit::{Value, json, wait_for};
use opentelemetry_proto::tonic::collector::metrics::v1::ExportMetricsServiceRequest;
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::{KeyValue, any_value};
use opentelemetry_proto::tonic::metrics::v1::metric::Data;
use prost::Message;
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

pub struct Collector {
    pub endpoint: String,
    state: Arc<Mutex<State>>,
    _runtime: Runtime,
}

#[derive(Default)]
struct State {
    /// `None` leaves requests unanswered.
    status: Option<StatusCode>,
    headers: Vec<HeaderMap>,
    accepted: Vec<(String, Bytes)>,
}

impl Collector {
    pub fn answering(status: Option<StatusCode>) -> Self {
        let state = Arc::new(Mutex::new(State {
            status,
            ..State::default()
        }));
        let shared = state.clone();
        let respond = async move |Path(signal): Path<String>, headers: HeaderMap, body: Bytes| {
            let echo = format!("{headers:?}");
            let status = {
                let mut state = shared.lock().unwrap();
                state.headers.push(headers);
                if state.status == Some(StatusCode::OK) {
                    state.accepted.push((signal, body));
                }
                state.status
            };
            match status {
                Some(StatusCode::OK) => (StatusCode::OK, String::new()),
                Some(refusal) => (refusal, echo),
                None => std::future::pending().await,
            }
        };
        let routes = Router::new().route("/base/v1/{signal}", routing::post(respond));
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let endpoint = format!("http://{}/base/", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, routes).into_future());
        Self {
            endpoint,
            state,
            _runtime: runtime,
        }
    }

    pub fn start() -> Self {
        Self::answering(Some(StatusCode::OK))
    }

    pub fn recover(&self) {
        self.state.lock().unwrap().status = Some(StatusCode::OK);
    }

    /// The value of this header in each request so far.
    pub fn header(&self, name: &str) -> Vec<String> {
        let state = self.state.lock().unwrap();
        let values = state.headers.iter().filter_map(|headers| headers.get(name));
        values
            .map(|value| value.to_str().unwrap().to_owned())
            .collect()
    }

    pub fn was_sent(&self, text: &str) -> bool {
        let state = self.state.lock().unwrap();
        (state.accepted.iter()).any(|(_, body)| String::from_utf8_lossy(body).contains(text))
    }

    fn bodies(&self, wanted: &str) -> Vec<Bytes> {
        let mut accepted = self.state.lock().unwrap().accepted.clone();
        accepted.retain(|(signal, _)| signal == wanted);
        accepted.into_iter().map(|(_, body)| body).collect()
    }

    /// Each with its own attributes and its resource's.
    pub fn spans(&self) -> Vec<Value> {
        let hex = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
        let (bodies, mut found) = (self.bodies("traces").into_iter(), Vec::new());
        for group in bodies.flat_map(|body| {
            ExportTraceServiceRequest::decode(body)
                .unwrap()
                .resource_spans
        }) {
            let resource = group.resource.unwrap().attributes;
            for span in group.scope_spans.into_iter().flat_map(|scope| scope.spans) {
                let fields = json!({
                    "name": span.name, "kind": span.kind().as_str_name(),
                    "trace": hex(&span.trace_id), "id": hex(&span.span_id), "parent": hex(&span.parent_span_id),
                    "start": span.start_time_unix_nano, "end": span.end_time_unix_nano,
                    "status": span.status.unwrap().code().as_str_name(),
                });
                found.push(with_attributes(
                    with_attributes(fields, &resource),
                    &span.attributes,
                ));
            }
        }
        found
    }

    #[track_caller]
    pub fn span(&self, name: &str) -> Value {
        wait_for(&format!("the span {name:?} arrives"), || {
            self.spans().into_iter().find(|span| span["name"] == name)
        })
    }

    /// The series of one histogram in the latest export.
    pub fn series(&self, name: &str) -> Vec<Value> {
        let latest =
            ExportMetricsServiceRequest::decode(self.bodies("metrics").pop().unwrap()).unwrap();
        let scopes = latest
            .resource_metrics
            .into_iter()
            .flat_map(|it| it.scope_metrics);
        let metric = scopes
            .flat_map(|it| it.metrics)
            .find(|it| it.name == name)
            .expect(name);
        let Some(Data::Histogram(histogram)) = metric.data else {
            panic!("{name} is no histogram");
        };
        let points = histogram.data_points.iter();
        points
            .map(|it| {
                with_attributes(
                    json!({"count": it.count, "unit": metric.unit}),
                    &it.attributes,
                )
            })
            .collect()
    }
}

fn with_attributes(mut fields: Value, attributes: &[KeyValue]) -> Value {
    for KeyValue { key, value, .. } in attributes {
        if let Some(any_value::Value::StringValue(text)) =
            value.as_ref().and_then(|it| it.value.as_ref())
        {
            fields[key] = json!(text);
        }
    }
    fields
}
