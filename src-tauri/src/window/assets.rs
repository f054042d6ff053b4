use std::borrow::Cow;

use sandtable_app::embedded;
use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};

/// Gives Tauri the very files that `sandtable serve` gives a browser.
pub struct EmbeddedPage;

impl<R: tauri::Runtime> tauri::Assets<R> for EmbeddedPage {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        embedded::page_file(key.as_ref().trim_start_matches('/')).map(Cow::Borrowed)
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(
            embedded::page_files().into_iter().map(|(path, bytes)| (format!("/{path}").into(), bytes.into())),
        )
    }

    /// The page has no inline script or style.
    fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}
