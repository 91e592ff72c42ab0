//! Making several writes one: all of them happen or none, and they can be undone together.
//!
//! While a transaction runs, each write of its thread to a file or the keyring notes how to take
//! itself back. No caller has a handle to pass on, so none can forget to.

use std::cell::RefCell;
use std::fmt::Display;

use crate::{ConfigError, EditError, EntryError, KeyringError};

thread_local! {
    static OPEN: RefCell<Option<Vec<Step>>> = const { RefCell::new(None) };
}

struct Step {
    undo: Box<dyn Fn() -> Result<(), UndoError> + Send + Sync>,
    bytes: usize,
}

/// What a transaction did. It may hold secrets, so it has no `Debug`, and stays in memory.
#[derive(Default)]
#[non_exhaustive]
pub struct Change {
    steps: Vec<Step>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UndoError {
    #[error("{0} has been changed in the same place since")]
    ChangedSince(String),
    #[error(transparent)]
    Failed(EditError),
}

impl UndoError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::ChangedSince(_) => "conflict",
            Self::Failed(error) => error.code(),
        }
    }
}

impl From<EditError> for UndoError {
    fn from(error: EditError) -> Self {
        Self::Failed(error)
    }
}

impl From<ConfigError> for UndoError {
    fn from(error: ConfigError) -> Self {
        Self::Failed(error.into())
    }
}

impl From<KeyringError> for UndoError {
    fn from(error: KeyringError) -> Self {
        Self::Failed(error.into())
    }
}

/// Runs `work`, and takes back all that it wrote if it fails. Transactions may nest.
pub fn transaction<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E>
where
    E: Display + From<EditError>,
{
    let (value, change) = Change::record(work)?;
    change.rejoin();
    Ok(value)
}

/// A transaction that `undo` takes back, in the place of its single writes. It is for what may
/// rightly change before it is undone, as a sign-in does when it is renewed.
pub fn undone_by<E>(
    work: impl FnOnce() -> Result<(), E>,
    undo: impl Fn() -> Result<(), UndoError> + Send + Sync + 'static,
) -> Result<(), E>
where
    E: Display + From<EditError>,
{
    let ((), change) = Change::record(work)?;
    note(change.bytes(), undo);
    Ok(())
}

pub(crate) fn is_open() -> bool {
    OPEN.with_borrow(Option::is_some)
}

/// `bytes` is how much `undo` keeps in memory.
pub(crate) fn note(bytes: usize, undo: impl Fn() -> Result<(), UndoError> + Send + Sync + 'static) {
    let undo = Box::new(undo);
    let steps = vec![Step { undo, bytes }];
    Change { steps }.rejoin();
}

impl Change {
    /// Like [`transaction`], but what was done goes to the caller and not to an outer transaction.
    pub fn record<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, Self), E>
    where
        E: Display + From<EditError>,
    {
        let _outer = Outer(OPEN.replace(Some(Vec::new())));
        let outcome = work();
        let steps = OPEN.take().unwrap_or_default();
        let error = match outcome {
            Ok(value) => return Ok((value, Self { steps })),
            Err(error) => error,
        };
        // It stops at a step that fails, since an earlier one may hold a secret which that one needs.
        match (Self { steps }).undo_steps() {
            Ok(()) => Err(error),
            Err(cause) => {
                let message = format!("{error}. The rest of the edit was not taken back: {cause}");
                Err(EditError::from(EntryError::new(&[], message)).into())
            }
        }
    }

    /// Makes it a part of the transaction that runs on this thread, if one does.
    pub fn rejoin(self) {
        OPEN.with_borrow_mut(|open| open.as_mut().map(|steps| steps.extend(self.steps)));
    }

    /// Takes all of it back, or none. What others have changed since stays.
    pub fn undo(&self) -> Result<(), UndoError> {
        transaction(|| self.undo_steps())
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.steps.iter().map(|step| step.bytes).sum()
    }

    fn undo_steps(&self) -> Result<(), UndoError> {
        self.steps.iter().rev().try_for_each(|step| (step.undo)())
    }
}

/// Opens the outer transaction again, also after a panic, since threads are reused.
struct Outer(Option<Vec<Step>>);

impl Drop for Outer {
    fn drop(&mut self) {
        OPEN.set(self.0.take());
    }
}
