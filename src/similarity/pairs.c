// Finds the most alike pairs of a class, in time that grows with the class and not with its square.
//
// An index lists, for each phrase, the submissions that have it:
//
//     phrase 7:  ada, eve                     rare, so it weighs 1
//     phrase 8:  ada, bob, cy, dee, eve, ...  everybody's way to print a number, so it weighs
//     little
//
// Each of Ada's phrases votes, with its weight, for her neighbours in its list. Only
// those with the most votes are compared with her in full. A pair's score is the weight of their
// instructions that lie in shared phrases, as a share of the weight of all their instructions.

#include "hilo/sort.h"
#include "similarity/comparison.h"

#include <math.h>
#include <stdlib.h>

enum {
    // Shared among a submission's phrases. So a short program, which has few phrases to be known
    // by, looks further along their lists than a long one does.
    VOTES = 1 << 15,
    FEWEST_NEIGHBOURS = 8, // On each side, in a phrase's list.
    CANDIDATES = 16,       // For each submission.
    // With fewer instructions of their own than this between them, two submissions may well agree
    // by chance, so their score shrinks.
    ENOUGH_INSTRUCTIONS = 16
};

static const float LOWEST_SCORE = 0.2F;

Comparison *comparison_new(void) {
    return allocate(sizeof(Comparison));
}

void comparison_add(Comparison *comparison, Slice outline) {
    Arena *arena = &comparison->arena;
    Outline added = {0};
    if (outline.length > 0) {
        char *bytes = arena_copy(arena, outline.start, outline.length);
        const OutlineHeader *header = (const OutlineHeader *)bytes;
        added.steps = (Step *)(bytes + sizeof *header);
        added.step_count = header->step_count;
        added.files = (const char **)arena_allocate(arena, header->file_count * sizeof(char *));
        const char *name = (const char *)(added.steps + added.step_count);
        for (size_t i = 0; i < header->file_count; i++, name += strlen(name) + 1) {
            added.files[i] = name;
        }
    }
    array_push(&comparison->outlines, added);
}

void comparison_free(Comparison *comparison) {
    if (comparison) {
        array_free(&comparison->outlines);
        arena_free(&comparison->arena);
        free(comparison);
    }
}

void mark_phrases(Comparison *comparison, const Outline *outline) {
    for (uint32_t i = outline->step_count; i-- > 0;) {
        if (outline->steps[i].length > 0) {
            comparison->places[outline->steps[i].phrase] = i + 1;
        }
    }
}

void unmark_phrases(Comparison *comparison, const Outline *outline) {
    for (uint32_t i = 0; i < outline->step_count; i++) {
        if (outline->steps[i].length > 0) {
            comparison->places[outline->steps[i].phrase] = 0;
        }
    }
}

// ---- The index ----

typedef struct {
    uint32_t content; // A hash of its phrases, in any order.
    uint32_t number;
} Member;

typedef struct {
    // Copies stand side by side here, so they are neighbours even in the longest list.
    Array(Member) order;
    uint32_t *starts;  // For each phrase, where its list starts in `lists`; and then their end.
    uint32_t *cursors; // For each phrase, a place in its list.
    uint32_t *lists;
} Index;

// Replaces each hash by a number that counts from 0.
static void number_phrases(Comparison *comparison, Index *index) {
    Map numbers = {0};
    Arena hashes = {0};
    for (uint32_t i = 0; i < comparison->outlines.count; i++) {
        const Outline *outline = &comparison->outlines.items[i];
        Member member = {.number = i};
        for (uint32_t j = 0; j < outline->step_count; j++) {
            Step *step = &outline->steps[j];
            Slice hash = {(const char *)&step->phrase, sizeof step->phrase};
            uint32_t number = numbers.count;
            if (step->length > 0 && !map_find(&numbers, hash, &number)) {
                map_set(&numbers,
                        (Slice){arena_copy(&hashes, hash.start, hash.length), hash.length}, number);
            }
            member.content += step->phrase;
            step->phrase = number;
        }
        array_push(&index->order, member);
    }
    comparison->phrase_count = numbers.count;
    array_sort_by(&index->order, Member, content);
    map_free(&numbers);
    arena_free(&hashes);
}

// Whether this is the first step to have its phrase, in an outline that is marked.
static bool is_first_use(const Comparison *comparison, const Outline *outline, uint32_t step) {
    return outline->steps[step].length > 0 &&
           comparison->places[outline->steps[step].phrase] == step + 1;
}

