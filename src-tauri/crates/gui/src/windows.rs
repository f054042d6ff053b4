//! Which windows a mod has, and which of them a change concerns.

use foldhash::HashSet;
use sandtable_workbench::wire::ViewSummary;
use sandtable_workbench::{Category, Finding, Severity};
use sandtable_workspace::{Snapshot, has_extension, is_within};

use crate::kit::{Def, INLAYS, Kit, SCRIPTS, Shelf, key_of};
use crate::plan::{Kind, Plan, SPRITE_KEYS, drivers};

pub struct Listed<'k> {
    pub name: String,
    pub root: Def<'k>,
    pub script: Option<&'k str>,
}

/// Those that the mod scripts or defines. The entries of lists are seen in their lists.
pub fn list<'k>(kit: &'k Kit) -> Vec<Listed<'k>> {
    let (mut listed, mut taken) = (Vec::new(), HashSet::default());
    for (id, def, _) in drivers(kit) {
        let name = def.text(&["window_name"]).unwrap_or_default();
        let root =
            if def.source.file.is_own() { kit.root(&name) } else { kit.shelf(Shelf::OwnRoots).get(&name) };
        listed.extend(root.filter(|_| taken.insert(name.to_lowercase())).map(|root| Listed {
            name: root.text(&["name"]).unwrap_or(name),
            root,
            script: Some(id),
        }));
        let entries = def.block.descendants().filter(|&entry| key_of(entry).ends_with("entry_container"));
        taken.extend(entries.filter_map(|entry| Some(entry.scalar()?.text().to_lowercase())));
    }
    let others = kit.shelf(Shelf::OwnRoots).iter().filter(|(name, root)| {
        Kind::of(&key_of(root.entry)) == Some(Kind::Container) && !taken.contains(&name.to_lowercase())
    });
    listed.extend(others.map(|(name, root)| Listed { name: name.into(), root, script: None }));
    // The game does not have these. They stay in the list, so that opening one says where the `}` is missing.
    let swallowed = kit.shelf(Shelf::OwnRoots).swallowed().filter(|(name, root)| {
        Kind::of(&key_of(root.entry)) == Some(Kind::Container)
            && kit.root(name).is_none()
            && taken.insert(name.to_lowercase())
    });
    listed.extend(swallowed.map(|(name, root)| Listed { name, root, script: None }));
    listed.sort_by_cached_key(|own| (own.script.is_none(), own.name.to_lowercase()));
    listed
}

impl Listed<'_> {
    pub fn summary(&self) -> ViewSummary {
        let elements = self
            .root
            .block
            .descendants()
            .filter(|&entry| entry.block().is_some() && Kind::of(&key_of(entry)).is_some());
        ViewSummary {
            id: crate::view_of(&self.name),
            group: if self.script.is_some() { "Scripted GUIs" } else { "Other windows" }.into(),
            title: self.name.clone(),
            path: self.root.source.file.rooted(),
            count: elements.count() as u32 + 1,
            inherited: !self.root.source.file.is_own(),
        }
    }
}

pub fn is_window_file(path: &str) -> bool {
    (is_within(path, "interface") && has_extension(path, &["gui"]))
        || is_within(path, SCRIPTS)
        || is_within(path, INLAYS)
}

/// Of the scripted windows that are written in these files, or take a sprite from one.
pub fn findings_for(snapshot: &Snapshot, paths: &[&str]) -> Vec<Finding> {
    let has_sprites = paths.iter().any(|path| has_extension(path, &["gfx"]));
    if !has_sprites && !paths.iter().any(|path| is_window_file(path)) {
        return Vec::new();
    }
    let kit = Kit::new(snapshot);
    let is_changed = |def: Def| paths.contains(&&*def.source.file.path);
    let mut findings = Vec::new();
    for (id, def, _) in drivers(&kit).filter(|(_, def, _)| def.source.file.is_own()) {
        let name = def.text(&["window_name"]).unwrap_or_default();
        let plan = match Plan::of(&kit, &name) {
            Ok(plan) => plan,
            Err(failure) => {
                let severity = if snapshot.has_game() { Severity::Error } else { Severity::Warning };
                let location = def.location(&["window_name"], None);
                findings.push(Finding {
                    code: failure.code,
                    severity,
                    category: Category::Reference,
                    message: failure.message,
                    location,
                    subject: vec![id.into()],
                    fix: None,
                });
                continue;
            }
        };
        let sprites = sandtable_hoi4::Sprites::of(snapshot);
        let may_be_changed =
            |name: String| sprites.find(&name).is_none_or(|(source, _)| paths.contains(&&*source.file.path));
        let is_concerned = plan.scripts.iter().any(|driver| is_changed(driver.def))
            || plan.elements.iter().any(|element| {
                is_changed(element.def)
                    || (has_sprites && element.def.text(SPRITE_KEYS).is_some_and(may_be_changed))
            });
        if is_concerned {
            // Files report their own syntax.
            findings.extend(
                crate::findings(&kit, &name)
                    .iter()
                    .flat_map(|own| own.iter())
                    .filter(|own| own.category != Category::Syntax)
                    .cloned(),
            );
        }
    }
    findings
}
