//! Text boxes, the labels of buttons, and tooltips.

use std::sync::Arc;

use sandtable_scene::{Color, Item, Point, Rect};

use super::measure::{Anchor, Length, factors};
use super::{Fidelity, Label, Layout, Node};
use crate::art::{Font, Paragraph, Setting};
use crate::plan::{Element, FONT_KEYS, TEXT_KEYS, TOOLTIP_KEYS};
use crate::play::Expanded;
use crate::scenario::State;

/// In one window. The limits on rows and on one text would allow a hundred times as much.
const MAX_TEXT_BYTES: usize = 2 << 20;

pub(super) struct Wording {
    pub paragraph: Paragraph,
    expanded: Expanded,
    font: Arc<Font>,
    color: Color,
}

impl Layout<'_> {
    pub(super) fn text_box(&mut self, node: &mut Node, anchor: &Anchor) {
        let block = self.element(node).def.block;
        let sizes = anchor.size(block);
        let [width, height] = [0, 1].map(|axis| {
            block
                .scalar(["maxWidth", "maxHeight"][axis])
                .and_then(Length::of)
                .map(|own| own.within(0.0))
                .or(sizes[axis])
                .filter(|&side| side > 0.0)
        });
        let [left, top] =
            Length::pair(block, "borderSize").map(|side| side.map_or(0.0, |side| side.within(0.0)));
        let wording = self.paragraph(node, width.map(|width| width - 2.0 * left));
        let needs = wording.as_ref().map_or(Point::default(), |own| own.paragraph.size());
        node.rect = anchor.rect(Point::new(width.unwrap_or(needs.x), height.unwrap_or(needs.y)));
        let Some(mut wording) = wording.filter(|_| node.is_shown) else { return };
        let room = Rect::new(
            node.rect.x + left,
            node.rect.y + top,
            node.rect.width - 2.0 * left,
            node.rect.height - 2.0 * top,
        );
        let lines = wording.paragraph.line_count();
        if block.is_yes("fixedsize") || block.scalar("scrollbarType").is_some() {
            wording.paragraph.cut_to(room.height);
        }
        self.write(
            node,
            wording,
            room,
            Point::new(factors(block, "format").x, factors(block, "vertical_alignment").y),
            1.0,
        );
        node.label.iter_mut().for_each(|label| (label.needs, label.lines) = (needs, lines));
    }

    pub(super) fn paragraph(&mut self, node: &Node, width: Option<f32>) -> Option<Wording> {
        let (def, kit) = (self.element(node).def, self.plan.kit);
        let (written, state) = (def.text(TEXT_KEYS).filter(|_| node.is_shown)?, self.state_of(node));
        let mut expanded = self.expanded(&written)?;
        if let Some(key) = &expanded.cycle {
            self.machine.report(
                "GUI_TEXT_CYCLE",
                def,
                format!(
                    "The text {key} leads back to itself, and was stopped there. Take that reference out."
                ),
            );
        }
        match state {
            State::LongText => expanded.text = [expanded.text.as_str(); 3].join(" "),
            State::MissingLocalisation => expanded.text = written,
            _ => {}
        }
        let font = Font::named(kit, &def.text(FONT_KEYS).unwrap_or_default(), self.machine.language);
        let color = def
            .text(&["text_color_code"])
            .and_then(|code| font.color_of(code.chars().next()?))
            .unwrap_or(font.color);
        let paragraph =
            Paragraph::new(&expanded.text, &Setting { snapshot: kit.snapshot, font: &font, width, color });
        Some(Wording { paragraph, expanded, font, color })
    }

    pub(super) fn write(&self, node: &mut Node, wording: Wording, room: Rect, align: Point, opacity: f32) {
        let Wording { paragraph, expanded: Expanded { text, unresolved, .. }, font, color } = wording;
        let (shapes, extent) = paragraph.shapes(
            &Setting { snapshot: self.plan.kit.snapshot, font: &font, width: None, color },
            room,
            align,
        );
        node.items.extend(shapes.into_iter().map(|shape| Item { opacity, ..shape.into() }));
        if let Some(lack) = &font.lack {
            let name = self.element(node).def.text(FONT_KEYS).unwrap_or_else(|| "Its font".into());
            node.note(
                Fidelity::Missing,
                "font",
                format!("{name} {lack}, so Roboto stands in, and lines may break elsewhere."),
            );
        }
        for token in &unresolved {
            node.note(Fidelity::Unresolved, "text", format!("Only the game can fill in {token}."));
        }
        for icon in &paragraph.missing_icons {
            node.note(Fidelity::Missing, "text", format!("The icon £{icon} is not defined."));
        }
        let (needs, lines, is_guessed) = (paragraph.size(), paragraph.line_count(), font.lack.is_some());
        node.label = extent.map(|extent| Label {
            text,
            extent,
            needs,
            lines,
            is_guessed,
            unresolved,
            missing_icons: paragraph.missing_icons,
        });
    }

    pub(super) fn tooltip(&mut self, element: &Element) -> Option<String> {
        let parts: Vec<String> = TOOLTIP_KEYS
            .iter()
            .filter_map(|key| element.def.text(&[key]))
            .filter_map(|written| Some(self.expanded(&written)?.text))
            .collect();
        (!parts.is_empty()).then(|| parts.join("\n\n"))
    }

    fn expanded(&mut self, written: &str) -> Option<Expanded> {
        if self.text_bytes >= MAX_TEXT_BYTES {
            let message = format!(
                "The window has over {} MiB of text, and the rest is not drawn. Shorten its lists, or let them scroll.",
                MAX_TEXT_BYTES >> 20
            );
            self.machine.report("GUI_LIST_LIMIT", self.plan.elements[0].def, message);
            return None;
        }
        let expanded = self.machine.text(written);
        self.text_bytes += expanded.text.len();
        Some(expanded)
    }
}
