import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster

import shadeloom as sl
from shadeloom import Keys, fx

from support import noise

FRAMES = np.stack([noise(20, 30, 3, seed) for seed in range(6)])


def test_a_cluster_gives_the_same_bytes_as_one_process():
    lut = noise(9, 3, 3).reshape(3, 3, 3, 3)
    look = fx.Lut(lut, Keys({0: 0, 1: 1})) | fx.Displace(noise(5, 5)) | fx.Blur(1.5) | fx.FilmGrain()
    expected = [look.apply(frame, time=index / 5) for index, frame in enumerate(FRAMES)]
    graded = sl.map_frames(look, da.from_array(FRAMES, chunks=(2, 10, 30, 3)), fps=5)
    look[fx.Blur].sigma = 9  # too late
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster, Client(cluster):
        np.testing.assert_array_equal(graded.compute(), expected)


def test_grey_frames_and_times_of_their_own():
    look = fx.Hsv(value=Keys({0: 0, 1: 1}))
    graded = sl.map_frames(look, da.ones((2, 3, 4), chunks=1), times=[0.75, 0.25])
    assert graded.shape == (2, 3, 4, 3)
    assert graded.compute(scheduler="threads").mean((1, 2, 3)).tolist() == [0.75, 0.25]


def test_feedback_is_refused():
    with pytest.raises(sl.Error, match="one process"):
        sl.map_frames(fx.Hsv() | fx.Trails(), da.from_array(FRAMES))
