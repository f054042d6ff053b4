use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use sandtable_workspace::{
    Alarm, Config, Content, Home, LayerSpec, Scope, Snapshot, Workspace, check_is_mod, find_mod_root,
};
use tempfile::TempDir;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(path, text)| write(&folder.path().join(path), text));
    folder
}

fn write(path: &Path, text: &str) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

fn open(folder: &TempDir) -> Workspace {
    let game = Some(folder.path().join("game")).filter(|game| game.is_dir());
    Workspace::open(&folder.path().join("mods/oak"), LayerSpec { game, ..LayerSpec::default() }).unwrap()
}

fn walked(snapshot: &Snapshot, folder: &str) -> Vec<String> {
    snapshot.walk(folder).iter().map(|file| file.rooted()).collect()
}

fn text(snapshot: &Snapshot, path: &str) -> Option<String> {
    Some(String::from_utf8(snapshot.read(&snapshot.find(path)?).ok()?.bytes().to_vec()).unwrap())
}

#[test]
fn higher_layers_win_and_names_keep_the_games_order() {
    let folder = folder(&[
        ("game/events/a.txt", ""),
        ("game/events/b.txt", ""),
        ("game/events/_z.txt", ""),
        ("game/dlc/dlc001_x/events/b.txt", ""),
        ("game/dlc/dlc001_x/soundtrack.zip", ""),
        ("mods/elm/descriptor.mod", "name = \"Elm\""),
        ("mods/elm/events/a.txt", ""),
        ("mods/oak/descriptor.mod", "\u{FEFF}dependencies = { \"Elm\" \"Ash\" }\r\n"),
        ("mods/oak/Events/A.txt", ""),
    ]);
    let workspace = open(&folder);
    let expected =
        ["mod:Events/A.txt", "game:events/_z.txt", "dependency-1:events/a.txt", "dlc001_x:events/b.txt"];
    assert_eq!(walked(&workspace.snapshot(), "events"), expected);
    assert!(matches!(&workspace.notices()[..], [only] if only.contains("\"Ash\" was not found")));
}

#[test]
fn replace_path_unlists_one_folder_and_not_those_beneath() {
    let folder = folder(&[
        ("game/events/a.txt", "old"),
        ("game/events/sub/b.txt", ""),
        ("mods/oak/descriptor.mod", "replace_path = \"Events/\""),
    ]);
    let workspace = open(&folder);
    assert_eq!(walked(&workspace.snapshot(), "events"), ["game:events/sub/b.txt"]);
    assert_eq!(text(&workspace.snapshot(), "events/a.txt").unwrap(), "old");
    write(&workspace.root().join("descriptor.mod"), "");
    assert_eq!(walked(&workspace.refresh(Scope::Metadata), "events").len(), 2);
}

#[test]
fn a_zipped_dlc_is_a_layer() {
    let folder = folder(&[
        ("game/dlc/dlc002_y/y.dlc", "archive = \"dlc/dlc002_y/y.zip\""),
        ("game/dlc/dlc003_z/z.zip", "damaged"),
        ("mods/oak/descriptor.mod", ""),
    ]);
    let mut zip =
        zip::ZipWriter::new(std::fs::File::create(folder.path().join("game/dlc/dlc002_y/y.zip")).unwrap());
    zip.start_file("GFX/ui/Elm.tga", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"art").unwrap();
    zip.finish().unwrap();
    let snapshot = open(&folder).snapshot();
    assert_eq!(text(&snapshot, "gfx//ui\\elm.tga").unwrap(), "art");
    assert_eq!(walked(&snapshot, "gfx"), ["dlc002_y:GFX/ui/Elm.tga"]);
}

#[test]
fn a_draft_leaves_its_base_as_it_was() {
    let folder = folder(&[("game/events/a.txt", "game"), ("mods/oak/events/a.txt", "mod")]);
    let disk = open(&folder).snapshot();
    let draft = disk
        .with([("events/a.txt".into(), None), ("events/new/b.txt".into(), Some(Content::new(&b"b"[..])))]);
    assert_eq!(walked(&draft, "events"), ["game:events/a.txt", "mod:events/new/b.txt"]);
    assert_eq!(text(&disk, "events/a.txt").unwrap(), "mod");
    assert_eq!(disk.differences(&draft).unwrap().len(), 2);
}

