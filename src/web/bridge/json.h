// Writes the JSON in which the bridge answers. Each function takes the value's key, or NULL for an
// element of an array.

#ifndef HILO_WEB_JSON_H
#define HILO_WEB_JSON_H

#include "hilo/base.h"

void json_open(Buffer *json, const char *key, char bracket);
void json_close(Buffer *json, char bracket);
void json_number(Buffer *json, const char *key, int64_t value);
void json_flag(Buffer *json, const char *key, bool value);
void json_slice(Buffer *json, const char *key, Slice text);      // UTF-8.
void json_text(Buffer *json, const char *key, const char *text); // NULL leaves the key out.
void json_bytes(Buffer *json, const char *key, Slice bytes);     // One character for each byte.
void json_take(Buffer *json, const char *key, Buffer *text);     // Frees `text`.

// Nothing, if the position has no file.
void json_place(Buffer *json, const char *key, Position position);
// Each becomes an element of the open array.
void json_problems(Buffer *json, const Diagnostics *diagnostics);

#endif
