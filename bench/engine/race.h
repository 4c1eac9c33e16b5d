/* Timing fftk and its peers on one case, in turn and on the same buffers. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "peer.h"

enum { PEERS = 3, RUNNERS = 1 + PEERS }; /* the packaged FFTW, the wide one, and MKL */

typedef struct {
    double seconds[RUNNERS]; /* fftk first; the best of the rounds, or 0 for an absent peer */
    double error[RUNNERS];   /* in epsilons, against long double; 0 if not asked for */
    double planning_seconds; /* fftk's */
} race_result;

/* Ends the program if fftk or FFTW is wrong. MKL is only left out if it is. */
race_result race_peers(const bench_case *which, const peer peers[PEERS], bool with_errors);

/* The best time of a few short rounds. */
double race_alone(const peer_plan *runner);

/* How many times as fast two threads are as one. Ends the program if their bits differ. */
double race_threads(const bench_case *which);

#endif
