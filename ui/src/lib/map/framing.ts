import type { Rect, SceneInfo } from "../backend/wire";
import { type Camera, type Pose, USUAL_LIMITS } from "../viewport/camera";
import { type Framing, isInSight } from "../viewport/framing";
import { centre, clamp } from "../viewport/geometry";

/** The share of the view that a place is given, so that its neighbours show too. */
const SHARE = 0.45;
/** How close the camera comes by itself: to a province, and to a few pixels. */
const CLOSE = 8;
const CLOSEST = 16;
/** In CSS pixels. It keeps what is framed clear of the controls on the canvas. */
const MARGIN = 96;
/** In CSS pixels. Changes can lie in any corner of their box, so it also stays clear of the legend and the minimap. */
const INSETS = { left: 48, top: 64, right: 188, bottom: 188 };
/** In CSS pixels. A place that is smaller is not in plain sight. */
const SMALLEST = 96;

export const MAP_FRAMING: Framing = {
  // A map is a bitmap, whose single pixels matter.
  limits: { ...USUAL_LIMITS, closestZoom: 48 },
  opening,
  filling,
  showing: (camera, rect) => showing(camera, camera.closest(rect)),
  introducing,
};

function opening(camera: Camera, { bounds }: SceneInfo): Pose {
  const world = filling(camera, null);
  return { ...world, x: centre(bounds).x - camera.visible(world).width / 2 };
}

function filling(camera: Camera, rect: Rect | null): Pose {
  const world = camera.fitting(camera.bounds, CLOSEST, 0);
  if (!rect) return world;
  return camera.centredOn(centre(rect), Math.max(camera.fitting(rect, CLOSEST, MARGIN).zoom, world.zoom));
}

/** Changes take the whole view, since they are small beside the world. */
function introducing(camera: Camera, rect: Rect): Pose {
  const world = camera.fitting(camera.bounds, CLOSE, 0);
  const { left, top, right, bottom } = INSETS;
  const clear = camera.fitting(rect, CLOSE, { x: (left + right) / 2, y: (top + bottom) / 2 });
  if (clear.zoom <= world.zoom) return camera.centredOn(centre(rect), world.zoom);
  // A small canvas has less room to spare than the insets ask for.
  const { width, height } = camera.visible(clear);
  const shift = (wanted: number, spare: number): number => Math.min(wanted / clear.zoom, spare) / 2;
  return {
    x: clear.x + shift(right - left, width - rect.width),
    y: clear.y + shift(bottom - top, height - rect.height),
    zoom: clear.zoom,
  };
}

function showing(camera: Camera, rect: Rect): Pose | null {
  const { zoom } = camera.target;
  const { width, height } = camera.size;
  const side = Math.max(rect.width, rect.height);
  const roomy = SHARE * Math.min(width / rect.width, height / rect.height);
  const closest = clamp(SMALLEST / side, CLOSE, CLOSEST);
  const fit = Math.max(Math.min(roomy, closest), filling(camera, null).zoom);
  const isLegible = zoom >= fit || side * zoom >= SMALLEST;
  if (isLegible && isInSight(camera, rect)) return null;
  return camera.centredOn(centre(rect), isLegible && zoom <= roomy ? zoom : fit);
}
