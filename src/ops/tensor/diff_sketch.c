#include "ops/tensor/diff_sketch.h"

#include <math.h>

#include "base/checked.h"

enum { PLACES_AT_ONCE = 512 };

static uint64_t scramble(uint64_t place) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    const uint64_t mixed = (place + 1) * golden_ratio;
    return (mixed ^ mixed >> 32) * golden_ratio;
}

void sketch_add(sketch *to, const move *how, const double *elements, bool is_complex, size_t first,
                size_t count) {
    static const double signs[] = {1, -1};
    size_t places[PLACES_AT_ONCE];
    for (size_t done = 0; done < count; done += PLACES_AT_ONCE) {
        const size_t step = size_min(count - done, PLACES_AT_ONCE);
        move_places(how, first + done, step, places);
        for (size_t i = 0; i < step; i++) {
            const double real = elements[(done + i) << is_complex];
            const double imaginary = is_complex ? elements[2 * (done + i) + 1] : 0;
            const uint64_t hash = scramble(places[i]);
            if (isfinite(real) && isfinite(imaginary)) {
                double *sum = to->sums + 2 * (places[i] % SKETCH_SUMS);
                sum[0] += signs[hash >> 63] * real;
                sum[1] += signs[hash >> 63] * imaginary;
            } else {
                to->non_finite += hash;
            }
        }
    }
}
