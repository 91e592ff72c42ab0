//! Debug builds serve the pages in `$MCP_ROUTER_UI_DIR`, so a change to the UI needs no linking.

use std::borrow::Cow;
use std::path::PathBuf;

use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};
use tauri::{Assets, Context, Wry};

struct Folder(PathBuf);

pub fn prefer(mut context: Context) -> Context {
    if let Some(folder) = std::env::var_os("MCP_ROUTER_UI_DIR") {
        context.set_assets(Box::new(Folder(folder.into())));
    }
    context
}

impl Assets<Wry> for Folder {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        let file = self.0.join(key.as_ref().trim_start_matches('/'));
        std::fs::read(file).ok().map(Cow::Owned)
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(std::iter::empty())
    }

    fn csp_hashes(&self, _page: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}
