//! Uses the app's windows as a person does: by the words on them. Every step waits for its target.

use mcp_router_testkit::{Process, Value, json, wait_for, wait_until};

use super::webdriver::Session;

const CLICKABLE: &str = "button, a, summary, [type=checkbox], label:has([type=radio])";
const FIELD: &str = "input, textarea, select, [role=textbox]";

/// WebDriver's codes for keys that are not characters.
pub mod keys {
    pub const CONTROL: char = '\u{E009}';
    pub const ENTER: char = '\u{E007}';
    pub const ESCAPE: char = '\u{E00C}';
    pub const TAB: char = '\u{E004}';
    pub const BACKSPACE: char = '\u{E003}';
}

pub struct Window(Session);

impl Window {
    pub(super) fn attach(driver: Process, port: u16) -> Self {
        let window = Self(Session::start(driver, port));
        wait_until("the page has content", || !window.text().is_empty());
        window
    }

    /// Runs the body of a function in the page. A promise that it returns is awaited.
    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        self.try_run(script, json!([])).unwrap()
    }

    /// All the text on show.
    pub fn text(&self) -> String {
        let text = self.try_run("return document.body.innerText", json!([]));
        text.unwrap_or_default().as_str().unwrap_or("").to_owned()
    }

    #[track_caller]
    pub fn sees(&self, text: &str) {
        wait_until(&format!("the window shows {text:?}"), || {
            self.text().contains(text)
        });
    }

    #[track_caller]
    pub fn sees_no(&self, text: &str) {
        wait_until(&format!("the window no longer shows {text:?}"), || {
            !self.text().contains(text)
        });
    }

    /// Waits until the switch, tick box or option of this name is on, or off.
    #[track_caller]
    pub fn sees_checked(&self, name: &str, checked: bool) {
        let script = "const control = arguments[0].control ?? arguments[0];
            return control.checked ?? control.ariaChecked === 'true'";
        wait_until(&format!("{name:?} is checked: {checked}"), || {
            let control = self.locate(CLICKABLE, name, "");
            self.try_run(script, json!([control])) == Ok(json!(checked))
        });
    }

    #[track_caller]
    pub fn click(&self, name: &str) {
        self.click_in("", name);
    }

    /// Clicks inside the row or group that is labelled `within`.
    #[track_caller]
    pub fn click_in(&self, within: &str, name: &str) {
        self.click_matching(CLICKABLE, name, within);
    }

    /// Clicks a button that closes its window. WebDriver's own click would wait for the page.
    #[track_caller]
    pub fn click_and_close(&self, name: &str) {
        let button = wait_for(&format!("{name:?} is enabled"), || {
            Some(self.locate(CLICKABLE, name, "")).filter(Value::is_object)
        });
        self.close_by("arguments[0].click()", button);
    }

    /// Closes the window as its title bar's button does.
    pub fn close(&self) {
        self.close_by("__TAURI_INTERNALS__.invoke('close_window')", Value::Null);
    }

    /// What a field holds.
    #[track_caller]
    pub fn value(&self, name: &str) -> Value {
        let field = json!([self.locate(FIELD, name, "")]);
        self.try_run("return arguments[0].value", field).unwrap()
    }

    /// Replaces what a field holds.
    #[track_caller]
    pub fn fill(&self, name: &str, text: &str) {
        self.fill_in("", name, text);
    }

    #[track_caller]
    pub fn fill_in(&self, within: &str, name: &str, text: &str) {
        self.click_matching(FIELD, name, within);
        self.press(&[keys::CONTROL, 'a']);
        self.press(&[keys::BACKSPACE]);
        self.paste(text);
    }

    /// Puts text in at the caret.
    #[track_caller]
    pub fn paste(&self, text: &str) {
        let script = "document.execCommand('insertText', false, arguments[0])";
        self.try_run(script, json!([text])).unwrap();
    }

    /// Presses these keys together.
    #[track_caller]
    pub fn press(&self, keys: &[char]) {
        let action = |kind, key: &char| json!({"type": kind, "value": key});
        let down = keys.iter().map(|key| action("keyDown", key));
        let up = keys.iter().rev().map(|key| action("keyUp", key));
        let actions: Vec<Value> = down.chain(up).collect();
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": actions});
        self.0
            .post("/actions", json!({"actions": [keyboard]}))
            .unwrap();
    }

    /// Takes control of the app's window whose page has this title, once it is open.
    #[track_caller]
    pub fn switch_to(&self, title: &str) {
        wait_for(&format!("a window is titled {title:?}"), || {
            self.handles().into_iter().find(|handle| {
                self.0.post("/window", json!({"handle": handle})).is_ok()
                    && self.0.get("/title") == Ok(json!(title))
            })
        });
    }

    fn close_by(&self, script: &str, argument: Value) {
        let later = format!("setTimeout(() => {script}, 200)");
        self.try_run(&later, json!([argument])).unwrap();
    }

    fn handles(&self) -> Vec<Value> {
        serde_json::from_value(self.0.get("/window/handles").unwrap()).unwrap()
    }

    #[track_caller]
    fn click_matching(&self, selector: &str, name: &str, within: &str) {
        wait_until(&format!("{name:?} takes a click"), || {
            let element = self.locate(selector, name, within);
            let id = element.as_object().and_then(|keys| keys.values().next());
            id.and_then(Value::as_str).is_some_and(|id| {
                let path = format!("/element/{id}/click");
                self.0.post(&path, json!({})).is_ok()
            })
        });
    }

    fn locate(&self, selector: &str, name: &str, within: &str) -> Value {
        let function = include_str!("locate.js").replace("export ", "");
        let script = format!("{function} return locate(...arguments)");
        self.try_run(&script, json!([selector, name, within]))
            .unwrap_or_default()
    }

    fn try_run(&self, script: &str, arguments: Value) -> Result<Value, String> {
        let body = json!({"script": script, "args": arguments});
        self.0.post("/execute/sync", body)
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- the window showed\n{}", self.text());
        }
    }
}
