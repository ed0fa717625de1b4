import numpy as np

from kalends._base.place_arrays import central_meridian, place_label


def test_places_are_centred_and_named_across_the_date_line():
    assert central_meridian(np.array([170, -160.0])) == -175
    assert central_meridian(np.array([-10, 40.0])) == central_meridian(np.array([15.0])) == 15
    assert place_label(-17.8, -178.25) == "17.8° S, 178.25° W"
