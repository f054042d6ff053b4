//! Fits text to its box. This is done in scene pixels, so lines break alike at every zoom.

use cosmic_text::{Buffer, CacheKey, Metrics, Wrap};
use sandtable_scene::{Align, Text};

use super::fonts::Fonts;

pub const LINE_SPACING: f32 = 1.1;
/// Half the height of Roboto's capitals, in ems: they are what looks centred.
pub const HALF_CAP_HEIGHT: f32 = 0.355;
const SHRINK_STEPS: u8 = 6;
/// No character that takes room is narrower than this many ems.
const NARROWEST: f32 = 0.15;
/// Longer text ends in an ellipsis, however large its box.
const MAX_CHARS: usize = 20_000;

/// Measured in scene pixels from the corner of the box.
pub struct Glyph {
    /// Which glyph of which font. Its size and subpixel place are set for each zoom.
    pub key: CacheKey,
    pub size: f32,
    pub x: f32,
    pub baseline: f32,
}

/// The em sizes to try, from `size` down to `min_size`. There are none if the text cannot be drawn.
pub fn sizes(text: &Text) -> impl Iterator<Item = f32> + use<> {
    let usable = |length: f32| (0.01..1e7).contains(&length);
    let drawable = usable(text.size) && text.rect.width > 0.0 && text.rect.height > 0.0;
    let largest = text.size;
    let smallest = text.min_size.min(largest).max(largest / 100.0);
    let steps = if smallest < largest { SHRINK_STEPS } else { 0 };
    let size = move |step| largest + (smallest - largest) * f32::from(step) / f32::from(SHRINK_STEPS);
    (0..=steps).filter(move |_| drawable).map(size)
}

/// How many lines the box holds. One that is too low for any still gets one.
pub fn max_lines(text: &Text, size: f32) -> usize {
    ((text.rect.height / (size * LINE_SPACING) + 0.01) as usize).max(1)
}

/// The middle of line `index` of `count`, from the top of the box.
pub fn line_middle(text: &Text, size: f32, index: usize, count: usize) -> f32 {
    text.rect.height / 2.0 + (index as f32 + 0.5 - count as f32 / 2.0) * size * LINE_SPACING
}

pub fn lay_out(text: &Text, fonts: &mut Fonts) -> Vec<Glyph> {
    let Some(smallest) = sizes(text).last() else { return vec![] };
    let room = max_lines(text, smallest) as f32 * (text.rect.width / (smallest * NARROWEST) + 1.0);
    let mut chars = text.text.trim().chars().filter(|&c| c != '\r').map(plain);
    let content: String = chars.by_ref().take((room as usize).min(MAX_CHARS)).collect();
    let complete = chars.next().is_none();

    let mut fitting = Fitting { text, fonts, buffer: Buffer::new_empty(Metrics::new(1.0, 1.0)) };
    fitting.buffer.set_size(Some(text.rect.width), None);
    fitting.set(&content);
    // Shrinking is better than breaking a word, and that is better than losing one.
    let roomy = |size: &f32| size * LINE_SPACING <= text.rect.height * 1.01;
    let fits = complete
        && (sizes(text).filter(roomy).any(|size| fitting.fits(size, Wrap::Word))
            || fitting.fits(smallest, Wrap::WordOrGlyph));
    if !fits {
        fitting.shorten(&content, smallest);
    }
    fitting.glyphs()
}

/// Fonts have no glyphs for control characters, and cosmic-text breaks lines only at `\n`.
fn plain(c: char) -> char {
    match c {
        '\n' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        _ if c.is_control() => ' ',
        _ => c,
    }
}

struct Fitting<'a> {
    text: &'a Text,
    fonts: &'a mut Fonts,
    buffer: Buffer,
}

impl Fitting<'_> {
    fn set(&mut self, content: &str) {
        let align = match self.text.align {
            Align::Left => cosmic_text::Align::Left,
            Align::Centre => cosmic_text::Align::Center,
            Align::Right => cosmic_text::Align::Right,
        };
        self.fonts.set_text(&mut self.buffer, content, self.text.weight, align);
    }

    fn fits(&mut self, size: f32, wrap: Wrap) -> bool {
        self.buffer.set_metrics(Metrics::relative(size, LINE_SPACING));
        self.buffer.set_wrap(wrap);
        self.buffer.shape_until_scroll(&mut self.fonts.system, false);
        let max_lines = max_lines(self.text, size);
        let mut lines = self.buffer.layout_runs().enumerate();
        lines.all(|(index, line)| index < max_lines && line.line_w <= self.text.rect.width + 0.01)
    }

    /// Leaves the buffer with the longest start of `content` that fits with an ellipsis.
    fn shorten(&mut self, content: &str, size: f32) {
        let mut fits_up_to = |end: usize| {
            self.set(&format!("{}…", content[..end].trim_end()));
            self.fits(size, Wrap::WordOrGlyph)
        };
        let ends: Vec<usize> = content.char_indices().map(|(start, c)| start + c.len_utf8()).collect();
        let kept = ends.partition_point(|&end| fits_up_to(end));
        fits_up_to(ends[..kept].last().copied().unwrap_or(0));
    }

    fn glyphs(&self) -> Vec<Glyph> {
        let size = self.buffer.metrics().font_size;
        let count = self.buffer.layout_runs().count();
        let mut glyphs = vec![];
        for (index, line) in self.buffer.layout_runs().enumerate() {
            let baseline = line_middle(self.text, size, index, count) + HALF_CAP_HEIGHT * size;
            glyphs.extend(line.glyphs.iter().map(|glyph| {
                Glyph {
                    key: CacheKey::new(
                        glyph.font_id,
                        glyph.glyph_id,
                        size,
                        (0.0, 0.0),
                        glyph.font_weight,
                        glyph.cache_key_flags,
                    )
                    .0,
                    size,
                    x: glyph.x + glyph.x_offset * size,
                    baseline: baseline + glyph.y - glyph.y_offset * size,
                }
            }));
        }
        glyphs.shrink_to_fit();
        glyphs
    }
}
