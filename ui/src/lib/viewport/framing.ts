/** Where the camera should go to show something. */
import type { Rect, SceneInfo } from "../backend/wire";
import { type Camera, type Limits, type Pose, USUAL_LIMITS } from "./camera";
import { centre, encloses, grown } from "./geometry";

/** Titles can be read from this zoom on. */
const LEGIBLE = 0.6;
const OPENING = 0.67;
const COMFORTABLE = 0.85;

/** A null pose means that the place is in plain sight already: a camera that need not move should not. */
export interface Framing {
  limits: Limits;
  opening(camera: Camera, scene: SceneInfo): Pose;
  showing(camera: Camera, rect: Rect): Pose | null;
  /** Fills the view with `rect`, or with everything. */
  filling(camera: Camera, rect: Rect | null): Pose;
  /** For the changes of a review. By default as `showing`. */
  introducing?(camera: Camera, rect: Rect): Pose;
  /** Adjusts the pose that fits the changes into a pane that was split or joined. */
  inPane?(camera: Camera, pose: Pose): Pose;
}

export const USUAL_FRAMING: Framing = {
  limits: USUAL_LIMITS,
  opening,
  showing,
  filling: (camera, rect) => camera.fitting(rect ?? camera.bounds),
};

/** The whole scene if that can be read, or else its home at a zoom that can. */
function opening(camera: Camera, { bounds, home }: SceneInfo): Pose {
  const whole = camera.fitting(bounds);
  if (whole.zoom >= LEGIBLE || !home) return whole;
  return withoutWaste(camera, camera.centredOn(home, OPENING), bounds);
}

/** From further off than `legible` it comes closer. Otherwise it only slides, to where `adjusted` says. */
export function showing(
  camera: Camera,
  rect: Rect,
  legible = LEGIBLE,
  adjusted = (pose: Pose): Pose => pose,
): Pose | null {
  const { zoom } = camera.target;
  const fit = camera.fitting(rect, Math.max(zoom, COMFORTABLE));
  if (zoom < Math.min(fit.zoom, legible)) return fit;
  return isInSight(camera, rect) ? null : adjusted(camera.centredOn(centre(rect), Math.min(zoom, fit.zoom)));
}

export function isInSight(camera: Camera, rect: Rect): boolean {
  return encloses(camera.visible(camera.target), grown(rect, 12 / camera.target.zoom));
}

/** Slides the view so that it shows as little as it can beyond `bounds`. */
export function withoutWaste(camera: Camera, pose: Pose, bounds: Rect): Pose {
  const { width, height } = camera.visible(pose);
  return {
    x: within(pose.x, width, bounds.x, bounds.width),
    y: within(pose.y, height, bounds.y, bounds.height),
    zoom: pose.zoom,
  };
}

/** Slides a span of the view so that it wastes no room beyond the scene. */
function within(start: number, length: number, sceneStart: number, sceneLength: number): number {
  if (length >= sceneLength) return sceneStart - (length - sceneLength) / 2;
  return Math.min(Math.max(start, sceneStart), sceneStart + sceneLength - length);
}
