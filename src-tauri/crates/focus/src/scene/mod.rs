//! A tree as the game lays it out. Measures are from each focus's origin.

mod annotate;
mod branches;
mod continuous;
mod emblems;
pub mod icons;
mod inlays;
mod lines;
mod stand_ins;

pub use annotate::{RULER, annotate};
pub use continuous::{frame as continuous_box, of_palette};

use std::sync::Arc;

use rayon::prelude::*;
use sandtable_gui::{FocusView, Place, TitleFont};
use sandtable_hoi4::conditions::GameStart;
use sandtable_hoi4::texts::Texts;
use sandtable_hoi4::{SpriteFrame, Sprites};
use sandtable_scene::{Align, Color, Item, Point, Rect, Scene, Shape, Sprite, Text, Thing, Weight};
use sandtable_script::Block;
use sandtable_workbench::wire::{SceneOptions, Variant};
use sandtable_workspace::Snapshot;

use crate::forest::{Forest, Tree};
use crate::layout::{Layout, USUAL_ICON};
use crate::model::{shown_icon, written};
use crate::situation::Seen;
use branches::Presence;

const BACKGROUND: Color = Color::rgb(0x14181e);
const INK: Color = Color::rgb(0xf1ede2);
/// The middle of the title on the stand-in for a title bar.
const PLATE_MIDDLE: Point = Point::new(87.0, 71.0);
/// Our own letters shrink to fit, and two lines of them need this much.
const TITLE_HEIGHT: f32 = 30.0;
const STOCK_TITLE_BAR: &str = "GFX_focus_can_start";
const DIMMED: f32 = 0.5;
const LOCKED_OUT: f32 = 0.22;
const MARGIN: f32 = 48.0;

/// Finds the art of focuses.
struct Artist<'a> {
    snapshot: &'a Snapshot,
    forest: &'a Forest,
    sprites: Arc<Sprites>,
    texts: &'a Texts,
    start: &'a GameStart,
    view: Arc<FocusView>,
    font: Option<TitleFont>,
}

/// With `within`, focuses outside it get no art, so their textures are not read.
pub fn build(
    snapshot: &Snapshot,
    forest: &Forest,
    tree: &Tree,
    seen: &Seen,
    options: &SceneOptions,
    within: Option<Rect>,
) -> (Scene, Vec<Variant>) {
    let Seen { layout, texts, .. } = seen;
    let artist = Artist::new(snapshot, forest, texts, &seen.start);
    let titles: Vec<String> = tree.members.iter().map(|&node| forest.focus(node).title(texts)).collect();
    let (presence, variants) = branches::arrange(tree, layout, &titles, options);

    let mut items = continuous::items(&artist, tree);
    items.extend(inlays::items(&artist, tree));
    items.extend(lines::items(forest, tree, layout, &presence));
    let mut drawn: Vec<usize> =
        (0..tree.members.len()).filter(|&slot| presence[slot] != Presence::Covered).collect();
    drawn.retain(|&slot| {
        within.is_none_or(|within| within.intersects(layout.rect(slot).inflate(layout.view.step.y)))
    });
    drawn.sort_by(|&a, &b| layout.cells[a][1].total_cmp(&layout.cells[b][1]));
    let of_focus = |&slot: &usize| {
        let shapes = artist.focus(
            forest.block(tree.members[slot]),
            layout.origin_of(layout.cells[slot]),
            &titles[slot],
        );
        let opacity = if seen.is_locked_out[slot] { LOCKED_OUT } else { presence[slot].opacity() };
        let corner = layout.view.icon.corner(USUAL_ICON) + Point::new(USUAL_ICON.x - 6.0, 16.0);
        let tick = seen.is_done[slot].then(|| annotate::tick(layout.origin_of(layout.cells[slot]) + corner));
        shapes.into_iter().chain(tick).map(move |shape| Item { shape, opacity, owner: Some(slot) })
    };
    items.par_extend(drawn.par_iter().flat_map_iter(of_focus));

    let thing = |(slot, label): (usize, String)| {
        let (node, focus) = (&forest.nodes[tree.members[slot]], forest.focus(tree.members[slot]));
        let [x, y] = node.position.map(written);
        let days = focus.days().map(|days| format!(" · {days} days")).unwrap_or_default();
        Thing {
            id: tree.things[slot].to_string(),
            label,
            detail: format!(
                "x {x}, y {y}{days}{}",
                match () {
                    () if seen.is_done[slot] => " · done",
                    () if seen.is_locked_out[slot] => " · locked out",
                    () if layout.is_hidden(slot) => " · hidden at the start",
                    () => "",
                }
            ),
            rect: layout.rect(slot),
            draggable: true,
            follows: node
                .anchor
                .and_then(|anchor| tree.slot(anchor))
                .map(|anchor| tree.things[anchor].to_string()),
            covered: presence[slot] == Presence::Covered,
        }
    };
    let things: Vec<Thing> = titles.into_iter().enumerate().map(thing).collect();
    let rects = things.iter().map(|thing| thing.rect).chain(items.iter().map(|item| item.shape.bounds()));
    let bounds = Rect::around(rects).unwrap_or(layout.rect_of([0.0; 2])).inflate(MARGIN);
    let scene = Scene {
        bounds,
        background: BACKGROUND,
        items,
        things,
        home: home(forest, tree, layout),
        grid: Some(layout.view.step),
    };
    (scene, variants)
}

