// Moves the widget by dragging or by arrow keys. It moves by a translation, which is no layout shift, and the
// style sheet keeps it inside the viewport whatever the offset.

const CORNERS = ['bottom-right', 'bottom-left', 'top-left', 'top-right'];
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const KEY_STEP_PX = 24;
/** A press that wanders less than this is still a click. */
const DRAG_PX = 5;

export class Mover {
  readonly #host: HTMLElement;
  readonly #frame: HTMLElement;

  constructor(host: HTMLElement, frame: HTMLElement) {
    this.#host = host;
    this.#frame = frame;
  }

  get #corner(): string {
    const position = this.#host.getAttribute('position') ?? '';
    return CORNERS.includes(position) ? position : 'bottom-right';
  }

  nextCorner(): void {
    this.#host.setAttribute(
      'position',
      CORNERS[(CORNERS.indexOf(this.#corner) + 1) % CORNERS.length] as string,
    );
  }

  reset(): void {
    this.#frame.style.removeProperty('--x');
    this.#frame.style.removeProperty('--y');
  }

  moveWithArrows(control: HTMLElement): void {
    control.addEventListener('keydown', (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.#place(this.#frame.getBoundingClientRect(), arrow[0] * KEY_STEP_PX, arrow[1] * KEY_STEP_PX);
    });
  }

  moveByDragging(handle: HTMLElement): void {
    let press: { x: number; y: number; box: DOMRect } | undefined;
    let dragged = false;
    handle.addEventListener('pointerdown', (event) => {
      dragged = false;
      if (event.button !== 0 || this.#host.hasAttribute('inline')) return;
      press = { x: event.clientX, y: event.clientY, box: this.#frame.getBoundingClientRect() };
      // Captured by the button, if it began on one, so that a press without a drag still clicks it.
      ((event.target as Element).closest('button') ?? handle).setPointerCapture(event.pointerId);
    });
    handle.addEventListener('pointermove', (event) => {
      if (!press) return;
      const [right, down] = [event.clientX - press.x, event.clientY - press.y];
      dragged ||= Math.hypot(right, down) >= DRAG_PX;
      if (dragged) this.#place(press.box, right, down);
    });
    handle.addEventListener('lostpointercapture', () => (press = undefined));
    // The release that ends a drag is no click. A click from the keyboard has no count.
    handle.addEventListener('click', (event) => dragged && event.detail > 0 && event.stopPropagation(), true);
  }

  #place(from: DOMRect, right: number, down: number): void {
    const { clientWidth, clientHeight } =
      document.compatMode === 'BackCompat' ? document.body : document.documentElement;
    const x = this.#corner.endsWith('left') ? from.left + right : clientWidth - from.right - right;
    const y = this.#corner.startsWith('top') ? from.top + down : clientHeight - from.bottom - down;
    this.#frame.style.setProperty('--x', `${x}px`);
    this.#frame.style.setProperty('--y', `${y}px`);
  }
}
