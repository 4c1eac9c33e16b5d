/* One spool for the elements of many streams, so that none of them holds a file open. */
#ifndef DATA_SHELF_H
#define DATA_SHELF_H

#include "data/files/spool.h"
#include "data/stream.h"

/* As stream_settle, but to the end of *shelf. That starts as NULL, and lasts as long as the job. */
bool stream_shelve(stream *self, spool **shelf);

#endif
