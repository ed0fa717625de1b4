import kalends


def test_a_place_is_not_shown_as_a_span():
    restorer = kalends.Restorer().fit(["vixit annos"], places=[(41.9, 12.5)])
    (gap,) = restorer.restore("vixit an[...]")
    assert "41.9, 12.5" in gap.weigh("nos")._repr_html_()
