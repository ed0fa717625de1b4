cdef extern from "../smoothing/smoothing.h" nogil:
    enum: KL_SWEEP_CHUNK

    ctypedef struct kl_sweep:
        const double *points
        const int64_t *codes
        size_t n_columns
        const double *rates
        size_t n_rates
        size_t period
        double *scratch

    ctypedef struct kl_selection:
        const double *matrix
        const int64_t *rows
        size_t width, n_rows, wanted
        const int64_t *groups
        const int64_t *row_groups

    void kl_sweep_means(const kl_sweep *, const int64_t *, const double *, const double *,
                        size_t, double *)
    kl_status kl_select_nearest(const kl_selection *, double *, int64_t *)


def sweep_means(labels, Py_ssize_t n_columns, const int64_t[:, ::1] ids,
                const double[:, ::1] penalties, const double[:, ::1] offsets,
                const double[::1] rates, Py_ssize_t period):
    cdef Py_ssize_t row, n_rows = penalties.shape[0], width = penalties.shape[1]
    cdef bint shared_ids = ids.shape[0] == 1, has_offsets = offsets is not None
    cdef const double[:, ::1] points
    cdef const int64_t[::1] codes
    cdef kl_sweep sweep

    if min(width, n_columns, rates.shape[0], period) < 1:
        raise ValueError("a sweep needs neighbours, columns, rates and a period")
    if ids.shape[1] != width or not (shared_ids or ids.shape[0] == n_rows):
        raise ValueError("ids and penalties differ in shape")
    if has_offsets and (offsets.shape[0] != n_rows or offsets.shape[1] != width):
        raise ValueError("offsets and penalties differ in shape")
    require_below(&ids[0, 0], ids.shape[0] * width, len(labels))
    sweep.points, sweep.codes = NULL, NULL
    if labels.ndim == 2:
        points = labels
        if points.shape[1] != n_columns:
            raise ValueError(f"points must have {n_columns} columns")
        sweep.points = &points[0, 0]
    else:
        codes = labels
        require_below(&codes[0], codes.shape[0], n_columns)
        sweep.codes = &codes[0]

    result = np.empty((n_rows, rates.shape[0], n_columns))
    cdef double[:, :, ::1] means = result
    cdef double[::1] scratch = np.empty(2 * rates.shape[0] + KL_SWEEP_CHUNK * n_columns)
    sweep.n_columns, sweep.rates, sweep.n_rates = n_columns, &rates[0], rates.shape[0]
    sweep.period, sweep.scratch = period, &scratch[0]
    with nogil:
        for row in range(n_rows):
            kl_sweep_means(&sweep, &ids[0 if shared_ids else row, 0], &penalties[row, 0],
                           &offsets[row, 0] if has_offsets else NULL, width, &means[row, 0, 0])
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
