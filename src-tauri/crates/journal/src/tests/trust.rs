use super::*;

/// Nothing acts on the journal, the listing leads to its bytes, and other writes go on.
#[track_caller]
fn check_distrusted(site: &Site, id: &str, code: &str) {
    let before = site.tree();
    let journal = site.open();
    let stored = tree(site.home.path());
    let Listing { manifests, troubles } = journal.list().unwrap();
    assert!(manifests.iter().all(|manifest| manifest.id != id));
    let trouble = troubles.iter().find(|trouble| trouble.id == id).unwrap();
    refused(journal.manifest(id), code, "");
    assert_eq!(tree(site.home.path()), stored);
    assert!(journal.rollback(id, None).is_err() && journal.redo(id).is_err());
    assert_eq!(site.tree(), before);

    let journal = open_in(site.home.path(), Limits { max_journals: 1, ..site.limits }).unwrap();
    commit(&journal, create("next.txt")).unwrap();
    assert!(!trouble.asks && trouble.saved_at.join("files.zip").is_file());
}

const FORGED: &str = "TRANSACTION_MANIFEST_AUTHENTICATION_FAILED";

#[test]
fn a_tampered_manifest_is_never_acted_on() {
    let site = Site::new();
    let journal = site.open();
    let id = commit(&journal, mixed()).unwrap().id;
    journal.list().unwrap();
    edit_unseen(&site.stored(&id, "manifest"), "z.txt", "y.txt");
    refused(journal.rollback(&id, None), FORGED, "files.zip");
    check_distrusted(&site, &id, FORGED);
}

#[test]
fn a_damaged_interrupted_journal_is_kept_until_it_is_mended() {
    let site = Site::new();
    let id = site.crash();
    let (path, half_written) = (site.stored(&id, "manifest"), site.tree());
    let manifest = fs::read(&path).unwrap();
    fs::write(&path, &manifest[..manifest.len() / 2]).unwrap();
    site.open();
    assert_eq!(site.tree(), half_written);
    check_distrusted(&site, &id, FORGED);
    fs::write(&path, manifest).unwrap();
    assert_eq!(site.open().manifest(&id).unwrap().state, State::Failed);
    assert_eq!(site.read("gone/b.txt"), "old b\0");
}

#[test]
fn another_journals_manifest_is_refused() {
    let site = Site::new();
    let [one, other] = ["1.txt", "2.txt"].map(|path| commit(&site.open(), create(path)).unwrap().id);
    fs::copy(site.stored(&one, "manifest"), site.stored(&other, "manifest")).unwrap();
    check_distrusted(&site, &other, "TRANSACTION_MANIFEST_REPLAY");
}

#[test]
fn replaying_older_storage_revives_no_plan_and_no_recovery() {
    let site = Site::new();
    let planned = site.open().plan(create("once.txt")).unwrap();
    site.crash();
    let recording = tree(&site.at("storage"));
    let journal = site.open();
    apply(&journal, &planned).unwrap();
    journal.rollback(&planned.id, None).unwrap();
    commit(&journal, mixed()).unwrap();
    let new = site.tree();

    put_tree(&site.at("storage"), &recording);
    refused(apply(&site.open(), &planned), "TRANSACTION_STATE_INVALID", "is rolled_back");
    assert_eq!(site.tree(), new);
}

#[test]
fn an_evicted_journal_cannot_come_back() {
    let site = Site::limited(Limits { max_journals: 1, ..Limits::default() });
    let id = commit(&site.open(), mixed()).unwrap().id;
    let recording = tree(&site.at("storage"));
    for path in ["1.txt", "2.txt"] {
        commit(&site.open(), create(path)).unwrap();
    }
    put_tree(&site.at("storage"), &recording);
    check_distrusted(&site, &id, "TRANSACTION_HEAD_MISSING");
}

#[test]
fn a_lost_key_disables_its_journals_until_it_is_back() {
    let site = Site::new();
    let (id, path) = (site.crash(), site.at("keys/journal-key.json"));
    let key = fs::read(&path).unwrap();
    fs::remove_file(&path).unwrap();
    check_distrusted(&site, &id, "TRANSACTION_KEY_MISSING");
    assert_eq!(site.read("a.txt"), "new a");
    fs::write(&path, "damaged").unwrap();
    refused(commit(&site.open(), create("x.txt")), "TRANSACTION_KEY_INVALID", "journal-key.json");
    fs::write(&path, key).unwrap();
    site.open();
    assert_eq!(site.read("a.txt"), "\u{feff}old a\r\n");
}

#[test]
fn a_tampered_ledger_vouches_for_nothing() {
    let site = Site::new();
    let id = commit(&site.open(), mixed()).unwrap().id;
    edit_unseen(&site.ledger(), "applied", "planned");
    check_distrusted(&site, &id, "TRANSACTION_HEAD_MISSING");
}

#[test]
fn damaged_bytes_are_never_written() {
    let site = Site::new();
    let id = commit(&site.open(), mixed()).unwrap().id;
    let new = site.tree();
    edit_unseen(&site.stored(&id, "files.zip"), "old z", "bad z");
    refused(site.open().rollback(&id, None), "TRANSACTION_BLOB_DAMAGED", "files.zip");
    refused(site.open().bytes(&id, &sha256("old z")), "TRANSACTION_BLOB_DAMAGED", "files.zip");
    assert_eq!(site.tree(), new);

    let site = Site::new();
    edit_unseen(&site.stored(&site.crash(), "files.zip"), "old a", "bad a");
    assert!(site.open().list().unwrap().troubles[0].message.contains("files.zip"));
    assert_eq!(site.read("a.txt"), "new a");
}

#[test]
fn a_journal_belongs_to_its_root() {
    let site = Site::new();
    let journal = site.open();
    let id = commit(&journal, mixed()).unwrap().id;
    fs::rename(site.at("mod"), site.at("moved")).unwrap();
    refused(journal.rollback(&id, None), "TRANSACTION_ROOT_CHANGED", "has moved");
    let moved = Journal::open(&site.at("moved"), &site.at("storage"), &site.at("keys"), site.limits).unwrap();
    refused(moved.rollback(&id, None), "TRANSACTION_ROOT_CHANGED", "was written for the folder");
}

#[test]
fn newer_formats_are_refused_and_left_alone() {
    let site = Site::new();
    let id = commit(&site.open(), mixed()).unwrap().id;
    for path in [site.ledger(), site.at("keys/journal-key.json")] {
        let journal = site.open();
        edit_unseen(&path, "\"version\":1", "\"version\":2");
        let stored = tree(site.home.path());
        refused(site.try_open().map(drop), "TRANSACTION_FORMAT_NEWER", "Update Sandtable");
        refused(commit(&journal, create("x.txt")), "TRANSACTION_FORMAT_NEWER", "version 2");
        assert_eq!(tree(site.home.path()), stored);
        edit_unseen(&path, "\"version\":2", "\"version\":1");
    }
    edit_unseen(&site.stored(&id, "manifest"), "\"version\":1", "\"version\":2");
    check_distrusted(&site, &id, "TRANSACTION_FORMAT_NEWER");
}

#[cfg(unix)]
#[test]
fn the_key_and_storage_are_private() {
    use std::os::unix::fs::PermissionsExt;
    let site = Site::new();
    commit(&site.open(), mixed()).unwrap();
    for path in ["keys", "keys/journal-key.json", "storage"] {
        assert_eq!(fs::metadata(site.at(path)).unwrap().permissions().mode() & 0o077, 0, "{path}");
    }
}
