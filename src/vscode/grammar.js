// Makes the TextMate grammar that colours MIPS assembly, from the words that tables.c prints.

/** @param {string[]} words */
function oneOf(words) {
    const escaped = [...new Set(words)].map((word) => word.replace(/[.$]/g, "\\$&"));
    // One row of the table, ".cfi_", stands for every directive that starts so.
    return `(?:${escaped.map((word) => word.replace(/_$/, "_\\w+")).join("|")})`;
}

const NAME = "[\\w.$]";
const WORD_END = `(?!${NAME})`;

const COMMENTS = [
    { name: "comment.line.mips", match: "(?:#|//).*" },
    { name: "comment.block.mips", begin: "/\\*", end: "\\*/" },
];

/** @param {string[]} registers */
function operands(registers) {
    const escape = { name: "constant.character.escape.mips", match: "\\\\." };
    return [
        ...COMMENTS,
        { name: "string.quoted.double.mips", begin: '"', end: '"|$', patterns: [escape] },
        { name: "string.quoted.single.mips", match: "'(?:\\\\.[^']*|[^\\\\])'" },
        { name: "variable.language.register.mips", match: oneOf(registers) + WORD_END },
        { name: "variable.parameter.mips", match: "[%\\\\][A-Za-z_]\\w*" },
        { name: "constant.numeric.mips", match: "\\.?\\d(?:[\\w.]|(?<=[\\d.][eE])[-+])*" },
        { match: `${NAME}+` },
    ];
}

/**
 * Only the first word of a statement is a mnemonic, so the second `b` of `b b` is a label.
 * @param {string[]} words
 */
export function makeGrammar(words) {
    const registers = words.filter((word) => word.startsWith("$"));
    const directives = words.filter((word) => word.startsWith("."));
    const mnemonics = words.filter((word) => /^\w/.test(word));
    /** @type {(first: string, name?: string) => object} */
    const statement = (first, name) => ({
        begin: first,
        beginCaptures: { 0: { name } },
        end: ";|$",
        patterns: [{ include: "#operands" }],
    });
    return {
        scopeName: "source.mips",
        repository: { operands: { patterns: operands(registers) } },
        patterns: [
            ...COMMENTS,
            { name: "entity.name.function.label.mips", match: `${NAME}+\\s*:` },
            statement(`(?i)${oneOf(directives)}${WORD_END}`, "keyword.control.directive.mips"),
            statement(`(?i)${oneOf(mnemonics)}${WORD_END}`, "keyword.other.instruction.mips"),
            // A use of a macro, a definition, or more values for the list above.
            statement("(?=\\S)"),
        ],
    };
}
