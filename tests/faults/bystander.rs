//! A healthy backend beside the one at fault, to show that the harm stays where it is.

use mcp_router_testkit::{Home, Host, Mock, json};

pub fn home_with(faulty: Mock) -> Home {
    let home = Home::new();
    home.add(faulty);
    home.add(Mock::new("healthy"));
    home
}

/// The host is served, and has been sent nothing but well-formed messages, each answer once.
#[track_caller]
pub fn assert_unharmed(host: &Host) {
    assert_eq!(
        host.call("healthy__echo", json!({"text": "fine"})).text(),
        "fine"
    );
    assert_eq!(host.strays(), [""; 0]);
}
