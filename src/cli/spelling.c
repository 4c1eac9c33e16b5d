#include "cli/spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include "base/checked.h"

enum { LONGEST_WORD = 24, SHORTEST_PREFIX = 3 };

/* The fewest insertions, deletions, replacements and swaps of neighbours between two words. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0) {
                least = cost[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != b[j - 1]);
                least = size_min(least, size_min(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                least = size_min(least, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = least;
        }
    }
    return cost[a_length][b_length];
}

void suggestion_consider(suggestion *guess, const char *name) {
    const size_t length = strcspn(guess->typed, "=");
    if (length > LONGEST_WORD || strlen(name) > LONGEST_WORD) {
        return;
    }
    const size_t distance = edit_distance(guess->typed, length, name, strlen(name));
    const bool begins = length >= SHORTEST_PREFIX && strncasecmp(guess->typed, name, length) == 0;
    if ((begins || distance <= (length + 1) / 3) &&
        (guess->best == NULL || distance < guess->distance)) {
        guess->best = name;
        guess->distance = distance;
    }
}
