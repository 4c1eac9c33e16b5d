/* Bytes put aside in an unlinked file in TMPDIR, which vanishes however the process ends.
 * A small spool stays in memory, so that small jobs need no TMPDIR.
 *
 * In a group it is one file for all ranks, in the group's directory. They open it together, and it
 * does not grow. */
#ifndef DATA_FILES_SPOOL_H
#define DATA_FILES_SPOOL_H

#include "base/resources.h"

typedef struct spool spool;

/* Starts with `bytes` of zeros, and is refused if the disk cannot hold them. Room is not reserved:
 * a job that fills several spools at once asks spool_check_room for their sum. */
bool spool_open(size_t bytes, const resources *limits, spool **opened);
bool spool_check_room(size_t bytes, const resources *limits);

/* The same for one that is as good as a buffer: it may take an eighth of the budget. */
bool spool_open_buffer(size_t bytes, const resources *limits, spool **opened);

const char *spool_directory(void);

/* Takes NULL. */
void spool_close(spool *store);

size_t spool_size(const spool *store);

/* Many threads may call these at once. A write past the end makes the spool longer, and must then
 * be the only call. */
bool spool_read_at(const spool *store, void *bytes, size_t offset, size_t count);
bool spool_write_at(spool *store, const void *bytes, size_t offset, size_t count);

bool spool_append(spool *store, const void *bytes, size_t count);

#endif
