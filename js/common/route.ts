/** What names a route: the method, and the URL without its query. */
export const routeOf = (method: string, url: string): string => `${method} ${url.split(/[?#]/)[0] as string}`;
