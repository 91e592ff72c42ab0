//! The system calls that a sandboxed process may not make. Landlock knows only TCP and UDP.

use std::collections::BTreeMap;

use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// The kernel's keyring, and io_uring, which opens sockets without the call that is filtered.
const FORBIDDEN: [libc::c_long; 4] = [
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    libc::SYS_io_uring_setup,
];
/// On x86-64 each call has a second number, with this bit.
const X32_CALL: i64 = 0x4000_0000;

pub(super) enum Sockets {
    All,
    OnlyLocal,
    AllButLocal,
}

pub(super) fn build(sockets: Sockets) -> Result<BpfProgram, BackendError> {
    let argument = |index, test, value: i32| {
        SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value as u64)
    };
    let mut denied = FORBIDDEN.map(|call| (call, Vec::new())).to_vec();
    let mut deny = |call, when| SeccompRule::new(when).map(|rule| denied.push((call, vec![rule])));
    match sockets {
        Sockets::All => {}
        // Netlink reaches only the kernel, and is how programs list the interfaces.
        Sockets::OnlyLocal => deny(
            libc::SYS_socket,
            vec![
                argument(0, Ne, libc::AF_UNIX)?,
                argument(0, Ne, libc::AF_NETLINK)?,
            ],
        )?,
        Sockets::AllButLocal => {
            deny(libc::SYS_socket, vec![argument(0, Eq, libc::AF_UNIX)?])?;
            // Unlike a stream, one end of a pair for datagrams can send to any address.
            let datagrams = argument(1, MaskedEq(libc::SOCK_DGRAM as u64), libc::SOCK_DGRAM)?;
            deny(libc::SYS_socketpair, vec![datagrams])?;
        }
    }
    let mut rules = BTreeMap::new();
    for (call, when) in denied {
        #[allow(clippy::useless_conversion)] // A long has 32 bits on some processors.
        let call = i64::from(call);
        rules.extend([(call, when.clone()), (call | X32_CALL, when)]);
    }
    let (refusal, processor) = (
        SeccompAction::Errno(libc::EACCES as u32),
        std::env::consts::ARCH,
    );
    SeccompFilter::new(rules, SeccompAction::Allow, refusal, processor.try_into()?)?.try_into()
}
