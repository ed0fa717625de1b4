cdef extern from "../ensemble/pool.h" nogil:
    enum: KL_HIDDEN
    ctypedef struct kl_cells:
        const float *features
        const float *offsets
        const float *context
        const float *allowed
        size_t n_features, n_cells, n_measures
    ctypedef struct kl_course:
        const int64_t *batches
        const float *rates
        const float *precisions
        size_t n_steps, batch_size
    size_t kl_pool_size(const kl_cells *)
    kl_status kl_pool_predict(const float *, size_t, const kl_cells *, const int64_t *, size_t, double *)
    kl_status kl_pool_train(float *, const kl_cells *, const kl_course *)
    void kl_arcsinh(const float *, size_t, float *)

cdef extern from "../ensemble/distribution.h" nogil:
    void kl_distribution_quantiles(const double *masses, const double *edges, size_t,
                                   const double *shares, size_t, double *)
    void kl_distribution_below(const double *masses, const double *edges, size_t,
                               const double *points, size_t, double *)

N_HIDDEN = KL_HIDDEN


cdef class Cells:
    cdef kl_cells c
    cdef Py_ssize_t n_texts
    cdef tuple owners

    def __cinit__(self, const float[:, :, ::1] features not None, const float[:, ::1] offsets not None,
                  const float[:, ::1] context not None):
        require(features.shape[0] == offsets.shape[0] == context.shape[0])
        require(features.shape[2] == offsets.shape[1] > 0)
        self.n_texts, self.owners = features.shape[0], (features, offsets, context)
        self.c = kl_cells(&features[0, 0, 0], &offsets[0, 0], &context[0, 0], NULL,
                          features.shape[1], features.shape[2], context.shape[1])

    def predict(self, const float[:, ::1] networks not None, const int64_t[::1] texts not None):
        require(<size_t>networks.shape[1] == kl_pool_size(&self.c))
        require_below(&texts[0], texts.shape[0], self.n_texts)
        result = np.empty((texts.shape[0], self.c.n_cells))
        cdef double[:, ::1] out = result
        with nogil:
            status = kl_pool_predict(
                &networks[0, 0], networks.shape[0], &self.c, &texts[0], texts.shape[0], &out[0, 0]
            )
        raise_for(status)
        return result

    def train(self, float[::1] network not None, const float[:, ::1] allowed not None,
              const int64_t[:, ::1] batches not None, const float[::1] rates not None,
              const float[::1] precisions not None):
        require(<size_t>network.shape[0] == <size_t>precisions.shape[0] == kl_pool_size(&self.c))
        require(allowed.shape[0] == self.n_texts and <size_t>allowed.shape[1] == self.c.n_cells)
        require(batches.shape[0] == rates.shape[0])
        require_below(&batches[0, 0], batches.shape[0] * batches.shape[1], self.n_texts)
        cdef kl_cells cells = self.c
        cells.allowed = &allowed[0, 0]
        cdef kl_course course = kl_course(
            &batches[0, 0], &rates[0], &precisions[0], batches.shape[0], batches.shape[1]
        )
        with nogil:
            status = kl_pool_train(&network[0], &cells, &course)
        raise_for(status)


ctypedef void (*conversion)(const double *, const double *, size_t, const double *, size_t,
                            double *) noexcept nogil


cdef convert_rows(conversion convert, const double[:, ::1] masses, const double[::1] edges, given):
    cdef const double[:, ::1] values = np.ascontiguousarray(given, float)
    cdef Py_ssize_t row, n_cells = masses.shape[1]
    require(0 < n_cells == edges.shape[0] - 1 and values.shape[0] == masses.shape[0])
    result = np.empty((values.shape[0], values.shape[1]))
    cdef double[:, ::1] out = result
    with nogil:
        for row in range(masses.shape[0]):
            convert(&masses[row, 0], &edges[0], n_cells, &values[row, 0], values.shape[1], &out[row, 0])
    return result


def quantiles(masses not None, edges not None, shares):
    return convert_rows(kl_distribution_quantiles, masses, edges, shares)


def mass_below(masses not None, edges not None, points):
    return convert_rows(kl_distribution_below, masses, edges, points)


def arcsinh(values not None):
    cdef const float[::1] flat = np.ascontiguousarray(values, np.float32).reshape(-1)
    result = np.empty(values.shape, np.float32)
    cdef float[::1] out = result.reshape(-1)
    if flat.shape[0]:
        with nogil:
            kl_arcsinh(&flat[0], flat.shape[0], &out[0])
    return result
