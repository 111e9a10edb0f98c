// What the GNU tools' number for a floating-point ABI means to hilo. Assembly gives that number as
// `.gnu_attribute 4, N`, and an ELF file in .MIPS.abiflags.

#include "hilo/object.h"

void needs_add_fp_abi(Needs *needs, int64_t number) {
    enum { OLD_FP64 = 4, FP64 = 6, FP64_NO_ODD_SINGLES = 7 };
    if (number == FLOAT_ABI_SINGLE || number == FLOAT_ABI_SOFT) {
        needs->float_abi = (FloatAbi)number;
    } else if (number == OLD_FP64 || number == FP64 || number == FP64_NO_ODD_SINGLES) {
        needs->other_fpu = true;
    }
}
