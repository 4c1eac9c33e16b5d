/* The rows of many tables of results as one. Columns of the same name are one column. */
#ifndef OPS_TABLE_JOIN_H
#define OPS_TABLE_JOIN_H

#include "data/stream.h"

/* Column 0 says which table a row is from. */
typedef struct {
    const resources *limits;
    size_t columns, rows, room;
    const char **names, **units;
    double *cells; /* row after row */

    /* The column that says which signal a row is of counts these from 1. */
    const char **words;
    size_t word_count;
    const char *worded; /* its name, once a table has had words for it */
} table_join;

/* It lasts until the job ends. `lead` and `unit` are those of column 0. */
table_join *table_join_create(const resources *limits, const char *lead, const char *unit);

/* Makes room for the names of so many signals, so that labels can point to them ahead. */
bool table_join_reserve_words(table_join *self, size_t signals);

/* Reads all of the table. One that is NULL or has no rows adds a row of empty cells. */
bool table_join_add(table_join *self, double lead, stream *table);

/* The labels of the columns from `first` on. */
axis_label table_join_columns(const table_join *self, size_t first);

/* The table of all the rows. Unless `words` is NULL, a lead of k is shown as words[k − 1]. */
stream *table_join_finish(const table_join *self, const char *name, const char *const *words);

#endif
