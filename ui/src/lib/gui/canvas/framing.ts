import { USUAL_LIMITS } from "../../viewport/camera";
import { type Framing, showing, USUAL_FRAMING, withoutWaste } from "../../viewport/framing";
import { grown, union } from "../../viewport/geometry";

/** A window is not left for one of its parts while that can be made out. */
const LEGIBLE = 0.3;
const CLOSE = 2;
/** Above and below, it leaves room for the controls on the canvas. */
const MARGIN = { x: 8, y: 34 };

/** A scripted window is best seen whole. */
export const WINDOW_FRAMING: Framing = {
  ...USUAL_FRAMING,
  limits: { ...USUAL_LIMITS, margin: MARGIN },
  showing: (camera, rect) =>
    showing(camera, rect, LEGIBLE, (pose) => withoutWaste(camera, pose, union(camera.bounds, rect))),
  filling: (camera, rect) => (rect ? camera.fitting(grown(rect, 24), CLOSE) : camera.fitting(camera.bounds)),
  inPane: (camera, pose) => withoutWaste(camera, pose, camera.bounds),
};
