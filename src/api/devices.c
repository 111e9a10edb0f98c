// Memory-mapped devices that the library's user supplies, in front of the keyboard and display.

#include "api/simulator.h"

static const UserDevice *device_within(const hilo_simulator *simulator, uint32_t address,
                                       uint64_t size) {
    for (size_t i = 0; i < simulator->devices.count; i++) {
        const UserDevice *device = &simulator->devices.items[i];
        if (device->address < address + size &&
            address < (uint64_t)device->address + device->size) {
            return device;
        }
    }
    return NULL;
}

bool hilo_add_device(hilo_simulator *simulator, uint32_t address, uint32_t size,
                     hilo_device_read *read, hilo_device_write *write, void *context) {
    if (address % 4 != 0 || size % 4 != 0 || size == 0 || (uint64_t)address + size > 1ULL << 32) {
        return fail_call(simulator, "a device takes one or more whole words of the addresses");
    }
    if (device_within(simulator, address, size)) {
        return fail_call(simulator, "another device is already at some of those addresses");
    }
    array_push(&simulator->devices, (UserDevice){address, size, read, write, context});
    return true;
}

static bool is_hilos_own(const hilo_simulator *simulator, uint32_t address) {
    return simulator->own_devices.read && address - DEVICE_BASE < PAGE_BYTES;
}

static uint32_t read_device(void *context, uint32_t address, unsigned size) {
    const hilo_simulator *simulator = context;
    const UserDevice *device = device_within(simulator, address, size);
    if (device) {
        return device->read ? device->read(device->context, address - device->address, size) : 0;
    }
    const DeviceBus *own = &simulator->own_devices;
    return is_hilos_own(simulator, address) ? own->read(own->context, address, size) : 0;
}

static void write_device(void *context, uint32_t address, unsigned size, uint32_t value) {
    const hilo_simulator *simulator = context;
    const UserDevice *device = device_within(simulator, address, size);
    if (device && device->write) {
        uint32_t stored = value & UINT32_MAX >> (32 - 8 * size);
        device->write(device->context, address - device->address, size, stored);
    } else if (!device && is_hilos_own(simulator, address)) {
        simulator->own_devices.write(simulator->own_devices.context, address, size, value);
    }
}

// A page is all memory or all device.
static bool check_pages_are_free(hilo_simulator *simulator) {
    const Object *image = simulator->image;
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        uint32_t first = section->address & -PAGE_BYTES;
        uint64_t end = align_up((uint64_t)section->address + section->size, PAGE_BYTES);
        const UserDevice *device =
            section->size ? device_within(simulator, first, end - first) : NULL;
        if (device) {
            return fail_call(simulator, "the device at 0x%08x shares a page with the program's %s",
                             device->address, section->name);
        }
    }
    return true;
}

bool attach_user_devices(hilo_simulator *simulator) {
    Machine *machine = simulator->session.machine;
    if (!check_pages_are_free(simulator)) {
        return false;
    }
    for (size_t i = 0; i < simulator->devices.count; i++) {
        const UserDevice *device = &simulator->devices.items[i];
        memory_map(machine->memory, device->address, device->size, IS_DEVICE);
    }
    simulator->own_devices = machine->devices;
    machine->devices = (DeviceBus){read_device, write_device, simulator};
    return true;
}
