// The names of all the MIPS SIMD Architecture's instructions, so that one that hilo leaves out can
// be called by its name and not "unknown".

#include "hilo/isa.h"

// How a word tells the width of its lanes.
typedef enum {
    WIDTH_IN_NAME,
    WIDTH_AT_21, // Two bits: b, h, w or d.
    WIDTH_AT_16,
    WIDTH_BY_BIT,      // The more leading ones before a bit's number, the narrower the lane.
    WIDTH_BY_LANE,     // The more leading ones before a lane's number, the wider.
    WIDTH_FLOAT_AT_21, // One bit: w or d; or, for fixed point and narrowing, h or w.
    WIDTH_FLOAT_AT_16
} WidthCode;

// Instructions that differ in one field.
typedef struct {
    uint32_t mask, bits;
    uint8_t shift, width; // Of that field.
    WidthCode code;
    const char *names; // In the field's order, with "-" for a gap.
} Family;

#define MINOR(number) 0xfc00003f, 0x78000000 | (number)

static const Family FAMILIES[] = {
    {MINOR(0x00), 24, 2, WIDTH_IN_NAME, "andi.b ori.b nori.b xori.b"},
    {MINOR(0x01), 24, 2, WIDTH_IN_NAME, "bmnzi.b bmzi.b bseli.b"},
    {MINOR(0x06), 23, 3, WIDTH_AT_21, "addvi subvi maxi_s maxi_u mini_s mini_u"},
    {MINOR(0x07), 23, 3, WIDTH_AT_21, "ceqi - clti_s clti_u clei_s clei_u"},
    {MINOR(0x09), 23, 3, WIDTH_BY_BIT, "- - - bclri bseti bnegi binsli binsri"},
    {MINOR(0x0a), 23, 3, WIDTH_BY_BIT, "- sat_u srari srlri"},
    {MINOR(0x0d), 23, 3, WIDTH_AT_21, "sll sra srl bclr bset bneg binsl binsr"},
    {MINOR(0x0e), 23, 3, WIDTH_AT_21, "- - - max_u - min_u max_a min_a"},
    {MINOR(0x0f), 23, 3, WIDTH_AT_21, "- - - clt_u cle_s cle_u"},
    {MINOR(0x10), 23, 3, WIDTH_AT_21, "add_a adds_a - adds_u ave_s ave_u aver_s aver_u"},
    {MINOR(0x11), 23, 3, WIDTH_AT_21, "- subs_u subsus_u subsuu_s asub_s asub_u"},
    {MINOR(0x12), 23, 3, WIDTH_AT_21, "- - msubv - div_s div_u mod_s mod_u"},
    {MINOR(0x13), 23, 3, WIDTH_AT_21, "- dotp_u - dpadd_u dpsub_s dpsub_u"},
    {MINOR(0x14), 23, 3, WIDTH_AT_21, "sld splat"},
    {MINOR(0x15), 23, 3, WIDTH_AT_21, "- srar srlr - - hadd_u - hsub_u"},
    {0xfc3f003f, 0x783e0019, 22, 4, WIDTH_IN_NAME, "ctcmsa cfcmsa"},
    {MINOR(0x19), 22, 4, WIDTH_BY_LANE, "sldi - copy_s copy_u insert insve"},
    {MINOR(0x1a), 22, 4, WIDTH_FLOAT_AT_21,
     "fcaf fcun fceq fcueq fclt fcult fcle fcule fsaf fsun fseq fsueq fslt fsult fsle fsule"},
    {MINOR(0x1b), 22, 4, WIDTH_FLOAT_AT_21,
     "fadd fsub fmul fdiv fmadd fmsub - fexp2 fexdo - ftq - fmin fmin_a fmax fmax_a"},
    {MINOR(0x1c), 22, 4, WIDTH_FLOAT_AT_21,
     "- fcor fcune fcne mul_q madd_q msub_q - - fsor fsune fsne mulr_q maddr_q msubr_q"},
    {0xffe0003f, 0x7b00001e, 18, 3, WIDTH_AT_16, "fill pcnt nloc nlzc"},
    {0xffe0003f, 0x7b20001e, 17, 4, WIDTH_FLOAT_AT_16,
     "fclass ftrunc_s ftrunc_u fsqrt frsqrt frcp frint flog2 fexupl fexupr ffql ffqr ftint_s "
     "ftint_u ffint_s ffint_u"},
    {MINOR(0x1e), 21, 5, WIDTH_IN_NAME, "- - - - bmnz.v bmz.v"},
    {0xff000000, 0x47000000, 23, 1, WIDTH_AT_21, "bz bnz"},
    {0xfc00073f, 0x00000005, 0, 0, WIDTH_IN_NAME, "lsa"},
};

// Empty past the last one.
static Slice name_at(const char *names, unsigned index) {
    for (; index > 0 && *names; index--) {
        names += strcspn(names, " ");
        names += *names == ' ';
    }
    return (Slice){names, strcspn(names, " ")};
}

static unsigned leading_ones(uint32_t word, unsigned top_bit) {
    return __builtin_clz(~(word << (31 - top_bit)));
}

// 0 for bytes, up to 3 for doublewords; more if the word names no width.
static unsigned lane_width(WidthCode code, Slice name, uint32_t word) {
    bool is_narrow = name.start[name.length - 2] == '_'
                         ? name.start[name.length - 1] == 'q'
                         : slice_is(name, "fexdo") || slice_is(name, "ftq");
    switch (code) {
    case WIDTH_AT_21:
        return word >> 21 & 3;
    case WIDTH_AT_16:
        return word >> 16 & 3;
    case WIDTH_BY_BIT:
        return 3 - leading_ones(word, 22);
    case WIDTH_BY_LANE:
        return leading_ones(word, 21);
    case WIDTH_FLOAT_AT_21:
        return (is_narrow ? 1 : 2) + (word >> 21 & 1);
    default:
        return 2 + (word >> 16 & 1);
    }
}

bool format_unsupported_mnemonic(Buffer *out, uint32_t word) {
    for (const Family *family = FAMILIES; family < FAMILIES + COUNT_OF(FAMILIES); family++) {
        if ((word & family->mask) != family->bits) {
            continue;
        }
        Slice name = name_at(family->names, word >> family->shift & ((1U << family->width) - 1));
        if (name.length < 2 || lane_width(family->code, name, word) > 3) {
            return false;
        }
        buffer_append(out, name.start, name.length);
        if (family->code != WIDTH_IN_NAME) {
            buffer_format(out, ".%c", "bhwd"[lane_width(family->code, name, word)]);
        }
        return true;
    }
    return false;
}

bool is_unsupported_mnemonic(Slice mnemonic) {
    bool has_width = mnemonic.length > 2 && mnemonic.start[mnemonic.length - 2] == '.' &&
                     strchr("bhwd", mnemonic.start[mnemonic.length - 1]);
    Slice stem = {mnemonic.start, has_width ? mnemonic.length - 2 : 0};
    for (const Family *family = FAMILIES; family < FAMILIES + COUNT_OF(FAMILIES); family++) {
        for (unsigned i = 0; name_at(family->names, i).length; i++) {
            if (slices_equal(name_at(family->names, i),
                             family->code == WIDTH_IN_NAME ? mnemonic : stem)) {
                return true;
            }
        }
    }
    return false;
}
