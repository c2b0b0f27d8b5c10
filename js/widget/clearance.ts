// How far the panel must open from its corner, along the side of the viewport, to leave the message box free.
import { elementAt, viewportSize } from '../overlay/page-tree.js';

/** As in `frame.css`. */
const PANEL = { width: 400, margin: 16 };
/** Less than a one-line text box is high. */
const PROBE_STEP_PX = 16;
/** A message box may end some way before the panel begins, with its Send button under it. */
const PROBES_ACROSS_PX = [PANEL.width / 4, PANEL.width / 2, PANEL.width, PANEL.width * 1.25];
const MESSAGE_BOX = 'form, textarea, input:read-write, [contenteditable]:read-write, [role=textbox]';

/** It looks in the third of the viewport that is nearest the corner, so that the rest is left for the panel. */
export function findClearance(corner: string, host: Element): number {
  const { width, height } = viewportSize();
  const isTop = corner.startsWith('top');
  for (let distance = PANEL.margin; distance < height / 3; distance += PROBE_STEP_PX) {
    for (const across of PROBES_ACROSS_PX) {
      const x = corner.endsWith('left') ? across : width - across;
      const box = elementAt(x, isTop ? distance : height - distance, host)
        ?.closest(MESSAGE_BOX)
        ?.getBoundingClientRect();
      const reach = box && Math.ceil(isTop ? box.bottom : height - box.top);
      // What fills the page, such as an editor, cannot be avoided.
      if (reach && reach < height / 2) return reach;
    }
  }
  return 0;
}