#[test]
fn the_watcher_sees_new_folders_and_an_edit_that_keeps_size_and_time() {
    let folder = folder(&[("mods/oak/events/a.txt", "one")]);
    let workspace = open(&folder);
    let (first, path) = (workspace.snapshot(), workspace.root().join("events/a.txt"));
    assert_eq!(
        (text(&first, "events/a.txt").unwrap(), text(&first, "common/ideas/b.txt")),
        ("one".into(), None)
    );
    let modified = path.metadata().unwrap().modified().unwrap();
    write(&workspace.root().join("common/ideas/b.txt"), "new");

    let started = Instant::now();
    while ["events/a.txt", "common/ideas/b.txt"].map(|path| text(&workspace.snapshot(), path))
        != [Some("two".into()), Some("new".into())]
    {
        assert!(started.elapsed() < Duration::from_secs(20));
        // Saved again each time, since the watcher starts in the background.
        write(&path, "two");
        std::fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
        std::thread::sleep(Duration::from_millis(20));
    }
    assert_eq!(text(&first, "events/a.txt").unwrap(), "one");
    assert_eq!(workspace.refresh(Scope::Bytes).id(), workspace.snapshot().id());
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_ends() {
    let folder = folder(&[("mods/oak/events/a.txt", "")]);
    std::os::unix::fs::symlink(".", folder.path().join("mods/oak/events/again")).unwrap();
    assert_eq!(walked(&open(&folder).snapshot(), "events"), ["mod:events/a.txt", "mod:events/again/a.txt"]);
}

#[test]
fn a_mod_is_found_from_within_and_never_inside_the_game() {
    let folder = folder(&[("oak/Descriptor.mod", ""), ("oak/events/a.txt", "")]);
    let root = find_mod_root(&folder.path().join("oak/events")).unwrap();
    assert!(root.ends_with("oak"));
    assert!(check_is_mod(folder.path()).unwrap_err().message.ends_with("such as oak."));
    assert_eq!(check_is_mod(&root), Ok(()));
    let spec = LayerSpec { game: Some(folder.path().into()), ..LayerSpec::default() };
    assert_eq!(Workspace::open(&root, spec).err().unwrap().code, "WORKSPACE_ROOT_OVERLAP");
}

#[test]
fn the_configuration_is_read_as_people_save_it_and_its_faults_are_named() {
    let load = |json: &str| {
        let folder = folder(&[("config.json", json)]);
        Config::load(None, &Home::under(folder.path().into())).map_err(|error| error.message)
    };
    let config = load("\u{FEFF}{\r\n \"version\": 1, \"http\": { \"port\": 9 }, \"workspaces\": [{ \"root\": \"oak\" }] }\r\n").unwrap();
    assert!(config.http.port == Some(9) && config.workspaces[0].root.is_absolute());
    for (json, cause) in [
        ("{ \"version\": 2, \"later\": 1 }", "Update Sandtable"),
        ("{\n\"gamRoot\": \"a\" }", "unknown field `gamRoot`"),
        ("{ \"gameRoot\": \"C:\\Games\" }", "line 1"),
        ("{ \"writePolicy\": \"free\" }", "Use one of review"),
        ("{ \"workspaces\": [{ \"root\": \"a\", \"id\": \"A\" }] }", "workspaces[0].id"),
    ] {
        let message = load(json).unwrap_err();
        assert!(message.contains("config.json") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_folder_without_the_games_files_is_no_game() {
    let folder = folder(&[("game/notes.txt", ""), ("mods/oak/descriptor.mod", "")]);
    let workspace = open(&folder);
    assert!(!workspace.snapshot().has_game());
    assert!(workspace.notices()[0].contains("none of the game's files"));
}

#[test]
fn a_parked_thread_wakes_for_a_save_and_for_an_alarm() {
    const FOR_GOOD: Duration = Duration::from_secs(120);
    let folder = folder(&[("mods/oak/descriptor.mod", ""), ("mods/oak/events/a.txt", "old")]);
    let workspace = open(&folder);
    assert_eq!(text(&workspace.snapshot(), "events/a.txt").unwrap(), "old");
    let write_soon = |path: &str| {
        let path = folder.path().join(path);
        std::thread::spawn(move || (std::thread::sleep(Duration::from_millis(300)), write(&path, "newer")));
    };
    let started = Instant::now();
    write_soon("mods/oak/events/a.txt");
    while text(&workspace.settled_snapshot(), "events/a.txt").unwrap() != "newer" {
        workspace.park_until_news(FOR_GOOD);
    }

    let _alarm = Alarm::on_change_in(&folder.path().join("bell")).unwrap();
    write_soon("bell/rung");
    while !folder.path().join("bell/rung").exists() {
        std::thread::park_timeout(FOR_GOOD);
    }
    assert!(started.elapsed() < FOR_GOOD, "only the time-out woke it");
}
