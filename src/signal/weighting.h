/* The frequency weightings of IEC 61672. */
#ifndef SIGNAL_WEIGHTING_H
#define SIGNAL_WEIGHTING_H

typedef enum { WEIGHTING_NONE, WEIGHTING_A, WEIGHTING_C } weighting;

#endif
