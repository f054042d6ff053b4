//! Text too small to read, as a soft bar for each line. It is not shaped, so a view of a whole scene
//! needs no font.

use sandtable_scene::{Align, Text};

use super::layout::{line_middle, max_lines, sizes};
use crate::cell::{Cell, byte, premultiplied};
use crate::pixel_rect::PixelRect;

/// In ems. With `DENSITY`, it makes a bar as bright as the letters that it stands for.
const HEIGHT: f32 = 0.62;
const DENSITY: f32 = 0.45;

pub fn paint(cell: &mut Cell, text: &Text, scale: f32) {
    let Some(size) = sizes(text).next() else { return };
    // From U+2E80 on, nearly every character is as wide as it is high.
    let ems: f32 = text.text.trim().chars().map(|c| if c < '\u{2e80}' { 0.5 } else { 1.0 }).sum();
    let count = ((ems * size / text.rect.width).ceil() as usize).min(max_lines(text, size));
    let width = (ems * size / count as f32).min(text.rect.width);
    let left = match text.align {
        Align::Left => 0.0,
        Align::Centre => (text.rect.width - width) / 2.0,
        Align::Right => text.rect.width - width,
    };

    let color = premultiplied(text.color);
    let overlap =
        |pixel: i64, from: f32, to: f32| (to.min(pixel as f32 + 1.0) - from.max(pixel as f32)).max(0.0);
    for index in 0..count.min(text.text.len()) {
        let top = (line_middle(text, size, index, count) - size * HEIGHT / 2.0) * scale;
        let bottom = top + size * HEIGHT * scale;
        for y in (top.floor() as i64).max(cell.rect.top)..(bottom.ceil() as i64).min(cell.rect.bottom) {
            let row = PixelRect { top: y, bottom: y + 1, ..cell.rect };
            let strength = DENSITY * overlap(y, top, bottom);
            let coverage = |x| byte(strength * overlap(x, left * scale, (left + width) * scale));
            let mask: Vec<u8> = (row.left..row.right).map(coverage).collect();
            cell.paint(row, &mask, |_, _| color);
        }
    }
}
