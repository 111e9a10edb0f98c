// The numbers of DWARF, versions 2 to 5, that hilo uses, under the standard's names.

#ifndef HILO_OBJECT_DWARF_H
#define HILO_OBJECT_DWARF_H

// The standard and the extended opcodes of the line table.
enum {
    DW_LNS_extended_op = 0,
    DW_LNS_copy = 1,
    DW_LNS_advance_pc = 2,
    DW_LNS_advance_line = 3,
    DW_LNS_set_file = 4,
    DW_LNS_const_add_pc = 8,
    DW_LNS_fixed_advance_pc = 9,
};
enum { DW_LNE_end_sequence = 1, DW_LNE_set_address = 2, DW_LNE_define_file = 3 };

// What the columns of version 5's lists of directories and files hold.
enum { DW_LNCT_path = 1, DW_LNCT_directory_index = 2 };

// A compilation unit and its attributes.
enum { DW_TAG_compile_unit = 0x11, DW_CHILDREN_no = 0, DW_LANG_Mips_Assembler = 0x8001 };
enum {
    DW_AT_location = 0x02,
    DW_AT_name = 0x03,
    DW_AT_byte_size = 0x0b,
    DW_AT_stmt_list = 0x10,
    DW_AT_low_pc = 0x11,
    DW_AT_language = 0x13,
    DW_AT_comp_dir = 0x1b,
    DW_AT_producer = 0x25,
    DW_AT_encoding = 0x3e,
    DW_AT_specification = 0x47,
    DW_AT_type = 0x49,
    DW_AT_ranges = 0x55,
};

// The instructions of the table of frames.
enum {
    DW_CFA_nop = 0x00,
    DW_CFA_advance_loc4 = 0x04,
    DW_CFA_undefined = 0x07,
    DW_CFA_register = 0x09,
    DW_CFA_offset_extended_sf = 0x11,
    DW_CFA_def_cfa_sf = 0x12,
};

// Variables and their types.
enum {
    DW_TAG_enumeration_type = 0x04,
    DW_TAG_pointer_type = 0x0f,
    DW_TAG_subrange_type = 0x21,
    DW_TAG_base_type = 0x24,
    DW_TAG_variable = 0x34,
};
enum { DW_ATE_float = 4, DW_ATE_signed = 5, DW_ATE_signed_char = 6, DW_OP_addr = 3 };

// The forms that a value may be stored in.
enum {
    DW_FORM_addr = 0x01,
    DW_FORM_data2 = 0x05,
    DW_FORM_data4 = 0x06,
    DW_FORM_data8 = 0x07,
    DW_FORM_string = 0x08,
    DW_FORM_block = 0x09,
    DW_FORM_block1 = 0x0a,
    DW_FORM_data1 = 0x0b,
    DW_FORM_flag = 0x0c,
    DW_FORM_sdata = 0x0d,
    DW_FORM_strp = 0x0e,
    DW_FORM_udata = 0x0f,
    DW_FORM_ref4 = 0x13,
    DW_FORM_sec_offset = 0x17,
    DW_FORM_exprloc = 0x18,
    DW_FORM_flag_present = 0x19,
    DW_FORM_data16 = 0x1e,
    DW_FORM_line_strp = 0x1f,
    DW_FORM_implicit_const = 0x21,
};

#endif
