// What is behind the opaque types of <hilo.h>.

#ifndef HILO_API_SIMULATOR_H
#define HILO_API_SIMULATOR_H

#include "hilo.h"
#include "hilo/disk.h"
#include "hilo/session.h"

typedef struct {
    Observer observer;
    hilo_simulator *simulator;
    bool is_attached;
    hilo_observer *call; // The user's, or NULL.
    void *context;
} UserObserver;

typedef struct {
    uint32_t address, size;
    hilo_device_read *read;
    hilo_device_write *write;
    void *context;
} UserDevice;

struct hilo_simulator {
    Settings settings;
    Sandbox sandbox;
    Buffer input; // The sandbox's input is the end of this.
    Sources sources;
    Object *image;
    Session session;

    UserObserver observer;
    Array(UserDevice) devices;
    DeviceBus own_devices; // The keyboard and display.

    Buffer message, text;
    bool message_is_of_run; // It is written only if it is asked for.
    Arena arena;
};

// Sets the message, and returns false.
bool fail_call(hilo_simulator *simulator, const char *format, ...) PRINTF_LIKE(2);
bool require_program(hilo_simulator *simulator);

// For a program that has just been loaded.
void attach_user_observer(hilo_simulator *simulator);
bool attach_user_devices(hilo_simulator *simulator);

#endif
