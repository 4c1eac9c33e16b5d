/* Placing a match between the samples, where its coefficient is greatest. */
#ifndef OPS_MEASURE_DELAY_PLACE_H
#define OPS_MEASURE_DELAY_PLACE_H

#include "ops/measure/delay_scan.h"

enum { UPRIGHT, INVERTED };

typedef struct {
    delay_operands operands;
    correlation plain;
    lag_survey survey;
    lag_surface surface;
} search;

typedef struct {
    lag_peak peak; /* its height is the coefficient, by its rule; 0 if there is no match */
    height_rule rule;
    double error;  /* of that coefficient, from the rounding of the sums */
    double misfit; /* by which that of a copy may fall short of 1 */
    bool is_blunt; /* the error could move it */
    bool is_quiet; /* another match is stronger */
    bool is_level; /* see lag_match */
    bool is_refined, is_whitened;
    double evenness;   /* see delay_operands_evenness; 1 until it is known */
    double prominence; /* over the other lags */
} candidate;

void search_release(search *self);

/* The samples that overlap at the nearest whole lags. */
double search_overlap(const search *self, const double lags[LAG_AXES]);

/* Of the lags from `least` to `most`, those at which `shared` samples or more overlap. */
void lag_range_set(const delay_operands *operands, size_t axis, double least, double most,
                   size_t shared, lag_range *range);

/* Fills the surface from a correlation. Lags that it lacks are 0. */
bool search_load_sums(search *self, const correlation *from);

/* The same with the coefficients about a peak. */
bool search_load_coefficients(search *self, const lag_peak *about);

/* Whether the samples themselves match exactly. */
bool candidate_is_copy(const candidate *match);

/* Whether all of the shorter operand is such a copy. */
bool candidate_is_excerpt(const search *self, const candidate *match);

/* Not yet placed. It centres the surface there. */
candidate candidate_at(search *self, const lag_match *match, size_t way);

/* Finds the top of the coefficient near a match, after that of the sums if `by_sums`. */
bool candidate_place(search *self, const lag_match *match, size_t way, bool by_sums,
                     candidate *placed);

/* Places it as exactly as can be. */
bool candidate_refine(const search *whole, candidate *best);

#endif
