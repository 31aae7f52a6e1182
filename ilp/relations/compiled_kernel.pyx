# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""The inner loops of coverage. `numpy_kernel` is their twin and documents them."""

import numpy as np

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

cdef extern from *:
    int popcount "__builtin_popcountll" (uint64_t) noexcept nogil
    int lowest_bit "__builtin_ctzll" (uint64_t) noexcept nogil


@cython.final
cdef class KeyIndex:
    cdef readonly Py_ssize_t width, size
    cdef Py_ssize_t capacity, sifted
    cdef uint64_t[::1] sieve
    cdef int shift
    cdef int32_t[::1] stored
    cdef int32_t[::1] slots
    cdef int32_t[::1] grid
    cdef int32_t lows[2]
    cdef uint32_t spans[2]
    cdef bint has_grid

    def __init__(self, width):
        self.width, self.size, self.capacity = width, 0, 0
        self.reserve(16)

    def __len__(self):
        return self.size

    @property
    def keys(self):
        return np.asarray(self.stored)[: self.size * self.width].reshape(self.size, self.width)

    cdef void reserve(self, Py_ssize_t wanted):
        cdef Py_ssize_t number
        cdef int bits = int(wanted - 1).bit_length()
        stored = np.empty((self.width << bits) + 1, np.int32)
        if self.size:
            stored[: self.size * self.width] = np.asarray(self.stored)[: self.size * self.width]
        self.stored, self.capacity = stored, (<Py_ssize_t> 1) << bits
        self.slots, self.shift = np.full(2 * self.capacity, -1, np.int32), 63 - bits
        for number in range(self.size):
            self.slots[self.slot(&self.stored[number * self.width], self.width)] = number

    @staticmethod
    cdef inline bint same(const int32_t* a, const int32_t* b, Py_ssize_t width) noexcept nogil:
        cdef Py_ssize_t place
        for place in range(width):
            if a[place] != b[place]:
                return False
        return True

    @staticmethod
    cdef inline uint64_t code(const int32_t* key, Py_ssize_t width) noexcept nogil:
        cdef uint64_t code = 0
        cdef Py_ssize_t place
        for place in range(width):
            code = ((code >> 29) ^ code ^ <uint32_t> key[place]) * 0x9E3779B97F4A7C15ULL + 1
        return code

    cdef void sift(self):
        """Prepare for many lookups, with a grid if the keys lie close together, and else with a sieve.

        The grid has a cell for every key in their ranges. The sieve has a bit for each key's code.
        """
        cdef Py_ssize_t number
        cdef uint64_t bit
        if self.sifted == self.size and self.size:
            return
        self.sifted, self.has_grid = self.size, self.size and self.width in (1, 2) and self.measure()
        if self.has_grid:
            self.grid = np.full(<Py_ssize_t> self.spans[0] * self.spans[1] + 1, -1, np.int32)
            for number in range(self.size):
                self.grid[self.cell(&self.stored[number * self.width], self.width)] = number
            return
        self.sieve = np.zeros(self.capacity, np.uint64)
        for number in range(self.size):
            bit = KeyIndex.code(&self.stored[number * self.width], self.width) >> (self.shift - 5)
            self.sieve[bit >> 6] |= 1ULL << (bit & 63)

    cdef bint measure(self):
        """Note the range of each place. Whether a grid over those is not much larger than the index."""
        cdef Py_ssize_t number, place
        cdef int32_t low, high
        cdef double cells = 1
        self.spans[1] = 1
        for place in range(self.width):
            low = high = self.stored[place]
            for number in range(self.size):
                low = min(low, self.stored[number * self.width + place])
                high = max(high, self.stored[number * self.width + place])
            self.lows[place], self.spans[place] = low, <uint32_t> high - <uint32_t> low + 1
            cells *= <double> high - low + 1
        return cells <= min(16 * self.size + 4096, 1 << 28)

    cdef inline Py_ssize_t cell(self, const int32_t* key, Py_ssize_t width) noexcept nogil:
        """The place of `key` in the grid: 0 for all that lie outside it."""
        cdef uint32_t first = <uint32_t> key[0] - <uint32_t> self.lows[0], second = 0
        if width == 2:
            second = <uint32_t> key[1] - <uint32_t> self.lows[1]
        return (1 + first + second * self.spans[0]) * ((first < self.spans[0]) & (second < self.spans[1]))

    cdef inline int32_t number(self, const int32_t* key, Py_ssize_t width) noexcept nogil:
        """The number of `key`, or -1, after `sift`. Most tests fail, and the sieve says so without a probe."""
        if width <= 2 and self.has_grid:
            return self.grid[self.cell(key, width)]
        cdef uint64_t bit = KeyIndex.code(key, width) >> (self.shift - 5)
        if not self.sieve[bit >> 6] >> (bit & 63) & 1:
            return -1
        return self.slots[self.slot(key, width)]

    cdef inline Py_ssize_t slot(self, const int32_t* key, Py_ssize_t width) noexcept nogil:
        """Where `key` is, or would go: open addressing with linear probing."""
        cdef Py_ssize_t slot = KeyIndex.code(key, width) >> self.shift
        while self.slots[slot] >= 0 and not KeyIndex.same(key, &self.stored[self.slots[slot] * width], width):
            slot = (slot + 1) & (2 * self.capacity - 1)
        return slot

    def add(self, keys):
        cdef const int32_t[:, ::1] rows = np.ascontiguousarray(keys)
        result = np.empty(rows.shape[0], np.int32)
        cdef int32_t[::1] numbers = result
        cdef Py_ssize_t row, slot
        for row in range(rows.shape[0]):
            if self.size == self.capacity:
                self.reserve(min(8 * self.size, self.size + max(self.size, rows.shape[0] - row)))
            slot = self.slot(&rows[row, 0], self.width)
            if self.slots[slot] < 0:
                memcpy(&self.stored[self.size * self.width], &rows[row, 0], 4 * self.width)
                self.slots[slot] = self.size
                self.size += 1
            numbers[row] = self.slots[slot]
        return result

    def find(self, keys):
        cdef const int32_t[:, ::1] rows = np.ascontiguousarray(keys)
        result = np.empty(rows.shape[0], np.int32)
        cdef int32_t[::1] numbers = result
        cdef Py_ssize_t row
        if rows.shape[0] >= self.size:
            self.sift()
        if self.sifted == self.size and self.size:
            for row in range(rows.shape[0]):
                numbers[row] = self.number(&rows[row, 0], self.width)
        else:
            for row in range(rows.shape[0]):
                numbers[row] = self.slots[self.slot(&rows[row, 0], self.width)]
        return result


