/* The weights that taper a frame. */
#ifndef SIGNAL_WINDOW_H
#define SIGNAL_WINDOW_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    WINDOW_HANN,
    WINDOW_HAMMING,
    WINDOW_BLACKMAN,
    WINDOW_BLACKMANHARRIS,
    WINDOW_FLATTOP,
    WINDOW_RECT,
    WINDOW_KAISER,
    WINDOW_GIVEN
} window_kind;

/* Beyond this, the Bessel function overflows. */
enum { KAISER_BETA_LIMIT = 700 };

/* All zero is a Hann window that fills the frame. */
typedef struct {
    window_kind kind;
    size_t length;  /* centred in the frame, between zeros; 0: the whole frame */
    double beta;    /* of WINDOW_KAISER */
    double *values; /* of WINDOW_GIVEN: `length` weights */
} window;

/* Such as "hann" or "kaiser:8.6", in any letter case. */
bool window_parse(const char *name, window *taper);

/* The periodic window, for a frame of `size` samples that is no shorter than it. */
void window_fill(const window *taper, size_t size, double *weights);

/* For a frame that is too long for a table, and weights that are not given. The first is the weight
 * at a place that is 0 in the middle and ±1 at the ends. The second gives Σw and Σw². */
double window_weight(const window *taper, double place);
void window_sums(const window *taper, size_t size, double *sum, double *energy);

#endif
