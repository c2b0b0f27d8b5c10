/** A response with this header was made or slowed by the simulator, and its report says so. */
export const SIMULATED_HEADER = 'streamgauge-simulated';