cdef inline uint64_t flush(uint64_t* block, uint64_t* covers, Py_ssize_t words) noexcept nogil:
    """Turn 64 examples' rows of 64 tests into one word of each test's cover. Gives the tests met."""
    cdef Py_ssize_t row, step = 32, ones = 0
    cdef uint64_t met = 0, moved, mask = 0xFFFFFFFFULL
    for row in range(64):
        met |= block[row]
        ones += popcount(block[row])
    if ones < 192:
        for row in range(64 if ones else 0):
            while block[row]:
                covers[lowest_bit(block[row]) * words] |= 1ULL << row
                block[row] &= block[row] - 1
        return met
    while step:  # Transpose by swapping ever smaller quarters.
        row = 0
        while row < 64:
            moved = ((block[row] >> step) ^ block[row + step]) & mask
            block[row] ^= moved << step
            block[row + step] ^= moved
            row = (row + step + 1) & ~step
        step >>= 1
        mask ^= mask << step
    for row in range(64):
        covers[row * words], block[row] = block[row], 0
    return met


cdef void look_up(
    KeyIndex index, const int32_t[:, ::1] columns, const int32_t* chosen, int32_t* key, int32_t* found
) noexcept nogil:
    cdef Py_ssize_t row, place
    cdef int32_t few[4]
    # Constant widths let the compiler unroll the commonest cases.
    if index.width == 1:
        for row in range(columns.shape[1]):
            found[row] = index.number(&columns[chosen[0], row], 1)
    elif index.width == 2:
        for row in range(columns.shape[1]):
            few[0], few[1] = columns[chosen[0], row], columns[chosen[1], row]
            found[row] = index.number(few, 2)
    elif index.width == 3:
        for row in range(columns.shape[1]):
            few[0], few[1], few[2] = columns[chosen[0], row], columns[chosen[1], row], columns[chosen[2], row]
            found[row] = index.number(few, 3)
    elif index.width == 4:
        for row in range(columns.shape[1]):
            few[0], few[1] = columns[chosen[0], row], columns[chosen[1], row]
            few[2], few[3] = columns[chosen[2], row], columns[chosen[3], row]
            found[row] = index.number(few, 4)
    else:
        for row in range(columns.shape[1]):
            for place in range(index.width):
                key[place] = columns[chosen[place], row]
            found[row] = index.number(key, index.width)


