"""The palette canvas's rasteriser, in machine code.

A shape adds its code to a difference buffer where each row enters it, and takes it away where the row
leaves. One sum along the rows then settles any number of shapes, so the cost follows the length of the
edges, not the overdraw. The work goes band by band, so that the differences stay in the cache.
"""
