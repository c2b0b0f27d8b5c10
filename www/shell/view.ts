import type { SavedFile } from '../files/read.js';

/** A view is made when it is first needed, and keeps its state while others are shown. */
export interface View {
  element: HTMLElement;
  show?(): void;
  hide?(): void;
  /** What a link to the view holds. Throws an `InputError` if that does not fit in a link. */
  link(): URLSearchParams | Promise<URLSearchParams>;
  /** Takes all of a link's settings, or none and throws an `InputError`. */
  openLink(params: URLSearchParams): void | Promise<void>;
  openFile?(file: SavedFile, name: string): void | Promise<void>;
  /** Takes a file that is no measurement, if it is dropped or chosen while this view is on show. */
  openOtherFile?(file: File): void | Promise<void>;
}

/** What a view can ask of the page around it. */
export interface Shell {
  /** Keeps the address bar in step, so that a reload loses no setting. */
  settingsChanged(): void;
  /** Shows a measurement in the view that is made for it. */
  open(file: SavedFile, name: string): Promise<void>;
}
