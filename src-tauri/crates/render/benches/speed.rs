//! Times a tree of 400 nodes on the software adapter: `cargo bench -p sandtable-render`.

#[path = "../tests/pictures/scenes.rs"]
mod scenes;

use std::time::Instant;

use sandtable_render::{Error, Gpu};
use sandtable_scene::{Filter, Rect, Shape, Viewport};

fn main() -> Result<(), Error> {
    let scene = scenes::tree(400);
    let gpu = timed("open the device", Gpu::software)?;
    println!("on {} ({})", gpu.adapter().name, gpu.adapter().backend);
    let draw = |viewport| gpu.render(&scene, &viewport, &Filter::All).map(drop);
    let tile = |scale, x, y| draw(Viewport { scale, x: x * 256, y: y * 256, width: 256, height: 256 });

    timed("the first tile", || tile(1.0, 0, 0))?;
    for scale in [1.0, 0.5, 0.35, 0.1, 2.0, 8.0] {
        for state in ["new", "again"] {
            let fill = || (0..20).try_for_each(|index| tile(scale, index % 5, index / 5));
            timed(&format!("1280x800 as 20 tiles at {scale}, {state}"), fill)?;
        }
    }
    let title = Shape::Text(scenes::label("国家工业化", Rect::new(0.0, 0.0, 94.0, 30.0)));
    let chinese = scenes::scene(scenes::SLATE, [title]);
    timed("the first text that needs a system font", || {
        gpu.render(&chinese, &Viewport::covering(chinese.bounds, 1.0), &Filter::All)
    })?;
    timed("the whole tree, 2000 px wide", || {
        draw(Viewport::covering(scene.bounds, 2000.0 / scene.bounds.width))
    })
}

fn timed<T>(work: &str, run: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = run();
    println!("{:7.1} ms  {work}", start.elapsed().as_secs_f64() * 1000.0);
    result
}
