//! Prepares what the tray app embeds. Without the `tray` feature there is nothing to do.

#[cfg(feature = "tray")]
#[path = "build/pages.rs"]
mod pages;
#[cfg(feature = "tray")]
#[path = "build/ui.rs"]
mod ui;

#[cfg(not(feature = "tray"))]
fn main() {
    println!("cargo::rerun-if-changed=src-tauri/build.rs");
}

#[cfg(feature = "tray")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use tauri_build::{AppManifest, Attributes};

    match ui::build().and_then(|folder| pages::config(&folder)) {
        Ok(config) => println!("cargo::rustc-env=TAURI_CONFIG={config}"),
        Err(error) => println!("cargo::error=The window could not be built: {error}"),
    }

    println!("cargo::rerun-if-changed=src-tauri/capabilities");
    println!("cargo::rerun-if-changed=src-tauri/permissions");
    let attributes = Attributes::new()
        .capabilities_path_pattern("src-tauri/capabilities/*")
        .app_manifest(AppManifest::new().permissions_path_pattern("src-tauri/permissions/*"));
    Ok(tauri_build::try_build(attributes)?)
}
