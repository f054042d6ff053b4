//! What to paste into each MCP client.

use sandtable_workspace::Home;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use crate::wire::ClientSettings;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Codex,
    Cursor,
    Vscode,
}

/// How a client reaches Sandtable.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Server {
    /// Without a token, the client signs in with OAuth.
    Http {
        url: String,
        token: Option<String>,
    },
    Stdio {
        command: String,
        args: Vec<String>,
    },
}

impl Client {
    pub const ALL: [Self; 5] =
        [Self::ClaudeCode, Self::ClaudeDesktop, Self::Codex, Self::Cursor, Self::Vscode];

    pub fn settings(self, server: &Server) -> ClientSettings {
        let (name, place) = match (self, server) {
            (Self::ClaudeCode, _) => ("Claude Code", "Run this in a terminal."),
            (Self::ClaudeDesktop, Server::Stdio { .. }) => (
                "Claude Desktop",
                "Choose Settings, Developer, Edit Config, add this to claude_desktop_config.json, and restart it.",
            ),
            (Self::ClaudeDesktop, Server::Http { token: None, .. }) => (
                "Claude Desktop",
                "Choose Customize, Connectors, and add this address as a custom connector. It must be open to the internet.",
            ),
            (Self::ClaudeDesktop, _) => {
                ("Claude Desktop", "Its settings take no address on this computer. Use the command instead.")
            }
            (Self::Codex, _) => ("Codex", "Add this to ~/.codex/config.toml."),
            (Self::Cursor, _) => ("Cursor", "Add this to ~/.cursor/mcp.json."),
            (Self::Vscode, _) => ("VS Code", "Run “MCP: Open User Configuration”, and add this."),
        };
        let in_json = |key: &str| format!("{:#}", json!({ key: { "sandtable": self.entry(server) } }));
        let text = match (self, server) {
            (Self::ClaudeCode, _) => Some(claude_command(server)),
            (Self::ClaudeDesktop, Server::Http { url, token }) => token.is_none().then(|| url.clone()),
            (Self::Codex, _) => Some(codex_table(server)),
            (Self::ClaudeDesktop | Self::Cursor, _) => Some(in_json("mcpServers")),
            (Self::Vscode, _) => Some(in_json("servers")),
        };
        ClientSettings { client: self, name: name.into(), place: place.into(), text }
    }

    fn entry(self, server: &Server) -> serde_json::Value {
        let (kind, mut entry) = match server {
            Server::Stdio { command, args } => {
                let mut entry = json!({ "command": command, "args": args });
                own_home().into_iter().for_each(|home| entry["env"] = json!({ Home::VARIABLE: home }));
                ("stdio", entry)
            }
            Server::Http { url, token: None } => ("http", json!({ "url": url })),
            Server::Http { url, token: Some(token) } => {
                ("http", json!({ "url": url, "headers": { "Authorization": format!("Bearer {token}") } }))
            }
        };
        if self == Self::Vscode || (self == Self::Cursor && kind == "stdio") {
            entry["type"] = kind.into();
        }
        entry
    }
}

/// Clients start a server with an environment of their own, and with another home its proposals would not
/// reach this window.
fn own_home() -> Option<String> {
    Some(Home::named()?.display().to_string())
}

fn claude_command(server: &Server) -> String {
    match server {
        Server::Stdio { command, args } => {
            let words: Vec<String> = [command].into_iter().chain(args).map(|word| shell_word(word)).collect();
            // `--env` takes every word up to the next option.
            let env = own_home()
                .map(|home| format!(" --env {}", shell_word(&format!("{}={home}", Home::VARIABLE))));
            format!("claude mcp add{} --scope user sandtable -- {}", env.unwrap_or_default(), words.join(" "))
        }
        Server::Http { url, token } => {
            let header = token
                .as_ref()
                .map(|token| format!(" --header {}", shell_word(&format!("Authorization: Bearer {token}"))));
            format!(
                "claude mcp add --scope user --transport http sandtable {}{}",
                shell_word(url),
                header.unwrap_or_default()
            )
        }
    }
}

/// A JSON string is a TOML string too.
fn codex_table(server: &Server) -> String {
    let rows = match server {
        Server::Stdio { command, args } => {
            let env = own_home().map(|home| format!("\nenv = {{ {} = {} }}", Home::VARIABLE, json!(home)));
            format!("command = {}\nargs = {}{}", json!(command), json!(args), env.unwrap_or_default())
        }
        Server::Http { url, token: None } => format!("url = {}", json!(url)),
        Server::Http { url, token: Some(token) } => {
            format!(
                "url = {}\nhttp_headers = {{ Authorization = {} }}",
                json!(url),
                json!(format!("Bearer {token}"))
            )
        }
    };
    format!("[mcp_servers.sandtable]\n{rows}")
}

/// Double quotes work in every shell, cmd.exe included, until the word holds something that expands there.
fn shell_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_./:-".contains(c)) {
        return word.into();
    }
    let is_drive_or_share = |path: &str| path.starts_with(r"\\") || path.get(1..3) == Some(r":\");
    let is_windows_path = word.splitn(2, '=').any(is_drive_or_share);
    let (expanding, quote) = if is_windows_path { ("$`%", "''") } else { ("$`\"\\!", r"'\''") };
    if word.contains(|c| expanding.contains(c)) {
        format!("'{}'", word.replace('\'', quote))
    } else {
        format!("\"{word}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_stays_one_word_in_a_shell() {
        assert_eq!(shell_word("/mods/texas"), "/mods/texas");
        assert_eq!(shell_word(r"C:\My Mods\texas"), r#""C:\My Mods\texas""#);
        assert_eq!(shell_word(r"HOME=C:\Mine"), r#""HOME=C:\Mine""#);
        assert_eq!(shell_word(r"C:\Bob's $mod"), r"'C:\Bob''s $mod'");
        for word in ["my mod", "it's $HOME", "a\"b`c`", r"back\slash", "", "мод!"] {
            assert_eq!(shlex::split(&shell_word(word)), Some(vec![word.to_owned()]));
        }
    }
}
