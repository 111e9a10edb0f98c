// Work is never lost: not to another tab, a full store, a deletion or an upgrade.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { testPage } from "./suite";
import { eventually, FIRST_RELEASE, linkTo, PAGE, printing, shows, Workbench } from "./workbench";

// ---- A program has an identity ----

testPage("one's own link opens as another program", PAGE, async (bench) => {
    await bench.write(printing("mine"));
    const other = await bench.newTab(await bench.share());
    await other.write(printing("changed"));
    await bench.page.reload();
    await eventually(async () => (await bench.titles()).length, 2);
    await bench.showsSource(printing("mine"));
});

testPage("a saved file opens as another program", PAGE, async (bench) => {
    await bench.write(printing("mine"));
    await bench.open({ "main.s": await bench.download() });
    await bench.write(printing("changed"));
    await bench.choose("Your programs", "Untitled");
    await bench.showsSource(printing("mine"));
});

testPage("New in a second tab makes another program", PAGE, async (bench) => {
    await shows(bench.status, "Ready");
    const other = await bench.newTab();
    await other.press("New");
    await bench.write(printing("first"));
    await other.write(printing("second"));
    await bench.page.reload();
    await bench.showsSource(printing("first"));
    assert.deepEqual(await bench.titles(), ["Untitled", "Untitled (2)"]);
});

testPage("each tab reloads the link that it opened", linkTo(printing("one")), async (bench) => {
    await shows(bench.status, "Ready");
    const other = await bench.newTab(linkTo(printing("two")));
    await shows(other.status, "Ready");
    await bench.page.reload();
    await bench.showsSource(printing("one"));
});

// ---- Two tabs ----

testPage("a rename survives an edit in another tab", PAGE, async (bench) => {
    await bench.addFile("last.s", "# last");
    await bench.showFile("main.s");
    const other = await bench.newTab();
    await bench.press("Rename or delete…");
    await other.write(printing("edited"));
    await bench.showsSource(printing("edited"));
    await bench.page.getByRole("textbox", { name: "Name" }).fill("first.s");
    await bench.press("OK");
    await eventually(() => other.fileNames(), ["first.s", "last.s"]);
    await other.showsSource(printing("edited"));
    await other.showFile("last.s");
    await other.showsSource("# last");
});

testPage("two tabs that edit one file at once keep both texts", PAGE, async (bench) => {
    await bench.write(printing("start"));
    const other = await bench.newTab();
    await other.showsSource(printing("start"));
    for (const { page } of [bench, other]) {
        await page.evaluate("BroadcastChannel.prototype.postMessage = () => {}");
    }
    await bench.write(printing("earlier"));
    await other.write(printing("later"));
    await bench.page.reload();
    await eventually(
        () => bench.fileNames().then((names) => names.sort()),
        ["main (2).s", "main.s"],
    );
    await shows(bench.notice, /Two tabs changed main\.s at once/);
    await bench.showFile("main (2).s");
    await bench.showsSource(printing("earlier"));
    await bench.runToExit();
    await shows(bench.log, "later");
});

testPage("one tab's breakpoint leaves another tab's run alone", PAGE, async (bench) => {
    await bench.write(printing("text"));
    const other = await bench.newTab();
    await bench.press("Step", 2);
    await shows(bench.status, "Paused at main.s:6");
    await other.toggleBreakpoint(7);
    await other.press("Settings…");
    await other.page.getByLabel("Title").fill("Renamed");
    await other.press("Done");
    await eventually(() => bench.titles(), ["Renamed"]);
    await shows(bench.status, "Paused at main.s:6");
    await bench.runToExit();
});

testPage(
    "an edit in another tab ends the run, and says so",
    linkTo("main: j main\n"),
    async (bench) => {
        await bench.write("main: nop\nj main\n");
        await bench.press("Run");
        await shows(bench.status, "Running");
        await (await bench.newTab()).write(printing("theirs"));
        await shows(bench.notice, /edited in another tab/);
        await shows(bench.status, "Ready");
        await bench.runToExit();
        await shows(bench.log, "theirs");
    },
);

testPage("editing a program that another tab has erased keeps it", PAGE, async (bench) => {
    await bench.addFile("more.s", "# more");
    const other = await bench.newTab();
    other.page.on("dialog", (dialog) => void dialog.accept());
    await other.press("Settings…");
    await other.press("Delete this program");
    await shows(other.notice, /was deleted/);
    await other.press("Deleted…");
    await other.press("Erase the program Untitled");
    await shows(other.page.getByRole("dialog"), /There are none/);
    await bench.write("# still wanted");
    await bench.page.reload();
    await eventually(() => bench.fileNames(), ["main.s", "more.s"]);
});

