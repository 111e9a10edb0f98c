// Where the parts and wires of a datapath are drawn. All lengths are in pixels.

#ifndef HILO_TIMING_DATAPATH_DRAWING_H
#define HILO_TIMING_DATAPATH_DRAWING_H

#include "hilo/timing/datapath.h"

// Some things are drawn only under some settings, or for one instruction.
typedef enum {
    ALWAYS = 0,
    BRANCH_IN_ID = 1,
    BRANCH_IN_EX = 2,
    BRANCH_IN_MEM = 4,
    BRANCH_AFTER_ID = BRANCH_IN_EX | BRANCH_IN_MEM,
    STORE_DATA_IN_MEM = 8,
    FOR_BNE = 16
} Variant;

typedef enum {
    SHAPE_BOX,
    SHAPE_CONTROL,
    SHAPE_ROUND,
    SHAPE_EXTENDER,
    SHAPE_MUX, // Its name is the numbers of its inputs.
    SHAPE_ALU,
    SHAPE_GATE,
    SHAPE_LATCH,
    SHAPE_LEFT_TEXT, // These two have no size.
    SHAPE_RIGHT_TEXT
} Shape;

typedef struct {
    Variant variant;
    Shape shape;
    unsigned x, y, width, height;
    const char *name; // Bars part its lines.
} Part;

typedef struct {
    Variant variant;
    WireName wire;
    const char *path; // As SVG writes it. An arrow goes at its end. NULL for a value alone.
    int x, y;         // Where its value starts, or ends if x is negative. With 0, it is not shown.
} Route;

typedef struct {
    const char *title;
    unsigned height;
    const Part *parts;
    size_t part_count;
    const Route *routes;
    size_t route_count;
} Drawing;

enum { DRAWING_WIDTH = 1016 };

extern const Drawing SINGLE_CYCLE_DRAWING, PIPELINED_DRAWING;

#endif
