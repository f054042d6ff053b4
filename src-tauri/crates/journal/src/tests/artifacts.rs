use super::*;

fn read(journal: &Journal, artifact: &Artifact, offset: u64, length: u64) -> Result<String> {
    let bytes = journal.artifacts().read(&artifact.sha256, &artifact.provenance_hash, offset, length)?;
    Ok(String::from_utf8(bytes).unwrap())
}

fn names(journal: &Journal) -> Vec<String> {
    let mut names: Vec<_> =
        journal.artifacts().list().unwrap().into_iter().map(|artifact| artifact.name).collect();
    names.sort();
    names
}

#[test]
fn loose_artifacts_and_evidence_are_read_in_ranges() {
    let site = Site::new();
    let journal = site.open();
    let loose = journal.artifacts().put(artifact("loose", "0123456789")).unwrap();
    let plan = Plan { evidence: vec![artifact("evidence", "0123456789")], ..mixed() };
    let evidence = commit(&journal, plan).unwrap().evidence.remove(0);
    assert_eq!(loose.sha256, hex::encode(sha256("0123456789")));
    let journal = site.open();
    for stored in [loose, evidence] {
        assert_eq!(journal.artifacts().describe(&stored.sha256, &stored.provenance_hash).unwrap(), stored);
        for (offset, length, expected) in
            [(0, MAX_READ_BYTES, "0123456789"), (2, 3, "234"), (8, 5, "89"), (10, 1, "")]
        {
            assert_eq!(read(&journal, &stored, offset, length).unwrap(), expected);
        }
        for (offset, length) in [(11, 1), (u64::MAX, 1), (0, 0), (0, MAX_READ_BYTES + 1)] {
            refused(read(&journal, &stored, offset, length), "ARTIFACT_RANGE_INVALID", "0 to 10");
        }
        for wrong in ["../journals", &"0".repeat(64)] {
            refused(journal.artifacts().describe(&stored.sha256, wrong), "ARTIFACT_NOT_FOUND", "no such");
        }
    }
}

#[test]
fn the_oldest_make_room_but_evidence_lives_with_its_journal() {
    let site = Site::limited(Limits { artifact_max_entries: 2, max_journals: 1, ..Limits::default() });
    let journal = site.open();
    commit(&journal, Plan { evidence: vec![artifact("evidence", "e")], ..mixed() }).unwrap();
    let stored = [("a", "shared"), ("b", "own"), ("a", "shared"), ("c", "shared"), ("d", "last")]
        .map(|(name, text)| journal.artifacts().put(artifact(name, text)).unwrap());
    assert_eq!(names(&journal), ["c", "d", "evidence"]);
    assert_eq!(read(&journal, &stored[3], 0, 9).unwrap(), "shared");
    assert_eq!(tree(&site.at("storage/artifacts")).len(), 4);
    commit(&journal, create("x.txt")).unwrap();
    assert_eq!(names(&journal), ["c", "d"]);
}

#[test]
fn size_limits_hold() {
    let limits = Limits { artifact_max_bytes: 3000, artifact_max_single_bytes: 2900, ..Limits::default() };
    let site = Site::limited(limits);
    let journal = site.open();
    let put = |name: &str, size| journal.artifacts().put(artifact(name, &name.repeat(size)));
    for name in ["a", "b", "a", "c"] {
        put(name, 1000).unwrap();
    }
    refused(put("d", 2901), "ARTIFACT_SINGLE_LIMIT", "2901 bytes");
    refused(put("d", 2900), "ARTIFACT_STORAGE_LIMIT", "artifactMaxBytes");
    let plan = Plan { evidence: vec![artifact("e", &"e".repeat(2901))], ..mixed() };
    refused(commit(&journal, plan), "ARTIFACT_SINGLE_LIMIT", "2901 bytes");
    assert_eq!(names(&journal), ["a", "c"]);
}

#[test]
fn damage_and_newer_formats_are_reported() {
    let site = Site::new();
    let journal = site.open();
    let stored = journal.artifacts().put(artifact("a", "good")).unwrap();
    let folder = site.at("storage/artifacts");
    fs::write(folder.join(&stored.sha256), "evil").unwrap();
    refused(read(&journal, &stored, 0, 9), "ARTIFACT_DAMAGED", "a is damaged");
    journal.artifacts().put(artifact("a", "good")).unwrap();
    assert_eq!(read(&journal, &stored, 0, 9).unwrap(), "good");
    let description = folder.join(format!("{}-{}.json", stored.sha256, stored.provenance_hash));
    edit_unseen(&description, "\"version\":1", "\"version\":2");
    refused(read(&journal, &stored, 0, 9), "ARTIFACT_FORMAT_NEWER", "Update Sandtable");
}

#[test]
fn the_quota_holds_whatever_becomes_of_the_tally() {
    let site = Site::limited(Limits { artifact_max_entries: 20, ..Limits::default() });
    for index in 0..70 {
        let (journal, name) = (site.open(), format!("{index:02}"));
        journal.artifacts().put(artifact(&name, &name)).unwrap();
        let names = names(&journal);
        assert!((18.min(index + 1)..=20).contains(&names.len()) && names.ends_with(&[name]), "{names:?}");
        if index % 15 == 0 {
            fs::write(site.at("storage/artifacts.tally"), "{").unwrap();
        }
    }
}
