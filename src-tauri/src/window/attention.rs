//! Telling the desktop that a proposal waits. Desktops offer different parts of this, so a part that
//! fails is passed over.

use serde::Deserialize;
use tauri::{UserAttentionType, WebviewWindow};
use tauri_plugin_notification::NotificationExt;

use crate::main_window::TITLE;

#[derive(Deserialize)]
pub struct Notice {
    title: String,
    body: String,
}

pub fn show_count(window: &WebviewWindow, waiting: u32) {
    let waiting = (waiting > 0).then_some(waiting);
    let _ = window.set_title(&waiting.map_or(TITLE.to_owned(), |count| format!("({count}) {TITLE}")));
    let _ = window.set_badge_count(waiting.map(i64::from));
}

pub fn notify(window: &WebviewWindow, notice: Notice) {
    let _ = window.request_user_attention(Some(UserAttentionType::Informational));
    let _ = window.notification().builder().title(notice.title).body(as_plain_text(notice.body)).show();
}

/// The body holds an agent's words, and Linux desktops would read links and images in it.
fn as_plain_text(body: String) -> String {
    if cfg!(any(windows, target_os = "macos")) {
        return body;
    }
    body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
