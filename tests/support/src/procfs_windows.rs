//! What Windows says about a running process.

use std::path::{Path, PathBuf};

use windows_sys::Win32::Foundation::{CloseHandle, WAIT_TIMEOUT};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
};

/// False once the process has ended, even if a handle to it is still open.
#[allow(unsafe_code)]
pub fn is_alive(pid: u32) -> bool {
    // SAFETY: the handle is used only if it was opened, and is closed once.
    unsafe {
        let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, pid);
        if process.is_null() {
            return false;
        }
        let state = WaitForSingleObject(process, 0);
        CloseHandle(process);
        state == WAIT_TIMEOUT
    }
}

/// The file in which the shared engine of this home names its pipe, once it has.
pub fn pipe_address(home: &Path) -> Option<PathBuf> {
    let files = crate::files_under(&home.join(r"AppData\Local\mcp-router\engines"));
    files.into_iter().find(|file| {
        file.extension() == Some("pipe".as_ref())
            && std::fs::read(file).is_ok_and(|name| !name.is_empty())
    })
}
