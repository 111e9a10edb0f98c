// A program on a board, where an instruction and data may have one address.

import { testPage } from "./suite";
import { linkTo, shows } from "./workbench";

const TWO_MEMORIES = `
        .data
five:   .word 5, 0
        .text
        addi $t0, $zero, 7
        sw   $t0, 4($zero)
stay:   j    stay`;

testPage("a board runs a program", linkTo(TWO_MEMORIES, "&board=textbook"), async (bench) => {
    await bench.runToExit();
    const data = await bench.view("Data");
    await shows(data.locator(".labels").first(), /five/);
    await shows(bench.value("*0x00000004"), /7/);
});
