"""`Dater`, `Attributor` and `Locator`: several sources of evidence, pooled by a small network.

The possible answers are divided into cells, which are runs of years or classes, and a document's
label is a distribution over the cells. The modules follow one another in this order:

1. `corpus` indexes the labelled documents, using `wording` and `comparer`.
2. `sources` turns a text into curves over the cells, one for each source of evidence.
3. `date_features` or `label_features` turns those curves into each cell's features.
4. `network` turns the features into probabilities.
5. `calibration` adjusts the width of a date's distribution.

`training` learns steps 2 to 4, and `ensemble` applies them. Start reading in `dater`.
`locator` takes the same steps over the cells of a map, with the modules named `place_`.

A constant that an answer depends on is a field of a stored class, so that a saved model keeps its
value. Constants of a module affect only fitting or speed. Both kinds were chosen by
cross-validation on training splits.
"""
