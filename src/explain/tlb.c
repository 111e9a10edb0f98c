// Works a list of virtual addresses through the simulator's own TLB and page table, as homework
// asks: each one's page and offset, whether it hits, misses or faults, and both tables at the end.

#include "explain/addresses.h"

#include <stdlib.h>

typedef Array(Page) Pages;

typedef struct {
    Lesson *lesson;
    References references;
    TimingConfig config;
    Timing *timing;
    CacheView view;
    unsigned offset_bits;
} Translations;

static int compare_pages(const void *a, const void *b) {
    uint32_t first = ((const Page *)a)->page;
    uint32_t second = ((const Page *)b)->page;
    return (first > second) - (first < second);
}

static const Page *find_page(const Pages *pages, uint32_t number) {
    for (size_t i = 0; i < pages->count; i++) {
        if (pages->items[i].page == number) {
            return &pages->items[i];
        }
    }
    return NULL;
}

// ---- The starting state ----

// Reads a number and what parts it from the next, which is one of `endings` or the end.
static bool scan_field(const char **text, const char *endings, uint32_t *number) {
    uint64_t value = 0;
    *text += strspn(*text, " ");
    if (!scan_whole_number(text, &value) || value >= INT32_MAX || !strchr(endings, **text)) {
        return false;
    }
    *text += **text != '\0';
    *number = (uint32_t)value;
    return true;
}

static bool read_page_table(Translations *work, Pages *pages) {
    Lesson *lesson = work->lesson;
    for (const char *rest = lesson->options.page_table; rest && *rest;) {
        Page page = {0};
        if (!scan_field(&rest, "=:", &page.page) || !scan_field(&rest, ", ", &page.frame)) {
            return refuse(lesson,
                          "--page-table takes PAGE=FRAME for each page in memory, as in 0=5,3=6");
        }
        for (size_t i = 0; i < pages->count; i++) {
            if (pages->items[i].page == page.page || pages->items[i].frame == page.frame) {
                return refuse(lesson,
                              "--page-table has both %u=%u and %u=%u, but a page has one frame, "
                              "and a frame one page",
                              pages->items[i].page, pages->items[i].frame, page.page, page.frame);
            }
        }
        array_push(pages, page);
        if (work->config.frames && pages->count > work->config.frames) {
            return refuse(lesson, "--page-table has more pages than the %u of --frames",
                          work->config.frames);
        }
        timing_place_page(work->timing, page.page, page.frame, false);
    }
    return true;
}

static bool fill_tlb(Translations *work, const Pages *pages) {
    Lesson *lesson = work->lesson;
    for (const char *rest = lesson->options.in_tlb; rest && *rest;) {
        uint32_t number = 0;
        if (!scan_field(&rest, ", ", &number)) {
            return refuse(lesson,
                          "--in-tlb takes page numbers, the least recently used first, as in 3,0");
        }
        const Page *page = find_page(pages, number);
        if (!page) {
            return refuse(lesson,
                          "--in-tlb has page %u, so --page-table must give its frame, as in %u=5",
                          number, number);
        }
        if (!timing_place_page(work->timing, number, page->frame, true)) {
            return refuse(lesson, "--in-tlb has page %u, but its set of the TLB is full by then",
                          number);
        }
    }
    return true;
}

// ---- The accesses ----

static void note_evictions(Buffer *notes, const Translations *work, Reference reference,
                           const Translation *found) {
    const References *references = &work->references;
    Phrase address = in_their_base(references, reference.address);
    if (found->evicted.page != NO_PAGE) {
        buffer_format(notes, "%s evicts page %s from memory%s.\n", address.text,
                      in_their_base(references, found->evicted.page).text,
                      found->evicted.is_dirty ? ", and it is written back" : "");
    }
    if (found->lookup.evicted.block != NO_BLOCK) {
        buffer_format(notes, "%s evicts page %s from the TLB.\n", address.text,
                      in_their_base(references, found->lookup.evicted.block).text);
    }
}

static void work_accesses(const Translations *work) {
    const References *references = &work->references;
    Buffer notes = {0};
    Table table = {.alignment = "rrrrrlrr"};
    table_row(&table, "address\tpage\ttag\tindex\toffset\tresult\tframe\tphysical");
    for (size_t i = 0; i < references->list.count; i++) {
        Reference reference = references->list.items[i];
        Translation found = timing_translate(work->timing, reference.address, reference.is_write);
        uint32_t page = reference.address >> work->offset_bits;
        uint32_t offset = reference.address % work->config.page_size;
        table_row(
            &table, "%s\t%s\t%s\t%u\t%s\t%s\t%s\t%s", reference_phrase(references, reference).text,
            in_their_base(references, page).text,
            in_their_base(references, page / work->view.sets).text, found.lookup.set,
            in_their_base(references, offset).text,
            found.is_fault        ? "fault"
            : found.lookup.is_hit ? "hit"
                                  : "miss",
            in_their_base(references, found.frame).text,
            in_their_base(references, (uint64_t)found.frame << work->offset_bits | offset).text);
        note_evictions(&notes, work, reference, &found);
    }
    draw_table(&table, work->lesson->out);
    buffer_format(work->lesson->out,
                  "A miss finds its page in the page table. A fault is a miss that does not.\n%s\n",
                  buffer_text(&notes));
    buffer_free(&notes);
}

