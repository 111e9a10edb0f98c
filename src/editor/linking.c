// Links the units of a program, and keeps the result until one of them changes.

#include "editor/workspace.h"

void build_free(Build *build) {
    array_free(&build->members);
    diagnostics_free(&build->diagnostics);
    object_free(build->image);
    for (size_t i = 0; i < build->problems.count; i++) {
        array_free(&build->problems.items[i].fixes);
    }
    array_free(&build->problems);
    arena_free(&build->arena);
    *build = (Build){0};
}

// Hand-written code is assembled differently when it is linked with a compiler's.
static bool needs_assembling_together(const Files *members) {
    for (size_t i = 0; members->count > 1 && i < members->count; i++) {
        if (members->items[i]->unit.object->needs.dialect == DIALECT_GNU) {
            return true;
        }
    }
    return false;
}

static Object *assemble_and_link(Workspace *workspace, const Files *members,
                                 const BuildOptions *options, Diagnostics *diagnostics) {
    Files asked = {0};
    Reader reader = {workspace, &asked};
    Sources sources = sources_from(&reader);
    SourceList files = {0};
    for (size_t i = 0; i < members->count; i++) {
        array_push(&files, &members->items[i]->source);
    }
    ProgramParts parts = {0};
    Diagnostics repeated = {0}; // The units have these.
    Object *image = program_assemble(&parts, &files, &sources, options, &repeated)
                        ? program_link(&parts, options, diagnostics)
                        : NULL;
    diagnostics_free(&repeated);
    program_parts_free(&parts);
    array_free(&files);
    sources_free(&sources);
    array_free(&asked);
    return image;
}

static Object *link_members(Workspace *workspace, const Files *members, const BuildOptions *options,
                            Diagnostics *diagnostics) {
    for (size_t i = 0; i < members->count; i++) {
        if (!members->items[i]->unit.object) {
            return NULL;
        }
    }
    if (needs_assembling_together(members)) {
        return assemble_and_link(workspace, members, options, diagnostics);
    }
    ProgramParts parts = {0};
    for (size_t i = 0; i < members->count; i++) {
        array_push(&parts.objects, members->items[i]->unit.object);
    }
    Object *image = program_link(&parts, options, diagnostics);
    array_free(&parts.objects);
    return image;
}

static bool is_build_of(const Build *build, const Files *members) {
    for (size_t i = 0; i < members->count; i++) {
        if (build->members.count != members->count ||
            build->members.items[i] != members->items[i] ||
            members->items[i]->unit.made_at > build->made_at) {
            return false;
        }
    }
    return true;
}

Build *build_of(const Scope *scope) {
    Workspace *workspace = scope->workspace;
    const Files *members = &scope->members;
    for (size_t i = 0; i < members->count; i++) {
        if (is_build_of(&members->items[i]->build, members)) {
            return &members->items[i]->build;
        }
    }
    Build *build = &scope->root->build;
    build_free(build);
    for (size_t i = 0; i < members->count; i++) {
        array_push(&build->members, members->items[i]);
    }
    build->made_at = ++workspace->clock;
    build->image = link_members(workspace, members, &workspace->options, &build->diagnostics);
    return build;
}

const Object *image_of(const Scope *scope) {
    Build *build = build_of(scope);
    if (!build->image && !build->has_tried_again) {
        Names undefined = {0};
        Diagnostics repeated = {0};
        BuildOptions tolerant = scope->workspace->options;
        tolerant.link.undefined = &undefined;
        build->image = link_members(scope->workspace, &build->members, &tolerant, &repeated);
        build->has_tried_again = true;
        diagnostics_free(&repeated);
        array_free(&undefined);
    }
    return build->image;
}
