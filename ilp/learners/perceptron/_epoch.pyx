# cython: language_level=3, boundscheck=False, wraparound=False
"""The compiled twin of `train.plain_epoch`."""


def epoch(const int[:, ::1] places, const double[:, ::1] values, const unsigned char[::1] targets, double rate,
          double[::1] weights, double[::1] lag, double[::1] pocket, Py_ssize_t step, Py_ssize_t run,
          Py_ssize_t longest):
    cdef Py_ssize_t row, k, errors = 0
    cdef double net, change
    cdef int error
    with nogil:
        for row in range(places.shape[0]):
            net = 0
            for k in range(places.shape[1]):
                net += weights[places[row, k]] * values[row, k]
            error = targets[row] - (net > 0)
            if error == 0:
                run += 1
                continue
            if run > longest:
                longest = run
                pocket[:] = weights
            for k in range(places.shape[1]):
                change = rate * error * values[row, k]
                weights[places[row, k]] += change
                lag[places[row, k]] += (step + row) * change
            run = 0
            errors += 1
    return errors, run, longest
