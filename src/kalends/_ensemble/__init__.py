"""What `Dater`, `Attributor` and `Locator` share: sources of evidence, pooled by a small network.

The possible answers are divided into cells, which are runs of years, classes or parts of a map. A
document's label is a distribution over the cells. The modules follow one another in this order:

1. `merging` merges identical documents into entries, and defines both terms.
2. `indexed_corpus` indexes them, using `wording` and `comparer`.
3. `sources` turns a text into curves over the cells, one for each source of evidence.
4. `features` turns those curves into each cell's features, blurred over years or distances.
5. `network` turns the features into probabilities.
6. `familiarity` and `novelty` tell how unlike the corpus a text is, and a batch of texts.
7. `coverage` learns how large an interval or a region must be, and what error to expect.

`training` learns steps 2 to 6, and `ensemble` applies them. Start reading in `_dating/dater.py`.

A constant that an answer depends on is a field of a stored class, so that a saved model keeps its
value. Constants of a module affect only fitting or speed. Both kinds were chosen by
cross-validation on training splits.
"""
