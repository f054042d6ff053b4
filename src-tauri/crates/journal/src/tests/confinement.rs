use super::*;

#[test]
fn names_that_are_not_plain_files_of_the_mod_are_refused() {
    let site = Site::new();
    let (journal, old) = (site.open(), site.tree());
    for (code, paths) in [
        ("PATH_TRAVERSAL", &["../x", "a/../../x", "a\\..\\x"][..]),
        ("PATH_ABSOLUTE_REJECTED", &["/x", "C:x", "\\\\host\\x"]),
        ("PATH_ALTERNATE_STREAM", &["a.txt:hidden"]),
        ("PATH_WINDOWS_DEVICE", &["NUL", "a/com1.txt", "lpt².x"]),
        ("PATH_GENERATED_STORAGE_RESERVED", &[".GIT/config", ".hoi4-agent/x", ".sandtable-1.tmp"]),
        ("PATH_INVALID", &["", "a//b", "./a", "a.", "a /b", "a\0", "a\\b", "gone", "a.txt/below"]),
    ] {
        for path in paths {
            refused(journal.check_target(path), code, &format!("{path:?}"));
            refused(commit(&journal, create(path)), code, &format!("{path:?}"));
        }
    }
    assert_eq!(site.tree(), old);
}

#[test]
fn paths_that_collide_on_any_system_are_refused() {
    let site = Site::new();
    for pair in [["x", "x"], ["x.txt", "X.TXT"], ["x", "x/y"], ["X", "x/y/z"], ["X/a", "x/b"]] {
        let plan = plan_of(pair.map(|path| change(path, None, Some("new"))));
        refused(commit(&site.open(), plan), "PATH_DUPLICATE", pair[0]);
    }
}

#[test]
fn storage_and_key_overlap_nothing() {
    let site = Site::new();
    for (storage, keys) in [("mod/s", "k"), ("s", "mod/k"), ("s", "s/k"), ("", "k"), ("x/../mod/s", "k")] {
        let opened = Journal::open(&site.at("mod"), &site.at(storage), &site.at(keys), site.limits);
        refused(opened.map(drop), "PATH_STORAGE_OVERLAP", "separate folders");
    }
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::*;

    const OUTSIDE: &str = "TRANSACTION_PATH_OUTSIDE_MOD";

    #[test]
    fn one_that_leads_out_is_refused() {
        let site = Site::new();
        fs::create_dir(site.at("mod-game")).unwrap();
        fs::write(site.at("mod-game/x"), "game").unwrap();
        site.write(".git/config", "git");
        for (link, to) in
            [("out", "../mod-game"), ("file", "../mod-game/x"), ("dangling", "../y"), ("git", ".git")]
        {
            symlink(to, site.file(link)).unwrap();
        }
        let (journal, game) = (site.open(), tree(&site.at("mod-game")));
        for path in ["out/x", "out/new/y", "file", "dangling", "dangling/y"] {
            refused(journal.check_target(path), OUTSIDE, path);
            refused(commit(&journal, create(path)), OUTSIDE, path);
        }
        refused(journal.check_target("git/hooks/x"), "PATH_GENERATED_STORAGE_RESERVED", ".git");
        assert_eq!(tree(&site.at("mod-game")), game);
    }

    #[test]
    fn one_made_after_planning_or_a_crash_is_not_followed() {
        let site = Site::new();
        let planned = site.open().plan(create("gone/c.txt")).unwrap();
        let id = site.crash();
        fs::rename(site.file("gone"), site.at("elsewhere")).unwrap();
        symlink("../elsewhere", site.file("gone")).unwrap();
        let journal = site.open();
        assert_eq!(journal.manifest(&id).unwrap().conflicts, ["gone/b.txt"]);
        refused(apply(&journal, &planned), OUTSIDE, "gone/c.txt");
        assert_eq!(tree(&site.at("elsewhere")), Tree::new());
    }

    #[test]
    fn one_inside_the_mod_is_written_through_and_stays() {
        let site = Site::new();
        symlink("z.txt", site.file("alias")).unwrap();
        let (journal, old) = (site.open(), site.tree());
        let edit = |path| change(path, Some("old z"), Some("new z"));
        refused(commit(&journal, plan_of([edit("alias"), edit("z.txt")])), "PATH_DUPLICATE", "alias");
        refused(
            commit(&journal, plan_of([change("alias", Some("old z"), None)])),
            "PATH_INVALID",
            "is a link",
        );
        let id = commit(&journal, plan_of([edit("alias")])).unwrap().id;
        assert!(site.file("alias").is_symlink() && site.read("z.txt") == "new z");
        journal.rollback(&id, None).unwrap();
        assert_eq!(site.tree(), old);
    }
}
