/* Transposing a large matrix with long writes, in the order of the result. */
#ifndef DATA_VIEWS_STAGGER_H
#define DATA_VIEWS_STAGGER_H

#include "data/views/reorder.h"

typedef struct {
    size_t rows, columns; /* as it is read */
    size_t size;          /* of an element */
} stored_matrix;

bool stagger_suits(const stored_matrix *matrix, const resources *limits);
bool stagger_transpose(const stored_matrix *matrix, const reorder_ends *ends,
                       const resources *limits);

#endif