// Moves each phrase's cursor on, once for each submission that has it. With lists, fills them too.
static void visit_lists(Comparison *comparison, Index *index) {
    for (size_t i = 0; i < index->order.count; i++) {
        uint32_t number = index->order.items[i].number;
        const Outline *outline = &comparison->outlines.items[number];
        mark_phrases(comparison, outline);
        for (uint32_t step = 0; step < outline->step_count; step++) {
            if (is_first_use(comparison, outline, step)) {
                uint32_t place = index->cursors[outline->steps[step].phrase]++;
                if (index->lists) {
                    index->lists[place] = number;
                }
            }
        }
        unmark_phrases(comparison, outline);
    }
}

// A phrase of one or two submissions weighs 1. One that all of a thousand have weighs 0.1.
static float weight_for(uint32_t users, size_t class_size) {
    double others = users > 1 ? users - 1 : 1;
    return (float)(log(1 + (double)class_size / others) / log(1 + (double)class_size));
}

static Index make_index(Comparison *comparison) {
    Index index = {0};
    number_phrases(comparison, &index);
    size_t count = comparison->phrase_count;
    comparison->places = arena_allocate(&comparison->arena, count * sizeof(uint32_t));
    comparison->weights = arena_allocate(&comparison->arena, count * sizeof(float));
    index.starts = allocate((count + 1) * sizeof(uint32_t));
    index.cursors = allocate(count * sizeof(uint32_t));
    visit_lists(comparison, &index);
    for (size_t i = 0; i < count; i++) {
        comparison->weights[i] = weight_for(index.cursors[i], comparison->outlines.count);
        index.starts[i + 1] = index.starts[i] + index.cursors[i];
    }
    index.lists = allocate(index.starts[count] * sizeof(uint32_t));
    memcpy(index.cursors, index.starts, count * sizeof(uint32_t));
    visit_lists(comparison, &index);
    memcpy(index.cursors, index.starts, count * sizeof(uint32_t));
    return index;
}

// ---- Scores ----

// The weight of the outline's own instructions, by the marked phrases alone. An instruction weighs
// as much as the rarest phrase that it lies in.
static float marked_weight(const Comparison *comparison, const Outline *outline) {
    float total = 0;
    float ahead[PHRASE_LENGTH] = {0}; // For the next steps, each at its index modulo the length.
    for (uint32_t i = 0; i < outline->step_count; i++) {
        const Step *step = &outline->steps[i];
        if (step->length > 0 && comparison->places[step->phrase]) {
            float weight = comparison->weights[step->phrase];
            for (uint32_t j = i; j < i + step->length; j++) {
                if (weight > ahead[j % PHRASE_LENGTH]) {
                    ahead[j % PHRASE_LENGTH] = weight;
                }
            }
        }
        if (!step->is_given) {
            total += ahead[i % PHRASE_LENGTH];
        }
        ahead[i % PHRASE_LENGTH] = 0;
    }
    return total;
}

// The weight of what `outline` shares with `other`.
static float shared_weight(Comparison *comparison, const Outline *outline, const Outline *other) {
    mark_phrases(comparison, other);
    float weight = marked_weight(comparison, outline);
    unmark_phrases(comparison, other);
    return weight;
}

static void weigh_outlines(Comparison *comparison) {
    for (size_t i = 0; i < comparison->outlines.count; i++) {
        Outline *outline = &comparison->outlines.items[i];
        outline->weight = shared_weight(comparison, outline, outline);
        for (uint32_t j = 0; j < outline->step_count; j++) {
            outline->own_count += !outline->steps[j].is_given;
        }
    }
}

static void score_pair(Comparison *comparison, SimilarPair *pair) {
    const Outline *first = &comparison->outlines.items[pair->first];
    const Outline *second = &comparison->outlines.items[pair->second];
    if (first->own_count == 0 || second->own_count == 0) {
        return;
    }
    pair->evidence =
        shared_weight(comparison, first, second) + shared_weight(comparison, second, first);
    float enough = (float)least(first->own_count + second->own_count, ENOUGH_INSTRUCTIONS);
    pair->score = pair->evidence / (first->weight + second->weight) * enough / ENOUGH_INSTRUCTIONS;
}

// ---- Candidates ----

typedef struct {
    float *votes;          // For each submission.
    Array(uint32_t) voted; // Those that have any.
} Ballot;

