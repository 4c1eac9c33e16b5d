/* Which array of an archive is read. */
#ifndef FORMATS_ARRAYS_MEMBERS_H
#define FORMATS_ARRAYS_MEMBERS_H

#include "data/reading.h"

typedef struct {
    const char *member;
} member_options;

extern const option_set member_option_set, array_option_set;

/* What --name calls the array of an output, or NULL. */
const char *array_name_given(const option_values *values);

/* What --member names, or NULL. */
const char *member_asked_for(const read_request *request);

/* The index of the only array, or of the one that --member names. A name of NULL is no array.
 * Every other name ends with `suffix`, which need not be typed. */
bool member_pick(const opened_file *from, const char *const *names, size_t count,
                 const char *suffix, size_t *index);

#endif
