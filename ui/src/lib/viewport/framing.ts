/** Where the camera should go to show something. */
import type { Rect, SceneInfo } from "../backend/wire";
import type { Camera, Pose } from "./camera";
import { centre, encloses, grown } from "./geometry";

/** Titles can be read from this zoom on. */
const LEGIBLE = 0.6;
const OPENING = 0.67;
const COMFORTABLE = 0.85;

/** The whole scene if that can be read, or else its home at a zoom that can. */
export function opening(camera: Camera, { bounds, home }: SceneInfo): Pose {
  const whole = camera.fitting(bounds);
  if (whole.zoom >= LEGIBLE || !home) return whole;
  const pose = camera.centredOn(home, OPENING);
  const { width, height } = camera.visible(pose);
  return {
    x: within(pose.x, width, bounds.x, bounds.width),
    y: within(pose.y, height, bounds.y, bounds.height),
    zoom: pose.zoom,
  };
}

/** Null when `rect` is in plain sight already: a camera that need not move should not. */
export function showing(camera: Camera, rect: Rect): Pose | null {
  const { zoom } = camera.target;
  const fit = camera.fitting(rect, Math.max(zoom, COMFORTABLE));
  if (zoom < Math.min(fit.zoom, LEGIBLE)) return fit;
  if (encloses(camera.visible(camera.target), grown(rect, 12 / zoom))) return null;
  return camera.centredOn(centre(rect), Math.min(zoom, fit.zoom));
}

/** Slides a span of the view so that it wastes no room beyond the scene. */
function within(start: number, length: number, sceneStart: number, sceneLength: number): number {
  if (length >= sceneLength) return sceneStart - (length - sceneLength) / 2;
  return Math.min(Math.max(start, sceneStart), sceneStart + sceneLength - length);
}
