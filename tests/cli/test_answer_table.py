from kalends._cli.answer_table import for_reading


def test_a_rounded_probability_does_not_read_as_certain():
    shown = for_reading({"probability": [1.0, 0.5, 0.0, None], "start": [0, 1, 2, 3]}, False)
    assert shown == {"probability": [">0.999", 0.5, "<0.001", None], "start": [0, 1, 2, 3]}