// ---- The end ----

static void draw_tlb(const Translations *work, const Pages *pages) {
    enum { SHOWN_WHOLE = 16 };
    const References *references = &work->references;
    CacheView view = work->view;
    bool shows_empty = view.sets * view.ways <= SHOWN_WHOLE;
    buffer_format(work->lesson->out, "The TLB at the end%s:\n",
                  shows_empty ? "" : ", leaving out the empty ways");
    Table table = {.alignment = "rrrrrr"};
    table_row(&table, "index\tway\tvalid\ttag\tpage\tframe");
    for (uint32_t i = 0; i < view.sets * view.ways; i++) {
        CacheLine line = line_in_way(view, i / view.ways, i % view.ways);
        if (line.block != NO_BLOCK) {
            table_row(&table, "%u\t%u\t1\t%s\t%s\t%s", i / view.ways, line.way,
                      in_their_base(references, line.block / view.sets).text,
                      in_their_base(references, line.block).text,
                      in_their_base(references, find_page(pages, line.block)->frame).text);
        } else if (shows_empty) {
            table_row(&table, "%u\t%u\t0", i / view.ways, line.way);
        }
    }
    draw_table(&table, work->lesson->out);
}

static void draw_page_table(const Translations *work, const Pages *pages) {
    const References *references = &work->references;
    buffer_append_text(work->lesson->out, "The page table at the end:\n");
    Table table = {.alignment = "rrrr"};
    table_row(&table, "page\tvalid\tframe%s", references->has_writes ? "\tdirty" : "");
    for (size_t i = 0; i < pages->count; i++) {
        Page page = pages->items[i];
        Phrase dirty =
            references->has_writes && page.is_resident ? phrase("%d", page.is_dirty) : (Phrase){0};
        table_row(
            &table, "%s\t%d\t%s\t%s", in_their_base(references, page.page).text, page.is_resident,
            page.is_resident ? in_their_base(references, page.frame).text : "disk", dirty.text);
    }
    draw_table(&table, work->lesson->out);
}

static void draw_ending(const Translations *work) {
    Pages pages = {0};
    while (timing_page(work->timing, pages.count)) {
        Page page = *timing_page(work->timing, pages.count);
        array_push(&pages, page);
    }
    if (pages.count) {
        qsort(pages.items, pages.count, sizeof(Page), compare_pages);
        draw_tlb(work, &pages);
        draw_page_table(work, &pages);
    }
    array_free(&pages);
    TimingFigures figures = timing_figures(work->timing);
    describe_hits(work->lesson->out, &figures.tlbs[TLB_DATA]);
    buffer_format(work->lesson->out, ", %" PRIu64 " page fault%s\n", figures.pages.faults,
                  plural(figures.pages.faults));
}

static bool work_translations(Translations *work) {
    Buffer *out = work->lesson->out;
    const CacheConfig *tlb = &work->config.tlbs[TLB_DATA];
    work->view = timing_tlb(work->timing, TLB_DATA);
    work->offset_bits = bits_below(work->config.page_size);
    buffer_format(out, "%s: %u set%s x %u way%s, for pages of %u bytes\n", organisation(tlb).text,
                  work->view.sets, plural(work->view.sets), tlb->ways, plural(tlb->ways),
                  work->config.page_size);
    if (!describe_fields(work->lesson, work->view, work->offset_bits)) {
        return false;
    }
    buffer_format(out,
                  "The page table has 2^%u entries, and the TLB reaches %" PRIu64 " bytes.\n\n",
                  work->lesson->options.bits - work->offset_bits,
                  (uint64_t)tlb->size * work->config.page_size);
    if (work->references.list.count == 0) {
        buffer_append_text(out, "Add a list of addresses to see which of them hit.\n");
    } else {
        work_accesses(work);
        draw_ending(work);
    }
    return true;
}

static bool set_paging(Lesson *lesson, TimingConfig *config, const char *name, const char *value) {
    Buffer problem = {0};
    bool is_set = !value || timing_set(config, name, value, &problem);
    if (!is_set) {
        refuse(lesson, "%s%s %s: %s", strcmp(name, "tlb") == 0 ? "" : "--", name, value,
               buffer_text(&problem));
    }
    buffer_free(&problem);
    return is_set;
}

bool explain_tlb(Lesson *lesson) {
    Translations work = {lesson, .config = DEFAULT_TIMING};
    if (!set_paging(lesson, &work.config, "tlb",
                    lesson->words.count ? lesson->words.items[0] : NULL) ||
        !set_paging(lesson, &work.config, "page-size", lesson->options.page_size) ||
        !set_paging(lesson, &work.config, "frames", lesson->options.frames)) {
        return false;
    }
    if (!work.config.tlbs[TLB_DATA].size) {
        return refuse(lesson, "give the TLB as ENTRIES or ENTRIES:WAYS, and then the addresses, as "
                              "in tlb 4 0x1230 0x5000");
    }
    work.timing = timing_new(&work.config);
    Pages placed = {0};
    bool is_worked = read_references(lesson, &work.references) && read_page_table(&work, &placed) &&
                     fill_tlb(&work, &placed) && work_translations(&work);
    array_free(&placed);
    array_free(&work.references.list);
    timing_free(work.timing);
    return is_worked;
}
