// A cell's mark: what is fixed there, which neighbours are obstacles, and how much less than MAX_MOVE it may safely move.

const FIXTURE = 0xffu;
const OBSTACLE = 1u;
const BLOCKED_SHIFT = 8u;
const CLEARANCE_SHIFT = 24u;
