"""The three colour studies, in a window or as a GIF. Their drawing code is `shadeloom/demos/sketches.py`.

python examples/palette_sketches.py city
python examples/palette_sketches.py eclipse --gif eclipse.gif --size 500
"""

import argparse

import shadeloom as sl
from shadeloom.demos.sketches import FPS, SKETCHES, new_canvas

parser = argparse.ArgumentParser(description="Shapes that add their palette indices.")
parser.add_argument("name", choices=SKETCHES, nargs="?", default="city")
parser.add_argument("--size", type=int, default=1000, help="pixels a side")
parser.add_argument("--seconds", type=float, default=20, help="how long to run")
parser.add_argument("--gif", help="write this file, and open no window")
options = parser.parse_args()

sketch, canvas = SKETCHES[options.name], new_canvas((options.size, options.size))
frames = range(round(options.seconds * FPS))

if options.gif:
    # Every third frame, there and back, so that the loop has no jump.
    there = frames[: len(frames) // 2 + 1 : 3]
    sl.save_animation(
        (sketch(frame, canvas) for frame in [*there, *there[-2:0:-1]]), options.gif, fps=FPS / 3
    )
else:
    import pygame

    screen, clock = pygame.display.set_mode(canvas.size), pygame.time.Clock()
    for frame in frames:
        if pygame.event.get(pygame.QUIT):
            break
        canvas.clear()
        sketch.draw(canvas, frame)
        canvas.render(screen, outline=sketch.outline)
        pygame.display.flip()
        clock.tick(FPS)
