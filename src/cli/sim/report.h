// What `hilo sim` adds to --report. Each returns a new JSON value.

#ifndef HILO_CLI_SIM_REPORT_H
#define HILO_CLI_SIM_REPORT_H

#include "hilo/timing.h"

#include <jansson.h>

json_t *describe_timing(const Timing *timing);
json_t *describe_sweep(const Sweep *sweep);
json_t *describe_profile(const Profile *profile);
json_t *describe_cycle_tables(const CycleTables *tables);
json_t *describe_chart(const Chart *chart);

#endif
