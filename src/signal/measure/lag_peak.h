/* The top of a correlation's peak, between its samples. */
#ifndef SIGNAL_MEASURE_LAG_PEAK_H
#define SIGNAL_MEASURE_LAG_PEAK_H

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>

enum { LAG_AXES = 3 };

/* The whole lags about a peak: `radius` on either side of `centre`. A signal with fewer axes has
 * leading ones of length 1, whose radius is 0. */
typedef struct {
    ptrdiff_t centre[LAG_AXES];
    size_t radius[LAG_AXES];
} lag_box;

/* The radius that places a peak well, for that many axes that overlap by so many samples. */
size_t lag_box_radius(size_t axes, size_t overlap);

size_t lag_box_count(const lag_box *box);

/* The lag of each axis, for a place in the box in C order. */
void lag_box_lags(const lag_box *box, size_t place, ptrdiff_t lags[LAG_AXES]);

/* What is to be greatest. */
typedef enum { HEIGHT_NEGATIVE = -1, HEIGHT_MAGNITUDE, HEIGHT_POSITIVE } height_rule;

typedef struct {
    lag_box box;
    double complex *values; /* for each place in the box */
    height_rule rule;
    double most_lag; /* either way, on each axis */
} lag_surface;

typedef struct {
    double lags[LAG_AXES];
    double height;
} lag_peak;

/* The height at lags that need not be whole. */
double lag_peak_height(const lag_surface *surface, const double lags[LAG_AXES]);

/* The highest peak near the centre. In a narrow band, that need not hold the highest sample. */
lag_peak lag_peak_find(const lag_surface *surface);

/* The top of the slope that `start` is on. */
lag_peak lag_peak_climb(const lag_surface *surface, lag_peak start);

/* Whether a climb has stopped only because the box ends. */
bool lag_peak_has_strayed(const lag_box *box, const lag_peak *peak);

#endif
