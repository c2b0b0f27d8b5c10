// The user moves the widget by dragging it, or with the arrow keys.
import type { Position } from './position.js';

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const KEY_STEP_PX = 24;
/** A press that wanders less than this is still a click. */
const DRAG_PX = 5;

export function moveWithArrows(control: HTMLElement, position: Position): void {
  control.addEventListener('keydown', (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.metaKey) return;
    event.preventDefault();
    // The badge is on one side or the other.
    const across = position.isBadge ? innerWidth : KEY_STEP_PX;
    position.moveFrom(position.box, arrow[0] * across, arrow[1] * KEY_STEP_PX);
    position.remember();
  });
}

export function moveByDragging(handle: HTMLElement, position: Position): void {
  let press: { x: number; y: number; box: DOMRect } | undefined;
  let dragged = false;
  handle.addEventListener('pointerdown', (event) => {
    dragged = false;
    if (event.button !== 0 || !position.floats) return;
    press = { x: event.clientX, y: event.clientY, box: position.box };
    // Captured by the button, if it began on one, so that a press without a drag still clicks it.
    ((event.target as Element).closest('button') ?? handle).setPointerCapture(event.pointerId);
  });
  handle.addEventListener('pointermove', (event) => {
    if (!press) return;
    const [right, down] = [event.clientX - press.x, event.clientY - press.y];
    dragged ||= Math.hypot(right, down) >= DRAG_PX;
    if (dragged) position.moveFrom(press.box, right, down);
  });
  handle.addEventListener('lostpointercapture', () => {
    press = undefined;
    if (dragged) position.remember();
  });
  // The release that ends a drag is no click. A click from the keyboard has no count.
  handle.addEventListener('click', (event) => dragged && event.detail > 0 && event.stopPropagation(), true);
}
