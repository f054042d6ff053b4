use sandtable_scene::Rect;

/// Whole pixels, from `left` and `top` up to but not including `right` and `bottom`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct PixelRect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

/// The nearest pixel edge. Distances are capped far beyond any viewport, so that sums cannot overflow.
pub fn snap(pixels: f64) -> i64 {
    const FAR: f64 = (1u64 << 48) as f64;
    (pixels + 0.5).floor().clamp(-FAR, FAR) as i64
}

impl PixelRect {
    pub fn new(left: i64, top: i64, width: i64, height: i64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// Moves each edge of the scaled `rect` to the nearest pixel edge.
    pub fn nearest(rect: Rect, scale: f64) -> Self {
        let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(f64::from);
        let [left, top, right, bottom] = [x, y, x + width, y + height].map(|edge| snap(edge * scale));
        Self { left, top, right, bottom }
    }

    pub fn width(self) -> i64 {
        self.right - self.left
    }

    pub fn height(self) -> i64 {
        self.bottom - self.top
    }

    pub fn is_empty(self) -> bool {
        self.width() <= 0 || self.height() <= 0
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (!shared.is_empty()).then_some(shared)
    }

    pub fn inflate(self, by: i64) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    pub fn translate(self, x: i64, y: i64) -> Self {
        Self::new(self.left + x, self.top + y, self.width(), self.height())
    }

    /// Cuts this into squares of `side`, counted from its corner, and gives those that touch `wanted`.
    pub fn squares(self, side: i64, wanted: Self) -> impl Iterator<Item = Self> {
        self.intersection(wanted).into_iter().flat_map(move |shared| {
            let starts = move |origin: i64, from: i64, to: i64| {
                (from - (from - origin) % side..to).step_by(side as usize)
            };
            starts(self.top, shared.top, shared.bottom).flat_map(move |top| {
                starts(self.left, shared.left, shared.right)
                    .filter_map(move |left| Self::new(left, top, side, side).intersection(self))
            })
        })
    }

    /// Where the part of row `y` that `part` covers lies among this rectangle's pixels, taken row by row.
    pub fn row(self, part: Self, y: i64) -> std::ops::Range<usize> {
        let start = ((y - self.top) * self.width() + part.left - self.left) as usize;
        start..start + part.width() as usize
    }
}
