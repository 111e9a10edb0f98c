// A stack machine, dispatched by a switch, that adds up the lengths of Collatz sequences.
#include <stdio.h>

enum { PUSH, LOAD, STORE, ADD, MULTIPLY, AND, HALVE, LESS, JUMP, JUMP_IF_ZERO, HALT };
enum { START, NUMBER, STEPS };

static unsigned char program[] = {
    /*  0 */ LOAD, START,  STORE,  NUMBER,
    /*  4 */ PUSH, 1,      LOAD,   NUMBER, LESS,     JUMP_IF_ZERO, 44,
    /* 11 */ LOAD, STEPS,  PUSH,   1,      ADD,      STORE,        STEPS,
    /* 18 */ LOAD, NUMBER, PUSH,   1,      AND,      JUMP_IF_ZERO, 37,
    /* 25 */ LOAD, NUMBER, PUSH,   3,      MULTIPLY, PUSH,         1,
    ADD,           STORE,  NUMBER, JUMP,   4,
    /* 37 */ LOAD, NUMBER, HALVE,  STORE,  NUMBER,   JUMP,         4,
    /* 44 */ HALT};

__attribute__((noipa)) static void run(const unsigned char *code, unsigned *variables) {
    unsigned stack[16];
    unsigned *top = stack;
    for (const unsigned char *next = code;;) {
        switch (*next++) {
        case PUSH:
            *++top = *next++;
            break;
        case LOAD:
            *++top = variables[*next++];
            break;
        case STORE:
            variables[*next++] = *top--;
            break;
        case ADD:
            top--, *top += top[1];
            break;
        case MULTIPLY:
            top--, *top *= top[1];
            break;
        case AND:
            top--, *top &= top[1];
            break;
        case HALVE:
            *top /= 2;
            break;
        case LESS:
            top--, *top = *top < top[1];
            break;
        case JUMP:
            next = code + *next;
            break;
        case JUMP_IF_ZERO:
            next = *top-- ? next + 1 : code + *next;
            break;
        default:
            return;
        }
    }
}

int main(void) {
    unsigned variables[3] = {0};
    for (variables[START] = 1; variables[START] < 40000; variables[START]++) {
        run(program, variables);
    }
    printf("%u\n", variables[STEPS]);
}
