/* A program that links libfftk.a meets all of the library's global names, not only the public ones.
 * PRIVATE(name) follows the declaration of each of the others, and has the linker know it as
 * fftk__name. The shared library exports no such name. */
#ifndef BASE_PRIVATE_H
#define BASE_PRIVATE_H

#define PRIVATE_QUOTE(text) #text
#define PRIVATE_EXPAND(text) PRIVATE_QUOTE(text)
#define PRIVATE(name) __asm__(PRIVATE_EXPAND(__USER_LABEL_PREFIX__) "fftk__" #name)

#endif
