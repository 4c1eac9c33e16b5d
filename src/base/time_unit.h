/* The units that time is given in. */
#ifndef BASE_TIME_UNIT_H
#define BASE_TIME_UNIT_H

typedef enum {
    TIME_UNSTATED,
    TIME_NS,
    TIME_US,
    TIME_MS,
    TIME_S,
    TIME_MIN,
    TIME_H,
    TIME_DAY,
    TIME_YEAR, /* of 365.25 days */
} time_unit;

static inline double time_unit_seconds(time_unit unit) {
    static const double seconds[] = {1, 1e-9, 1e-6, 1e-3, 1, 60, 3600, 86400, 365.25 * 86400};
    return seconds[unit];
}

#endif
