//! Confines a process on macOS, with `sandbox-exec`.

use std::ffi::OsString;

use super::grants::Grants;

/// No Mach service of the keychain, and no Unix socket, is among these.
const BASE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork file-read-metadata)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow file-read* (literal "/" "/dev/random" "/dev/urandom" "/dev/autofs_nowait"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null" "/dev/zero" "/dev/dtracehelper") (subpath "/dev/fd"))
(allow ipc-posix-sem)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.notification_center" "com.apple.system.logger" "com.apple.logd" "com.apple.bsd.dirhelper"))
"#;
const NETWORK: &str = r#"(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.dnssd.service" "com.apple.trustd" "com.apple.trustd.agent" "com.apple.networkd" "com.apple.SystemConfiguration.configd" "com.apple.SystemConfiguration.DNSConfiguration"))
"#;

#[cfg(target_os = "macos")]
pub(super) fn confine(
    process: &mcp_router_config::Process,
    grants: &Grants,
    _: &mcp_router_config::Environment,
) -> Result<tokio::process::Command, crate::BackendError> {
    const PROGRAM: &str = "/usr/bin/sandbox-exec";
    if !std::path::Path::new(PROGRAM).exists() {
        return Err(super::unavailable(format_args!("{PROGRAM} is missing")));
    }
    let mut command = crate::backend::process::command_in(PROGRAM.as_ref(), process);
    command.args(arguments(grants));
    command.arg(&process.program).args(&process.args);
    Ok(command)
}

/// Paths are passed as parameters, so that none can be read as a part of the profile.
fn arguments(grants: &Grants) -> Vec<OsString> {
    let mut profile = [BASE, if grants.network { NETWORK } else { "" }].concat();
    let mut arguments = Vec::new();
    for (index, (path, writable)) in grants.outermost().into_iter().enumerate() {
        let place = format!("(subpath (param \"P{index}\"))");
        let write = if writable { " file-write*" } else { "" };
        profile += &format!("(allow file-read* file-map-executable{write} {place})\n");
        if writable {
            profile += &format!("(allow network-bind network-inbound network-outbound {place})\n");
        }
        let mut parameter = OsString::from(format!("P{index}="));
        parameter.push(path);
        arguments.extend(["-D".into(), parameter]);
    }
    arguments.extend(["-p".into(), profile.into(), "--".into()]);
    arguments
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folders_name_stays_out_of_the_profile() {
        let name = "/a\")) (allow default) ((\"";
        let mut grants = Grants::default();
        grants.write.insert(name.into());
        let [flag, parameter, _, profile, _] = &arguments(&grants)[..] else {
            panic!("one parameter and the profile were expected");
        };
        assert_eq!([flag, parameter], ["-D", &format!("P0={name}")]);
        let profile = profile.to_str().unwrap();
        assert!(profile.contains("file-write* (subpath (param \"P0\"))"));
        assert!(!profile.contains("allow default") && !profile.contains("remote ip"));
    }
}
