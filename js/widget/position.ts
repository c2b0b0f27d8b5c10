// Where the widget is: where the user last put it, or else by the page's chosen corner. The badge is a tab on the
// viewport's side, narrow enough for a page's margin, so it has nothing to avoid and stays where it is.
// It moves by a translation, which is no layout shift, and the style sheet keeps it inside the viewport.
import { viewportSize } from '../overlay/page-tree.js';
import { findClearance } from './clearance.js';

const CORNERS = ['bottom-right', 'bottom-left', 'top-left', 'top-right'];
const STORAGE_KEY = 'streamgauge-widget';

interface Move {
  /** The corner that the page asked for. If it comes to ask for another, the move no longer holds. */
  from: string;
  corner: string;
  /** The panel's distance from the corner, in pixels. */
  offset?: [x: number, y: number];
  /** The badge's distance from the corner, along the side. */
  along?: number;
}

function recall(): Move | undefined {
  try {
    const move = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '') as Move;
    const distances = [...(move.offset ?? []), move.along ?? 0];
    return CORNERS.includes(move.corner) && distances.every(Number.isFinite) ? move : undefined;
  } catch {
    return undefined;
  }
}

export class Position {
  readonly #host: HTMLElement;
  readonly #frame: HTMLElement;
  #move = recall();

  constructor(host: HTMLElement, frame: HTMLElement) {
    this.#host = host;
    this.#frame = frame;
  }

  get floats(): boolean {
    return this.#host.isConnected && !this.#host.matches('[inline], [hidden]');
  }

  get box(): DOMRect {
    return this.#frame.getBoundingClientRect();
  }

  get isBadge(): boolean {
    return !this.#host.hasAttribute('open');
  }

  get #asked(): string {
    const position = this.#host.getAttribute('position') ?? '';
    return CORNERS.includes(position) ? position : 'bottom-right';
  }

  get #place(): Omit<Move, 'from'> {
    return this.#move?.from === this.#asked ? this.#move : { corner: this.#asked };
  }

  /** Follows the element's attributes and the user's moves. */
  arrange(): void {
    const { corner, offset, along } = this.#place;
    const { style, dataset } = this.#frame;
    // The panel opens clear of the message box, so that the next question can be sent while it is open.
    const clearance = this.floats && !this.isBadge && !offset ? findClearance(corner, this.#host) : 0;
    dataset.corner = corner;
    for (const [name, px] of Object.entries({ clearance, along, x: offset?.[0], y: offset?.[1] }))
      style.setProperty(`--${name}`, px === undefined ? '' : `${px}px`);
  }

  nextCorner(): void {
    const corner = CORNERS[(CORNERS.indexOf(this.#place.corner) + 1) % CORNERS.length] as string;
    this.#move = { from: this.#asked, corner };
    this.arrange();
    this.remember();
  }

  moveFrom(box: DOMRect, right: number, down: number): void {
    const { width, height } = viewportSize();
    const place = this.#place;
    const x = place.corner.endsWith('left') ? box.left + right : width - box.right - right;
    const y = place.corner.startsWith('top') ? box.top + down : height - box.bottom - down;
    const side = box.left + right < width / 2 ? 'left' : 'right';
    const moved: Partial<Move> = this.isBadge
      ? { corner: place.corner.replace(/left|right/, side), along: y }
      : { offset: [x, y] };
    this.#move = { ...place, from: this.#asked, ...moved };
    this.arrange();
  }

  remember(): void {
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(this.#move));
    } catch {
      // Without storage, as in a sandboxed frame, a move lasts for this visit.
    }
  }
}
