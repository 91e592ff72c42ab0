//! The task behind one copy of a backend: start it, keep its lists fresh, and start it again when it fails.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use super::instance::{Instance, Phase};
use super::session::Session;
use super::transport::Transport;
use super::{Backend, LastFailure, fetch, handshake, inbound};
use crate::BackendError;
use crate::backoff::Backoff;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
/// However long the pause has grown, a call can ask for another start after this.
const LONGEST_PAUSE_FOR_A_CALL: Duration = Duration::from_secs(5);
/// A copy that ran this long before failing starts again with the first pause.
const STABLE_AFTER: Duration = Duration::from_secs(30);
const START_TIMEOUT: Duration = Duration::from_secs(60);
/// For a package runner, which may have a download to make.
const INSTALL_TIMEOUT: Duration = Duration::from_secs(600);
/// A start that takes longer gives up its place in the queue, and a package runner counts as installing.
const SLOW_START: Duration = Duration::from_secs(3);

pub(super) async fn supervise(
    backend: Arc<Backend>,
    instance: Arc<Instance>,
    predecessors: Vec<CancellationToken>,
) {
    let _ended = instance.ended.clone().drop_guard();
    for ended in predecessors {
        ended.cancelled().await;
    }
    let mut supervisor = Supervisor {
        backend,
        instance,
        transport: None,
        backoff: Backoff::new(FIRST_PAUSE, LONGEST_PAUSE),
        last_failure: Arc::default(),
    };
    let stop = supervisor.instance.stop.clone();
    stop.run_until_cancelled(supervisor.run()).await;
    if let Some(transport) = supervisor.transport.take() {
        transport.close(BackendError::stopped()).await;
    }
    supervisor.enter(Phase::Stopped);
    tracing::debug!("{}: stopped", supervisor.backend.name);
}

struct Supervisor {
    backend: Arc<Backend>,
    instance: Arc<Instance>,
    transport: Option<Transport>,
    backoff: Backoff,
    last_failure: Arc<LastFailure>,
}

impl Supervisor {
    /// Returns when the copy has been idle for its `idleTimeout`, or has listed and nothing more is wanted of it.
    async fn run(&mut self) {
        while let Err(mut error) = self.attempt().await {
            error.message = self
                .backend
                .services
                .redactor
                .mask(&error.message)
                .into_owned();
            if self.instance.error().as_ref() != Some(&error) {
                // Later lines quote the server's output, which may hold a call's arguments.
                let cause = error.message.lines().next().unwrap_or_default();
                tracing::warn!("server \"{}\": {cause}", self.backend.name);
                self.backend.log.note(cause);
            }
            self.last_failure.note(&self.backend, Some(&error));
            let (failed_at, pause) = (Instant::now(), self.backoff.next_pause());
            let not_before = failed_at + pause.min(LONGEST_PAUSE_FOR_A_CALL);
            self.backend.forget_inherited_lists();
            self.enter(Phase::Failed {
                error: error.clone(),
                not_before,
            });
            let sign_in = match self.transport.take() {
                Some(transport) => transport
                    .close(error.clone())
                    .await
                    .filter(|_| error.needs_sign_in),
                None => None,
            };
            tokio::select! {
                () = async { sleep_until(not_before).await; self.instance.demanded().await } => {}
                () = async {
                    match &sign_in {
                        Some(end) => end.signed_in().await,
                        None => sleep_until(failed_at + pause).await,
                    }
                } => {}
            }
            self.enter(Phase::Starting { installing: false });
        }
    }

    async fn attempt(&mut self) -> Result<(), BackendError> {
        let (backend, instance) = (&self.backend, &self.instance);
        let mut place = tokio::select! {
            place = backend.common.start_gate.clone().acquire_owned() => place.ok(),
            () = instance.demanded() => None,
        };
        tracing::debug!("{}: starting", backend.name);
        let on_install = || {
            place = None;
            instance.enter(Phase::Starting { installing: true });
            backend.services.status_changed();
        };
        let opened = Transport::open(backend, instance.scope(), on_install).await?;
        let transport = self.transport.insert(opened);
        let (session, may_install) = (transport.session.clone(), transport.is_package_runner);
        let mut running_since = None;
        let work = async {
            start(backend, instance, &session, place, may_install).await?;
            running_since = Some(Instant::now());
            let _timed = backend.services.otlp.session(backend.peer(&session));
            self.last_failure.note(backend, None);
            tokio::select! {
                () = fetch::keep_fresh(backend, instance, &session) => {}
                () = until_idle(backend, instance) => {}
            }
            Ok(())
        };
        let outcome = tokio::select! {
            outcome = work => outcome.map_err(Some),
            () = transport.receive(|frame| inbound::handle(backend, instance, &session, frame)) => Err(None),
        };
        if running_since.is_some_and(|since| since.elapsed() > STABLE_AFTER) {
            self.backoff.reset();
        }
        match outcome {
            Ok(()) => Ok(()),
            Err(symptom) => Err(transport.explain(symptom, &backend.log).await),
        }
    }

    fn enter(&self, phase: Phase) {
        self.instance.enter(phase);
        self.backend.services.status_changed();
    }
}

/// Greets the server and lists its tools.
async fn start(
    backend: &Arc<Backend>,
    instance: &Instance,
    session: &Arc<Session>,
    place: Option<OwnedSemaphorePermit>,
    may_install: bool,
) -> Result<(), BackendError> {
    let mut starting = std::pin::pin!(async {
        let greeting = handshake::greet(session).await?;
        let tools = fetch::tools(backend, session, &greeting).await?;
        Ok::<_, BackendError>((greeting, tools))
    });
    let quick = timeout(SLOW_START, &mut starting).await;
    drop(place);
    let (greeting, tools) = if let Ok(started) = quick {
        started?
    } else {
        instance.enter(Phase::Starting {
            installing: may_install,
        });
        backend.services.status_changed();
        let limit = if may_install {
            INSTALL_TIMEOUT
        } else {
            START_TIMEOUT
        };
        let silent = format!(
            "it did not answer within {limit:?} of starting; check that it is an MCP server"
        );
        timeout(limit - SLOW_START, starting)
            .await
            .map_err(|_| BackendError::new("start_timeout", silent))??
    };
    tracing::debug!("{}: running with {} tools", backend.name, tools.valid.len());
    backend.record(instance, |listing| {
        (listing.greeting, listing.tools) = (greeting, Arc::new(tools))
    });
    fetch::missing_lists(backend, instance, session).await;
    instance.set_error(None);
    instance.enter(Phase::Running(session.clone()));
    backend.services.status_changed();
    backend.reconcile();
    Ok(())
}

async fn until_idle(backend: &Backend, instance: &Instance) {
    if instance.is_renewal() && backend.release_if_unused(instance) {
        return;
    }
    let mut settings = backend.services.applied.subscribe();
    loop {
        let Some(limit) = backend
            .entry()
            .idle_timeout_ms
            .filter(|ms| *ms > 0)
            .map(Duration::from_millis)
        else {
            let _ = settings.changed().await;
            continue;
        };
        let remaining = instance
            .idle_at(limit)
            .saturating_duration_since(Instant::now());
        if remaining.is_zero() && backend.release_if_unused(instance) {
            return;
        }
        tokio::select! {
            () = sleep(remaining) => {}
            _ = settings.changed() => {}
        }
    }
}
