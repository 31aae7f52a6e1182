# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""The inner loops of coverage. `numpy_kernel` is their twin and documents them."""

import numpy as np

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

cdef extern from *:
    int popcount "__builtin_popcountll" (uint64_t) noexcept nogil
    int lowest_bit "__builtin_ctzll" (uint64_t) noexcept nogil


cdef class KeyIndex:
    cdef readonly Py_ssize_t width, size
    cdef Py_ssize_t capacity
    cdef int shift
    cdef int32_t[::1] stored
    cdef int32_t[::1] slots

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

    cdef inline Py_ssize_t slot(self, const int32_t* key, Py_ssize_t width) noexcept nogil:
        """Where `key` is, or would go: open addressing with linear probing."""
        cdef uint64_t code = 0
        cdef Py_ssize_t place, slot
        for place in range(width):
            code = ((code >> 29) ^ code ^ <uint32_t> key[place]) * 0x9E3779B97F4A7C15ULL + 1
        slot = code >> self.shift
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
        with nogil:
            for row in range(rows.shape[0]):
                numbers[row] = self.slots[self.slot(&rows[row, 0], self.width)]
        return result


cdef inline void scatter(
    const uint64_t* tests, Py_ssize_t test_words, uint64_t* covers, Py_ssize_t words, int32_t example
) noexcept nogil:
    """Set the example's bit in the cover of each test."""
    cdef Py_ssize_t word
    cdef uint64_t rest
    for word in range(test_words):
        rest = tests[word]
        while rest:
            covers[(64 * word + lowest_bit(rest)) * words + (example >> 6)] |= 1ULL << (example & 63)
            rest &= rest - 1


cdef void look_up(
    KeyIndex index, const int32_t[:, ::1] columns, const int32_t* chosen, int32_t* key, int32_t* found
) noexcept nogil:
    cdef Py_ssize_t row, place
    cdef int32_t pair[2]
    if index.width == 1:  # Constant widths let the compiler unroll the two commonest cases.
        for row in range(columns.shape[1]):
            found[row] = index.slots[index.slot(&columns[chosen[0], row], 1)]
    elif index.width == 2:
        for row in range(columns.shape[1]):
            pair[0], pair[1] = columns[chosen[0], row], columns[chosen[1], row]
            found[row] = index.slots[index.slot(pair, 2)]
    else:
        for row in range(columns.shape[1]):
            for place in range(index.width):
                key[place] = columns[chosen[place], row]
            found[row] = index.slots[index.slot(key, index.width)]


def tally(
    KeyIndex index,
    const uint64_t[:, ::1] holds,
    const int32_t[:, ::1] columns,
    const int32_t[:, ::1] tuples,
    const int32_t[::1] owner,
    Py_ssize_t words,
):
    cdef Py_ssize_t test_words = holds.shape[1], rows = owner.shape[0], size = 0
    cdef Py_ssize_t choice, row, word, test, last = holds.shape[0] - 1
    cdef uint64_t[:, ::1] work = np.empty((3, test_words), np.uint64)
    cdef uint64_t[:, :, ::1] covers = np.zeros((2, 64 * test_words, words), np.uint64)
    cdef int32_t[::1] key = np.empty(index.width, np.int32), found = np.empty(rows, np.int32)
    cdef uint64_t* some = &work[0, 0]
    cdef uint64_t* every = &work[1, 0]
    cdef uint64_t* seen = &work[2, 0]
    cdef const uint64_t* true_here
    cdef bint first
    which_array, result = np.empty((0, 2), np.int32), np.empty((2, 0, words), np.uint64)
    cdef int32_t[:, ::1] which = which_array
    cdef uint64_t[:, :, ::1] kept = result
    for choice in range(tuples.shape[0]):
        if size + 64 * test_words > which.shape[0]:
            room = 2 * size + 128 * test_words
            which_array, result = np.empty((room, 2), np.int32), np.empty((2, room, words), np.uint64)
            if size:
                which_array[:size], result[:, :size] = which[:size], kept[:, :size]
            which, kept = which_array, result
        look_up(index, columns, &tuples[choice, 0], &key[0], &found[0])
        memset(seen, 0, 8 * test_words)
        first = True
        for row in range(rows):
            true_here = &holds[found[row] if found[row] >= 0 else last, 0]
            for word in range(test_words):
                some[word] = true_here[word] if first else some[word] | true_here[word]
                every[word] = true_here[word] if first else every[word] & true_here[word]
            first = row + 1 == rows or owner[row + 1] != owner[row]
            if first:
                scatter(some, test_words, &covers[0, 0, 0], words, owner[row])
                scatter(every, test_words, &covers[1, 0, 0], words, owner[row])
                for word in range(test_words):
                    seen[word] |= some[word]
        for word in range(test_words):
            while seen[word]:
                test = 64 * word + lowest_bit(seen[word])
                seen[word] &= seen[word] - 1
                which[size, 0], which[size, 1] = choice, test
                for row in range(2):
                    memcpy(&kept[row, size, 0], &covers[row, test, 0], 8 * words)
                    memset(&covers[row, test, 0], 0, 8 * words)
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
