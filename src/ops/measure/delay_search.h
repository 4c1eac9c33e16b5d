/* The delay of one stretch of two signals, or of two images. */
#ifndef OPS_MEASURE_DELAY_SEARCH_H
#define OPS_MEASURE_DELAY_SEARCH_H

#include "ops/measure/delay_operands.h"

typedef struct {
    bool whitens;
    double most_lag; /* in samples, either way; or INFINITY */
} delay_request;

typedef enum {
    DELAY_CLEAR,
    DELAY_AT_LIMIT, /* of most_lag */
    DELAY_AT_END,   /* of the lags that overlap enough */
    DELAY_UNCLEAR,  /* no match stands out */
    DELAY_DRIFT,    /* only a slow one matches */
} delay_verdict;

typedef struct {
    delay_verdict verdict; /* the rest is an answer only if this is DELAY_CLEAR */
    double lags[LAG_AXES]; /* along each axis of the operands' shapes */
    double correlation;
} delay_found;

/* A doubtful match is no failure, but a verdict. */
bool delay_search(const delay_operands *operands, const delay_request *request, delay_found *found);

#endif
