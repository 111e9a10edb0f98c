// Gives the CPU its two memories, and prints each write in the form that `hilo compare` reads.
//
//     vvp cpu.vvp [+text=FILE] [+data=FILE] [+cycles=N]
//
// The files are those of `hilo dump --format readmemh`. The text is text.hex unless it is named.

`default_nettype none

module testbench;
  localparam WORDS = 16384;

  reg clock = 0, reset = 1;
  reg [31:0] text[0:WORDS-1], data[0:WORDS-1];

  wire [31:0] if_pc, mem_pc, wb_pc, address, store_data, wb_value;
  wire [3:0] byte_enable;
  wire [4:0] wb_target;
  wire [31:0] word = data[address[15:2]];

  cpu cpu (
      .clock(clock),
      .reset(reset),
      .if_pc(if_pc),
      .if_word(if_pc < 4 * WORDS ? text[if_pc[15:2]] : 32'b0),
      .mem_result(address),
      .mem_store_data(store_data),
      .mem_byte_enable(byte_enable),
      .mem_word(word),
      .mem_pc(mem_pc),
      .wb_pc(wb_pc),
      .wb_target(wb_target),
      .wb_value(wb_value)
  );

  wire [31:0] mask = {
    {8{byte_enable[3]}}, {8{byte_enable[2]}}, {8{byte_enable[1]}}, {8{byte_enable[0]}}
  };
  wire [31:0] new_word = word & ~mask | store_data & mask;

  // With !==, an unknown register or enable is printed too, and does not pass for no write.
  always @(posedge clock) begin
    if (!reset && wb_target !== 0) $display("@%h: $%d <= %h", wb_pc, wb_target, wb_value);
    if (!reset && byte_enable !== 0) begin
      $display("@%h: *%h <= %h", mem_pc, address & ~32'd3, new_word);
      data[address[15:2]] <= new_word;
    end
  end

  reg [8*256-1:0] file;
  integer i, cycles;

  initial begin
    for (i = 0; i < WORDS; i = i + 1) {text[i], data[i]} = 0;
    if (!$value$plusargs("text=%s", file)) file = "text.hex";
    $readmemh(file, text);
    if ($value$plusargs("data=%s", file)) $readmemh(file, data);
    if (!$value$plusargs("cycles=%d", cycles)) cycles = 1000;

    repeat (2) #1 clock = !clock;
    reset = 0;
    repeat (2 * cycles) #1 clock = !clock;
    $finish;
  end
endmodule
