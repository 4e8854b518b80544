// The kernel's shape, as `Shape` in shapes.rs: a workgroup is so many threads wide and high, and each
// thread works up a strip of so many rows. No result may depend on these.

override WORKGROUP_WIDTH = 16u;
override WORKGROUP_HEIGHT = 2u;
override STRIP_ROWS = 16;