// ---- Room ----

testPage("a large data file is kept, with the edit after it", PAGE, async (bench) => {
    const bytes = Buffer.alloc(4_000_000, "\xff\x00data", "latin1");
    await bench.addData({ "big.bin": bytes });
    await bench.write(printing("edited"));
    await bench.page.reload();
    await bench.showsSource(printing("edited"));
    const files = await bench.view("Files");
    const kept = await bench.download(files.getByRole("gridcell", { name: "Download big.bin" }));
    assert.ok(kept.equals(bytes));
});

async function openWithLittleRoom({ page }: Workbench): Promise<void> {
    const limits = await page.context().newCDPSession(page);
    await limits.send("Storage.overrideQuotaForOrigin", { origin: "file://", quotaSize: 2e6 });
    await page.goto(PAGE);
}

testPage(
    "a file that does not fit loses nothing else, and is named",
    "about:blank",
    async (bench) => {
        await openWithLittleRoom(bench);
        await bench.addData({ "big.bin": randomBytes(5e6), "small.bin": "small" });
        await bench.write(printing("edited"));
        await shows(bench.page.locator("#not-kept"), /^This browser is not keeping big\.bin\. /);
        const other = await bench.newTab();
        await other.showsSource(printing("edited"));
        await shows(await other.view("Files"), /small\.bin/);
    },
);

/** Has the browser count its room in the middle of a large write, which then fails. */
const MISCOUNT_ROOM = `new Promise((resolve) => {
    indexedDB.open("hilo").onsuccess = ({ target: { result: database } }) => {
        const begin = () => database.transaction(database.objectStoreNames, "readwrite");
        begin().oncomplete = () => {
            const large = begin();
            const put = (key) => {
                const bytes = crypto.getRandomValues(new Uint8Array(50_000));
                large.objectStore("imported").put(bytes, key).onsuccess = () =>
                    key < 100 ? put(key + 1) : large.abort();
            };
            put(0);
            large.onabort = () => resolve();
        };
    };
})`;

testPage("the room that a failed write took is used again", "about:blank", async (bench) => {
    await openWithLittleRoom(bench);
    await shows(bench.status, "Ready");
    await bench.page.evaluate(MISCOUNT_ROOM);
    // Chromium may count a file twice while it is written, so this is well under half the room.
    await bench.addData({ "small.bin": randomBytes(3e5) });
    await bench.write(printing("edited"));
    const other = await bench.newTab();
    await other.showsSource(printing("edited"));
    await shows(await other.view("Files"), /small\.bin/);
});

testPage("an edit is kept if the tab closes before it is stored", PAGE, async (bench) => {
    await bench.write(printing("stored"));
    await bench.page.evaluate("IDBTransaction.prototype.commit = IDBTransaction.prototype.abort");
    bench.page.on("dialog", (dialog) => void dialog.accept());
    await bench.write(printing("cut short"));
    await bench.page.reload();
    await bench.showsSource(printing("cut short"));
    assert.deepEqual(await bench.fileNames(), ["main.s"]);
});

testPage("the page works in a browser that has no storage", "about:blank", async (bench) => {
    await bench.page.addInitScript("indexedDB.open = () => { throw new Error('forbidden'); }");
    await bench.page.goto(PAGE);
    await bench.write(printing("unkept"));
    await bench.runToExit();
    await shows(bench.log, "unkept");
    await bench.page.getByText("This browser is not keeping").waitFor();
});

// ---- Undoing ----

testPage("removing a data file can be undone, even after a reload", PAGE, async (bench) => {
    const files = await bench.addData({ "in.txt": "data" });
    const remove = files.getByRole("gridcell", { name: "Remove in.txt" });
    await remove.click();
    await bench.press("Undo");
    await remove.click();
    await bench.page.reload();
    await bench.press("Deleted…");
    await bench.press("Restore in.txt");
    await bench.view("Files");
    const kept = await bench.download(files.getByRole("gridcell", { name: "Download in.txt" }));
    assert.equal(kept.toString(), "data");
});

testPage("a rename can be undone, and keeps the editor's history", PAGE, async (bench) => {
    await bench.write("# typed");
    await bench.press("Rename or delete…");
    await bench.page.getByRole("textbox", { name: "Name" }).fill("lab.s");
    await bench.press("OK");
    await bench.editor.press("Control+z");
    await bench.showsSource(/Hello, world/);
    await bench.press("Undo");
    await eventually(() => bench.fileNames(), ["main.s"]);
});

