"""Every effect, beside other libraries' quickest ways to do its job.

Each family is a function of an RGB or RGBA array and an `out` like it. It yields a title, an effect and
its peers, which are given all that does not change between frames ready made.
"""

from benchmarks.peers import colors, filters, layers, warps

FAMILIES = (colors.curves, colors.mixes, colors.palettes, filters.jobs, layers.jobs, warps.jobs)


def jobs(frame, out):
    for family in FAMILIES:
        yield from family(frame, out)
