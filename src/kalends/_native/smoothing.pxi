cdef extern from "../smoothing/smoothing.h" nogil:
    ctypedef struct kl_sweep:
        const int64_t *ids
        const double *penalties
        const double *offsets
        size_t n_rows, width, ids_stride
        const double *points
        const int64_t *codes
        const int64_t *truth
        size_t n_columns
        const double *rates
        size_t n_rates, period

    ctypedef struct kl_selection:
        const double *matrix
        const int64_t *rows
        size_t width, n_rows, wanted
        const int64_t *groups
        const int64_t *row_groups

    kl_status kl_sweep_run(const kl_sweep *, double *)
    kl_status kl_select_nearest(const kl_selection *, double *, int64_t *)


def sweep_means(labels, Py_ssize_t n_columns, const int64_t[:, ::1] ids,
                const double[:, ::1] penalties, const double[:, ::1] offsets,
                const double[::1] rates, Py_ssize_t period, const int64_t[::1] truth=None):
    cdef Py_ssize_t n_rows = penalties.shape[0], width = penalties.shape[1]
    cdef bint shared_ids = ids.shape[0] == 1, has_offsets = offsets is not None
    cdef const double[:, ::1] points
    cdef const int64_t[::1] codes
    cdef kl_sweep sweep = kl_sweep(
        &ids[0, 0], &penalties[0, 0], NULL, n_rows, width, 0 if shared_ids else width, NULL, NULL,
        NULL, n_columns, &rates[0], rates.shape[0], period,
    )

    if min(width, n_columns, rates.shape[0], period) < 1:
        raise ValueError("a sweep needs neighbours, columns, rates and a period")
    if ids.shape[1] != width or not (shared_ids or ids.shape[0] == n_rows):
        raise ValueError("ids and penalties differ in shape")
    if has_offsets and (offsets.shape[0] != n_rows or offsets.shape[1] != width):
        raise ValueError("offsets and penalties differ in shape")
    require_below(&ids[0, 0], ids.shape[0] * width, len(labels))
    if has_offsets:
        sweep.offsets = &offsets[0, 0]
    if truth is not None:
        require(truth.shape[0] == n_rows)
        sweep.truth = &truth[0]
    if labels.ndim == 2:
        points = labels
        if points.shape[1] != n_columns:
            raise ValueError(f"points must have {n_columns} columns")
        sweep.points = &points[0, 0]
    else:
        codes = labels
        require_below(&codes[0], codes.shape[0], n_columns)
        sweep.codes = &codes[0]

    shape = n_rows, rates.shape[0]
    result = np.empty((*shape, n_columns) if truth is None else (3, *shape))
    cdef double[:, :, ::1] out = result
    with nogil:
        status = kl_sweep_run(&sweep, &out[0, 0, 0])
    raise_for(status)
    return result


def select_nearest(const double[:, ::1] matrix, const int64_t[::1] rows, Py_ssize_t n_nearest,
                   const int64_t[::1] groups, const int64_t[::1] row_groups):
    cdef Py_ssize_t n_rows = rows.shape[0], n_columns = matrix.shape[1]
    cdef bint grouped = groups is not None

    if not 1 <= n_nearest <= n_columns:
        raise ValueError(f"cannot select {n_nearest} of {n_columns} distances")
    if grouped and (row_groups is None or row_groups.shape[0] != n_rows
                    or groups.shape[0] != n_columns):
        raise ValueError("there must be one group for each column and each selected row")
    require_below(&rows[0], n_rows, matrix.shape[0])
    cdef kl_selection selection = kl_selection(
        &matrix[0, 0], &rows[0], n_columns, n_rows, n_nearest, NULL, NULL
    )
    if grouped:
        selection.groups, selection.row_groups = &groups[0], &row_groups[0]

    result = np.empty((n_rows, n_nearest)), np.empty((n_rows, n_nearest), dtype=np.int64)
    cdef double[:, ::1] nearest = result[0]
    cdef int64_t[:, ::1] ids = result[1]
    with nogil:
        status = kl_select_nearest(&selection, &nearest[0, 0], &ids[0, 0])
    raise_for(status)
    return result
