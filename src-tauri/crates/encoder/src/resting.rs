//! Holds something large only while it is in use.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

pub(crate) struct Resting<T> {
    idle: Duration,
    /// A thread owns the value, and drops it when the sender falls silent or is gone.
    held: Mutex<Option<(Weak<T>, SyncSender<()>)>>,
}

impl<T: Send + Sync + 'static> Resting<T> {
    pub(crate) fn new(idle: Duration) -> Self {
        let held = Mutex::default();
        Self { idle, held }
    }

    pub(crate) fn get_or_load<E>(&self, load: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((value, used)) = &*held
            && let Some(value) = value.upgrade()
        {
            let _ = used.try_send(());
            return Ok(value);
        }
        let (value, (used, uses), idle) = (Arc::new(load()?), sync_channel(1), self.idle);
        let kept = value.clone();
        // Without the thread, the value lasts for this one use.
        let _ = std::thread::Builder::new().spawn(move || {
            while uses.recv_timeout(idle).is_ok() {}
            drop(kept);
            return_free_memory();
        });
        *held = Some((Arc::downgrade(&value), used));
        Ok(value)
    }
}

/// glibc keeps freed memory that lies below any block which is still in use.
fn return_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: it takes an integer, and locks the heap itself.
    unsafe {
        libc::malloc_trim(0);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn it_is_dropped_when_idle_and_loaded_again() {
        let (resting, (alive, dropped)) = (Resting::new(Duration::ZERO), channel::<()>());
        resting.get_or_load(|| Ok::<_, ()>(alive)).unwrap();
        dropped.recv().unwrap_err();
        assert_eq!(
            resting.get_or_load(|| Err("loaded again")).unwrap_err(),
            "loaded again"
        );
    }

    #[test]
    fn it_stays_until_then_or_until_its_owner_goes() {
        let (resting, (alive, dropped)) =
            (Resting::new(Duration::from_secs(3600)), channel::<()>());
        resting.get_or_load(|| Ok::<_, ()>(alive)).unwrap();
        resting.get_or_load(|| Err("loaded again")).unwrap();
        drop(resting);
        dropped.recv().unwrap_err();
    }
}
