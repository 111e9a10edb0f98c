// A board with eight switches and eight LEDs, as a memory-mapped device. An observer counts the
// program's stores.
//
//     cc leds.c $(pkg-config --cflags --libs hilo) -o leds && ./leds

#include <hilo.h>

#include <stdio.h>
#include <string.h>

enum { SWITCHES = 0, LEDS = 4 }; // Offsets in the device.

static const char SOURCE[] = "main: li   $t0, 0xbfd00000\n"
                             "      lw   $t1, 0($t0)      # the switches\n"
                             "next: sw   $t1, 4($t0)      # the LEDs\n"
                             "      srl  $t1, $t1, 3\n"
                             "      bnez $t1, next\n";

static uint32_t read_board(void *context, uint32_t offset, unsigned size) {
    (void)context, (void)size;
    return offset == SWITCHES ? 0xc0 : 0;
}

static void write_board(void *context, uint32_t offset, unsigned size, uint32_t value) {
    (void)context, (void)size;
    if (offset == LEDS) {
        for (int led = 7; led >= 0; led--) {
            putchar(value >> led & 1 ? '*' : '.');
        }
        putchar('\n');
    }
}

static void count_stores(void *count, const hilo_event *event) {
    uint32_t address = 0;
    uint32_t size = 0;
    *(int *)count += hilo_event_store(event, &address, &size);
}

int main(void) {
    const char *name = "leds.s";
    int stores = 0;
    hilo_simulator *mips = hilo_new();
    hilo_put_file(mips, name, SOURCE, strlen(SOURCE));
    hilo_observe(mips, count_stores, &stores);
    bool has_run = hilo_add_device(mips, 0xbfd00000, 8, read_board, write_board, NULL) &&
                   hilo_build(mips, &name, 1) && hilo_load(mips) &&
                   hilo_run(mips, 1000) == HILO_EXITED;
    printf("%d stores\n", stores);
    fputs(hilo_message(mips), stderr);
    hilo_free(mips);
    return has_run ? 0 : 1;
}
