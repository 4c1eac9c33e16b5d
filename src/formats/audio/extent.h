/* Where each file of an input really ends, and what libsndfile is to see of it. Left alone, it
 * would lose or invent samples without a word. */
#ifndef FORMATS_AUDIO_EXTENT_H
#define FORMATS_AUDIO_EXTENT_H

#include "formats/audio/sound_file.h"
#include "formats/audio/wav.h"

typedef struct {
    size_t next;          /* where another file starts, or 0 */
    double rate;          /* exact, where the format holds fractions; or 0 */
    size_t unsized_bytes; /* of samples whose size no header gave, or 0 */
    bool is_cut;          /* known, and not yet told */
    size_t flac_frames;   /* where they start, or 0 */
    bool is_open;         /* only decoding finds where they end */
    wav_contents wav;
} file_extent;

/* For the file at file->start, before it is opened: sets the end and the patch, and warns if a
 * declared size is not met. */
bool extent_measure(sound_file *file, file_extent *found);

/* The same, for a file that starts with an Ogg page. */
bool extent_measure_ogg(sound_file *file, file_extent *found);

#endif
