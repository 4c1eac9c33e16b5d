/* Tables that depend on a few numbers alone, such as a window. A memo keeps them from stretch to
 * stretch and from file to file, and threads may share it. */
#ifndef BASE_MEMO_H
#define BASE_MEMO_H

#include <stdbool.h>
#include <stddef.h>

typedef struct memo memo;

enum { MEMO_NUMBERS = 6 };

/* Two orders with the same `fill` and `numbers` get the same table. */
typedef struct {
    bool (*fill)(const void *context, void *table); /* false if there is no memory */
    const void *context;
    double numbers[MEMO_NUMBERS];
    size_t bytes;
} memo_order;

/* Up to `idle_bytes` of tables stay while nobody has them. NULL if there is no memory. */
memo *memo_create(size_t idle_bytes);

/* Takes NULL. No table may be on loan. */
void memo_destroy(memo *self);

/* The table starts on a cache line. With a memo of NULL, it is made for this loan alone. NULL if
 * there is no memory. */
const void *memo_borrow(memo *self, const memo_order *order);

/* Room of the borrower's own, which holds anything at first. It saves clearing new pages. */
void *memo_borrow_room(memo *self, size_t bytes);

void memo_return(const void *table); /* takes NULL */

#endif
