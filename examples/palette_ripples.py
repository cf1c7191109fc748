"""Three sets of rings that interfere, drawn once and animated by cycling the palette.

python examples/palette_ripples.py [ripples.gif]
"""

import sys

import numpy as np

import shadeloom as sl

SEA = ["#10243e", "#173a5e", "#1f5b7e", "#2f8497", "#5bb0a9", "#a9d9bd", "#f3f0d2"]
canvas = sl.PaletteCanvas((640, 360), SEA + SEA[-2:0:-1])

# Locked first, so that the ripples pass round the rocks.
canvas.ink = "#0b1020"
canvas.ellipse((470, 250), (46, 28), None, angle=-20, mode="lock")
canvas.polygon([(140, 70), (185, 48), (222, 84), (196, 118), (150, 110)], None, mode="lock")

radii = np.arange(6, 760, 6)
for center in [(180, 85), (470, 250), (120, 330)]:
    canvas.circles(np.tile(center, (len(radii), 1)), radii, 1)

frames = (canvas.render(cycle=step) for step in range(len(canvas.palette)))
sl.save_animation(frames, sys.argv[1] if len(sys.argv) > 1 else "ripples.gif", fps=12.5)
