// @ts-check
// The instruments. `install` is sent to the page as text, so it may use nothing from outside itself.

/** @typedef {{ fps: number, frames: number, blurred: number, gaps: number }} Motion */
/** @typedef {ReturnType<typeof install>} Instruments */

/** Leaves the instruments in `window.instruments`. */
export function install() {
  const host = /** @type {HTMLElement} */ (document.querySelector("[data-testid=viewport]"));
  const canvas = /** @type {HTMLCanvasElement} */ (host.querySelector("canvas"));
  const box = host.getBoundingClientRect();
  let arrival = Promise.resolve(0);

  /** @type {(deltaX: number, deltaY: number) => void} */
  const wheel = (deltaX, deltaY) => {
    const at = { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
    host.dispatchEvent(new WheelEvent("wheel", { deltaX, deltaY, ...at, bubbles: true, cancelable: true }));
  };

  /**
   * Gives the time of the first sharp frame of a scene other than `stale`.
   * @type {(stale?: string) => Promise<number>}
   */
  const sharp = (stale) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (host.dataset.settled !== "true" || host.dataset.scene === stale) return;
        observer.disconnect();
        resolve(Date.now());
      });
      observer.observe(host, { attributes: true });
    });

  /**
   * Calls `step` on each frame. The page paints first, since it asked for the frame first.
   * @type {(seconds: number, step: (elapsed: number, delta: number) => void) => Promise<Motion>}
   */
  const animate = async (seconds, step) => {
    const gapsBefore = Number(host.dataset.gaps);
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    let [frames, blurred, elapsed] = [0, 0, 0];
    while (elapsed < seconds) {
      await new Promise(requestAnimationFrame);
      const now = (performance.now() - start) / 1000;
      frames++;
      if (host.dataset.settled !== "true") blurred++;
      step(now, now - elapsed);
      elapsed = now;
    }
    return { fps: frames / elapsed, frames, blurred, gaps: Number(host.dataset.gaps) - gapsBefore };
  };

  const instruments = {
    size: () => ({ width: box.width, height: box.height }),

    /** @type {(deltaX: number, deltaY: number) => Promise<number>} The milliseconds until the view is sharp. */
    async turnWheel(deltaX, deltaY) {
      const [startedAt, done] = [Date.now(), sharp()];
      wheel(deltaX, deltaY);
      return (await done) - startedAt;
    },

    /** @type {(seconds: number, pixelsPerSecond: number) => Promise<Motion>} */
    pan: (seconds, pixelsPerSecond) => animate(seconds, (_, delta) => wheel(pixelsPerSecond * delta || 1, 0)),

    /** @type {(seconds: number) => Promise<Motion>} Out for a second, in for a second, and so on. */
    zoom: (seconds) =>
      animate(seconds, (elapsed, delta) => wheel(0, (elapsed % 2 < 1 ? 1500 : -1500) * delta)),

    /** @type {(seconds: number, pixelsPerSecond: number) => Promise<Motion>} The limit for `pan`. */
    async moveStillPicture(seconds, pixelsPerSecond) {
      const picture = await createImageBitmap(canvas);
      const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      return animate(seconds, (elapsed) => {
        const offset = Math.round(elapsed * pixelsPerSecond) % picture.width;
        for (const x of [-offset, picture.width - offset]) context.drawImage(picture, x, 0);
      });
    },

    expectNewScene: () => void (arrival = sharp(host.dataset.scene)),
    newSceneAt: () => arrival,

    /** @type {(seconds: number) => Promise<number>} */
    async countFrames(seconds) {
      const original = window.requestAnimationFrame;
      let frames = 0;
      window.requestAnimationFrame = (paint) => (frames++, original(paint));
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
      window.requestAnimationFrame = original;
      return frames;
    },
  };
  Object.assign(window, { instruments });
  return instruments;
}
