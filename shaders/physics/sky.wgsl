// Most of a world is empty. This finds the part of a strip that needs no faces worked out.

import super::columns::strip_end;
import super::particle::load_texel;
import super::substance::{is_loose, substance_of};

fn holds_loose(place: vec2<i32>) -> bool {
    return is_loose(substance_of(load_texel(place).x));
}

// The first row from which no cell of the strip is loose, or has a loose one above, below or to its left.
fn sky_start(first: vec2<i32>) -> i32 {
    let end = strip_end(first);
    var place = vec2(first.x, end);
    for (; place.y >= first.y - 1; place.y--) {
        if holds_loose(place) | holds_loose(place - vec2(1, 0)) {
            break;
        }
    }
    return min(place.y + 2, end);
}
