import type { Point, Rect } from "../backend/wire";
import { centre, clamp, type Size } from "./geometry";
import { closestTo } from "./laps";

/** The scene point at the top left, and CSS pixels per scene pixel. */
export interface Pose {
  x: number;
  y: number;
  zoom: number;
}

/** What depends on the kind of scene. */
export interface Limits {
  closestZoom: number;
  /** In CSS pixels, around what is fitted. */
  margin: number | Point;
}

const FIT_MARGIN = 48;
export const USUAL_LIMITS: Limits = { closestZoom: 4, margin: FIT_MARGIN };
const FLIGHT_MS = 260;
const WHEEL_MS = 110;
/** For this long after the person moved the camera, nothing else may. */
const IN_USE_MS = 4000;

/** Where the viewport looks. It knows nothing of the DOM: whoever paints calls `advance` each frame. */
export class Camera {
  pose: Pose = { x: 0, y: 0, zoom: 1 };
  /** Where the present movement ends. */
  target: Pose = this.pose;
  size: Size = { width: 0, height: 0 };
  bounds: Rect = { x: 0, y: 0, width: 0, height: 0 };
  /** The width after which the scene repeats. The camera goes round it for as long as it is pushed. */
  lap: number | null = null;
  limits = USUAL_LIMITS;
  animated = true;
  /** When the wheel last turned. Sharp tiles are not worth fetching while it still does. */
  wheeledAt = -Infinity;

  #usedAt = -Infinity;
  #flight: { from: Pose; startedAt: number; durationMs: number } | null = null;
  readonly #listeners = new Set<() => void>();

  constructor(private readonly now: () => number = () => performance.now()) {}

  get moving(): boolean {
    return this.#flight !== null;
  }

  get inUse(): boolean {
    return this.now() - this.#usedAt < IN_USE_MS;
  }

  /** The person has their hand on it. */
  claim(): void {
    this.#usedAt = this.now();
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  toScene(point: Point): Point {
    return { x: this.pose.x + point.x / this.pose.zoom, y: this.pose.y + point.y / this.pose.zoom };
  }

  visible(pose: Pose = this.pose): Rect {
    return { x: pose.x, y: pose.y, width: this.size.width / pose.zoom, height: this.size.height / pose.zoom };
  }

  /** Keeps the centre where it is. */
  resize(size: Size): void {
    const middle = centre(this.visible(this.target));
    this.size = size;
    this.jump(this.centredOn(middle, this.target.zoom));
  }

  /** Follows a pointer that moved by so many CSS pixels. */
  drag(dx: number, dy: number): void {
    const { x, y, zoom } = this.pose;
    this.claim();
    this.jump(this.#confined({ x: x - dx / zoom, y: y - dy / zoom, zoom }));
  }

  lookAt(point: Point): void {
    this.claim();
    this.jump(this.#confined(this.centredOn(point, this.target.zoom)));
  }

  glide(dx: number, dy: number): void {
    const { x, y, zoom } = this.target;
    this.claim();
    this.fly(this.#confined({ x: x + dx / zoom, y: y + dy / zoom, zoom }), WHEEL_MS);
  }

  wheel(factor: number, at: Point): void {
    this.wheeledAt = this.now();
    this.zoomBy(factor, at);
  }

  /** The scene point under `at` stays there. */
  zoomBy(factor: number, at: Point = { x: this.size.width / 2, y: this.size.height / 2 }): void {
    const anchor = this.toScene(at);
    const zoom = this.#allowed(this.target.zoom * factor);
    this.claim();
    this.fly(this.#confined({ x: anchor.x - at.x / zoom, y: anchor.y - at.y / zoom, zoom }), WHEEL_MS);
  }

  /** The repeat of a place that is the shortest way off. */
  closest<Place extends Point>(place: Place): Place {
    return closestTo(centre(this.visible(this.target)).x, place, this.lap);
  }

  centredOn(point: Point, zoom: number): Pose {
    const { x, y } = this.closest(point);
    return { x: x - this.size.width / 2 / zoom, y: y - this.size.height / 2 / zoom, zoom };
  }

  fitting(rect: Rect, maxZoom = 1, margin = this.limits.margin): Pose {
    return this.centredOn(centre(rect), Math.min(this.#zoomToFit(rect, margin), maxZoom));
  }

  jump(pose: Pose): void {
    this.#flight = null;
    this.pose = this.target = pose;
    this.#notify();
  }

  fly(pose: Pose, durationMs = FLIGHT_MS): void {
    if (!this.animated) return this.jump(pose);
    this.#flight = { from: this.pose, startedAt: this.now(), durationMs };
    this.target = pose;
    this.#notify();
  }

  advance(): void {
    if (!this.#flight) return;
    const { from, startedAt, durationMs } = this.#flight;
    const progress = (this.now() - startedAt) / durationMs;
    if (progress >= 1) return this.jump(this.target);
    const eased = 1 - (1 - progress) ** 3;
    const mix = (a: number, b: number): number => a + (b - a) * eased;
    // Mixing the visible width, rather than the zoom, holds the point under the pointer still.
    const zoom = 1 / mix(1 / from.zoom, 1 / this.target.zoom);
    this.pose = { x: mix(from.x, this.target.x), y: mix(from.y, this.target.y), zoom };
    this.#notify();
  }

  #zoomToFit(rect: Rect, margins: number | Point = FIT_MARGIN): number {
    const { x, y } = typeof margins === "number" ? { x: margins, y: margins } : margins;
    const along = (room: number, length: number, margin: number): number =>
      Math.max(room - 2 * margin, room / 2, 1) / Math.max(length, 1);
    return Math.min(along(this.size.width, rect.width, x), along(this.size.height, rect.height, y));
  }

  #allowed(zoom: number): number {
    const { closestZoom } = this.limits;
    if (this.lap) return clamp(zoom, this.#zoomToFit(this.bounds, 0) * 0.8, closestZoom);
    return clamp(zoom, Math.min(this.#zoomToFit(this.bounds) * 0.8, 0.25), closestZoom);
  }

  /** The centre of the view stays over the scene, so that the scene cannot be lost. */
  #confined(pose: Pose): Pose {
    const { x, y, width, height } = this.bounds;
    const middle = centre(this.visible(pose));
    return {
      x: this.lap ? pose.x : pose.x + (clamp(middle.x, x, x + width) - middle.x),
      y: pose.y + (clamp(middle.y, y, y + height) - middle.y),
      zoom: pose.zoom,
    };
  }

  #notify(): void {
    for (const listener of this.#listeners) listener();
  }
}
