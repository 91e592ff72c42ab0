//! Keeps the export in step with `telemetry.otlp` and the secrets that it names.

use mcp_router_config::{OtlpSettings, Settings};
use mcp_router_otlp::Collector;
use secrecy::ExposeSecret;

use crate::remote::network;
use crate::services::Services;

fn in_force(settings: &Settings) -> Option<&OtlpSettings> {
    settings.otlp().filter(|_| settings.telemetry.enabled)
}

pub(super) fn apply(
    services: &Services,
    before: &Settings,
    now: &Settings,
    was_replaced: impl Fn(&str) -> bool,
) {
    let Some(otlp) = in_force(now) else {
        return services.otlp.stop();
    };
    if in_force(before) == Some(otlp) && !otlp.secret_names().iter().any(|name| was_replaced(name))
    {
        return;
    }
    let (otlp, environment) = (otlp.clone(), services.environment.clone());
    let (keyring, redactor) = (services.keyring.clone(), services.redactor.clone());
    services.otlp.send_to(move || {
        let expand = |text: &str| {
            environment
                .expand_masking(text, &keyring, &redactor)
                .map_err(|error| error.to_string())
        };
        let headers =
            (otlp.headers.iter()).map(|(name, value)| Ok((name.as_str(), expand(value)?)));
        let headers = headers.collect::<Result<Vec<_>, String>>()?;
        let headers = headers
            .iter()
            .map(|(name, value)| (*name, value.expose_secret()));
        Collector::new(
            &network(&environment),
            expand(&otlp.endpoint)?.expose_secret(),
            headers,
        )
    });
}
