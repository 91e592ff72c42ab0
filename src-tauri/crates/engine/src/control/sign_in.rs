//! Signing in to a hosted backend, and out of it.

use crate::Engine;
use crate::remote::RemoteError;

impl Engine {
    /// Gives the page for the user to open, and a future that completes once they have signed in there.
    ///
    /// The backend then starts afresh. Dropping the future gives up.
    pub async fn sign_in(
        &self,
        name: &str,
    ) -> Result<
        (
            String,
            impl Future<Output = Result<(), RemoteError>> + Send + use<>,
        ),
        RemoteError,
    > {
        let entry = self.backend(name).map_err(unknown)?.entry();
        let sign_in = self.services().remotes.sign_in(&entry).await?;
        let (engine, url) = (self.clone(), sign_in.url().to_owned());
        Ok((url, async move {
            sign_in.finish().await?;
            engine.restart(&entry.name).map_err(unknown)
        }))
    }

    /// Forgets the backend's tokens, in every engine.
    pub async fn sign_out(&self, name: &str) -> Result<(), RemoteError> {
        let entry = self.backend(name).map_err(unknown)?.entry();
        self.services().remotes.sign_out(&entry).await?;
        self.restart(name).map_err(unknown)
    }
}

fn unknown(error: impl ToString) -> RemoteError {
    RemoteError::Setup(error.to_string())
}
