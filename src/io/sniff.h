/* Telling an input's format from its first bytes. */
#ifndef IO_SNIFF_H
#define IO_SNIFF_H

#include "io/format.h"
#include "io/input.h"

/* *format comes in as what the extension says. All audio comes out as FORMAT_OTHER_AUDIO, since
 * the decoder knows better, and what is left as text. An .npz archive is a failure. */
bool sniff_format(input_file *input, file_format *format);

#endif
