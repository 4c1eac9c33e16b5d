/* Tones of so few periods that a window merges them with the offset and with their own mirror
 * image. They are found in time instead: sines and an offset are fitted to the signal's outline. */
#ifndef SIGNAL_SLOW_TONES_H
#define SIGNAL_SLOW_TONES_H

#include "base/report.h"
#include "signal/outline.h"

enum {
    MOST_SLOW_TONES = 8,
    POINTS_PER_PERIOD = 16 /* that an outline needs, unless it holds the samples themselves */
};

typedef struct {
    double frequency; /* in cycles per sample */
    double amplitude;
} slow_tone;

typedef struct {
    size_t length;   /* of the signal, whose end the outline may lack */
    double highest;  /* the frequency to search up to */
    double fast_rms; /* of what the signal holds above that */
    bool is_detrended;
} slow_search;

typedef struct {
    slow_tone tones[MOST_SLOW_TONES];
    size_t count;
    double drift_rms; /* of what those tones leave of the slow part, about its mean */
} slow_part;

/* Uses up the outline. It finds none where the slow part is faint, noise, or mostly a drift. */
bool slow_tones_find(const outline *shape, const slow_search *search, report *problems,
                     slow_part *found);

#endif
