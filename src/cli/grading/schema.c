// `hilo test --schema`: a JSON Schema of suites, with which an editor completes and checks keys.
//
// It says which keys each map may have. It leaves most values to hilo's reader, which takes them in
// many forms, so that an editor does not complain of a suite that works.

#include "cli/grading/grading.h"

static json_t *describe_map(SuiteMap map);

static json_t *list_words(const char *words) {
    json_t *list = json_array();
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        json_array_append_new(list, json_stringn(words, length));
    }
    return list;
}

// A rule about keys applies only to a map, and `items` only to a list. So `fault: alignment` and
// `fault: {kind: alignment}` both fit the one description.
static json_t *describe_key(const SuiteKey *key) {
    json_t *schema = key->holds ? describe_map(key->holds) : json_object();
    if (key->holds == MAP_TEST) {
        schema = json_pack("{s:s, s:o}", "type", "array", "items", schema);
    } else if (key->holds & (MAP_DIAGNOSTIC | MAP_CASE | MAP_STEP)) {
        json_object_del(schema, "type");
        json_object_set_new(schema, "items", json_copy(schema));
    } else if (key->holds == MAP_CHECK) {
        json_object_del(schema, "type");
    }
    if (key->choices) {
        json_object_set_new(schema, "enum", list_words(key->choices));
    }
    json_object_set_new(schema, "description", json_string(key->help));
    return schema;
}

static json_t *describe_map(SuiteMap map) {
    json_t *properties = json_object();
    for (size_t i = 0; i < suite_key_count(); i++) {
        SuiteKey key = suite_key_at(i);
        if (key.maps & map) {
            json_object_set_new(properties, key.name, describe_key(&key));
        }
    }
    return json_pack("{s:s, s:o, s:b}", "type", "object", "properties", properties,
                     "additionalProperties", false);
}

json_t *describe_suite_schema(void) {
    json_t *schema =
        json_pack("{s:s, s:s, s:[s]}", "$schema", "http://json-schema.org/draft-07/schema#",
                  "title", "A suite of tests for hilo", "required", "tests");
    json_object_update_new(schema, describe_map(MAP_SUITE));
    return schema;
}
