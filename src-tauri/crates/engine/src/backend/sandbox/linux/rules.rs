//! Landlock's rules. Each set is enforced in full, or is not made.

use std::os::fd::OwnedFd;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};

use crate::backend::sandbox::grants::Grants;

/// The first that guards named sockets, such as the keyring's and the router's: Linux 7.1.
const COMPLETE: ABI = ABI::V9;
/// The first that guards abstract sockets: Linux 6.12.
const SCOPED: ABI = ABI::V6;
#[rustfmt::skip]
const DEVICES: [&str; 5] = ["/dev/full", "/dev/null", "/dev/random", "/dev/urandom", "/dev/zero"];

fn strict(version: ABI, limit: i32) -> Option<Ruleset> {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    (version as i32 <= limit).then_some(ruleset)
}

/// `None` if the kernel is too old.
pub(super) fn for_everything(grants: &Grants, limit: i32) -> Result<Option<OwnedFd>, RulesetError> {
    let (all, read) = (AccessFs::from_all(COMPLETE), AccessFs::from_read(COMPLETE));
    let supported = strict(COMPLETE, limit).and_then(|it| {
        it.handle_access(all)
            .ok()?
            .scope(Scope::from_all(COMPLETE))
            .ok()
    });
    let Some(ruleset) = supported else {
        return Ok(None);
    };
    // Landlock itself keeps the environment, memory and descriptors of outside processes from it.
    let mut ruleset = (ruleset.create()?)
        .add_rules(path_beneath_rules(["/proc"], read))?
        .add_rules(path_beneath_rules(DEVICES, all))?;
    for (path, writable) in grants.outermost() {
        ruleset = ruleset.add_rules(path_beneath_rules(
            [path],
            if writable { all } else { read },
        ))?;
    }
    Ok(ruleset.into())
}

/// For use beside bubblewrap, which cannot mount anything under rules for files.
pub(super) fn for_abstract_sockets(limit: i32) -> Option<OwnedFd> {
    let ruleset = strict(SCOPED, limit)?.scope(Scope::AbstractUnixSocket);
    ruleset.ok()?.create().ok()?.into()
}