def look_up_tests(
    KeyIndex index,
    const uint64_t[:, ::1] holds,
    const int32_t[:, ::1] columns,
    const int32_t[:, ::1] tuples,
    const int32_t[::1] owner,
    Py_ssize_t words,
):
    cdef Py_ssize_t rows = owner.shape[0], last = holds.shape[0] - 1, size = 0
    cdef Py_ssize_t choice, row, word, test, example, side, hits
    cdef uint64_t[:, ::1] block = np.zeros((2, 64), np.uint64)
    cdef uint64_t[:, :, ::1] covers = np.zeros((2, 64, words), np.uint64)
    cdef int32_t[::1] key = np.empty(index.width, np.int32), found = np.empty(rows, np.int32)
    cdef uint64_t some, every, true_here, met
    which_array, result = np.empty((0, 2), np.int32), np.empty((2, 0, words), np.uint64)
    cdef int32_t[:, ::1] which = which_array
    cdef uint64_t[:, :, ::1] kept = result
    cdef bint has_several = False  # Else a test holds of every row of an example if it holds of some.
    for row in range(1, rows):
        has_several |= owner[row] == owner[row - 1]
    index.sift()
    for choice in range(tuples.shape[0]):
        look_up(index, columns, &tuples[choice, 0], &key[0], &found[0])
        hits = 0
        for row in range(rows):
            hits += found[row] >= 0
            found[row] = found[row] if found[row] >= 0 else last
        if not hits:
            continue
        for word in range(holds.shape[1]):
            if size + 64 > which.shape[0]:
                which_array = np.concatenate([which_array[:size], np.empty((size + 128, 2), np.int32)])
                result = np.concatenate([result[:, :size], np.empty((2, size + 128, words), np.uint64)], 1)
                which, kept = which_array, result
            row, met = 0, 0
            while row < rows:
                example, some, every = owner[row], 0, ~0ULL
                while row < rows and owner[row] == example:
                    true_here = holds[found[row], word]
                    some, every, row = some | true_here, every & true_here, row + 1
                block[0, example & 63], block[1, example & 63] = some, every
                if row == rows or owner[row] >> 6 != example >> 6:
                    met |= flush(&block[0, 0], &covers[0, 0, example >> 6], words)
                    if has_several:
                        flush(&block[1, 0], &covers[1, 0, example >> 6], words)
            while met:
                test = lowest_bit(met)
                met &= met - 1
                which[size, 0], which[size, 1] = choice, 64 * word + test
                for side in range(2):
                    memcpy(&kept[side, size, 0], &covers[side * has_several, test, 0], 8 * words)
                for side in range(2):
                    memset(&covers[side, test, 0], 0, 8 * words)
                size += 1
    return which_array[:size], result[0, :size], result[1, :size]


def project(truth, const int32_t[::1] owner, Py_ssize_t words):
    cdef const uint8_t[:, ::1] holds = np.ascontiguousarray(truth).view(np.uint8)
    result = np.zeros((2, holds.shape[0], words), np.uint64)
    cdef uint64_t[:, :, ::1] covers = result
    cdef Py_ssize_t test, row, word
    cdef uint64_t bit, some, not_all
    with nogil:
        for test in range(holds.shape[0]):
            row = 0
            while row < owner.shape[0]:
                word, some, not_all = owner[row] >> 6, 0, 0
                while row < owner.shape[0] and owner[row] >> 6 == word:
                    bit = 1ULL << (owner[row] & 63)
                    some |= bit & -(<uint64_t> holds[test, row])
                    not_all |= bit & (<uint64_t> holds[test, row] - 1)
                    row += 1
                covers[0, test, word], covers[1, test, word] = some, some & ~not_all
    return result[0], result[1]


def count(const uint64_t[:, ::1] covers, const uint64_t[::1] mask):
    result = np.empty(covers.shape[0], np.int32)
    cdef int32_t[::1] counts = result
    cdef Py_ssize_t row, word, start = 0, stop = mask.shape[0]
    cdef int32_t total
    with nogil:
        while start < stop and not mask[start]:
            start += 1
        while start < stop and not mask[stop - 1]:
            stop -= 1
        for row in range(covers.shape[0]):
            total = 0
            for word in range(start, stop):
                total += popcount(covers[row, word] & mask[word])
            counts[row] = total
    return result


