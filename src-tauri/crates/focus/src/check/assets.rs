//! Icons and texts.

use foldhash::HashSet;
use sandtable_hoi4::Sprites;
use sandtable_hoi4::texts::Texts;
use sandtable_workbench::Category::{Reference, Rendering};
use sandtable_workbench::Severity::{Error, Warning};

use super::{Report, Rule};
use crate::forest::NodeId;
use crate::model::{PLACEHOLDER_ICON, icons, shown_icon};

const NO_ICON: Rule = Rule("FOCUS_ICON_MISSING", Warning, Rendering);
const NO_SPRITE: Rule = Rule("FOCUS_ICON_REFERENCE_MISSING", Error, Reference);
const NO_TEXTURE: Rule = Rule("FOCUS_ICON_TEXTURE_MISSING", Error, Reference);
const WRONG_CASE: Rule = Rule("FOCUS_ICON_TEXTURE_CASE", Warning, Reference);
const UNREADABLE: Rule = Rule("FOCUS_ICON_TEXTURE_UNREADABLE", Warning, Rendering);
const NO_TEXT: Rule = Rule("FOCUS_LOCALISATION_REFERENCE_MISSING", Warning, Reference);

impl Report<'_> {
    pub(super) fn assets(&mut self, nodes: impl Iterator<Item = NodeId>) {
        let (snapshot, forest) = (self.snapshot, self.forest);
        let (sprites, texts) = (Sprites::of(snapshot), Texts::of(snapshot));
        for node in nodes {
            let (focus, icons) = (forest.focus(node), icons(forest.block(node)));
            let id = &focus.id;
            if icons.is_empty() {
                self.about(NO_ICON, node, focus.id_span, &[], format!("{id} has no icon. Give it one."));
            }
            for (icon, _) in icons.into_iter().filter(|(icon, _)| !icon.is(PLACEHOLDER_ICON)) {
                let name = &*icon.text();
                let (rule, message) = match sprites
                    .find(name)
                    .map(|(_, sprite)| (sprite, sprite.texture_file(snapshot)))
                {
                    None => {
                        let (rule, remedy) = self
                            .unless_the_game_has_it(NO_SPRITE, "Define it in a .gfx file, or name another.");
                        (rule, format!("{id} has the icon {name}, which is not defined. {remedy}"))
                    }
                    Some((sprite, None)) => {
                        let (rule, remedy) =
                            self.unless_the_game_has_it(NO_TEXTURE, "Add the file, or correct the path.");
                        (
                            rule,
                            format!(
                                "The texture of {name}, {}, was not found. {remedy}",
                                sprite.texture.as_deref().unwrap_or("which has no path")
                            ),
                        )
                    }
                    Some((sprite, Some(file))) if !sprite.spells(&file) => (
                        WRONG_CASE,
                        format!(
                            "{name} names its texture in another letter case than {}, so it is missing on Linux. Make them agree.",
                            file.path
                        ),
                    ),
                    Some(_) => continue,
                };
                self.about(rule, node, icon.span(), &[name], message);
            }
            let missing = [("title", focus.text_key.to_string()), ("description", focus.description_key())]
                .into_iter()
                .find(|(_, key)| texts.find(key).is_none());
            if let Some((part, key)) = missing {
                let (rule, remedy) =
                    self.unless_the_game_has_it(NO_TEXT, "Add that key to the localisation.");
                self.about(
                    rule,
                    node,
                    focus.id_span,
                    &[part],
                    format!("{id} has no {} {part} (`{key}`). {remedy}", texts.language()),
                );
            }
        }
    }

    /// The faults of the mod's own files that give these focuses their texts and icons.
    pub(super) fn asset_syntax(&mut self, nodes: &[NodeId]) {
        let (forest, sprites, texts) = (self.forest, Sprites::of(self.snapshot), Texts::of(self.snapshot));
        let mut seen = HashSet::default();
        for &node in nodes {
            let icons = icons(forest.block(node));
            let of_icons = icons.iter().filter_map(|(icon, _)| Some(sprites.find(&icon.text())?.0));
            let of_title = texts.find(&forest.focus(node).text_key).map(|(source, _)| source);
            for source in of_icons.chain(of_title) {
                if source.file.is_own() && seen.insert(&source.file.path) {
                    self.findings.extend(source.syntax_findings());
                }
            }
        }
    }

    /// One finding for each sprite whose texture cannot be shown.
    pub(super) fn textures(&mut self, nodes: &[NodeId]) {
        let (snapshot, forest, sprites) = (self.snapshot, self.forest, Sprites::of(self.snapshot));
        let mut seen = HashSet::default();
        for &node in nodes {
            let Some(name) =
                shown_icon(forest.block(node), &Default::default()).filter(|name| seen.insert(name.clone()))
            else {
                continue;
            };
            let Some((source, sprite)) = sprites.find(&name) else { continue };
            if let Some((file, cause)) = sprite
                .texture_file(snapshot)
                .and_then(|file| Some((file.rooted(), sprite.first_frame(snapshot, &file).err()?)))
            {
                let message = format!(
                    "{file} cannot be shown: {}. Save it again as DDS, TGA or PNG.",
                    cause.trim_end_matches('.')
                );
                self.push(
                    UNREADABLE,
                    source.location(sprite.span, Some(&forest.focus(node).id)),
                    vec![name],
                    message,
                );
            }
        }
    }
}
