//! Starts a program apart from the host's processes, which end with its window.

use std::io;

use tokio::process::{Child, Command};

#[cfg(unix)]
pub fn spawn(mut command: Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

#[cfg(windows)]
pub fn spawn(mut command: Command) -> io::Result<Child> {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Threading::{
        CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, DETACHED_PROCESS,
    };

    // A child gets every inheritable handle, and would hold the host's pipes open after we exit.
    for stream in [
        io::stdin().as_raw_handle(),
        io::stdout().as_raw_handle(),
        io::stderr().as_raw_handle(),
    ] {
        // SAFETY: the call only clears a flag of the handle, and fails if there is no such handle.
        #[allow(unsafe_code)]
        unsafe {
            SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0);
        }
    }
    let apart = DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP;
    // The host's Job Object may not let anything leave it.
    let outside_job = command
        .creation_flags(apart | CREATE_BREAKAWAY_FROM_JOB)
        .spawn();
    outside_job.or_else(|_| command.creation_flags(apart).spawn())
}
