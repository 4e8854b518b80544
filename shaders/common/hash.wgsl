// Integer hashing gives the same random numbers on every device.

// MurmurHash3's 32-bit finalizer.
fn hash(seed: u32) -> u32 {
    var bits = seed;
    bits = (bits ^ (bits >> 16u)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
    return bits ^ (bits >> 16u);
}

// One step's random bits for a cell. Sides are shorter than 65,536, so no two cells share them.
fn random_bits(key: u32, cell: vec2<i32>) -> u32 {
    return hash(key ^ (u32(cell.x + (cell.y << 16u)) * 0x9e3779b1u));
}
