/* FFTW runs on the least stack that a thread can have, and the engine does not. So a thread that is
 * short of stack borrows one. */
#ifndef FFTW_STACK_H
#define FFTW_STACK_H

#include <stdbool.h>
#include <stdint.h>

#include "base/private.h"

/* The addresses at which this thread is short. Until its stack is measured, that is all of them. */
typedef struct {
    uintptr_t floor, span;
} stack_zone;

#ifdef __GLIBC__
/* This model reads it without a call, which would show beside a short transform. */
extern _Thread_local stack_zone stack_low_zone PRIVATE(stack_low_zone)
    __attribute__((tls_model("initial-exec")));

static inline bool stack_may_be_short(void) {
    return (uintptr_t)__builtin_dwarf_cfa() - stack_low_zone.floor <= stack_low_zone.span;
}
#else
static inline bool stack_may_be_short(void) {
    return false;
}
#endif

/* Makes the call on a stack that has room for it. False, with no call, if there is no memory. */
bool stack_call(void (*run)(void *), void *context) PRIVATE(stack_call);

#endif