/// What else takes room in a tree: the box of continuous focuses, and inlays.
pub fn furniture(snapshot: &Snapshot, forest: &Forest, tree: &Tree, texts: &Texts) -> Vec<Rect> {
    let start = forest.game_start(tree);
    let inlays = inlays::items(&Artist::new(snapshot, forest, texts, &start), tree);
    let inlays = inlays.into_iter().map(|item| item.shape.bounds());
    continuous::frame(snapshot, forest, tree).map(|(frame, _)| frame).into_iter().chain(inlays).collect()
}

impl<'a> Artist<'a> {
    fn new(snapshot: &'a Snapshot, forest: &'a Forest, texts: &'a Texts, start: &'a GameStart) -> Self {
        let view = FocusView::of(snapshot);
        let font = view.title_font(snapshot, texts.language());
        Self { snapshot, forest, sprites: Sprites::of(snapshot), texts, start, view, font }
    }

    fn focus(&self, focus: Block, origin: Point, title: &str) -> Vec<Shape> {
        let style = focus.text("text_icon");
        let view = &self.view;
        let bar = self.title_bar(style.as_deref()).map(|frame| sprite(frame, origin, view.title_bar));
        let overlay = focus
            .text("overlay")
            .and_then(|name| self.frame(&name))
            .map(|frame| sprite(frame, origin, view.overlay));
        let room = view.title.translate(origin);
        let bar = bar.unwrap_or_else(|| Shape::Stamp {
            drawing: stand_ins::plate(),
            at: room.centre() + Point::new(-PLATE_MIDDLE.x, -PLATE_MIDDLE.y),
        });
        let title = match &self.font {
            Some(font) => font.shapes(self.snapshot, title, room),
            None => {
                vec![label(title, Rect::centred(room.centre(), room.width, room.height.max(TITLE_HEIGHT)))]
            }
        };
        [bar, self.icon(focus, origin, view.icon)].into_iter().chain(overlay).chain(title).collect()
    }

    fn icon(&self, focus: Block, origin: Point, place: Place) -> Shape {
        let name = shown_icon(focus, self.start).unwrap_or_default();
        match self.frame(&name) {
            Some(frame) => sprite(frame, origin, place),
            None => {
                let filters = focus
                    .blocks("search_filters")
                    .flat_map(Block::bare_values)
                    .map(|filter| filter.text().into_owned());
                let hints: Vec<String> = [name].into_iter().chain(focus.text("id")).chain(filters).collect();
                let at =
                    origin + place.corner(USUAL_ICON) + Point::new(USUAL_ICON.x / 2.0, USUAL_ICON.y / 2.0);
                Shape::Stamp { drawing: stand_ins::medallion(&hints), at }
            }
        }
    }

    /// That of the named style, or of the default one, or the game's own.
    fn title_bar(&self, style: Option<&str>) -> Option<SpriteFrame> {
        struct Bar(Option<SpriteFrame>);
        let find = || {
            let styles =
                || self.forest.files.iter().flat_map(|file| file.model.script.root().blocks("style"));
            let chosen = styles()
                .find(|block| style.is_some() && block.text("name").as_deref() == style)
                .or_else(|| styles().find(|block| block.is_yes("default")));
            Bar(chosen
                .and_then(|block| self.frame(&block.text("available")?))
                .or_else(|| self.frame(STOCK_TITLE_BAR)))
        };
        self.snapshot.memo(style.unwrap_or_default(), find).0.clone()
    }

    fn frame(&self, name: &str) -> Option<SpriteFrame> {
        self.sprites.first_frame(self.snapshot, name)
    }
}

/// At its natural size.
fn sprite(SpriteFrame { bitmap, source }: SpriteFrame, origin: Point, place: Place) -> Shape {
    let corner = origin + place.corner(Point::new(source.width, source.height));
    Shape::Sprite(Sprite {
        bitmap,
        source,
        target: Rect::new(corner.x, corner.y, source.width, source.height),
    })
}

fn label(text: &str, rect: Rect) -> Shape {
    let shadow = Some(Color::rgb(0).alpha(170));
    Shape::Text(Text {
        text: text.into(),
        rect,
        size: 13.0,
        min_size: 10.0,
        weight: Weight::Medium,
        align: Align::Centre,
        color: INK,
        shadow,
        has_halo: false,
    })
}

fn still(shape: Shape) -> Item {
    Item { shape, opacity: 1.0, owner: None }
}

/// Where the game opens the tree, or else its first root that leads to something shown.
fn home(forest: &Forest, tree: &Tree, layout: &Layout) -> Option<Point> {
    let start = forest.definition(tree).and_then(|(_, block)| block.blocks("initial_show_position").last());
    let at_focus =
        start.and_then(|start| tree.slot(tree.find(&start.text("focus")?)?)).map(|slot| layout.cells[slot]);
    let at_cell = || start.and_then(|start| Some([start.number("x")?, start.number("y").unwrap_or(0.0)]));
    let shown = || (0..tree.members.len()).filter(|&slot| !layout.is_hidden(slot));
    let parents = shown().flat_map(|slot| layout.parents[slot].iter().flatten().copied());
    let top_left = |slots: Vec<usize>| {
        let cells = slots.into_iter().map(|slot| layout.cells[slot]);
        cells.min_by(|a, b| a[1].total_cmp(&b[1]).then(a[0].total_cmp(&b[0])))
    };
    at_focus
        .or_else(at_cell)
        .or_else(|| top_left(parents.filter(|&slot| !layout.is_hidden(slot)).collect()))
        .or_else(|| top_left(shown().collect()))
        .map(|cell| layout.rect_of(cell).centre())
}
