import type { Side } from "../backend/wire";
import type { Camera } from "./camera";
import { Layers } from "./layers";
import { Lens } from "./lens";
import { INK } from "./paint-overlay";
import { clip } from "./paint-tiles";
import type { Picture } from "./picture";
import { TileFetcher } from "./tile-fetcher";
import type { Tile } from "./tile-layer";

/** The wheel must rest this long before sharp tiles are fetched. */
const WHEEL_REST_MS = 90;

export interface SurfaceListener {
  /** Called after each frame, with whether all that it shows is sharp and current. */
  onFrame(picture: Picture, settled: boolean): void;
  onError(error: unknown): void;
}

/** Keeps a canvas showing a picture through a camera. It paints only when one of them, or a tile, is new. */
export class Surface {
  readonly #layers = new Layers();
  readonly #fetcher: TileFetcher;
  readonly #context: CanvasRenderingContext2D | null;
  readonly #stopListening: () => void;
  #picture: Picture | null = null;
  #frame: number | null = null;
  #gaps = 0;

  /** `host` carries the `data-` attributes by which tests and benchmarks follow the canvas. */
  constructor(
    private readonly host: HTMLElement,
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly listener: SurfaceListener,
  ) {
    this.#context = canvas.getContext("2d", { alpha: false });
    this.#fetcher = new TileFetcher(
      () => this.#schedule(),
      (error) => listener.onError(error),
    );
    const unsubscribe = camera.subscribe(() => this.#unsettle());
    // Moving to a screen of another density changes no CSS size, but does fire `resize`.
    const onResize = (): void => this.#resize();
    const observer = new ResizeObserver(onResize);
    observer.observe(host);
    addEventListener("resize", onResize);
    this.#stopListening = () => {
      unsubscribe();
      observer.disconnect();
      removeEventListener("resize", onResize);
    };
    this.#report({ settled: "false", gaps: "0" });
  }

  /** A coarse picture of the whole scene, valid until the next frame. */
  get backdrop(): Tile<ImageBitmap> | null {
    return this.#layers.after.backdrop;
  }

  show(picture: Picture): void {
    const oldLayout = this.#picture?.layout;
    this.#picture = picture;
    if (this.#layers.update(picture)) this.#fetcher.resume();
    if (picture.layout !== oldLayout) this.#fitCamera();
    this.#unsettle();
    this.#fetch();
  }

  destroy(): void {
    this.#stopListening();
    if (this.#frame !== null) cancelAnimationFrame(this.#frame);
    this.#picture = null;
    this.#fetcher.serve([]);
    this.#layers.clear();
  }

  #sides(): Side[] {
    const layout = this.#picture?.layout;
    return layout === "sideBySide" ? ["before", "after"] : [layout === "before" ? "before" : "after"];
  }

  #fitCamera(): void {
    const size = { width: this.host.clientWidth / this.#sides().length, height: this.host.clientHeight };
    if (size.width !== this.camera.size.width || size.height !== this.camera.size.height)
      this.camera.resize(size);
  }

  #resize(): void {
    const { canvas, host } = this;
    canvas.width = Math.ceil(host.clientWidth * devicePixelRatio);
    canvas.height = Math.ceil(host.clientHeight * devicePixelRatio);
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    canvas.style.height = `${canvas.height / devicePixelRatio}px`;
    this.#fitCamera();
    // Resizing wiped the canvas, and waiting for the next frame would show that.
    this.#paint();
    this.#schedule();
  }

  #unsettle(): void {
    this.#report({ settled: "false" });
    this.#schedule();
  }

  #schedule(): void {
    if (!this.#picture) return;
    this.#frame ??= requestAnimationFrame(() => {
      this.camera.advance();
      this.#frame = null;
      this.#runFrame();
    });
  }

  #runFrame(): void {
    const picture = this.#picture;
    if (!picture) return;
    const complete = this.#fetch();
    const resting = !this.camera.moving && !this.#wheeling();
    if (!resting) this.#schedule();
    const settled = this.#paint() && complete && resting && !picture.loading;
    const { x, y, zoom } = this.camera.pose;
    const scene = String(picture.after?.scene.handle ?? "");
    this.#report({ settled: String(settled), scene, camera: `${x},${y},${zoom}`, gaps: String(this.#gaps) });
    this.listener.onFrame(picture, settled);
  }

  #wheeling(): boolean {
    return performance.now() - this.camera.wheeledAt < WHEEL_REST_MS;
  }

  /** Asks for the tiles of the place where the camera will stop. Returns whether all are at hand. */
  #fetch(): boolean {
    if (this.#wheeling()) {
      this.#fetcher.serve([]);
      return false;
    }
    const needed = this.#layers.aim(new Lens(this.camera.target, this.camera.size, devicePixelRatio));
    this.#fetcher.serve(needed);
    return needed.every((layer) => layer.complete);
  }

  /** Returns false while there is nothing to show yet. */
  #paint(): boolean {
    const [context, picture] = [this.#context, this.#picture];
    if (!context) return false;
    context.fillStyle = picture?.after?.scene.background ?? INK;
    context.fillRect(0, 0, this.canvas.width, this.canvas.height);
    if (!picture?.after || !this.#layers.after.backdrop) return false;
    const lens = new Lens(this.camera.pose, this.camera.size, devicePixelRatio);
    const sides = this.#sides();
    const [width, height] = [Math.ceil(this.canvas.width / sides.length), this.canvas.height];
    const whole = sides.map((side, index) => {
      context.save();
      context.translate(index * width, 0);
      clip(context, [{ x: 0, y: 0, width, height }]);
      const whole = this.#layers.paint(context, lens, picture, side, width, height);
      context.restore();
      return whole;
    });
    if (whole.includes(false)) this.#gaps++;
    return true;
  }

  #report(values: Record<string, string>): void {
    for (const [name, value] of Object.entries(values)) {
      if (this.host.dataset[name] !== value) this.host.dataset[name] = value;
    }
  }
}
