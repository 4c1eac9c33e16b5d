/* A command line: one command, or several with a lone ':' between them. Each of those links reads
 * the result of the one before as its standard input. */
#ifndef CLI_CHAIN_H
#define CLI_CHAIN_H

#include "cli/arguments.h"

typedef struct {
    size_t count;
    arguments *links;
    general_options general; /* of all the links together */
    const op *topic;         /* of --help */
} chain;

/* argv[0] is the first command's name. What it gives lies in the arena. Unless --help or --version
 * is given, the links suit their commands and their places. */
bool chain_parse(int argc, char **argv, const resources *limits, chain *parsed);

static inline const arguments *chain_last(const chain *links) {
    return &links->links[links->count - 1];
}

#endif
