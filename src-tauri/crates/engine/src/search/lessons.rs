//! Brings what was learned to a search, under the settings in force.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use mcp_router_config::Settings;
use mcp_router_routing::{Lesson, PastRequest};

use super::Search;
use crate::catalogue::View;
use crate::learning::{Learned, Lessons, Outcome};

/// It blocks. A lesson holds a query, so it lasts no longer than the history does.
fn current(lessons: &Lessons, settings: &Settings) -> Vec<(Learned, Arc<PastRequest>)> {
    let kept = SignedDuration::from_hours(24 * i64::from(settings.telemetry.retention_days));
    let since = Timestamp::now().checked_sub(kept);
    let mut current = lessons.current(since.unwrap_or(Timestamp::MIN));
    current.retain(|_| settings.learning());
    current
}

/// It blocks.
pub(super) fn for_view(lessons: &Lessons, view: &View) -> Vec<Lesson> {
    let now = Timestamp::now();
    let lesson = |(learned, request): (Learned, _)| {
        let weight = learned.weight_at(now) as f32;
        Some(Lesson::new(request, view.named(&learned.tool)?, weight))
    };
    let current = current(lessons, &view.snapshot.applied.config).into_iter();
    current.filter_map(lesson).collect()
}

impl Search {
    pub async fn learn(&self, outcome: Outcome) {
        let (lessons, telemetry) = (
            self.lessons.clone(),
            self.services.applied().config.telemetry.clone(),
        );
        let learn = move || lessons.learn(&outcome, telemetry.enabled && telemetry.store_queries);
        match self.services.blocking(learn).await {
            Ok(true) => self.services.status_changed(),
            Ok(false) => {}
            Err(error) => tracing::debug!("a lesson is not saved: {error}"),
        }
    }

    /// Encodes the lessons' requests whenever there is a new semantic index, so that no search waits for that.
    /// Never returns.
    pub async fn keep_lessons_ready(&self) {
        loop {
            self.semantic.built.notified().await;
            let Some(semantic) = self.semantic.index_for(&self.catalogue.snapshot()) else {
                continue;
            };
            let (lessons, applied) = (self.lessons.clone(), self.services.applied());
            let prepare = move || {
                for (_, request) in current(&lessons, &applied.config) {
                    request.prepare(&semantic);
                }
            };
            self.services.blocking(prepare).await;
        }
    }
}
