"""`Dater`, `Attributor` and `Locator`: several sources of evidence, pooled by a small network.

The possible answers are divided into cells, which are runs of years, classes or parts of a map. A
document's label is a distribution over the cells. The modules follow one another in this order:

1. `merging` merges identical documents, and gives the rest an order of their own.
2. `corpus` indexes them, using `wording` and `comparer`.
3. `sources` turns a text into curves over the cells, one for each source of evidence.
4. `date_features` or `label_features` turns those curves into each cell's features.
5. `network` turns the features into probabilities.
6. `uncertainty` calibrates a date's distribution, flags unfamiliar texts and predicts the error.

`training` learns steps 2 to 5, and `ensemble` applies them. Start reading in `dater`.
`locator` takes the same steps with the modules named `place_`.

A constant that an answer depends on is a field of a stored class, so that a saved model keeps its
value. Constants of a module affect only fitting or speed. Both kinds were chosen by
cross-validation on training splits.
"""
