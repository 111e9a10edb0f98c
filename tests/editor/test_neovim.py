"""Debian's Neovim, set up with the lines that the manual gives."""
import json
import re

from harness import HILO, ROOT, Workspace

SCRIPT = """
local function await(condition) assert(vim.wait(30000, condition), "timed out") end
local function marks()
  return vim.tbl_map(function(mark) return { mark.lnum, mark.col, mark.end_col, mark.message } end,
    vim.diagnostic.get(0))
end
local seen = {}
local is_done, problem = pcall(function()
  await(function() return #marks() > 0 end)
  seen.marks = marks()
  vim.cmd("2s/addii/addi/")
  await(function() return #marks() == 0 end)
  vim.fn.search("gcd")
  vim.cmd("normal gd")
  await(function() return vim.fn.expand("%:t") ~= "main.s" end)
  seen.definition = { vim.fn.expand("%:t"), vim.fn.line("."), vim.fn.expand("<cword>") }
end)
seen.problem = not is_done and problem
io.stdout:write(vim.fn.json_encode(seen))
vim.cmd("qall!")
"""


def test_neovim_gets_diagnostics_and_a_definition(work: Workspace) -> None:
    page = (ROOT / "docs/editors.md").read_text()
    [lines] = re.findall(r"```lua\n(local hilo.*?)```", page, re.S)
    work.write("home/.config/nvim/init.lua", lines)
    work.write("check.lua", SCRIPT)
    work.write("week 1/main.s", "main:\n/* é😀 */\taddii $a0, $a0, 1\n/* é😀 */\tjal gcd\n")
    work.write("week 1/the gcd.s", "\t.globl gcd\n/* é😀 */\tgcd: jr $ra\n")
    result = work.tool("env", "-i", f"HOME={work.folder}/home", "LANG=C.UTF-8",
                       f"PATH={HILO.parent}:/usr/bin:/bin",
                       "nvim", "--headless", "-n", "week 1/main.s", "-c", "luafile check.lua")
    column = len("/* é😀 */\t".encode())
    assert json.loads(result.stdout) == {
        "problem": False, "definition": ["the gcd.s", 2, "gcd"],
        "marks": [[1, column, column + 5,
                   "there is no instruction or macro called addii\ndid you mean addi?"]]}
