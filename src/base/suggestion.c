// Matches a word that was typed to one of a list: exactly, or by edit distance for "did you mean".

#include "hilo/base.h"

#include <ctype.h>

enum { LONGEST_NAME = 63 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// How many letters must be added, dropped, changed or swapped with a neighbour. Case is free.
static unsigned edit_distance(Slice a, Slice b) {
    uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            unsigned best = cost[i - 1][j - 1] + !same_letter(a.start[i - 1], b.start[j - 1]);
            best = least(best, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a.start[i - 1], b.start[j - 2]) &&
                same_letter(a.start[i - 2], b.start[j - 1])) {
                best = least(best, cost[i - 2][j - 2] + 1U);
            }
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a.length][b.length];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate) {
    Slice misspelt = suggestion->misspelt;
    Slice offered = slice_of(candidate);
    size_t allowed = misspelt.length < 2 ? 0 : misspelt.length < 6 ? 1 : 2;
    if (misspelt.length > LONGEST_NAME || offered.length > LONGEST_NAME ||
        offered.length > misspelt.length + allowed || misspelt.length > offered.length + allowed ||
        slices_equal(misspelt, offered)) {
        return;
    }
    unsigned distance = edit_distance(misspelt, offered);
    if (distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

int place_among(Slice word, const char *choices) {
    for (int place = 0; *choices; place++) {
        size_t length = strcspn(choices, "|");
        if (length == word.length && strncasecmp(word.start, choices, length) == 0) {
            return place;
        }
        choices += length + (choices[length] == '|');
    }
    return -1;
}
