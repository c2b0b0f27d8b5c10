// A view describes each setting once. Its form and its link are both made from that description.
import type { Quantity } from './quantity.js';

export interface Choice<Value extends string = string> {
  label: string;
  /** Each value with the words that the page shows for it. */
  options: Record<Value, string>;
}

export type Settings = Record<string, Quantity | Choice>;

export type Values<S extends Settings> = {
  [Key in keyof S]: S[Key] extends { options: infer Options } ? keyof Options & string : number;
};
