#include "tensor/median.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* An order that defeats so many pivots was made to, and is sorted instead. */
enum { MOST_PARTITIONS = 100 };

static int by_value(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_doubles(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
}

static double middle_of_three(double a, double b, double c) {
    const double low = a < b ? a : b;
    const double high = a < b ? b : a;
    return c < low ? low : c > high ? high : c;
}

/* Moves the values below the pivot, or with `or_equal` not above it, to the front, and counts them.
 * It has no branch, which noise would mispredict half of the time. */
static inline size_t partition(double *values, size_t count, double pivot, bool or_equal) {
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += or_equal ? value <= pivot : value < pivot;
    }
    return front;
}

/* Puts the value of that rank at its place, with none greater before it. */
static void select_rank(double *values, size_t count, size_t rank) {
    for (size_t round = 0; count > 1; round++) {
        if (round == MOST_PARTITIONS) {
            sort_doubles(values, count);
            return;
        }
        const double pivot =
            middle_of_three(values[count / 4], values[count / 2], values[count / 4 * 3]);
        size_t front = partition(values, count, pivot, false);
        if (front == 0) {
            front = partition(values, count, pivot, true);
            if (rank < front) {
                return;
            }
        }
        if (rank < front) {
            count = front;
        } else {
            values += front;
            count -= front;
            rank -= front;
        }
    }
}

double median_between(double lower, double upper) {
    return isinf(lower + upper) ? lower / 2 + upper / 2 : (lower + upper) / 2;
}

middle_pair middle_pair_of(double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i])) {
            return (middle_pair){values[i], values[i]};
        }
    }
    select_rank(values, count, count / 2);
    if (count % 2 != 0) {
        return (middle_pair){values[count / 2], values[count / 2]};
    }
    double lower = values[0];
    for (size_t i = 1; i < count / 2; i++) {
        lower = values[i] > lower ? values[i] : lower;
    }
    return (middle_pair){lower, values[count / 2]};
}

double median_of(double *values, size_t count) {
    const middle_pair middle = middle_pair_of(values, count);
    return median_between(middle.lower, middle.upper);
}