cdef class Conjunctions:
    cdef const uint64_t[:, ::1] covers
    cdef const double[::1] costs
    cdef const uint64_t[::1] positives
    cdef const int32_t[::1] negatives
    cdef uint64_t[:, ::1] stack
    cdef int32_t[::1] chosen, tried_at
    cdef double overhead, worth
    cdef public long steps
    cdef readonly list found

    def __init__(self, covers, costs, positives, negatives, overhead, steps):
        self.covers, self.costs, self.positives, self.negatives = covers, costs, positives, negatives
        self.overhead, self.steps, self.worth, self.found = overhead, steps, 0, []
        self.stack = np.full((64, len(positives)), ~np.uint64(0))
        self.chosen, self.tried_at = np.zeros(64, np.int32), np.zeros(len(costs), np.int32)

    def search(self, double most):
        self.extend(0, 0, 0, most)

    cdef void extend(self, Py_ssize_t depth, Py_ssize_t place, double cost, double most):
        cdef uint64_t* cover = &self.stack[depth, 0]
        cdef Py_ssize_t test, word, words = self.positives.shape[0], stop = 0
        cdef int32_t example, pos = 0
        while place < self.negatives.shape[0] and not has(cover, self.negatives[place]):
            place += 1
        if place == self.negatives.shape[0]:
            for word in range(words):
                pos += popcount(cover[word] & self.positives[word])
            self.worth = pos / (self.overhead + cost)
            self.found.append(tuple([self.chosen[test] for test in range(depth)]))
            return
        example = self.negatives[place]
        while stop < self.costs.shape[0] and cost + self.costs[stop] <= most and self.steps > 0:
            test, stop = stop, stop + 1
            self.steps -= 1
            if self.tried_at[test] or has(&self.covers[test, 0], example):
                continue
            self.tried_at[test], pos = depth + 1, 0
            for word in range(words):
                self.stack[depth + 1, word] = cover[word] & self.covers[test, word]
                pos += popcount(self.stack[depth + 1, word] & self.positives[word])
            if pos / (self.overhead + (cost + self.costs[test])) > self.worth:
                self.chosen[depth] = test
                self.steps -= 4
                self.extend(depth + 1, place + 1, cost + self.costs[test], most)
        for test in range(stop):
            if self.tried_at[test] == depth + 1:
                self.tried_at[test] = 0


cdef inline bint has(const uint64_t* cover, int32_t example) noexcept nogil:
    return cover[example >> 6] >> (example & 63) & 1


def tally(
    const uint8_t[:, ::1] bins,
    const int32_t[::1] rows,
    const int32_t[::1] columns,
    const double[:, ::1] weights,
    Py_ssize_t width,
):
    result = np.zeros((columns.shape[0], width, 2))
    cdef double[:, :, ::1] sums = result
    cdef Py_ssize_t place, column, row
    cdef double first, second
    cdef double *cell
    cdef const uint8_t *cells
    for place in range(rows.shape[0]):
        row = rows[place]
        cells, first, second = &bins[row, 0], weights[row, 0], weights[row, 1]
        for column in range(columns.shape[0]):
            cell = &sums[column, cells[columns[column]], 0]
            cell[0] += first
            cell[1] += second
    return result


def sums_by_test(const double[:, :, :, ::1] tallies, const int32_t[::1] kinds):
    cdef Py_ssize_t width = tallies.shape[2], which, column, side, number, bit
    result = np.empty((2, tallies.shape[0], tallies.shape[1], 2 * width))
    cdef double[:, :, :, ::1] sums = result
    cdef const double* bins
    cdef double* passing
    cdef double known
    for side in range(2):
        for which in range(tallies.shape[0]):
            for column in range(tallies.shape[1]):
                bins, passing = &tallies[which, column, 0, side], &sums[side, which, column, 0]
                passing[0], known = bins[0], 0
                for number in range(1, width):
                    known += bins[2 * number]
                    passing[number] = known
                if kinds[column] == 0:
                    for number in range(width):
                        passing[width + number] = known - passing[number]
                    passing[width] = known
                    continue
                for number in range(width):
                    passing[number] = bins[2 * number] if kinds[column] == 1 else 0
                if kinds[column] == 2:
                    for number in range(width):
                        bit = 0
                        while number >> bit:
                            passing[bit] += bins[2 * number] * (number >> bit & 1)
                            bit += 1
                for number in range(width):
                    passing[width + number] = known + bins[0] - passing[number]
    return result


