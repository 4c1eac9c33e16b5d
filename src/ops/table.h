/* The one writer of tables of results: CSV or text with a header, JSON, aligned columns for a
 * terminal, or a (columns, rows) tensor. */
#ifndef OPS_TABLE_H
#define OPS_TABLE_H

#include "data/sink.h"
#include "ops/old/deliver.h"

typedef struct {
    size_t columns, rows;
    const char *const *names; /* of the columns; they must outlive the table */

    /* Or NULL. The first column counts from 1, as --channel does, and number k is shown as the text
     * words[k − 1]. A tensor keeps the numbers. For signals, give the source's signal_names. */
    const char *const *words;
} table_spec;

typedef struct table table;

bool table_open(const table_spec *spec, const destination *target, const resources *limits,
                table **opened);

/* Appends `count` values. They fill one column after another. */
bool table_add(table *results, const double *values, size_t count);

/* Completes the file if all is `well`, and otherwise drops it. Takes NULL if all is not. */
bool table_finish(table *results, bool well);

/* All three, for (columns, rows) values that are at hand. */
bool table_write(const table_spec *spec, const double *values, const destination *target,
                 const resources *limits);

#endif
