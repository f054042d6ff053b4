//! Roboto, and the system's fonts for what it lacks.

use std::sync::Arc;

use cosmic_text::fontdb::{Database, Source};
use cosmic_text::{Attrs, Buffer, Family, Font, FontSystem, Shaping, Style};
use damascene_fonts_roboto::{ROBOTO_BOLD, ROBOTO_ITALIC, ROBOTO_MEDIUM, ROBOTO_REGULAR};
use sandtable_scene::Weight;

pub struct Fonts {
    pub system: FontSystem,
    roboto: Option<Arc<Font>>,
    /// Scanning the system's fonts is slow, so it waits for the first character that needs one.
    scanned: bool,
}

impl Fonts {
    pub fn new() -> Self {
        let mut database = Database::new();
        for font in [ROBOTO_REGULAR, ROBOTO_MEDIUM, ROBOTO_BOLD, ROBOTO_ITALIC] {
            database.load_font_source(Source::Binary(Arc::new(font)));
        }
        let regular = database.faces().next().map(|face| (face.id, face.weight));
        // A fixed locale, so that a picture does not depend on whose account draws it.
        let mut system = FontSystem::new_with_locale_and_db("en-US".into(), database);
        let roboto = regular.and_then(|(id, weight)| system.get_font(id, weight));
        Self { system, roboto, scanned: false }
    }

    pub fn set_text(&mut self, buffer: &mut Buffer, text: &str, weight: Weight, align: cosmic_text::Align) {
        let runs = self.runs(text);
        if !self.scanned && runs.iter().any(|(_, in_roboto)| !in_roboto) {
            self.system.db_mut().load_system_fonts();
            self.scanned = true;
        }
        // cosmic-text passes over a script's usual font unless it has the very weight, and few have Medium.
        let fallback = if weight == Weight::Medium { Weight::Regular } else { weight };
        let spans =
            runs.into_iter().map(|(run, in_roboto)| (run, attrs(if in_roboto { weight } else { fallback })));
        buffer.set_rich_text(spans, &attrs(weight), Shaping::Advanced, Some(align));
    }

    /// Cuts `text` into runs that Roboto has, and runs that it lacks.
    fn runs<'a>(&self, mut text: &'a str) -> Vec<(&'a str, bool)> {
        let charmap = self.roboto.as_ref().map(|font| font.as_swash().charmap());
        let in_roboto = |c: char| c.is_ascii() || charmap.is_some_and(|charmap| charmap.map(c) != 0);
        let mut runs = vec![];
        while let Some(has_first) = text.chars().next().map(in_roboto) {
            let run;
            (run, text) = text.split_at(text.find(|c| in_roboto(c) != has_first).unwrap_or(text.len()));
            runs.push((run, has_first));
        }
        runs
    }
}

fn attrs(weight: Weight) -> Attrs<'static> {
    let roboto = Attrs::new().family(Family::Name("Roboto"));
    match weight {
        Weight::Regular => roboto,
        Weight::Medium => roboto.weight(cosmic_text::Weight::MEDIUM),
        Weight::Bold => roboto.weight(cosmic_text::Weight::BOLD),
        Weight::Italic => roboto.style(Style::Italic),
    }
}

#[cfg(test)]
mod tests {
    use cosmic_text::{Align, Metrics};

    use super::*;

    #[test]
    fn the_system_is_scanned_only_for_what_roboto_lacks() {
        let mut fonts = Fonts::new();
        let mut buffer = Buffer::new_empty(Metrics::new(13.0, 13.0));
        fonts.set_text(&mut buffer, "Łódź — «Пятилетка»\nΕλλάδα…", Weight::Medium, Align::Left);
        assert_eq!((fonts.scanned, fonts.system.db().len()), (false, 4));
        fonts.set_text(&mut buffer, "Plan 国", Weight::Medium, Align::Left);
        assert!(fonts.scanned);
    }
}
