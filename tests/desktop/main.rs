//! The real app, with its window, its tray menu and a keyring daemon, each test on its own desktop.

#![cfg(target_os = "linux")]

mod app_image;
mod catalogue;
mod charts;
mod confirmation;
mod edits;
mod file;
mod first_run;
mod hosts;
mod lifecycle;
mod notices;
mod overrides;
mod playground;
mod profiles;
mod projects;
mod rig;
mod router_model;
mod routing;
mod sandbox;
mod servers;
mod settings;
mod sign_in;
mod tools;
mod tray;
mod undo;
mod watching;
mod wayland;
