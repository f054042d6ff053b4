//! Scenes and viewports that no area should make.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::{collection, option};
use sandtable_render::Error;
use sandtable_scene::*;

use crate::scenes::*;
use crate::{GPU, distance, draw, pixel, seeded, view};

fn number() -> BoxedStrategy<f32> {
    let odd = vec![0.0, 1e-30, 1e-3, 3e4, -3e4, 1e9, -1e9, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN];
    prop_oneof![5 => -10.0..70f32, 1 => select(odd)].boxed()
}

fn point() -> impl Strategy<Value = Point> {
    (number(), number()).prop_map(|(x, y)| Point::new(x, y))
}

fn rect() -> impl Strategy<Value = Rect> {
    (point(), point()).prop_map(|(at, size)| Rect::new(at.x, at.y, size.x, size.y))
}

fn figure() -> impl Strategy<Value = Figure> {
    let segment = prop_oneof![
        1 => point().prop_map(Segment::Move),
        3 => point().prop_map(Segment::Line),
        1 => (point(), point()).prop_map(|(a, b)| Segment::Quadratic(a, b)),
        1 => (point(), point(), point()).prop_map(|(a, b, c)| Segment::Cubic(a, b, c)),
        1 => Just(Segment::Close),
    ];
    let colors = [GOLD, WHITE.alpha(9)];
    let paint = prop_oneof![
        2 => Just(Paint::Solid(GOLD)),
        1 => (point(), point()).prop_map(move |(from, to)| Paint::Linear { from, to, colors }),
        1 => (point(), number()).prop_map(move |(centre, radius)| Paint::Radial { centre, radius, colors }),
    ];
    let stroke =
        (number(), option::of([number(), number()])).prop_map(|(width, dash)| Stroke { width, dash });
    (collection::vec(segment, 0..6), paint, option::weighted(0.7, stroke))
        .prop_map(|(outline, paint, stroke)| Figure { outline, paint, stroke })
}

fn shape() -> impl Strategy<Value = Shape> {
    let bitmap = bitmap(40, 30, |x, y| [x as u8, y as u8, 0, 200]);
    let words = "[a-z \n\r\t\0\u{301}\u{200d}\u{202e}\u{2029}\u{1c}א国😀\u{10ffff}]{0,12}";
    prop_oneof![
        (rect(), rect()).prop_map(move |(source, target)| Shape::Sprite(Sprite {
            bitmap: bitmap.clone(),
            source,
            target
        })),
        figure().prop_map(path),
        (collection::vec(figure(), 0..3), point())
            .prop_map(|(figures, at)| Shape::Stamp { drawing: Drawing::new(figures), at }),
        (words, rect(), number(), number()).prop_map(|(words, rect, size, min_size)| Shape::Text(Text {
            size,
            min_size,
            ..label(&words, rect)
        })),
    ]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn an_odd_item_costs_only_itself(
        shape in shape(),
        opacity in number(),
        scale in select(vec![1e-30, 0.02, 0.3, 1.0, 1.0, 2.7, 8.0, 1e30]),
        x in select(vec![0, 0, 0, 0, -30, i32::MIN, i32::MAX]),
    ) {
        let mut scene = scene(SLATE, [shape]);
        scene.items[0].opacity = opacity;
        let pixels = GPU.render(&scene, &Viewport { x, ..view(scale, 64, 64) }, &Filter::All)?;
        prop_assert!(pixels.rgba.chunks(4).all(|pixel| pixel[3] == 255));
    }
}

#[test]
fn an_empty_scene_is_its_background_and_an_empty_viewport_has_no_pixels() {
    assert_eq!(draw(&scene(SLATE, []), view(1.0, 3, 2)).rgba, [SLATE.0; 6].as_flattened());
    assert_eq!(draw(&tree(1), view(1.0, 0, 9)), Pixels { width: 0, height: 9, rgba: vec![] });
}

#[test]
fn an_impossible_viewport_is_refused() {
    let refusal = |viewport| GPU.render(&tree(1), &viewport, &Filter::All).unwrap_err();
    for (width, height) in [(16_385, 1), (10_000, 10_000), (u32::MAX, u32::MAX)] {
        assert_eq!(refusal(view(1.0, width, height)), Error::TooLarge { width, height });
    }
    for scale in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(refusal(view(scale, 1, 1)), Error::BadScale(_)));
    }
}

#[test]
fn a_bitmap_larger_than_any_texture_draws_at_every_zoom() {
    let ramp = bitmap(16_384, 50, |x, _| [(x / 64) as u8, 0, 0, 255]);
    let scene = scene(WHITE, [sprite(ramp, Rect::new(0.0, 0.0, 16_384.0, 50.0))]);
    for scale in [0.02, 1.0, 8.0] {
        let pixels = draw(&scene, Viewport { x: (16_000.0 * scale) as i32, ..view(scale, 256, 256) });
        assert!(distance(&pixel(&pixels, 0, 0), &[250, 0, 0, 255]) <= 1);
    }
}
