/* The stage that convolves signals with kernels, by overlap-save. These are for a stream that
 * nothing has read yet. They fail once a result is too large for its type. */
#ifndef OPS_SIGNAL_FIR_STAGE_H
#define OPS_SIGNAL_FIR_STAGE_H

#include "data/stream.h"
#include "signal/overlap_save.h"

typedef struct {
    overlap_save plan; /* not yet created */
    layout kernels;    /* their number, as a C-order shape that broadcasts to that of the signals */
    size_t before;     /* the samples of padding that the first result takes in */
    edge_rule edges;
    ptrdiff_t added; /* the samples by which the result is longer than the signal */
    bool rolls;      /* see stage_spec */
    bool warns_of_non_finite;

    /* Hands the next kernel to overlap_save_respond. It is called only within fir_stage. */
    bool (*respond)(void *context, const overlap_save *plan, void *room, void *response);
    void *context;
} fir_spec;

bool fir_stage(stream *signals, const fir_spec *spec);

/* One filter for all the signals, whose taps are worked out once it is known that they fit. */
typedef struct {
    const char *subject; /* of the refusal if the filter is beyond the budget */
    size_t taps;
    bool is_complex; /* the taps; then so are the signals */
    fftk_precision precision;
    /* The taps are odd, and the result has no delay and the input's length: the signal is continued
     * as `ends` says. Otherwise it is the part that needs no extension, of an input that is
     * no shorter than the filter. */
    bool is_centred;
    edge_rule ends;     /* that of call_ends */
    size_t longest_hop; /* the results that may be held back, to be made together */

    bool (*write_taps)(const void *context, size_t taps, const resources *limits, double *parts);
    const void *context;
} fir_design;

bool fir_apply_design(stream *signals, const fir_design *design);

#endif
