// Passes each step on to the library's user.

#include "api/simulator.h"

struct hilo_event {
    const Process *process;
    const Step *step;
};

static void after_step(Observer *observer, Machine *machine, const Step *step) {
    (void)machine;
    const UserObserver *user = (UserObserver *)observer;
    if (user->call) {
        user->call(user->context, &(hilo_event){&user->simulator->session.process, step});
    }
}

// With no observer attached, the machine runs at full speed.
void attach_user_observer(hilo_simulator *simulator) {
    UserObserver *user = &simulator->observer;
    user->is_attached = user->call && session_is_loaded(&simulator->session);
    if (user->is_attached) {
        user->observer = (Observer){.after_step = after_step};
        user->simulator = simulator;
        machine_add_observer(simulator->session.machine, &user->observer);
    }
}

// This may be called by the observer itself, so one that is attached stays until the next load.
void hilo_observe(hilo_simulator *simulator, hilo_observer *observer, void *context) {
    simulator->observer.call = observer;
    simulator->observer.context = context;
    if (!simulator->observer.is_attached) {
        attach_user_observer(simulator);
    }
}

uint32_t hilo_event_address(const hilo_event *event) {
    return event->step->decoded->instruction.address;
}

uint32_t hilo_event_word(const hilo_event *event) {
    return machine_word(event->process->machine, hilo_event_address(event));
}

bool hilo_event_trapped(const hilo_event *event) {
    return event->step->outcome == OUTCOME_EXCEPTION;
}

static int syscall_result(const Process *process, unsigned index) {
    for (size_t i = 0; i < process->effects.count; i++) {
        const Effect *effect = &process->effects.items[i];
        if (effect->kind == EFFECT_WRITES_REGISTER && index-- == 0) {
            return (int)effect->place;
        }
    }
    return -1;
}

int hilo_event_register(const hilo_event *event, unsigned index) {
    if (event->step->outcome == OUTCOME_SYSCALL) {
        return syscall_result(event->process, index);
    }
    const uint8_t *writes = event->step->decoded->registers.writes;
    for (; !hilo_event_trapped(event) && *writes; writes++) {
        bool is_condition = *writes >= REGISTER_FCC0 && *writes < REGISTER_W0;
        if ((*writes <= REGISTER_LO || is_condition) && index-- == 0) {
            return is_condition ? HILO_FCSR : *writes;
        }
    }
    return -1;
}

static bool describe_access(const hilo_event *event, InstructionClass class, uint32_t *address,
                            uint32_t *size) {
    if (event->step->decoded->class != class || hilo_event_trapped(event)) {
        return false;
    }
    Access access = step_access(event->process->machine, event->step);
    *address = access.address;
    *size = access.size;
    return true;
}

bool hilo_event_load(const hilo_event *event, uint32_t *address, uint32_t *size) {
    return describe_access(event, CLASS_LOAD, address, size);
}

bool hilo_event_store(const hilo_event *event, uint32_t *address, uint32_t *size) {
    return describe_access(event, CLASS_STORE, address, size);
}
