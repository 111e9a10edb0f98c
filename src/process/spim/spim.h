// What the parts of SPIM's personality share.

#ifndef HILO_PROCESS_SPIM_H
#define HILO_PROCESS_SPIM_H

#include "hilo/drop_ins.h"

void delayed_loads_attach(DelayedLoads *loads, Machine *machine);

#endif
