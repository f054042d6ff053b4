//! Who is calling, and whose draft is theirs.

use std::path::PathBuf;
use std::sync::Arc;

use sandtable_review::{Author, Presence, now};
use sha2::{Digest, Sha256};

use crate::locks::Lock;
use crate::{Desk, Failure, Grant, words};

const PRESENCE: &str = "agent:";
/// HTTP has no connection to lose, so an agent counts as present for this long after a call.
const PRESENT_MS: i64 = 10 * 60 * 1000;
/// Calls that follow each other more closely are not each stored as the latest.
const PRESENCE_GRAIN_MS: i64 = 1000;

#[derive(Debug, Clone)]
pub struct Agent {
    name: String,
    token_digest: Option<String>,
    /// Its credential is its own, so that what it stores is hidden from the holders of others.
    label: Option<String>,
    pub(crate) grant: Arc<Grant>,
    /// The client's roots.
    pub(crate) folders: Vec<PathBuf>,
}

impl Agent {
    /// All clients that use one token are one agent.
    pub fn with_token(token: &str, client_name: &str) -> Self {
        Self { token_digest: Some(digest(token)), ..Self::on_stdio(client_name) }
    }

    /// `identity` outlasts its tokens, and `label` is how people know it.
    pub fn as_principal(identity: &str, label: &str, grant: Grant) -> Self {
        let agent = Self::with_token(&format!("principal {identity}"), label);
        Self { label: Some(agent.name.clone()), grant: Arc::new(grant), ..agent }
    }

    /// The same agent, calling through this client. A client names itself, so a label stays in front.
    pub fn through(&self, client_name: &str, folders: Vec<PathBuf>) -> Self {
        let client = Self::on_stdio(client_name).name;
        let name = match &self.label {
            Some(label) if !label.eq_ignore_ascii_case(&client) => {
                format!("{label} ({})", words::shorten(&client, 40))
            }
            Some(label) => label.clone(),
            None => client,
        };
        Self { name, folders, ..self.clone() }
    }

    /// Each live process has a draft of its own, and adopts one that was left under its client's name.
    pub fn on_stdio(client_name: &str) -> Self {
        let name = words::shorten(client_name.replace(char::is_control, " ").trim(), 80);
        let name = if name.is_empty() { "An agent".into() } else { name };
        Self { name, token_digest: None, label: None, grant: Arc::default(), folders: Vec::new() }
    }

    pub(crate) fn author(&self) -> Author {
        Author { name: self.name.clone(), is_agent: true }
    }

    /// Who owns a transaction. All of a person's stdio clients are one principal, so that a plan
    /// outlives its process.
    pub fn principal(&self) -> String {
        self.token_digest.as_ref().map_or_else(|| "stdio".into(), |digest| format!("token-{digest}"))
    }

    /// Whether it may see what `owner` stored. The person's own agents see everything.
    pub(crate) fn sees_work_of(&self, owner: Option<&str>) -> bool {
        self.label.is_none() || owner == Some(&self.principal())
    }
}

/// Short, and safe in a file name.
pub(crate) fn digest(text: impl AsRef<[u8]>) -> String {
    hex::encode(&Sha256::digest(text)[..12])
}

impl Desk {
    /// The key under which the agent's proposals are stored.
    pub(crate) fn agent_key(&self, agent: &Agent) -> Result<String, Failure> {
        if agent.token_digest.is_some() {
            return Ok(agent.principal());
        }
        let mut seats = self.seats.lock();
        if let Some((key, _)) = seats.get(&agent.name) {
            return Ok(key.clone());
        }
        let _no_one_is_counting = self.lock()?;
        let prefix = format!("stdio-{}-", digest(&agent.name));
        let with_work = self.store.open_proposals()?.into_iter().map(|proposal| proposal.agent);
        let mut keys = with_work
            .filter(|key| key.starts_with(&prefix))
            .chain((0..).map(|seat| format!("{prefix}{seat}")));
        loop {
            let key = keys.next().expect("seats do not run out");
            if let Some(lock) = Lock::try_exclusive(&self.seat_path(&key))? {
                seats.insert(agent.name.clone(), (key.clone(), lock));
                return Ok(key);
            }
        }
    }

    pub(crate) fn note_presence(&self, agent: &Agent, key: &str, rights: &str) -> Result<(), Failure> {
        let transport = if agent.token_digest.is_some() { "http" } else { "stdio" };
        let presence = Presence {
            name: agent.name.clone(),
            transport: transport.into(),
            policy: rights.into(),
            last_call_at: now(),
        };
        let says_the_same = |stored: &Presence| {
            (0..PRESENCE_GRAIN_MS).contains(&(presence.last_call_at - stored.last_call_at))
                && (&stored.name, &stored.policy) == (&presence.name, &presence.policy)
        };
        let mut presences = self.presences.lock();
        if !presences.get(key).is_some_and(says_the_same) {
            self.store.set(&format!("{PRESENCE}{key}"), Some(&(key, &presence)))?;
            presences.insert(key.into(), presence);
        }
        Ok(())
    }

    pub(crate) fn forget_presence(&self, key: &str) -> Result<(), Failure> {
        self.presences.lock().remove(key);
        Ok(self.store.set::<()>(&format!("{PRESENCE}{key}"), None)?)
    }

    pub(crate) fn present_agents(&self) -> Result<Vec<Presence>, Failure> {
        let known: Vec<(String, Presence)> = self.store.settings(PRESENCE)?;
        let is_on_stdio = |presence: &Presence| presence.transport == "stdio";
        // Looking at a seat takes it for an instant, which must not turn away its owner.
        let _lock =
            known.iter().any(|(_, presence)| is_on_stdio(presence)).then(|| self.lock()).transpose()?;
        let mut present = Vec::new();
        for (key, presence) in known {
            let is_recent = now() - presence.last_call_at < PRESENT_MS;
            if if is_on_stdio(&presence) { Lock::is_held(&self.seat_path(&key)) } else { is_recent } {
                present.push(presence);
            } else {
                self.forget_presence(&key)?;
            }
        }
        Ok(present)
    }

    fn seat_path(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{key}.lock"))
    }
}
