#include "fft/roots.h"

#include <math.h>
#include <stdlib.h>

static const long double EIGHTH_TURN = 0.785398163397448309615660845819875721L;

bool roots_create(root_table *table, size_t order) {
    const unsigned dropped = order % 4 == 0 ? 3 : order % 2 == 0 ? 2 : 1;
    const size_t last = order >> dropped;
    unsigned shift = 0;
    while (last >> shift >> shift > 1) {
        shift++;
    }
    const size_t fine_count = (size_t)1 << shift;
    const size_t coarse_count = (last >> shift) + 1;
    root *fine = malloc((fine_count + 2 * coarse_count) * sizeof(root));
    *table = (root_table){order, dropped, shift, fine, NULL};
    if (fine == NULL) {
        return false;
    }
    const long double unit = EIGHTH_TURN * (1U << dropped) / (long double)order;
    for (size_t i = 0; i < fine_count; i++) {
        const long double half = sinl(unit * (long double)i / 2);
        fine[i] = (root){(double)(-2 * half * half), (double)(2 * half * sqrtl(1 - half * half))};
    }
    table->coarse = fine + fine_count;
    for (size_t i = 0; i < coarse_count; i++) {
        const long double sine = sinl(unit * (long double)(i << shift));
        const long double cosine = sqrtl(1 - sine * sine);
        const root rounded = {(double)cosine, (double)sine};
        table->coarse[2 * i] = rounded;
        table->coarse[2 * i + 1] =
            (root){(double)(cosine - rounded.re), (double)(sine - rounded.im)};
    }
    return true;
}

void roots_destroy(root_table *table) {
    free(table->fine);
}
