#!/usr/bin/env python3
"""A pushers bot to start from: each pusher takes a red marker to a corner of unclaimed ground.

simdeck match --red 'exec:python3 examples/starter_bot.py' --blue queue
"""

import sys
from collections.abc import Iterator

RED = 0
# Positions, velocities and accelerations are complex numbers: x + yj.
Body = tuple[complex, complex]


def words() -> Iterator[str]:
    for line in sys.stdin:
        yield from line.split()


WORDS = words()


def whole() -> int:
    return int(next(WORDS, "-1"))


def vector() -> complex:
    return complex(float(next(WORDS)), float(next(WORDS)))


def unit(way: complex) -> complex:
    return way / abs(way) if way else 1


def push(pusher: Body, marker: Body, target: complex) -> complex:
    """The acceleration that goes round behind the marker, and then strikes it toward the target."""
    (position, velocity), (place, drift) = pusher, marker
    distance = abs(target - place)
    if distance < 1:
        return -velocity
    behind, bearing = unit(place - target), unit(position - place)
    off_line = behind / bearing
    if off_line.real > 0.9 and abs(position - place) < 7:
        wanted = -bearing * min(5, distance**0.5)
    else:
        turn = off_line if off_line.real > 0.6 else complex(0.6, 0.8 if off_line.imag > 0 else -0.8)
        wanted = drift + 0.5 * (place + 4.3 * bearing * turn - position)
    return wanted - velocity


def main() -> None:
    vertices = [(vector(), whole())[0] for _ in range(whole())]
    regions = [[whole() for _ in range(whole())] for _ in range(whole())]

    while whole() >= 0:  # The turn, which is -1 when the game is over.
        _own_score, _other_score = whole(), whole()
        colours = [whole() for _ in range(whole())]
        pushers = [(vector(), vector()) for _ in range(whole())]
        markers = [((vector(), vector()), whole()) for _ in range(whole())]

        unclaimed = [region for region, colour in zip(regions, colours, strict=True) if colour != RED]
        corners = [vertices[vertex] for vertex in sorted({vertex for region in unclaimed for vertex in region})]
        corners = [corner for corner in corners if 2 < corner.real < 98 and 2 < corner.imag < 98]
        own_markers = [body for body, colour in markers if colour == RED]

        moves = [-velocity for _, velocity in pushers[:3]]
        for index, marker in enumerate(own_markers[:3]):
            if corners:
                target = min((abs(corner - marker[0]), place) for place, corner in enumerate(corners))[1]
                moves[index] = push(pushers[index], marker, corners.pop(target))
        print(*(f"{move.real:.4f} {move.imag:.4f}" for move in moves), flush=True)


if __name__ == "__main__":
    main()