testPage("deleting a file or a program can be undone", PAGE, async (bench) => {
    await bench.addFile("more.s", "# more");
    await bench.press("Rename or delete…");
    await bench.press("Delete this file");
    await eventually(() => bench.fileNames(), ["main.s"]);
    await bench.press("Undo");
    await bench.press("Settings…");
    await bench.press("Delete this program");
    await eventually(() => bench.fileNames(), ["main.s"]);
    await bench.press("Undo");
    await bench.showFile("more.s");
    await bench.showsSource("# more");
});

// ---- What the first release kept ----

async function leaveOldPrograms({ page }: Workbench): Promise<void> {
    await page.evaluate((stored) => {
        sessionStorage.clear();
        localStorage.clear();
        Object.assign(localStorage, stored, { "hilo.program.0.damaged": "{" });
    }, FIRST_RELEASE.localStorage);
}

const OLD_TITLES = ["Grüße", "Lab 2", "Reader"];

testPage("the first release's programs open, whole", PAGE, async (bench) => {
    await shows(bench.status, "Ready");
    await leaveOldPrograms(bench);
    await bench.page.reload();
    await eventually(() => bench.fileNames(), ["main.s", "a b.s", "say.inc", "numbers"]);
    assert.deepEqual(await bench.titles(), OLD_TITLES);
    await bench.runToExit();
    await shows(bench.log, "165");

    await bench.choose("Your programs", "Reader");
    await bench.showsSource(/in\.bin/);
    await bench.press("Run");
    await shows(bench.status, "Stopped at the breakpoint at main.s:15");
    await bench.runToExit();
    await shows(bench.log, "255");

    await bench.choose("Your programs", "Grüße");
    await bench.showsSource(printing("naïve 中"));
    await bench.write(printing("newer"));
    await bench.page.reload();
    await bench.showsSource(printing("newer"));
    assert.deepEqual(await bench.titles(), OLD_TITLES);
    assert.equal(await bench.page.evaluate("document.documentElement.style.colorScheme"), "dark");
});

testPage("tabs that upgrade at once copy each program once", PAGE, async (bench) => {
    await shows(bench.status, "Ready");
    await leaveOldPrograms(bench);
    // Each tab believes at first that nothing has been copied, as if it had looked first.
    await bench.page.context().addInitScript(`{
        const { getAllKeys } = IDBObjectStore.prototype;
        IDBObjectStore.prototype.getAllKeys = function () {
            IDBObjectStore.prototype.getAllKeys = getAllKeys;
            return getAllKeys.call(this, "no such key");
        };
    }`);
    for (const tab of await Promise.all([bench.newTab(), bench.newTab(), bench.newTab()])) {
        await eventually(() => tab.titles(), OLD_TITLES);
        assert.deepEqual(await tab.fileNames(), ["main.s", "a b.s", "say.inc", "numbers"]);
        assert.equal(await tab.notice.count(), 0);
    }
});

testPage("an upgrade that is cut short is finished on the next visit", PAGE, async (bench) => {
    await shows(bench.status, "Ready");
    await leaveOldPrograms(bench);
    const cutShort = new Workbench(await bench.page.context().newPage());
    await cutShort.page.addInitScript(`{
        const { add } = IDBObjectStore.prototype;
        IDBObjectStore.prototype.add = function (record, key) {
            if (record.name === "say.inc") throw new DOMException("full", "QuotaExceededError");
            return add.call(this, record, key);
        };
    }`);
    await cutShort.page.goto(PAGE);
    await shows(cutShort.notice, /would not copy 1 program/);
    assert.deepEqual(await cutShort.titles(), ["Grüße", "Reader"]);

    await bench.page.reload();
    await eventually(() => bench.titles(), OLD_TITLES);
    await bench.choose("Your programs", "Lab 2");
    await eventually(() => bench.fileNames(), ["main.s", "a b.s", "say.inc", "numbers"]);
    const left = await bench.page.evaluate(() => Object.fromEntries(Object.entries(localStorage)));
    assert.deepEqual({ ...left, ...FIRST_RELEASE.localStorage }, left);
});

testPage("the first release's links open", PAGE + FIRST_RELEASE.links.fourFiles, async (bench) => {
    await bench.runToExit();
    await shows(bench.log, "165");
    await bench.page.goto(PAGE + FIRST_RELEASE.links.oneFile);
    await bench.showsSource(printing("naïve 中"));
    await bench.page.goto(PAGE + FIRST_RELEASE.links.timed);
    await bench.showsSource(/64 by 64 matrix/);
    await bench.type("columns");
    await bench.runToExit();
    await shows(await bench.view("Caches"), /0 hits, 4,096 misses/);
});
