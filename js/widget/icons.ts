import { svg } from '../views/dom.js';

const PATHS = {
  gauge: 'M3.1 13A6.4 6.4 0 1 1 12.9 13M8 9.2l2.8-3.4',
  move: 'M8 2v12M2 8h12M6.3 3.5 8 1.8l1.7 1.7M6.3 12.5 8 14.2l1.7-1.7M3.5 6.3 1.8 8l1.7 1.7M12.5 6.3 14.2 8l-1.7 1.7',
  minimize: 'M3.5 8h9',
  close: 'M4 4l8 8M12 4l-8 8',
};

export function icon(name: keyof typeof PATHS): SVGSVGElement {
  return svg(
    'svg',
    { class: 'icon', viewBox: '0 0 16 16', 'aria-hidden': 'true' },
    svg('path', { d: PATHS[name] }),
  );
}
