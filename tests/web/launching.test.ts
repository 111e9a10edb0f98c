// What `hilo workbench FILE...` shows in the browser.

import assert from "node:assert/strict";
import { testPage } from "./suite";
import { eventually, launcherFor, PAGE, printing, shows } from "./workbench";

const NAME = "l'été & <b>.s";

for (const size of [1000, 5_000_000]) {
    const data = Buffer.alloc(size, "\0\xff\r\n</script>", "latin1");
    const launcher = launcherFor({ [NAME]: printing("</script> café"), "données.bin": data });
    testPage(`it opens source with ${size} bytes of data`, launcher, async (bench) => {
        await eventually(() => bench.fileNames().catch(() => []), [NAME]);
        assert.equal(bench.page.url(), PAGE);
        await bench.press("Run");
        await shows(bench.log, "</script> café");
        const view = await bench.view("Files");
        const control = view.getByRole("gridcell", { name: "Download données.bin" });
        assert.ok(data.equals(await bench.download(control)));
    });
}

testPage(
    "a link cannot make the page load any other file",
    `${PAGE}#link-from=${encodeURIComponent(PAGE)}`,
    async (bench) => {
        await shows(bench.notice, /damaged/);
        assert.equal(bench.page.frames().length, 1);
    },
);
