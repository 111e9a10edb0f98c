// hilo dap: the debugger, for an editor that speaks the Debug Adapter Protocol.

#include "cli/dap/adapter.h"
#include "cli/debugger/debugging.h"
#include "cli/protocol/channel.h"

static int dap_main(int argc, char **argv);

const Command DAP_COMMAND = {"dap", "", "Let an editor debug, by the Debug Adapter Protocol",
                             "hilo dap", dap_main};

static int dap_main(int argc, char **argv) {
    CommandLine line = {.command = &DAP_COMMAND};
    command_line_parse(&line, argc, argv);
    if (line.operands.count) {
        usage_error(&DAP_COMMAND, "an editor starts this command, and then names the program; "
                                  "'hilo debug FILE' debugs at a prompt");
    }
    command_line_free(&line);

    Channel channel = {0};
    Buffer out = {0};
    Adapter *adapter = adapter_new(&out);
    for (bool goes_on = true; goes_on;) {
        int patience = adapter_patience(adapter);
        if (patience == WAIT_FOR_EVER || channel_has_message(&channel, patience)) {
            Message message = channel_receive(&channel);
            goes_on = message.status != MESSAGE_NONE && adapter_receive(adapter, message);
        }
        if (goes_on) {
            adapter_advance(adapter, DEBUG_BUDGET);
        }
        if (out.length) {
            channel_write(&channel, &out);
        }
    }
    adapter_free(adapter);
    buffer_free(&out);
    channel_free(&channel);
    return 0;
}
