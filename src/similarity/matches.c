// Turns the phrases that two submissions share back into their lines. It goes through the
// first submission, and at each step takes the longest stretch that the second has too.

#include "similarity/comparison.h"

#include <stdlib.h>

// `length` steps that are the same in both, from these two.
typedef struct {
    uint32_t first, second, length;
} Stretch;

typedef struct {
    const Outline *first, *second;
    const uint32_t *places; // Of the second's phrases.
    uint32_t *next;         // For each step of the second: the next place of its phrase, or 0.
} Matcher;

static bool have_same_phrase(const Step *first, const Step *second) {
    return first->length == second->length &&
           (first->length == 0 || first->phrase == second->phrase);
}

// It may go on into the next procedure, if that is the same one in both.
static Stretch stretch_from(const Matcher *matcher, uint32_t start, uint32_t other_start) {
    const Step *first = matcher->first->steps + start;
    const Step *second = matcher->second->steps + other_start;
    uint32_t room =
        least(matcher->first->step_count - start, matcher->second->step_count - other_start);
    Stretch stretch = {start, other_start, 0};
    for (uint32_t i = 0; i < room && have_same_phrase(&first[i], &second[i]) &&
                         first[i].file == first->file && second[i].file == second->file;
         i++) {
        if (first[i].length > 0) {
            stretch.length = least(i + first[i].length, room);
        }
    }
    return stretch;
}

// Of equal stretches, it prefers the one that goes on from where the last one ended.
static Stretch longest_stretch(const Matcher *matcher, uint32_t start, uint32_t expected) {
    enum { MOST_TRIED = 16 };
    const Step *step = &matcher->first->steps[start];
    Stretch best = {0};
    uint32_t place = step->length > 0 ? matcher->places[step->phrase] : 0;
    if (place) {
        best = stretch_from(matcher, start, expected);
    }
    for (int tried = 0; place && tried < MOST_TRIED; tried++, place = matcher->next[place - 1]) {
        Stretch stretch = stretch_from(matcher, start, place - 1);
        if (stretch.length > best.length) {
            best = stretch;
        }
    }
    return best;
}

// Code that both were given is left out, and parts the stretch where there is much of it.
static void add_own_steps(const Matcher *matcher, Stretch stretch, Matches *matches) {
    uint32_t gap = PHRASE_LENGTH;
    for (uint32_t i = 0; i < stretch.length; i++) {
        const Step *first = &matcher->first->steps[stretch.first + i];
        const Step *second = &matcher->second->steps[stretch.second + i];
        if (first->is_given && second->is_given) {
            gap++;
            continue;
        }
        array_push(matches, (Match){{matcher->first->files[first->file],
                                     matcher->second->files[second->file]},
                                    {first->line, second->line},
                                    .starts_stretch = gap >= PHRASE_LENGTH});
        gap = 0;
    }
}

// Leaves the second outline marked.
static uint32_t *chain_phrases(Comparison *comparison, const Outline *outline) {
    uint32_t *next = allocate(outline->step_count * sizeof *next);
    for (uint32_t i = outline->step_count; i-- > 0;) {
        if (outline->steps[i].length > 0) {
            next[i] = comparison->places[outline->steps[i].phrase];
            comparison->places[outline->steps[i].phrase] = i + 1;
        }
    }
    return next;
}

Matches comparison_match_lines(Comparison *comparison, SimilarPair pair) {
    const Outline *outlines = comparison->outlines.items;
    Matcher matcher = {&outlines[pair.first], &outlines[pair.second], comparison->places,
                       chain_phrases(comparison, &outlines[pair.second])};
    Matches matches = {0};
    for (uint32_t start = 0, expected = 0; start < matcher.first->step_count;) {
        Stretch stretch = longest_stretch(&matcher, start, expected);
        if (stretch.length == 0) {
            start++;
            continue;
        }
        add_own_steps(&matcher, stretch, &matches);
        start += stretch.length;
        expected = stretch.second + stretch.length;
    }
    unmark_phrases(comparison, matcher.second);
    free(matcher.next);
    return matches;
}
