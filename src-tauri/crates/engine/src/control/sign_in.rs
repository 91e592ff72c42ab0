//! Signing in to a hosted backend, and out of it.

use std::sync::Arc;

use crate::backend::Backends;
use crate::remote::RemoteError;

pub(crate) async fn sign_in(
    backends: Arc<Backends>,
    name: &str,
) -> Result<
    (
        String,
        impl Future<Output = Result<(), RemoteError>> + Send + use<>,
    ),
    RemoteError,
> {
    let entry = backends.get(name).map_err(unknown)?.entry();
    let sign_in = backends.common.remotes.sign_in_to(&entry).await?;
    Ok((sign_in.url().to_owned(), async move {
        sign_in.finish().await?;
        backends.restart(&entry.name).map_err(unknown)
    }))
}

pub(crate) async fn sign_out(backends: &Backends, name: &str) -> Result<(), RemoteError> {
    let entry = backends.get(name).map_err(unknown)?.entry();
    backends.common.remotes.sign_out(&entry).await?;
    backends.restart(name).map_err(unknown)
}

fn unknown(error: impl ToString) -> RemoteError {
    RemoteError::Setup(error.to_string())
}
