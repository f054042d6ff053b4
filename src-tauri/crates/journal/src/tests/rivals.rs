use std::{
    cell::Cell,
    env,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use super::*;

const HOME_VARIABLE: &str = "SANDTABLE_JOURNAL_TEST_HOME";
const FILES: usize = 200;

#[test]
fn writers_take_turns_while_a_reader_sees_no_trouble() {
    let site = Site::limited(Limits { max_journals: 2, ..Limits::default() });
    site.write("count", "");
    let append = |mark: char| {
        let journal = site.open();
        while site.read("count").matches(mark).count() < 15 {
            let before = site.read("count");
            match commit(
                &journal,
                plan_of([change("count", Some(&before), Some(&format!("{before}{mark}")))]),
            ) {
                Ok(_) => assert!(site.read("count").starts_with(&format!("{before}{mark}"))),
                stale => refused(stale, "TRANSACTION_STALE", "count"),
            }
        }
    };
    thread::scope(|scope| {
        let writers = ['a', 'b'].map(|mark| scope.spawn(move || append(mark)));
        let reader = site.open();
        while !writers.iter().all(|writer| writer.is_finished()) {
            assert_eq!(reader.list().unwrap().troubles, []);
        }
    });
    assert_eq!(site.read("count").len(), 30);
}

#[test]
fn a_second_writer_waits_and_can_be_cancelled() {
    let site = Site::new();
    let (first, second, asked) = (site.open(), site.open(), Cell::new(0));
    let cancelled = || asked.replace(asked.get() + 1) > 50;
    let verify = || {
        let outcome = second.commit(create("x.txt"), &Hooks { cancelled: &cancelled, ..Hooks::default() });
        refused(outcome, "CANCELLED", "cancelled");
        Ok(())
    };
    first.commit(mixed(), &Hooks { verify: &verify, ..Hooks::default() }).unwrap();
    assert_eq!((site.read("a.txt"), site.file("x.txt").exists()), ("new a".into(), false));
}

#[test]
fn a_killed_process_leaves_the_mod_whole_and_the_lock_free() {
    let site = Site::new();
    (0..FILES).for_each(|index| site.write(&format!("many/{index:03}"), "0"));
    for round in 0..8 {
        let watched = format!("many/{:03}", round * FILES / 8);
        let before = site.read(&watched);
        let mut child = Command::new(env::current_exe().unwrap())
            .args(["--ignored", "--exact", "tests::rivals::write_until_killed"])
            .env(HOME_VARIABLE, site.home.path())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while site.read(&watched) == before {
            assert_eq!(child.try_wait().unwrap(), None);
            thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();

        let Listing { manifests, troubles } = site.open().list().unwrap();
        let applied =
            manifests.iter().filter(|manifest| manifest.state == State::Applied).count().to_string();
        let files = tree(&site.file("many"));
        assert_eq!((files.len(), troubles), (FILES, vec![]));
        assert!(files.values().all(|(_, bytes)| bytes.as_deref() == Some(applied.as_bytes())));
    }
}

#[test]
#[ignore = "the process that the test above kills"]
fn write_until_killed() {
    let Some(home) = env::var_os(HOME_VARIABLE).map(PathBuf::from) else { return };
    let journal = open_in(&home, Limits::default()).unwrap();
    let start: usize = fs::read_to_string(home.join("mod/many/000")).unwrap().parse().unwrap();
    for count in start..start + 100 {
        let (before, after) = (count.to_string(), (count + 1).to_string());
        let changes =
            (0..FILES).map(|index| change(&format!("many/{index:03}"), Some(&before), Some(&after)));
        commit(&journal, plan_of(changes)).unwrap();
    }
}
