use std::io::Cursor;

use image::{ImageFormat, RgbImage};
use sandtable_scene::{Point, Scene, Shape};
use sandtable_workbench::wire::{Policy, SceneOptions};
use serde_json::{Value, json};

use crate::table::*;

fn scene(table: &Table, arguments: Value) -> Scene {
    table.ok("hoi4_focus_render", arguments);
    table.drawn.lock().unwrap().take().unwrap().0
}

/// The width and the first pixel of each sprite.
fn sprites(scene: &Scene) -> Vec<(f32, [u8; 4])> {
    let sprite = |shape: &Shape| match shape {
        Shape::Sprite(sprite) => Some((sprite.target.width, sprite.bitmap.rgba()[..4].try_into().unwrap())),
        _ => None,
    };
    scene.items.iter().filter_map(|item| sprite(&item.shape)).collect()
}

fn red(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(94, 86, image::Rgb([254, 0, 0])).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// `format` is the pixel format's flags, code, bit count and four masks.
fn dds(width: u32, format: [u32; 7], pixels: Vec<u8>) -> Vec<u8> {
    let header = [&[124, 0x1007, 86, width][..], &[0; 14], &[32], &format, &[0x1000, 0, 0, 0, 0]].concat();
    [b"DDS ".to_vec(), header.iter().flat_map(|word| word.to_le_bytes()).collect(), pixels].concat()
}

fn table_with_icon(definition: &str, path: &str, texture: Vec<u8>) -> Table {
    let gfx = format!("spriteTypes = {{ frameAnimatedSpriteType = {{ name = \"GFX_a\" {definition} }} }}");
    let tree = "focus_tree = { id = oak focus = { id = a icon = GFX_a } }";
    Table::new(Policy::Review, &[(TREE, tree.into()), ("interface/a.gfx", gfx.into_bytes()), (path, texture)])
}

fn faults(table: &Table) -> Vec<String> {
    let findings = table.workbench.findings(WORKSPACE.into(), None, "focus:oak".into()).unwrap();
    findings
        .iter()
        .filter(|finding| finding.code.contains("ICON"))
        .map(|finding| format!("{} {}", finding.code, finding.message))
        .collect()
}

#[test]
fn textures_are_known_by_their_bytes() {
    let bgra = dds(94, [0x41, 0, 32, 0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000], [0, 0, 254, 255].repeat(94 * 86));
    let dxt1 = dds(
        94,
        [0x4, u32::from_le_bytes(*b"DXT1"), 0, 0, 0, 0, 0],
        [0, 0xF8, 0, 0, 0, 0, 0, 0].repeat(24 * 22),
    );
    for texture in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga, ImageFormat::Bmp]
        .map(red)
        .into_iter()
        .chain([bgra, dxt1])
    {
        let table = table_with_icon("texturefile = \"gfx/a.dds\" noOfFrames = 0", "gfx/a.dds", texture);
        let [(width, [red, green, _, alpha])] = sprites(&scene(&table, json!({})))[..] else {
            panic!("{:?}", faults(&table))
        };
        assert!(width == 94.0 && red > 250 && green < 4 && alpha == 255);
    }
}

#[test]
fn a_loosely_named_texture_is_found_with_a_warning() {
    let table = table_with_icon(
        "textureFile = \"gfx//ui\\Elm.dds\" noOfFrames = 2",
        "gfx/ui/elm.tga",
        red(ImageFormat::Tga),
    );
    assert_eq!(sprites(&scene(&table, json!({}))), [(47.0, [254, 0, 0, 255])]);
    assert!(matches!(&faults(&table)[..], [only] if only.starts_with("FOCUS_ICON_TEXTURE_CASE")));
}

#[test]
fn a_texture_that_cannot_be_shown_gets_a_stand_in_and_one_finding() {
    let format = [0x4, u32::from_le_bytes(*b"DXT5"), 0, 0, 0, 0, 0];
    for (texture, cause) in [
        (dds(16_385, format, Vec::new()), "at most 16384"),
        (dds(9000, format, vec![0; 64]), "cut short"),
        (Vec::new(), ""),
    ] {
        let table = table_with_icon("texturefile = gfx/a.dds", "gfx/a.dds", texture);
        assert_eq!(sprites(&scene(&table, json!({}))), []);
        assert!(
            matches!(&faults(&table)[..], [only] if only.contains("mod:gfx/a.dds cannot be shown") && only.contains(cause)),
            "{:?}",
            faults(&table)
        );
    }
}

#[test]
fn the_first_icon_that_holds_is_shown() {
    for (icons, expected) in [
        (
            "icon = { trigger = { tag = GER } value = GFX_a } icon = { trigger = { tag = ITA } value = GFX_b }",
            "GFX_b",
        ),
        ("icon = { GFX_a = { tag = ITA } GFX_b = yes }", "GFX_a"),
        ("icon = { GFX_a = { has_war = yes } GFX_b = yes }", "GFX_b"),
    ] {
        let tree = format!(
            "focus_tree = {{ id = oak country = {{ modifier = {{ add = 10 tag = ITA }} }} focus = {{ id = a {icons} }} }}"
        );
        let data = Table::new(Policy::Review, &[(TREE, tree)])
            .ok("hoi4_focus_inspect", json!({ "focusIds": ["a"] }));
        assert_eq!(data["focuses"][0]["icon"], expected);
    }
}

