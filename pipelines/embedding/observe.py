#!/usr/bin/python3
"""Push observations with covariances, receive events and query the model."""

import gi  # type: ignore[import]

gi.require_version("GstAct", "1.0")
from gi.repository import GstAct  # type: ignore[import]  # noqa: E402

PIPELINE = (
    'actlearn ! actclassify constraints="north = P(y > 50)" '
    '! actreason rules="alert turned = north >= 0.9" ! actenc types=alert'
)
TRACKS = 40
STEPS = 40
STRIDE = 5.0
COV = [0.25, 0.1, 0.1, 0.25]


def print_event(scene: GstAct.Scene, kind: str, json: str) -> None:
    print(json)


def push_track(scene: GstAct.Scene, track: int) -> None:
    """Objects go east, and every fourth turns north half way."""
    offset = (track % 5 - 2) / 2
    for step in range(STEPS + 1):
        north = max(step - STEPS // 2, 0) if track % 4 == 3 else 0
        position = [STRIDE * (step - north) - offset, STRIDE * north + offset]
        scene.observe(60 * track + step, f"car-{track}", "car", position, COV)


def print_routes(model: GstAct.Model) -> None:
    for route in model.get_routes():
        chain = model.get_route_chain(route)
        _, p = model.find_path(chain[0], chain[-1])
        tracks = model.get_route_evidence(route)
        print(f"route {route}: {tracks:.0f} tracks, probability {p:.2f}")


def main() -> None:
    scene = GstAct.Scene.new(PIPELINE, 2)
    scene.connect("event", print_event)
    for track in range(TRACKS):
        push_track(scene, track)
    scene.finish()
    print_routes(scene.get_model())


if __name__ == "__main__":
    main()
