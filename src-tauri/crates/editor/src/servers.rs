//! Edits of router.json, with all that belongs to a server following it.

use mcp_router_config::{
    Backend, ConfigFile, Edit, EditError, Editing, EntryForm, KnownTools, NewEntry, RouterModel,
    ServerChanges, ToolForm, undone_by,
};
use mcp_router_engine::remote::SavedSignIn;
use mcp_router_engine::{Engine, Lessons, ToolChanges, UseCounts};
use mcp_router_hosts::HostError;

use crate::numbers::from_form;
use crate::{Editor, Label};

impl Editor {
    pub fn edit(&self, edits: &[Edit]) -> Result<(), HostError> {
        let edit = || self.editing(|editing| editing.edit(edits));
        self.run(Label::of_edits(edits), edit)
    }

    pub fn save_entry(&self, form: &EntryForm) -> Result<(), HostError> {
        let label = match form.replaces {
            Some(_) => Label::announced(format!("Saved {}", form.name.trim())),
            None => Label::quiet(format!("Added {}", form.name.trim())),
        };
        let mut form = form.clone();
        if let Some(loaded) = &mut form.replaces
            && let Ok(written) = self.file.entry(&loaded.name)
        {
            form.entry = from_form(&form.entry, &written);
            loaded.entry = from_form(&loaded.entry, &written);
        }
        self.run(label, || {
            self.editing(|it| it.save_entry(&form, &self.keyring))
        })
    }

    /// Like [`save_entry`](Self::save_entry), for a new server whose secrets are known as such.
    pub fn add_entry(&self, new: &NewEntry) -> Result<(), HostError> {
        self.run(Label::quiet(format!("Added {}", new.name)), || {
            let form = new.store(&self.file.text()?, &self.keyring)?;
            self.editing(|it| it.save_entry(&form, &self.keyring))
        })
    }

    pub fn save_tool(&self, form: &ToolForm) -> Result<(), HostError> {
        self.run(
            Label::announced(format!("Saved the tool {}", form.tool)),
            || self.editing(|it| it.edit(&[form.to_edit(&self.file.entry(&form.server)?)?])),
        )
    }

    pub fn save_router_model(&self, model: &RouterModel) -> Result<(), HostError> {
        let save = || self.editing(|editing| editing.save_router_model(model, &self.keyring));
        self.run(Label::announced("Saved the router model"), save)
    }

    pub fn move_to_keyring(&self, server: Option<&str>, ids: &[String]) -> Result<(), HostError> {
        let label = Label::announced("Moved tokens to the keyring");
        let take = |file: &ConfigFile| file.move_to_keyring(server, ids, &self.keyring);
        self.run(label, || self.editing(|editing| editing.respell(take)))
    }

    pub fn convert_variables(&self, server: Option<&str>) -> Result<(), HostError> {
        let label = Label::announced("Converted the variables");
        let convert = |file: &ConfigFile| file.convert_variables(server);
        self.run(label, || self.editing(|editing| editing.respell(convert)))
    }

    /// It is allowed while the file is gone, since the user gives all of the new one.
    pub fn save_text(&self, text: &str, based_on: &str) -> Result<(), HostError> {
        let save = || self.editing(|editing| editing.save_text(text, based_on));
        self.record(Label::announced("Saved router.json"), save)
    }

    pub fn sign_out(&self, name: &str) -> Result<(), HostError> {
        self.run(Label::announced(format!("Signed out of {name}")), || {
            let settings = self.file.load_settings()?.settings;
            let name = name.to_owned();
            let server = (settings.backend(&name)).ok_or(EditError::NoSuchBackend { name })?;
            self.sign_in_of(server).map_or(Ok(()), |it| it.remove())
        })
    }

    fn editing(
        &self,
        edit: impl FnOnce(&mut Editing) -> Result<(), EditError>,
    ) -> Result<(), HostError> {
        let mut editing = Editing::new(&self.file, self.known_tools());
        edit(&mut editing)?;
        let hosts = self.hosts();
        for changes in editing.changes() {
            self.follow_with_sign_ins(changes)?;
            UseCounts::in_folder(&self.paths.data_dir).follow(changes)?;
            self.lessons().follow(changes)?;
            ToolChanges::new(&self.paths).follow(changes)?;
            hosts.follow(changes)?;
        }
        // Last, since finding a sign-in may need the secret in its address.
        let removed = editing.remove_unused_secrets(&self.keyring);
        Ok(removed.map_err(EditError::from)?)
    }

    /// Forgets that a query meant a tool, or all that routing has learned.
    pub fn forget_lesson(&self, lesson: Option<(&str, &str)>) -> Result<(), HostError> {
        let label = lesson.map_or("Forgot all that was learned", |_| "Forgot a lesson");
        self.run(Label::announced(label), || match lesson {
            Some((query, tool)) => self.lessons().forget(query, Some(tool)).map(drop),
            None => self.lessons().clear(),
        })
    }

    fn lessons(&self) -> Lessons {
        let on_disk = || Lessons::in_folder(&self.paths.data_dir);
        self.engine.as_ref().map_or_else(on_disk, Engine::lessons)
    }

    fn known_tools(&self) -> KnownTools {
        let mut known = KnownTools::new();
        for tool in self.engine.iter().flat_map(Engine::tools) {
            known.entry(tool.server).or_default().push(tool.tool);
        }
        known
    }

    fn follow_with_sign_ins(&self, changes: &ServerChanges) -> Result<(), EditError> {
        for server in &changes.servers {
            let (before, after) = (&server.before, server.after.as_ref());
            let is_same = |it: &Backend| it.name == before.name && it.transport == before.transport;
            if !after.is_some_and(is_same)
                && let Some(sign_in) = self.sign_in_of(before)
            {
                sign_in.pass_on_to(after.and_then(|after| self.sign_in_of(after)).as_ref())?;
            }
        }
        // Undoing an addition removes the server, and so a sign-in that was made since.
        let added = changes.added.iter().filter_map(|it| self.sign_in_of(it));
        let mut unused = added.filter(|sign_in| !sign_in.exists());
        unused.try_for_each(|sign_in| undone_by(|| Ok(()), move || Ok(sign_in.remove()?)))
    }

    fn sign_in_of(&self, server: &Backend) -> Option<SavedSignIn> {
        SavedSignIn::of(server, &self.paths, &self.environment, &self.keyring)
    }
}
