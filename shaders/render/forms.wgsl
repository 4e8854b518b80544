// The forms of a quad. Its a, b and c mean:
//   RECT      lower left corner, upper right corner
//   TRIANGLE  its corners
//   CAPSULE   the ends of a segment, and (outer, inner) distance from it: a line, a disc or a ring

const RECT = 0u;
const TRIANGLE = 1u;
const CAPSULE = 2u;