#[test]
fn alternatives_are_dashed_and_rivals_are_marked() {
    let scene = scene(&Table::oak(Policy::Review), json!({}));
    let lone_strokes = scene.items.iter().filter_map(|item| match &item.shape {
        Shape::Path(drawing) if drawing.figures().len() == 1 => {
            Some((drawing.figures()[0].stroke?.dash.is_some(), drawing.bounds().centre()))
        }
        _ => None,
    });
    let (dashed, centres): (Vec<bool>, Vec<Point>) = lone_strokes.unzip();
    assert_eq!(dashed, [true, true, false, false, false]);
    assert_eq!(centres[4], Point::new(50.0 + 4.0 * 96.0 + 87.0, 50.0 + 130.0 + 71.0));
}

#[test]
fn a_hidden_branch_yields_its_cells_until_it_is_asked_for() {
    let tree = "focus_tree = { id = oak focus = { id = old allow_branch = { NOT = { has_dlc = x } } }
        focus = { id = child y = 1 prerequisite = { focus = old } } focus = { id = new allow_branch = { has_dlc = x } } }";
    let table = Table::new(Policy::Review, &[(TREE, tree)]);
    let covered = |options: SceneOptions| {
        let info = table.workbench.scene(WORKSPACE.into(), None, "focus:oak".into(), options, None).unwrap();
        assert_eq!(info.variants.iter().map(|variant| &*variant.id).collect::<Vec<_>>(), ["start", "old"]);
        info.things.into_iter().filter(|thing| thing.covered).map(|thing| thing.id).collect::<Vec<_>>()
    };
    assert_eq!(covered(SceneOptions::default()), ["old", "child"]);
    assert_eq!(covered(SceneOptions { variant: Some("old".into()), ..SceneOptions::default() }), ["new"]);
    assert_eq!(covered(SceneOptions { reveal: vec!["child".into()], ..SceneOptions::default() }), ["new"]);
}

#[test]
fn a_mods_own_focus_view_sets_the_grid_and_the_icons_place() {
    let gui = "guiTypes = { positionType = { name = \"focus_spacing\" position = { x = 60 y = 200 } }
        containerWindowType = { name = national_focus_item size = { width = 100 height = 100 }
            buttonType = { name = symbol position = { x = 0 y = -10 } orientation = center centerposition = yes } } }";
    let files: [(&str, Vec<u8>); 4] = [
        (TREE, "focus_tree = { id = oak focus = { id = a icon = GFX_a x = 2 y = 1 } }".into()),
        ("interface/nationalfocusview.gui", gui.into()),
        (
            "interface/a.gfx",
            "spriteTypes = { spriteType = { name = GFX_a texturefile = \"gfx/a.png\" } }".into(),
        ),
        ("gfx/a.png", red(ImageFormat::Png)),
    ];
    let scene = scene(&Table::new(Policy::Review, &files), json!({}));
    let icon = scene.items.iter().find(|item| matches!(item.shape, Shape::Sprite(_))).unwrap();
    assert_eq!(icon.shape.bounds().centre(), Point::new(50.0 + 120.0 + 50.0, 50.0 + 200.0 + 40.0));
    assert_eq!(scene.grid, Some(Point::new(60.0, 200.0)));
}

#[test]
fn an_inlay_lies_where_its_tree_puts_it() {
    let tree = "focus_tree = { id = oak focus = { id = a } inlay_window = { id = Crest position = { x = 1 y = 2 }
        override_position = { x = 3 y = 4 trigger = { always = no } } override_position = { x = 700 y = 90 trigger = { always = yes } } } }";
    let gui = "guiTypes = { containerWindowType = { name = w iconType = { name = i position = { x = 5 y = 0 } spriteType = GFX_a } } }";
    let files: [(&str, Vec<u8>); 5] = [
        (TREE, tree.into()),
        ("common/focus_inlay_windows/a.txt", "crest = { window_name = w }".into()),
        ("interface/a.gui", gui.into()),
        (
            "interface/a.gfx",
            "spriteTypes = { spriteType = { name = GFX_a texturefile = \"gfx/a.png\" } }".into(),
        ),
        ("gfx/a.png", red(ImageFormat::Png)),
    ];
    let scene = scene(&Table::new(Policy::Review, &files), json!({}));
    let inlay = scene.items.iter().find(|item| matches!(item.shape, Shape::Group(_))).unwrap();
    assert_eq!(inlay.shape.bounds(), sandtable_scene::Rect::new(705.0, 90.0, 94.0, 86.0));
}

#[test]
fn a_tree_opens_at_a_root_that_leads_to_something_shown() {
    let home_with = |gate: &str| {
        let first = format!("b y = 1 prerequisite = {{ focus = a }} {gate}");
        let tree = oak_of(&["a", &first, "c x = 40", "d x = 40 y = 1 prerequisite = { focus = c }"]);
        scene(&Table::new(Policy::Review, &[(TREE, tree)]), json!({})).home.unwrap().x
    };
    assert_eq!(home_with("allow_branch = { always = no }") - home_with(""), 40.0 * 96.0);
}
