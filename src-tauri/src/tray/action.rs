//! What a click in the menu does.

use mcp_router_config::Edit;
use serde::{Deserialize, Serialize};
use tauri::{AppHandle, Manager};

use crate::failure::Failure;
use crate::shell::Shell;
use crate::{login_item, windows};

/// Its JSON is the menu item's id, so a click means what the menu showed at the time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Edit(Edit),
    SignIn(String),
    Open(Option<String>),
    OpenCharts,
    StopRecording,
    StartAtLogin(bool),
    Quit,
}

impl Action {
    pub fn id(&self) -> String {
        serde_json::to_string(self).expect("an action is plain data")
    }

    pub fn perform(app: &AppHandle, id: &str) {
        let Ok(action) = serde_json::from_str::<Self>(id) else {
            return;
        };
        let app = app.clone();
        tauri::async_runtime::spawn(async move {
            if let Err(failure) = action.run(&app).await {
                windows::tell(&app, "That did not work", &failure.message);
            }
        });
    }

    async fn run(self, app: &AppHandle) -> Result<(), Failure> {
        let shell = app.state::<Shell>();
        match self {
            Self::Edit(edit) => shell.change(|shell| shell.editor.edit(&[edit])).await?,
            Self::SignIn(server) => _ = shell.sign_in(&server).await?,
            Self::Open(page) => windows::show_main(app, page),
            Self::OpenCharts => windows::show_charts(app),
            Self::StopRecording => shell.record_calls(false),
            Self::StartAtLogin(on) => login_item::switch(app, on)?,
            Self::Quit => windows::quit(app),
        }
        Ok(())
    }
}