def best_gap(
    const int32_t[::1] ranks, Py_ssize_t size, const int32_t[::1] rows, const double[::1] worth, int sign
):
    cdef double[::1] merits = np.empty(size + 1)
    cdef uint64_t[::1] is_present = np.zeros(size // 64 + 1, np.uint64)
    cdef int32_t[::1] present = np.empty(min(size, rows.shape[0]) + 1, np.int32)
    cdef Py_ssize_t place, rank, count = 0, tied = 0
    cdef double below = 0, best = -INFINITY, largest = 0
    for place in range(rows.shape[0]):
        rank = min(ranks[rows[place]], size)
        merits[rank] = 0
        is_present[rank >> 6] |= 1ULL << (rank & 63)
    for place in range(rows.shape[0]):
        merits[min(ranks[rows[place]], size)] += worth[rows[place]]
    is_present[size >> 6] &= ~(1ULL << (size & 63))
    for place in range(is_present.shape[0]):
        while is_present[place]:
            present[count] = 64 * place + lowest_bit(is_present[place])
            is_present[place] &= is_present[place] - 1
            count += 1
    for place in range(count - 1):
        below += merits[present[place]]
        merits[place], best, largest = sign * below, max(best, sign * below), max(largest, fabs(below))
    best -= 1e-12 * largest
    for place in range(count - 1):
        tied += merits[place] >= best
    tied //= 2
    for place in range(count - 1):
        tied -= merits[place] >= best
        if tied < 0:
            return present[place], present[place + 1]
    return -1, -1


def best_gain(
    const double[::1] gradients,
    const double[::1] curvatures,
    const double[::1] worth,
    double gradient,
    double curvature,
    double ridge,
):
    cdef Py_ssize_t test, place = 0
    cdef double gain, rest, best = 0, merit = 0, whole = gradient * gradient / (curvature + ridge)
    for test in range(worth.shape[0]):
        if worth[test] > 0:
            rest = gradient - gradients[test]
            gain = gradients[test] * gradients[test] / (curvatures[test] + ridge)
            gain = gain + rest * rest / (curvature + ridge - curvatures[test]) - whole
            if gain * worth[test] > merit * (1 + 1e-9):
                place, best, merit = test, gain, gain * worth[test]
    return place, best


def rows_within(const double[::1] values, const int32_t[::1] rows, double low, double high):
    result = np.empty(2 * rows.shape[0] + 1, np.int32)
    cdef int32_t[::1] kept = result
    cdef int32_t *within = &kept[0]
    cdef int32_t *others = &kept[rows.shape[0]]
    cdef Py_ssize_t place, size = 0
    cdef int32_t row
    cdef double value
    for place in range(rows.shape[0]):
        row = rows[place]
        value, within[size], others[place - size] = values[row], row, row
        size += (value >= low) & (value <= high)
    return result[:size], result[rows.shape[0] : 2 * rows.shape[0] - size]


def project_bits(const uint64_t[:, ::1] covers, const uint64_t[::1] mask, const int32_t[::1] owner, Py_ssize_t words):
    result = np.zeros((covers.shape[0], words), np.uint64)
    cdef uint64_t[:, ::1] owners = result
    cdef Py_ssize_t test, word, row
    cdef uint64_t bits
    # For each row, the later rows of its word that have another owner.
    cdef uint64_t[::1] later = np.zeros(owner.shape[0], np.uint64)
    for row in range(owner.shape[0] - 2, -1, -1):
        if row & 63 != 63:
            later[row] = later[row + 1] if owner[row] == owner[row + 1] else ~0ULL << ((row & 63) + 1)
    with nogil:
        for test in range(covers.shape[0]):
            for word in range(mask.shape[0]):
                bits = covers[test, word] & mask[word]
                while bits:
                    row = 64 * word + lowest_bit(bits)
                    owners[test, owner[row] >> 6] |= 1ULL << (owner[row] & 63)
                    bits &= later[row]
    return result


def join(const int32_t[::1] counts, const int64_t[::1] starts, const int32_t[:, ::1] outputs, groups):
    cdef const int32_t[::1] wanted = np.ascontiguousarray(groups, np.int32)
    cdef Py_ssize_t place, answer, column, size = 0, width = outputs.shape[1]
    for place in range(wanted.shape[0]):
        if wanted[place] >= 0:
            size += counts[wanted[place]]
    rows_array, found_array = np.empty(size, np.intp), np.empty((size, width), np.int32)
    cdef Py_ssize_t[::1] rows = rows_array
    cdef int32_t[:, ::1] found = found_array
    size = 0
    for place in range(wanted.shape[0]):
        if wanted[place] >= 0:
            for answer in range(starts[wanted[place]], starts[wanted[place]] + counts[wanted[place]]):
                rows[size] = place
                for column in range(width):
                    found[size, column] = outputs[answer, column]
                size += 1
    return rows_array, found_array
