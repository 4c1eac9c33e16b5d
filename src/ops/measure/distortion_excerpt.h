/* Measures a tone in samples that are all in memory: a short signal, or the loudest of a long one.
 */
#ifndef OPS_MEASURE_DISTORTION_EXCERPT_H
#define OPS_MEASURE_DISTORTION_EXCERPT_H

#include "ops/measure/distortion_tone.h"
#include "signal/analyser.h"

/* The window is narrow, so frames overlap much: all samples count alike, to a quarter of a dB. */
enum { TONE_HOPS = 6 };

typedef struct {
    analyser *engine;
    size_t size;
    void *room;
} kept_analyser;

/* Starts zeroed but for the first three fields, and is released whatever became of it. */
typedef struct {
    const resources *limits;
    tone_request request; /* with the size that frames have at most */
    bool is_complex;

    kept_analyser rough, fine; /* the rest is private */
    double *samples, *work, *power;
    bool *taken;
} excerpt_meter;

/* For excerpts of up to `longest` samples. */
size_t excerpt_meter_bytes(size_t longest, bool is_complex);
bool excerpt_meter_open(excerpt_meter *meter, size_t longest);
void excerpt_meter_release(excerpt_meter *meter);

/* The samples have the precision of the request. */
bool excerpt_measure(excerpt_meter *meter, const void *samples, size_t count,
                     tone_reading *reading);

/* From the sums of |X|² over so many frames of `size`, which it changes. */
purity excerpt_meter_divide(const excerpt_meter *meter, const analyser *engine, size_t size,
                            double *power, size_t frames);

#endif
