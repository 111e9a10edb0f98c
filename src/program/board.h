// The steps of building that differ for a board.

#ifndef HILO_PROGRAM_BOARD_H
#define HILO_PROGRAM_BOARD_H

#include "hilo/board.h"
#include "hilo/program.h"

Object *link_for_board(const ProgramParts *parts, const BuildOptions *options,
                       Diagnostics *diagnostics);
// Takes an image, or NULL. Returns it with the board in it, or NULL after reporting that the two do
// not suit each other. With no board, it only refuses an image that needs one.
Object *fit_to_board(Object *image, const BuildOptions *options, Diagnostics *diagnostics);

#endif
