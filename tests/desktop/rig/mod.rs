//! A desktop of its own for each test, and clients for the app's window and tray menu.

mod desktop;
mod notices;
mod tray;
mod webdriver;
mod window;

pub use desktop::Desktop;
pub use notices::Notices;
pub use tray::Tray;
pub use window::{Window, keys};
