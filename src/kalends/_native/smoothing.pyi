import numpy as np

def sweep_means(
    labels: np.ndarray,
    n_columns: int,
    ids: np.ndarray,
    penalties: np.ndarray,
    offsets: np.ndarray | None,
    rates: np.ndarray,
    period: int,
    portable: bool = False,
) -> np.ndarray: ...
def select_nearest(
    matrix: np.ndarray,
    rows: np.ndarray,
    n_nearest: int,
    groups: np.ndarray | None,
    row_groups: np.ndarray | None,
) -> tuple[np.ndarray, np.ndarray]: ...
