"""The public index."""

from .._text.text_estimator import TextEstimator
from .plain_index import PlainIndex
from .store import Store


class NeighborIndex(TextEstimator[Store], PlainIndex, stored_as="NeighborIndex"):
    """Find the nearest documents, exactly or through MinHash/LSH. Distances are always exact.

    Documents and queries are texts, from a sequence or a stream, or else the rows of a SciPy
    sparse matrix of counts. Any number of threads may query while others add and remove.

    Parameters
    ----------
    metric : {"resemblance", "cosine", "tanimoto", "overlap", "containment"}
        The first four are the paper's Types 3, 1, 2 and 4. Containment is the share of the query
        that a document has.
    order : int
        Words or characters in a shingle.
    method : {"auto", "exact", "lsh"}
        "auto" takes LSH only where it is clearly faster at the recall asked.
    recall : float or None
        The share of the true neighbours that LSH should find. With None, give `candidates`; exact
        search then takes over only where there are too few.
    n_neighbors : int
        The default number of neighbours, and the one that `recall_` is measured for. LSH is tuned
        for any other number when that is first asked for.
    alpha : float
        Cosine and Tanimoto raise counts to this power.
    g : None, "log" or callable
        In place of `alpha`: log(1 + count), or your own increasing function with g(0) = 0.
    idf : bool
        Weight each shingle by its rarity among the documents.
    num_perm, bands, rows : int or None
        LSH's hashes, and their division into bands of rows. The default is 64 bands of 1.
    candidates : int or None
        How many documents LSH measures the exact distance to. With None, fitting chooses.
    seed : int
        Chooses LSH's hashes and the samples that it is tuned on.
    unit, lowercase, fold, keep_numbers, keep_underdots, tokenizer, n_jobs, progress
        As in `Shingler`.

    Attributes
    ----------
    ids_ : ndarray
        The documents' ids, in the order in which they were added.
    method_ : {"exact", "lsh"}
        The method in use.
    recall_ : float
        The recall on a sample that tuning did not see; 1 for exact search.
    """
