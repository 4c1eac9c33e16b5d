/* Files of named arrays: which one is read, and what the others tell of it. */
#ifndef FORMATS_ARRAYS_MEMBERS_H
#define FORMATS_ARRAYS_MEMBERS_H

#include "data/reading.h"

extern const option_set member_option_set, array_option_set;

/* What --member names, or NULL. */
const char *member_asked_for(const read_request *request);

/* What --name calls the array of an output, or NULL; and the same with "data" for a default. */
const char *array_name_given(const option_values *values);
const char *member_name_to_write(const option_values *values);

typedef enum {
    ATTRIBUTE_VALUE,     /* a text, or else a number; a list is several of one name */
    ATTRIBUTE_DIMENSION, /* the text names the dimension of the axis `number`, with its path */
    ATTRIBUTE_ITEM,      /* one text of a MEMBER_TEXTS */
} attribute_kind;

typedef struct attribute {
    attribute_kind kind;
    const char *name, *text;
    double number;
    bool is_single; /* the file holds the number as float32 */
    const struct attribute *next;
} attribute;

typedef enum {
    MEMBER_ARRAY,
    MEMBER_TABLE, /* of (columns, rows) */
    MEMBER_NAME,  /* an array of which only the name is known */
    MEMBER_TEXTS, /* these and the next are never picked */
    MEMBER_GROUP,
} member_kind;

typedef struct {
    const char *name; /* with its path; that of the outermost group is empty */
    member_kind kind;
    layout layout;
    const attribute *attributes;
    const char *refusal; /* or NULL: why it cannot be read */

    /* Unless `offset` is 0, the elements lie in the file from there on, as they are. Unless `run`
     * is 0, they come so many at a time, every `stride` bytes. */
    size_t offset, run, stride;
    byte_order bytes;
    bool is_unsigned; /* as in payload.h */

    bool has_pairs; /* it is complex, and its reader knows it with a last axis of 2 */
    size_t keys[2]; /* by which its reader finds it */
} member;

typedef struct member_list member_list;
struct member_list {
    opened_file *from;
    const member *all;
    size_t count;
    char separator;     /* of the parts of a path, or 0 */
    const char *suffix; /* or NULL: it may be typed after a name */

    /* Of a real member that has no refusal. */
    bool (*read_numbers)(const member_list *self, const member *which, double *numbers,
                         size_t first, size_t count);
    void *context;
};

/* The member that --member names, or else the only one that is neither a scalar nor a coordinate.
 * NULL after a failure, and also once the request's `list_member` has been told of several. */
const member *member_choose(const member_list *list);

/* The same for bare names, of which one that is NULL is no array. Every other ends with `suffix`,
 * which need not be typed. */
bool member_pick(const opened_file *from, const char *const *names, size_t count,
                 const char *suffix, size_t *index);

/* Gives the file's tensor the names, units, coordinates and rate that the list has for it. */
bool member_label(const member_list *list, const member *chosen);

/* The rest is for those two. */

/* The first value of that name, or NULL. */
const attribute *member_attribute(const member *of, const char *name);
const char *member_text(const member *of, const char *name);

/* The name of the dimension of an axis, or NULL. */
const char *member_dimension(const member *of, size_t axis);

/* What follows the last separator. */
const char *member_own_name(const member_list *list, const char *path);

/* Whether it is a real array with one axis longer than 1. */
bool member_is_vector(const member *of);

/* Whether `times` is a vector such as `t`, beside `of` and as long as one of its axes. */
bool member_is_time_of(const member_list *list, const member *times, const member *of);

typedef struct {
    double hertz; /* 0 if none is stated */
    const char *name;
    const char *rival; /* or NULL: the name of one that states another */
    bool is_bare_step; /* a whole number with no unit, which may not be seconds */
} member_rate;

/* From the attributes of the member and of the groups round it, and the scalars in those. */
bool member_find_rate(const member_list *list, const member *chosen, member_rate *found);

#endif
