// The textbook's five-stage pipeline, for hilo's board `textbook`. It has no delay slots and no
// exceptions. A signal's name starts with its stage: if, id, ex, mem or wb.
//
//   Forwarding   to EX, from MEM and from WB. The register file passes a value through in the
//                cycle that writes it.
//   Stall        one cycle, when an instruction needs the value that a load just before it reads.
//   Flush        the two instructions after a branch or jump that is taken, which EX decides.

`default_nettype none

module cpu (
    input  wire        clock,
    input  wire        reset,
    // The instruction memory.
    output reg  [31:0] if_pc,
    input  wire [31:0] if_word,
    // The data memory. It has one enable for each byte of a word.
    output reg  [31:0] mem_result,
    output wire [31:0] mem_store_data,
    output wire [ 3:0] mem_byte_enable,
    input  wire [31:0] mem_word,
    // For the testbench's log. A wb_target of 0 means that nothing is written.
    output reg  [31:0] mem_pc,
    output reg  [31:0] wb_pc,
    output reg  [ 4:0] wb_target,
    output reg  [31:0] wb_value
);
  localparam [5:0] SPECIAL = 6'h00, J = 6'h02, JAL = 6'h03, BEQ = 6'h04, BNE = 6'h05;
  localparam [5:0] ADDI = 6'h08, ADDIU = 6'h09, SLTI = 6'h0a, ANDI = 6'h0c, ORI = 6'h0d;
  localparam [5:0] LUI = 6'h0f, LB = 6'h20, LW = 6'h23, LBU = 6'h24, SB = 6'h28, SW = 6'h2b;
  // The funct field of SPECIAL. The ALU is controlled by the same numbers.
  localparam [5:0] SLL = 6'h00, SRL = 6'h02, SRA = 6'h03, JR = 6'h08, ADD = 6'h20, ADDU = 6'h21;
  localparam [5:0] SUB = 6'h22, SUBU = 6'h23, AND = 6'h24, OR = 6'h25, SLT = 6'h2a, SLTU = 6'h2b;

  wire stall, taken;
  wire [31:0] destination;

  // ---- IF ----

  reg [31:0] id_pc, id_word;

  always @(posedge clock) begin
    if (reset) if_pc <= 0;
    else if (taken) if_pc <= destination;
    else if (!stall) if_pc <= if_pc + 4;

    if (reset || taken) id_word <= 0;  // A nop.
    else if (!stall) id_word <= if_word;
    if (!stall) id_pc <= if_pc;
  end

  // ---- ID ----

  reg [31:0] registers[0:31];
  integer i;

  wire [5:0] id_op = id_word[31:26];
  wire [4:0] id_rs = id_word[25:21], id_rt = id_word[20:16];
  wire id_is_logical = id_op == ANDI || id_op == ORI;
  wire id_sign = id_word[15] && !id_is_logical;
  wire [31:0] id_a = wb_target != 0 && wb_target == id_rs ? wb_value : registers[id_rs];
  wire [31:0] id_b = wb_target != 0 && wb_target == id_rt ? wb_value : registers[id_rt];

  reg [4:0] id_target;
  reg [5:0] id_function;

  always @* begin
    case (id_op)
      SPECIAL: id_target = id_word[15:11];  // jr has 0 there.
      JAL: id_target = 31;
      J, BEQ, BNE, SB, SW: id_target = 0;
      default: id_target = id_rt;
    endcase
    case (id_op)
      SPECIAL: id_function = id_word[5:0];
      SLTI: id_function = SLT;
      ANDI: id_function = AND;
      ORI: id_function = OR;
      ADDI, ADDIU: id_function = ADD;
      default: id_function = ADDU;  // A load's or a store's address.
    endcase
  end

  reg [31:0] ex_pc, ex_word, ex_old_a, ex_old_b, ex_immediate;
  reg [4:0] ex_target;
  reg [5:0] ex_function;

  wire [5:0] ex_op = ex_word[31:26];
  wire ex_is_load = ex_op == LW || ex_op == LB || ex_op == LBU;
  assign stall = !reset && ex_is_load && (ex_target == id_rs || ex_target == id_rt);
  wire bubble = reset || stall || taken;

  always @(posedge clock) begin
    ex_word <= bubble ? 0 : id_word;
    ex_target <= bubble ? 0 : id_target;
    ex_function <= id_function;
    ex_pc <= id_pc;
    ex_old_a <= id_a;
    ex_old_b <= id_b;
    ex_immediate <= {{16{id_sign}}, id_word[15:0]};
  end

  // ---- EX ----

  reg [5:0] mem_op;
  reg [4:0] mem_target;
  reg [31:0] mem_b;

  wire [4:0] ex_rs = ex_word[25:21], ex_rt = ex_word[20:16], ex_shift = ex_word[10:6];
  wire a_from_mem = mem_target != 0 && mem_target == ex_rs;
  wire b_from_mem = mem_target != 0 && mem_target == ex_rt;
  wire a_from_wb = wb_target != 0 && wb_target == ex_rs;
  wire b_from_wb = wb_target != 0 && wb_target == ex_rt;
  wire [31:0] ex_a = a_from_mem ? mem_result : a_from_wb ? wb_value : ex_old_a;
  wire [31:0] ex_b = b_from_mem ? mem_result : b_from_wb ? wb_value : ex_old_b;
  wire [31:0] operand = ex_op == SPECIAL ? ex_b : ex_immediate;
  wire [31:0] ex_next = ex_pc + 4;

  reg [31:0] ex_result;

  always @* begin
    case (ex_function)
      SLL: ex_result = operand << ex_shift;
      SRL: ex_result = operand >> ex_shift;
      SRA: ex_result = $signed(operand) >>> ex_shift;
      SUB, SUBU: ex_result = ex_a - operand;
      AND: ex_result = ex_a & operand;
      OR: ex_result = ex_a | operand;
      SLT: ex_result = {31'b0, $signed(ex_a) < $signed(operand)};
      SLTU: ex_result = {31'b0, ex_a < operand};
      default: ex_result = ex_a + operand;
    endcase
    if (ex_op == LUI) ex_result = {ex_word[15:0], 16'b0};
    if (ex_op == JAL) ex_result = ex_next;
  end

  wire is_jump = ex_op == J || ex_op == JAL;
  wire is_jr = ex_op == SPECIAL && ex_word[5:0] == JR;
  assign taken = is_jump || is_jr || (ex_op == BEQ && ex_a == ex_b) || (ex_op == BNE && ex_a != ex_b);
  assign destination = is_jump ? {ex_next[31:28], ex_word[25:0], 2'b0}
                     : is_jr   ? ex_a
                     :           ex_next + (ex_immediate << 2);

  always @(posedge clock) begin
    mem_op <= reset ? SPECIAL : ex_op;
    mem_target <= reset ? 0 : ex_target;
    mem_pc <= ex_pc;
    mem_result <= ex_result;
    mem_b <= ex_b;
  end

  // ---- MEM ----

  wire [7:0] mem_byte = mem_word[8*mem_result[1:0]+:8];
  assign mem_store_data  = mem_op == SB ? {4{mem_b[7:0]}} : mem_b;
  assign mem_byte_enable = mem_op == SW ? 4'b1111 : mem_op == SB ? 4'b0001 << mem_result[1:0] : 0;

  always @(posedge clock) begin
    wb_target <= reset ? 0 : mem_target;
    wb_pc <= mem_pc;
    case (mem_op)
      LW: wb_value <= mem_word;
      LB: wb_value <= {{24{mem_byte[7]}}, mem_byte};
      LBU: wb_value <= {24'b0, mem_byte};
      default: wb_value <= mem_result;
    endcase
  end

  // ---- WB ----

  always @(posedge clock) begin
    if (reset) for (i = 0; i < 32; i = i + 1) registers[i] <= 0;
    else if (wb_target != 0) registers[wb_target] <= wb_value;
  end
endmodule
