/* Output through a library that writes only whole files of its own. The elements wait in TMPDIR,
 * the library makes its file there, and that is copied to the output. */
#ifndef FORMATS_SCIENCE_STAGED_H
#define FORMATS_SCIENCE_STAGED_H

#include "data/writer.h"

/* It runs as isolated.h says, and finds the elements in the descriptor ISOLATED_FILE. */
typedef bool staged_maker(const writer *self, const void *library, const char *path);

/* `library` must last as long as the job. */
bool staged_writer_open(const writer *model, staged_maker *make, const void *library,
                        writer **opened);

#endif
