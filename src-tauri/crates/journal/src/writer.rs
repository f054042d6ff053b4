//! The right to write: the lock, and the ledger as its holder last saved it.

use std::{fs, sync::Arc};

use crate::{
    Hooks, Result, disk,
    ledger::{Entry, Ledger, new_id},
    lock::Lock,
    manifest::now,
    record::Record,
    seal::Key,
    store::Store,
};

pub struct Writer<'a> {
    pub store: &'a Store,
    pub key: Key,
    pub ledger: Ledger,
    _lock: Lock,
}

impl<'a> Writer<'a> {
    /// Takes the lock, then takes back whatever an earlier holder left unfinished.
    pub fn begin(store: &'a Store, hooks: &Hooks) -> Result<Self> {
        disk::create_private_folder(&store.key_folder)?;
        let lock = Lock::acquire(&store.lock_path(), hooks)?;
        store.root.check_unmoved()?;
        let key = Key::load_or_create(&store.key_folder)?;
        let ledger = store.ledger_under(&key)?;
        let is_new = ledger.is_none();
        let mut writer = Self { store, key, ledger: ledger.unwrap_or_else(Ledger::new), _lock: lock };
        if is_new {
            let path = store.ledger_path(&writer.key);
            let aside = path.with_added_extension(format!("damaged-{}", new_id()));
            disk::if_present("set aside", &path, || fs::rename(&path, &aside))?;
            writer.save(writer.ledger.clone())?;
        }
        writer.recover()?;
        Ok(writer)
    }

    /// Authenticates the journal afresh, since it is about to be acted on.
    pub fn find(&self, id: &str) -> Result<(Entry, Arc<Record>)> {
        self.store.forget(id);
        self.store.find(Some(&self.ledger), id)
    }

    /// If only the last flush fails, the new ledger is in force all the same.
    pub fn save(&mut self, mut ledger: Ledger) -> Result<()> {
        ledger.revision += 1;
        disk::publish(&self.store.ledger_path(&self.key), &self.key.seal(&ledger)?)?;
        self.ledger = ledger;
        disk::flush_folder(&self.store.key_folder)
    }

    pub fn update(&mut self, entry: &mut Entry) -> Result<()> {
        entry.updated_at = now();
        let mut ledger = self.ledger.clone();
        ledger.entries.iter_mut().filter(|old| old.id == entry.id).for_each(|old| old.clone_from(entry));
        self.save(ledger)
    }

    pub fn has_saved(&self, entry: &Entry) -> bool {
        self.ledger.entry(&entry.id) == Some(entry)
    }
}
