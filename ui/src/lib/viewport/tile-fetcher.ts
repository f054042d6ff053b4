import { backend } from "../backend";
import type { Job, TileLayer } from "./tile-layer";

/** Few enough that a camera which moves on leaves little useless work behind. */
const IN_FLIGHT = 4;

/** Fetches what layers lack, the most needed first. After a failure it rests until `resume`. */
export class TileFetcher {
  #inFlight = 0;
  #layers: TileLayer[] = [];
  #failed = false;

  constructor(
    private readonly onTile: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** `layers` are in order of importance. */
  serve(layers: TileLayer[]): void {
    this.#layers = layers;
    while (!this.#failed && this.#inFlight < IN_FLIGHT) {
      const job = this.#next();
      if (!job) return;
      void this.#run(job);
    }
  }

  resume(): void {
    this.#failed = false;
  }

  #next(): Job<ImageBitmap> | null {
    for (const layer of this.#layers) {
      const job = layer.urgentJob();
      if (job) return job;
    }
    for (const layer of this.#layers) {
      // Spare work waits until the view is whole, so as not to slow what is still being drawn for it.
      if (!layer.complete) return null;
    }
    for (const layer of this.#layers) {
      const job = layer.spareJob();
      if (job) return job;
    }
    return null;
  }

  async #run(job: Job<ImageBitmap>): Promise<void> {
    const { width, height, scene } = job.request;
    this.#inFlight++;
    try {
      const rgba = await backend.pixels(job.request);
      job.finish(await createImageBitmap(new ImageData(rgba, width, height)));
      this.onTile();
    } catch (error) {
      if (!this.#failed && this.#layers.some((layer) => layer.source?.scene === scene)) {
        this.#failed = true;
        this.onError(error);
      }
    } finally {
      this.#inFlight--;
      this.serve(this.#layers);
    }
  }
}