static bool is_all_given(const Step *step) {
    for (size_t i = 0; i < step->length; i++) {
        if (!step[i].is_given) {
            return false;
        }
    }
    return true;
}

static void vote(Comparison *comparison, Index *index, const Outline *outline, Ballot *ballot) {
    uint32_t reach = FEWEST_NEIGHBOURS + VOTES / 2 / (outline->step_count + 1);
    mark_phrases(comparison, outline);
    for (uint32_t step = 0; step < outline->step_count; step++) {
        if (!is_first_use(comparison, outline, step)) {
            continue;
        }
        uint32_t phrase = outline->steps[step].phrase;
        uint32_t own = index->cursors[phrase]++;
        if (is_all_given(&outline->steps[step])) {
            continue;
        }
        uint32_t end = least(own + reach + 1, index->starts[phrase + 1]);
        for (uint32_t i = own - least(own - index->starts[phrase], reach); i < end; i++) {
            uint32_t other = index->lists[i];
            if (i != own) {
                if (ballot->votes[other] == 0) {
                    array_push(&ballot->voted, other);
                }
                ballot->votes[other] += comparison->weights[phrase];
            }
        }
    }
    unmark_phrases(comparison, outline);
}

typedef struct {
    uint32_t number;
    float promise; // A guess at the score, from the votes.
} Candidate;

// Empties the ballot.
static void add_candidates(const Comparison *comparison, Ballot *ballot, uint32_t number,
                           SimilarPairs *pairs) {
    const Outline *outlines = comparison->outlines.items;
    Candidate best[CANDIDATES + 1]; // In order. The last place is for the one that drops out.
    size_t count = 0;
    for (size_t i = 0; i < ballot->voted.count; i++) {
        uint32_t other = ballot->voted.items[i];
        float promise = ballot->votes[other] / (outlines[number].weight + outlines[other].weight);
        ballot->votes[other] = 0;
        size_t place = count;
        for (; place > 0 && best[place - 1].promise < promise; place--) {
            best[place] = best[place - 1];
        }
        best[place] = (Candidate){other, promise};
        count = least(count + 1, CANDIDATES);
    }
    ballot->voted.count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t first = least(number, best[i].number);
        array_push(pairs, (SimilarPair){.first = first, .second = number + best[i].number - first});
    }
}

static SimilarPairs find_candidates(Comparison *comparison) {
    Index index = make_index(comparison);
    weigh_outlines(comparison);
    Ballot ballot = {.votes = allocate(comparison->outlines.count * sizeof(float))};
    SimilarPairs pairs = {0};
    for (size_t i = 0; i < index.order.count; i++) {
        uint32_t number = index.order.items[i].number;
        vote(comparison, &index, &comparison->outlines.items[number], &ballot);
        add_candidates(comparison, &ballot, number, &pairs);
    }
    array_free(&ballot.voted);
    free(ballot.votes);
    array_free(&index.order);
    free(index.starts);
    free(index.cursors);
    free(index.lists);
    return pairs;
}

// ---- The list ----

static int compare_pairs(const void *a, const void *b) {
    const SimilarPair *x = a;
    const SimilarPair *y = b;
    if (x->score != y->score) {
        return x->score > y->score ? -1 : 1;
    }
    if (x->evidence != y->evidence) {
        return x->evidence > y->evidence ? -1 : 1;
    }
    if (x->first != y->first) {
        return x->first < y->first ? -1 : 1;
    }
    return (x->second > y->second) - (x->second < y->second);
}

SimilarPairs comparison_find_pairs(Comparison *comparison) {
    SimilarPairs candidates = find_candidates(comparison);
    array_reserve(&candidates, 0);
    qsort(candidates.items, candidates.count, sizeof(SimilarPair), compare_pairs);
    SimilarPairs pairs = {0};
    array_reserve(&pairs, 0);
    for (size_t i = 0; i < candidates.count; i++) {
        SimilarPair pair = candidates.items[i];
        if (i == 0 ||
            compare_pairs(&pair, &candidates.items[i - 1]) != 0) { // Each chose the other.
            score_pair(comparison, &pair);
        }
        if (pair.score >= LOWEST_SCORE) {
            array_push(&pairs, pair);
        }
    }
    qsort(pairs.items, pairs.count, sizeof(SimilarPair), compare_pairs);
    array_free(&candidates);
    return pairs;
}
