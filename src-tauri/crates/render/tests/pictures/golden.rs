//! Pictures compared with those in `golden/`. `UPDATE_GOLDEN=1` writes them anew: look before committing.

use std::path::Path;

use image::RgbaImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use sandtable_scene::*;

use crate::scenes::*;
use crate::{distance, draw, view};

/// Adapters round differently, by no more than this in a channel.
const TOLERANCE: u8 = 4;

fn check(name: &str, scene: &Scene, viewport: Viewport) {
    let Pixels { width, height, rgba } = draw(scene, viewport);
    let drawn = RgbaImage::from_raw(width, height, rgba).unwrap();
    let file = format!("{name}.png");
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pictures/golden").join(&file);
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        let file = std::fs::File::create(&golden).unwrap();
        drawn
            .write_with_encoder(PngEncoder::new_with_quality(
                file,
                CompressionType::Best,
                FilterType::Adaptive,
            ))
            .unwrap();
    }

    let expected = image::open(&golden).unwrap().into_rgba8();
    assert_eq!(drawn.dimensions(), expected.dimensions());
    let wrong = drawn.chunks(4).zip(expected.chunks(4)).filter(|(a, b)| distance(a, b) > TOLERANCE).count();
    if wrong > 0 {
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
        drawn.save(&kept).unwrap();
        panic!("{wrong} pixels differ between {} and {}", kept.display(), golden.display());
    }
}

/// Each kind of outline, stroked in three ways and filled: as paths on the left, and stamps on the right.
pub fn figures() -> Scene {
    let mut figures = vec![];
    for (row, y) in [10.0, 90.0, 170.0, 250.0].into_iter().enumerate() {
        let at = |x, down| Point::new(x, y + down);
        let outlines = [
            polyline(&[
                (12.0, y + 60.0),
                (22.0, y + 4.0),
                (34.0, y + 56.0),
                (66.0, y + 30.0),
                (44.0, y + 10.0),
            ]),
            vec![
                Segment::Move(at(82.0, 60.0)),
                Segment::Cubic(at(190.0, -20.0), at(40.0, -20.0), at(142.0, 60.0)),
            ],
            star(at(186.0, 32.0), 32.0, 5),
            rounded(Rect::new(232.0, y + 6.0, 56.0, 52.0), 12.0),
        ];
        let colors = [GOLD, Color::rgb(0x3070e0)];
        figures.extend(outlines.map(|outline| match row {
            0 => line(outline, WHITE, 1.0, None),
            1 => line(outline, GOLD.alpha(150), 9.0, None),
            2 => line(outline, Color::rgb(0x70d0a0), 2.5, Some([7.0, 4.0])),
            _ => fill(outline, Paint::Linear { from: at(0.0, 0.0), to: at(0.0, 60.0), colors }),
        }));
    }
    let drawing = Drawing::new(figures);
    scene(SLATE, [Shape::Path(drawing.clone()), Shape::Stamp { drawing, at: Point::new(300.0, 0.0) }])
}

#[test]
fn strokes_and_fills() {
    check("figures", &figures(), view(1.5, 900, 480));
}

#[test]
fn a_tree_at_four_zooms() {
    let tree = tree(400);
    for (name, scale) in [("tree-far", 0.12), ("tree-half", 0.5), ("tree", 1.0)] {
        check(name, &tree, view(scale, 400, 256));
    }
    check("tree-near", &tree, Viewport { x: 350, y: 150, ..view(3.0, 400, 280) });
}

/// CJK is left out, since its fonts differ between systems.
#[test]
fn text_that_wraps_shrinks_and_is_cut() {
    let samples = [
        "Rearm",
        "Łódź — Überfall à Čačak",
        "Вторая пятилетка, Київ",
        "Reichsverteidigungsrat",
        "A title far too long for the box that it was given, at any size that a person could still read",
    ];
    let styles = [
        (Weight::Regular, Align::Left),
        (Weight::Medium, Align::Centre),
        (Weight::Bold, Align::Right),
        (Weight::Italic, Align::Centre),
    ];
    let mut shapes = vec![];
    for (row, words) in samples.into_iter().enumerate() {
        for (column, (weight, align)) in styles.into_iter().enumerate() {
            let rect = Rect::new(8.0 + column as f32 * 118.0, 8.0 + row as f32 * 38.0, 110.0, 30.0);
            shapes.push(path(fill(rounded(rect, 0.0), Paint::Solid(Color::rgb(0x3c4656)))));
            shapes.push(Shape::Text(Text { weight, align, ..label(words, rect) }));
        }
    }
    check("text", &scene(SLATE, shapes), view(1.0, 480, 198));
}
