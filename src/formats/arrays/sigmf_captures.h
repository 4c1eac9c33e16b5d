/* The captures of a SigMF recording. Each one's fields hold until the next one starts. */
#ifndef FORMATS_ARRAYS_SIGMF_CAPTURES_H
#define FORMATS_ARRAYS_SIGMF_CAPTURES_H

#include "data/reading.h"
#include "formats/arrays/json.h"

/* The bytes before the first sample. It refuses a header between samples. */
bool sigmf_read_header_bytes(const input_file *meta, const cJSON *root, size_t *bytes);

/* Labels the time with the date and the centre frequency of the stretch that the request selects,
 * and judges what changes in that stretch. The samples must be open. */
bool sigmf_apply_captures(opened_file *from, const input_file *meta, const cJSON *root);

#endif
